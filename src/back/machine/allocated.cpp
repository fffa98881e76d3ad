#include "back/machine/allocated.h"

namespace sheen::machine {
namespace {

RegisterSet live_out_of(const Block& block, const std::vector<RegisterSet>& live_in) {
    RegisterSet live;
    for (const Instruction& inst : block.instructions) {
        if (inst.is(Trait::Jump)) {
            live.add(live_in[*inst.target]);
        }
    }
    return live;
}

bool is_dead(const Instruction& inst, const RegisterSet& live_after) {
    return !inst.has_effect() && !live_after.meets(RegisterSet::written_by(inst));
}

}  // namespace

RegisterSet RegisterSet::read_by(const Instruction& inst) {
    RegisterSet set;
    for_each_read(inst, [&](Register reg) { set.add(reg); });
    return set;
}

RegisterSet RegisterSet::written_by(const Instruction& inst) {
    RegisterSet set;
    for_each_write(inst, [&](Register reg) { set.add(reg); });
    return set;
}

void RegisterSet::step_back_over(const Instruction& inst) {
    if (!inst.predicate) {
        for_each_write(inst, [&](Register reg) { bits_.reset(position_of(reg)); });
    }
    for_each_read(inst, [&](Register reg) { add(reg); });
}

std::vector<RegisterSet> find_live_in(const Function& function) {
    std::vector<RegisterSet> live_in(function.blocks.size());
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t index = function.blocks.size(); index-- > 0;) {
            const Block& block = function.blocks[index];
            RegisterSet live = live_out_of(block, live_in);
            for (size_t position = block.instructions.size(); position-- > 0;) {
                live.step_back_over(block.instructions[position]);
            }
            has_changed = has_changed || live != live_in[index];
            live_in[index] = live;
        }
    }
    return live_in;
}

bool commute(const Instruction& first, const Instruction& second) {
    constexpr Traits pinned = {Trait::Leading, Trait::Terminator};
    constexpr Traits touches = {Trait::Reads, Trait::Writes};
    const auto disturbs = [&](const Instruction& one, const Instruction& other) {
        RegisterSet used = RegisterSet::read_by(other);
        used.add(RegisterSet::written_by(other));
        return one.is(pinned) || (one.is(Trait::Writes) && other.is(touches)) ||
               used.meets(RegisterSet::written_by(one));
    };
    return !disturbs(first, second) && !disturbs(second, first);
}

std::optional<std::vector<Instruction*>> Site::readers() const {
    const Register reg = instruction().results[0].reg;
    std::vector<Instruction*> found;
    for (size_t index = index_ + 1; index < block_.instructions.size(); ++index) {
        Instruction& inst = block_.instructions[index];
        if (RegisterSet::read_by(inst).has(reg)) {
            found.push_back(&inst);
        }
        if (RegisterSet::written_by(inst).has(reg)) {
            return inst.predicate ? std::nullopt : std::optional(found);
        }
    }
    return live_out_.has(reg) ? std::nullopt : std::optional(found);
}

void visit_sites(Function& function, std::span<const Folding> foldings) {
    const std::vector<RegisterSet> live_in = find_live_in(function);
    for (Block& block : function.blocks) {
        const RegisterSet live_out = live_out_of(block, live_in);
        for (size_t index = 0; index < block.instructions.size(); ++index) {
            for (const Folding folding : foldings) {
                folding(Site(block, index, live_out));
            }
        }
    }
}

void remove_dead_instructions(Function& function) {
    const std::vector<RegisterSet> live_in = find_live_in(function);
    for (Block& block : function.blocks) {
        RegisterSet live = live_out_of(block, live_in);
        std::vector<Instruction> kept;
        for (size_t index = block.instructions.size(); index-- > 0;) {
            Instruction& inst = block.instructions[index];
            if (!is_dead(inst, live)) {
                inst.flags_result = inst.flags_result && live.has(inst.flags_result) ? inst.flags_result : Register();
                live.step_back_over(inst);
                kept.push_back(std::move(inst));
            }
        }
        std::reverse(kept.begin(), kept.end());
        block.instructions = std::move(kept);
    }
}

}  // namespace sheen::machine
