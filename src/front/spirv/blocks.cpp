#include "front/spirv/blocks.h"

#include <algorithm>

#include "front/spirv/operations.h"

namespace sheen::spirv::reading {
namespace {

/// Takes instructions off the front of `rest` until one meets `is_end`.
template <typename IsEnd>
std::span<const Instruction> take_until(std::span<const Instruction>& rest, IsEnd is_end) {
    const auto count = static_cast<size_t>(std::ranges::find_if(rest, is_end, &Instruction::opcode) - rest.begin());
    return std::exchange(rest, rest.subspan(count)).first(count);
}

}  // namespace

BlockId Blocks::read_function(std::span<const Instruction>& rest) {
    first_ = BlockId(blocks_.size());
    while (!rest.empty() && rest.front().opcode == spv::Op::Label && !definitions_.has_failed()) {
        read_block(rest);
    }

    if (rest.empty()) {
        definitions_.fail("the module ends inside a function");
    } else if (definitions_.loc = rest.front().loc; rest.front().opcode != spv::Op::FunctionEnd) {
        definitions_.fail("Op{} cannot stand between blocks", rest.front().name());
    } else if (first_.index() == blocks_.size()) {
        definitions_.fail("a function without a body is not supported");
    } else {
        rest = rest.subspan(1);
    }

    for (uint32_t index = first_.index(); index < blocks_.size() && !definitions_.has_failed(); ++index) {
        link(BlockId(index));
    }
    return first_;
}

void Blocks::read_block(std::span<const Instruction>& rest) {
    Block block{.label = &rest.front()};
    rest = rest.subspan(1);
    block.phis = take_until(rest, [](spv::Op opcode) { return opcode != spv::Op::Phi; });
    block.code = take_until(rest, [](spv::Op opcode) {
        return opcode == spv::Op::Label || opcode == spv::Op::FunctionEnd || is_terminator(opcode);
    });

    definitions_.loc = block.label->loc;
    if (rest.empty()) {
        return definitions_.fail("the module ends inside this block");
    }
    if (!is_terminator(rest.front().opcode)) {
        return definitions_.fail("this block has no terminator");
    }
    block.terminator = &rest.front();
    rest = rest.subspan(1);
    const ResultId label = block.label->result;
    labelled_[label] = blocks_.add(std::move(block));
}

void Blocks::link(BlockId id) {
    Block& block = blocks_[id];
    for (const Instruction& phi : block.phis) {
        for (Operands operands = definitions_.open(phi); !operands.empty();) {
            const ResultId value = operands.id();
            blocks_[find(operands.id())].arguments.push_back({id, value});
        }
    }

    const spv::Op last = block.code.empty() ? spv::Op::Nop : block.code.back().opcode;
    if (last == spv::Op::SelectionMerge || last == spv::Op::LoopMerge) {
        Operands operands = definitions_.open(block.code.back());
        block.merge = find(operands.id());
        block.continue_target = last == spv::Op::LoopMerge ? find(operands.id()) : BlockId();
        block.hints = operands.rest();
        block.code = block.code.first(block.code.size() - 1);
    }

    Operands operands = definitions_.open(*block.terminator);
    if (block.terminator->opcode == spv::Op::Branch) {
        block.successors = {find(operands.id())};
    } else if (block.terminator->opcode == spv::Op::BranchConditional) {
        operands.id();
        block.successors = {find(operands.id()), find(operands.id())};
    }
}

BlockId Blocks::find(ResultId label) {
    const BlockId block = labelled_.get(label);
    if (block < first_) {
        definitions_.fail("%{} is not a block of this function", label.index());
        return {};
    }
    return block;
}

std::span<const Block::Argument> Blocks::arguments(BlockId from, BlockId to) const {
    const auto& all = blocks_[from].arguments;
    return {std::ranges::lower_bound(all, to, {}, &Block::Argument::to),
            std::ranges::upper_bound(all, to, {}, &Block::Argument::to)};
}

}  // namespace sheen::spirv::reading
