// Marks what the effects depend on, and sweeps the rest. An argument is needed only if its parameter is, so a value
// that merely goes round a loop is found to be dead too.

#include "back/machine/passes.h"

namespace sheen::machine {
namespace {

std::vector<bool> find_needed(Function& function) {
    const std::vector<Instruction*> writers = function.writers();
    std::vector<SmallVector<Register, 2>> arguments(function.register_count);
    std::vector<bool> is_needed(function.register_count);
    std::vector<Register> pending;
    const auto need = [&](Register reg) {
        if (reg && !is_needed[reg.number]) {
            is_needed[reg.number] = true;
            pending.push_back(reg);
        }
    };

    for (const Block& block : function.blocks) {
        for (const Instruction& inst : block.instructions) {
            if (inst.is(Trait::Jump)) {
                need(inst.predicate.flags);
                for (size_t index = 0; index < inst.sources.size(); ++index) {
                    const Register parameter = function.blocks[*inst.target].parameters[index];
                    arguments[parameter.number].push_back(inst.sources[index].reg);
                }
            } else if (inst.has_effect()) {
                for_each_read(inst, need);
            }
        }
    }

    while (!pending.empty()) {
        const Register reg = pending.back();
        pending.pop_back();
        if (writers[reg.number] != nullptr) {
            for_each_read(*writers[reg.number], need);
        }
        std::ranges::for_each(arguments[reg.number], need);
    }
    return is_needed;
}

}  // namespace

void remove_dead_values(Function& function) {
    const std::vector<bool> is_needed = find_needed(function);
    const auto is_dead = [&](Register reg) { return reg && !is_needed[reg.number]; };

    for (Block& block : function.blocks) {
        for (Instruction& inst : block.instructions) {
            for (Operand& result : inst.results) {
                result = is_dead(result.reg) ? Operand() : result;
            }
            inst.flags_result = is_dead(inst.flags_result) ? Register() : inst.flags_result;
            if (inst.is(Trait::Jump)) {
                const Register* parameter = function.blocks[*inst.target].parameters.begin();
                SmallVector<Operand, 3> kept;
                for (const Operand& argument : inst.sources) {
                    if (!is_dead(*parameter++)) {
                        kept.push_back(argument);
                    }
                }
                inst.sources = kept;
            }
        }
        std::erase_if(block.instructions, [](const Instruction& inst) {
            return !inst.has_effect() && !inst.flags_result && std::ranges::all_of(inst.results, &Operand::is_none);
        });
    }
    for (Block& block : function.blocks) {
        block.parameters.erase_if(is_dead);
    }
}

}  // namespace sheen::machine
