#include "back/nv50/select/emitter.h"

namespace sheen::nv50 {

Emitter::Label Emitter::new_label() {
    blocks_by_label_.push_back(0);
    return static_cast<Label>(blocks_by_label_.size() - 1);
}

void Emitter::start_block(Label label) {
    blocks_by_label_[label] = static_cast<machine::BlockIndex>(function.blocks.size());
    function.blocks.push_back({.loop_depth = loop_depth});
}

machine::Function Emitter::finish() && {
    for (machine::Block& block : function.blocks) {
        for (Instruction& inst : block.instructions) {
            if (inst.target) {
                inst.target = blocks_by_label_[*inst.target];
            }
        }
    }
    return std::move(function);
}

Emitter::Position Emitter::append(Instruction inst) {
    std::vector<Instruction>& code = function.blocks.back().instructions;
    const Position position = {static_cast<uint32_t>(function.blocks.size() - 1), static_cast<uint32_t>(code.size())};
    writers_.resize(function.register_count);
    machine::for_each_write(inst, [&](Register reg) { writers_[reg.number] = position; });
    code.push_back(std::move(inst));
    return position;
}

SmallVector<Operand, 4> Emitter::append_with_results(Instruction inst, uint32_t count) {
    for (uint32_t index = 0; index < count; ++index) {
        inst.results.push_back(Operand::of(function.new_register()));
    }
    return SmallVector<Operand, 4>(at(append(std::move(inst))).results);
}

Operand Emitter::compute(Instruction inst, File file) {
    Hasher hasher;
    hasher.add(inst.opcode).add(inst.fallback.digest()).add(inst.predicate.flags.number);
    for (const Operand& source : inst.sources) {
        hasher.add(source.digest());
    }
    const KnownId id = index_.find(hasher.finish(), [&](KnownId candidate) {
        const Instruction& other = at(known_[candidate].position);
        return other.opcode == inst.opcode && other.traits == inst.traits && other.attributes == inst.attributes &&
               other.sources == inst.sources && other.predicate == inst.predicate && other.fallback == inst.fallback;
    });
    if (id && is_open_[known_[id].scope]) {
        return at(known_[id].position).results[0];
    }

    const Operand result = Operand::of(function.new_register(file));
    inst.results = {result};
    const Known known = {append(std::move(inst)), open_scopes_.back()};
    if (id) {
        known_[id] = known;
    } else {
        index_.insert(hasher.finish(), known_.add(Known(known)));
    }
    return result;
}

Instruction* Emitter::writer_of(const Operand& operand) {
    const bool is_known = operand.is_register() && operand.reg.number < writers_.size() && writers_[operand.reg.number];
    return is_known ? &at(*writers_[operand.reg.number]) : nullptr;
}

void Emitter::open_scope() {
    open_scopes_.push_back(static_cast<uint32_t>(is_open_.size()));
    is_open_.push_back(true);
}

void Emitter::close_scope() {
    is_open_[open_scopes_.back()] = false;
    open_scopes_.pop_back();
}

}  // namespace sheen::nv50
