// Register allocation, from SSA form.
//
//  1. Every operand that is tied to a place gets a fresh register, and a copy to or from that. Parameters, runs, pinned
//     registers and fallbacks then cannot conflict, and no copies need to be parallel.
//  2. Tied registers join groups. Then the two ends of each copy do wherever their ranges allow, inner loops first, and
//     last the results that would like to share with a source.
//  3. Each group takes the lowest registers that are free throughout its ranges.
//
// If that passes the limit, values are spilled and steps 2 and 3 are tried again.

#include <utility>

#include "back/machine/groups.h"
#include "back/machine/passes.h"
#include "back/machine/spill.h"

namespace sheen::machine {
namespace {

/// How far each round of spilling lowers the pressure. The first must leave room for one instruction's reloads.
constexpr uint32_t spill_step = 4;

class Allocator {
public:
    Allocator(Function& function, const RegisterModel& model) : function_(function), model_(model) {}

    std::optional<Allocation> run() {
        isolate();

        Allocation allocation;
        for (uint32_t goal = model_.limit;;) {
            if (const std::optional<Groups::Colouring> colouring = colour()) {
                rename(colouring->numbers);
                allocation.registers = std::max(colouring->count, fewest_);
                return allocation;
            }
            if (!model_.may_spill || goal <= 2 * spill_step) {
                return std::nullopt;
            }
            goal -= spill_step;
            allocation.spills += spill(function_, model_, goal, is_spillable_);
        }
    }

private:
    void isolate() {
        // Each jump writes a carrier, which the block then copies to its parameter.
        std::vector<Register> carriers(function_.register_count);
        for (const Block& block : function_.blocks) {
            for (const Register parameter : block.parameters) {
                carriers[parameter.number] = function_.new_register();
            }
        }
        is_spillable_.assign(function_.register_count, true);

        for (Block& block : function_.blocks) {
            std::vector<Instruction> original = std::exchange(block.instructions, {});
            bool has_copied_parameters = false;
            for (Instruction& inst : original) {
                if (!inst.is(Trait::Leading) && !std::exchange(has_copied_parameters, true)) {
                    for (const Register parameter : block.parameters) {
                        add_copy(block, parameter, Operand::of(carriers[parameter.number]));
                    }
                }
                if (inst.is(Trait::Jump)) {
                    const Register* parameter = function_.blocks[*inst.target].parameters.begin();
                    for (const Operand& argument : std::exchange(inst.sources, {})) {
                        add_copy(block, carriers[parameter++->number], argument);
                    }
                }
                add_isolated(block, std::move(inst));
            }
        }
        for (Block& block : function_.blocks) {
            block.parameters.clear();
        }
    }

    static void add_copy(Block& block, Register to, const Operand& from) {
        block.instructions.push_back(Instruction::copy(Operand::of(to), from));
    }

    void add_isolated(Block& block, Instruction inst) {
        const auto isolate_source = [&](Operand& source) {
            const Register fresh = function_.new_register();
            add_copy(block, fresh, source);
            source = Operand::of(fresh);
        };

        const bool is_placed = inst.is({Trait::InRun, Trait::FromZero});
        const bool has_fallback = !inst.fallback.is_none();
        if (is_placed) {
            for (Operand& source : inst.sources) {
                // Nothing has to be kept free for an undefined value, unless a run starts there.
                if (!source.is_none() || inst.is(Trait::InRun)) {
                    isolate_source(source);
                }
            }
            fewest_ = std::max(fewest_, static_cast<uint32_t>(inst.sources.size()));
        } else if (has_fallback) {
            isolate_source(inst.fallback);
        }

        const SmallVector<Operand, 1> results = inst.results;
        for (Operand& result : inst.results) {
            result = is_placed || has_fallback ? Operand::of(function_.new_register()) : result;
        }
        const SmallVector<Operand, 1> fresh = inst.results;
        block.instructions.push_back(std::move(inst));
        for (size_t index = 0; index < results.size(); ++index) {
            if (results[index] != fresh[index] && !results[index].is_none()) {
                add_copy(block, results[index].reg, fresh[index]);
            }
        }
    }

    static void join_tied(const Instruction& inst, Groups& groups) {
        const auto place_all = [&](std::span<const Operand> operands) {
            for (int index = 0; index < std::ssize(operands); ++index) {
                if (operands[index].is_none()) {
                    continue;
                }
                [[maybe_unused]] const bool is_placed =
                    inst.is(Trait::FromZero) ? groups.pin(operands[index].reg, index)
                                             : groups.join(inst.sources[0].reg, operands[index].reg, index);
                assert(is_placed);
            }
        };
        if (inst.is({Trait::InRun, Trait::FromZero})) {
            place_all(inst.sources);
            place_all(inst.results);
        } else if (!inst.fallback.is_none()) {
            groups.join(inst.fallback.reg, inst.results[0].reg);
        }
    }

    std::optional<Groups::Colouring> colour() const {
        struct Wish {
            uint32_t weight;
            Register first;
            Register second;
        };

        Groups groups(Liveness(function_), function_.register_count);
        std::vector<Wish> wishes;
        for (const Block& block : function_.blocks) {
            for (const Instruction& inst : block.instructions) {
                join_tied(inst, groups);
                if (inst.results.empty() || !inst.results[0].is_register() || !inst.results[0].reg.is_general()) {
                    continue;
                }
                if (inst.is_copy() && inst.sources[0].is_register()) {
                    wishes.push_back({block.loop_depth + 1, inst.results[0].reg, inst.sources[0].reg});
                } else if (const Register partner = model_.partner_of_result(inst)) {
                    wishes.push_back({0, inst.results[0].reg, partner});
                }
            }
        }

        std::stable_sort(wishes.begin(), wishes.end(),
                         [](const Wish& left, const Wish& right) { return left.weight > right.weight; });
        for (const Wish& wish : wishes) {
            groups.join(wish.first, wish.second);
        }
        return groups.colour(model_.limit);
    }

    void rename(const std::vector<uint32_t>& numbers) {
        const auto to_physical = [&](Register& reg) {
            reg.number = reg.is_general() ? numbers[reg.number] : reg.number;
        };
        for (Block& block : function_.blocks) {
            for (Instruction& inst : block.instructions) {
                inst.fallback = {};
                for_each_read(inst, to_physical);
                for_each_write(inst, to_physical);
            }
            std::erase_if(block.instructions, [](const Instruction& inst) {
                return inst.is_copy() && (inst.sources[0].is_none() || inst.sources[0] == inst.results[0]);
            });
        }
    }

    Function& function_;
    const RegisterModel& model_;
    uint32_t fewest_ = 0;             ///< How many registers must exist, defined or not.
    std::vector<bool> is_spillable_;  ///< Tied registers come after these.
};

}  // namespace

std::optional<Allocation> allocate(Function& function, const RegisterModel& model) {
    return Allocator(function, model).run();
}

}  // namespace sheen::machine
