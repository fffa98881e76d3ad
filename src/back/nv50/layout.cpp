// Tidies the jumps that selection makes for every edge, once allocation has shown which edges need no copies.

#include "back/nv50/encoding.h"
#include "back/nv50/passes.h"

namespace sheen::nv50 {
namespace {

using machine::Block;
using machine::BlockIndex;

/// Makes a branch to a block that only leaves do the leaving itself. An exit cannot be predicated.
void thread(Instruction& jump, const std::vector<Block>& blocks) {
    if (op_of(jump) != Op::Bra) {
        return;
    }
    const std::vector<Instruction>& there = blocks[*jump.target].instructions;
    if (there.size() == 1 && (there[0].is(Trait::Jump) || !jump.predicate)) {
        const Predicate predicate = jump.predicate;
        jump = there[0];
        jump.predicate = predicate;
    }
}

/// Threads need not be gathered only to end.
void drop_last_joins(std::vector<Block>& blocks) {
    const auto only_ends = [](const Block& block) {
        return block.instructions.size() == 2 && op_of(block.instructions[0]) == Op::Join &&
               op_of(block.instructions[1]) == Op::Exit;
    };
    for (Block& block : blocks) {
        const auto& code = block.instructions;
        const auto push = std::ranges::find_if(code, [&](const Instruction& inst) {
            return op_of(inst) == Op::JoinAt && only_ends(blocks[*inst.target]);
        });
        if (push != code.end()) {
            std::vector<Instruction>& end = blocks[*push->target].instructions;
            end.erase(end.begin());
            block.instructions.erase(push);
        }
    }
}

void remove_unreachable(machine::Function& function) {
    std::vector<bool> is_reached(function.blocks.size());
    std::vector<BlockIndex> pending = {0};
    while (!pending.empty()) {
        const BlockIndex index = pending.back();
        pending.pop_back();
        if (!is_reached[index]) {
            is_reached[index] = true;
            for (const Instruction& inst : function.blocks[index].instructions) {
                if (inst.target) {
                    pending.push_back(*inst.target);
                }
            }
        }
    }
    for (BlockIndex index = 0; index < function.blocks.size(); ++index) {
        if (!is_reached[index]) {
            function.blocks[index].instructions.clear();
        }
    }
}

void drop_jump_to(BlockIndex next, std::vector<Instruction>& code) {
    const auto falls = [&](const Instruction& inst) { return op_of(inst) == Op::Bra && inst.target == next; };
    if (code.size() >= 2 && falls(code[code.size() - 2]) && code.back().is(Trait::Jump) && !falls(code.back())) {
        code.back().predicate = opposite(code[code.size() - 2].predicate);
        code.erase(code.end() - 2);
    }
    while (!code.empty() && falls(code.back())) {
        code.pop_back();
    }
}

/// Only a long form can end the thread, so one is brought to the end. Failing that, an instruction is added.
void attach_exit(std::vector<Instruction>& code) {
    constexpr size_t farthest = 16;
    code.pop_back();

    std::optional<size_t> chosen;
    for (size_t index = code.size(); index-- > 0 && code.size() - index <= farthest;) {
        const auto can_pass = [&](const Instruction& later) { return machine::commute(code[index], later); };
        if (get<Flow>(code[index], Attribute::Flow) == Flow::Plain && encode(code[index], Layout::Long) &&
            std::all_of(code.begin() + static_cast<ptrdiff_t>(index) + 1, code.end(), can_pass)) {
            // One that would be long anyway costs nothing.
            const bool is_free = !can_be_short(code[index]);
            chosen = is_free || !chosen ? index : chosen;
            if (is_free) {
                break;
            }
        }
    }

    if (chosen) {
        const auto carrier = code.begin() + static_cast<ptrdiff_t>(*chosen);
        std::rotate(carrier, carrier + 1, code.end());
    } else {
        code.push_back(make(Op::Nop));
    }
    set(code.back(), Attribute::Flow, Flow::Exit);
    code.back().traits |= Trait::Terminator;
}

}  // namespace

void thread_jumps(machine::Function& function) {
    drop_last_joins(function.blocks);

    // Most jumps go forwards, so from the end a chain of them is already short.
    for (size_t index = function.blocks.size(); index-- > 0;) {
        for (Instruction& inst : function.blocks[index].instructions) {
            thread(inst, function.blocks);
        }
    }
    remove_unreachable(function);
}

void lay_out(machine::Function& function) {
    std::optional<BlockIndex> next;
    for (auto index = static_cast<BlockIndex>(function.blocks.size()); index-- > 0;) {
        std::vector<Instruction>& code = function.blocks[index].instructions;
        if (code.empty()) {
            continue;
        }
        std::erase_if(code, [](const Instruction& inst) { return op_of(inst) == Op::Entry; });
        if (op_of(code.front()) == Op::Join) {
            code.front() = make(Op::Nop, {}, {{Attribute::Flow, Flow::Join}});
            code.front().traits |= Trait::Leading;
        }
        if (op_of(code.back()) == Op::Exit) {
            attach_exit(code);
        } else if (next) {
            drop_jump_to(*next, code);
        }
        next = index;
    }
}

}  // namespace sheen::nv50
