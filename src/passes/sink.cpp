// Moves work into the one branch that uses it.
//
//     %g = sin %x                           if %c {
//     if %c {                         =>        %g = sin %x
//         store %out, %g                        store %out, %g
//     }                                     }
//
// The instruction then runs less often and never more, since nothing enters a loop. Its value must depend on its
// operands alone, or on memory that never changes. Whatever feeds a derivative or a sample stays: shaders compute
// coordinates before a branch so that the neighbours which do not take it have them too.
//
// Two things would cost more than they save. A read of a texture stays, since the code after it hides its delay. And an
// expression stays if its inputs would hold more registers than its result does, unless it is long.
//
// Users come after their operands, so one backward walk moves whole expressions. The place that holds all uses of a
// value only ever moves outwards, so each value costs a step for each construct that it might enter.

#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// How many operations on one component must be saved for each further register that is held.
constexpr uint32_t work_worth_a_register = 8;

/// Of a larger expression, the rest counts as its inputs.
constexpr uint32_t most_weighed = 24;

class Sinker {
public:
    explicit Sinker(Module& module) : module_(module), uses_(module.value_count()) {}

    void visit(RegionId region, const RegionId outer) {
        const Op owner = module_[module_[region].owner].op;
        Place place = places_.get(outer);
        place.outer = outer;
        place.first_number = next_number_++;
        place.last_number = UINT32_MAX;
        place.branches += owner == Op::If || owner == Op::Switch ? 1 : 0;
        place.loop_body = owner == Op::Loop ? region : place.loop_body;
        places_[region] = place;

        for (ValueId previous = module_[region].last; previous;) {
            const ValueId inst = std::exchange(previous, module_[previous].previous);
            if (module_[inst].is(Trait::HasRegions)) {
                visit_construct(inst);
            } else if (uses_.get(inst).region != region) {
                sink(inst);
            }
            note_uses_by(inst, module_[inst].parent);
        }
        places_[region].last_number = next_number_ - 1;
    }

private:
    /// Regions are numbered as they are entered, so those inside one have a range of numbers.
    struct Place {
        RegionId outer;
        RegionId loop_body;  ///< The innermost that it is, or is in.
        uint32_t first_number = 0;
        uint32_t last_number = 0;
        uint32_t branches = 0;  ///< How many ifs and switches are around it.
    };

    struct Usage {
        RegionId region;  ///< The innermost that holds all uses so far.
        bool feeds_convergent = false;
    };

    /// An instruction together with all that only it uses, and that would follow it.
    struct Expression {
        uint32_t work = 0;
        uint32_t registers_of_inputs = 0;  ///< Of those that nothing else keeps alive.
    };

    void visit_construct(ValueId construct) {
        for (const RegionId nested : module_.regions(construct)) {
            visit(nested, module_[construct].parent);
            for (const ValueId parameter : module_[nested].parameters) {
                note_uses_by(parameter, module_[construct].parent);
            }
        }
    }

    bool holds(RegionId outer, RegionId inner) const {
        const Place place = places_.get(outer);
        const uint32_t number = places_.get(inner).first_number;
        return place.first_number <= number && number <= place.last_number;
    }

    void note_uses_by(ValueId user, RegionId region) {
        const bool is_convergent = module_[user].traits().has(Trait::Convergent) || module_[user].op == Op::Call ||
                                   uses_.get(user).feeds_convergent;
        for (const ValueId operand : module_.operands(user)) {
            if (!module_[operand].parent) {
                continue;
            }
            Usage& usage = uses_[operand];
            usage.feeds_convergent = usage.feeds_convergent || is_convergent;
            usage.region = usage.region ? usage.region : region;
            while (usage.region != module_[operand].parent && !holds(usage.region, region)) {
                usage.region = places_.get(usage.region).outer;
            }
        }
    }

    bool can_move(ValueId inst) const {
        const Inst& moved = module_[inst];
        if (moved.op == Op::Access) {
            return true;
        }
        if (!module_[moved.type].is_numeric() || moved.flags.has(Flag::Volatile) || is_in(moved.op, image_accesses)) {
            return false;
        }
        if (moved.op == Op::Load) {
            return is_read_only(module_.type_of(module_.operand(inst, 0)).storage) && !is_volatile(module_, inst);
        }
        return !moved.traits().has({Trait::Reads, Trait::Writes, Trait::Convergent, Trait::Distinct});
    }

    Expression weigh(ValueId inst, uint32_t& steps_left) const {
        const bool only_moves = is_in(module_[inst].op, Family::Composite) || module_[inst].op == Op::Access;
        Expression whole{.work = only_moves ? 0 : component_count(module_, inst)};
        for (const ValueId operand : module_.operands(inst)) {
            if (!module_[operand].parent || use_counts_->get(operand) > 1) {
                continue;
            }
            if (steps_left == 0 || !can_move(operand)) {
                whole.registers_of_inputs += component_count(module_, module_[inst].op == Op::Extract ? inst : operand);
                continue;
            }
            const Expression part = weigh(operand, --steps_left);
            whole.work += part.work;
            whole.registers_of_inputs += part.registers_of_inputs;
        }
        return whole;
    }

    bool is_worth_moving(ValueId inst) {
        if (!use_counts_) {
            use_counts_ = count_uses(module_);
        }
        uint32_t steps_left = most_weighed;
        const Expression expression = weigh(inst, steps_left);
        return expression.registers_of_inputs <=
               component_count(module_, inst) + expression.work / work_worth_a_register;
    }

    void sink(ValueId inst) {
        const Usage usage = uses_.get(inst);
        if (!usage.region || usage.feeds_convergent || !can_move(inst)) {
            return;
        }
        const Place here = places_.get(module_[inst].parent);
        RegionId target = usage.region;
        while (places_.get(target).loop_body != here.loop_body) {
            target = places_.get(places_.get(target).loop_body).outer;
        }
        if (places_.get(target).branches > here.branches && is_worth_moving(inst)) {
            extract(module_, Cursor::before(inst), Cursor::after(inst)).reinsert(Cursor::start(target));
        }
    }

    Module& module_;
    SideTable<RegionId, Place> places_;
    SideTable<ValueId, Usage> uses_;
    std::optional<SideTable<ValueId, uint32_t>> use_counts_;  ///< Counted once there is something to move.
    uint32_t next_number_ = 0;
};

}  // namespace

void sink_into_branches(Module& module, const Options& /*options*/) {
    if (!module.may_branch()) {
        return;
    }
    Sinker sinker(module);
    for (const ValueId function : module.functions) {
        sinker.visit(module.body(function), {});
    }
}

}  // namespace sheen::passes
