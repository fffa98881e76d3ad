// Stops computing the components of vectors that nothing uses.
//
//     %w = fmul %a, %b                      %v = construct %rgb, undef
//     %v = construct %rgb, %w         =>    %s = fadd %v, %u
//     %s = fadd %v, %u                      store @out, (shuffle %s, 0, 1, 2)
//     store @out, (shuffle %s, 0, 1, 2)
//
// Demand flows backwards, a bit for each component: from whatever has an effect or mixes components, through
// componentwise operations and swizzles, and through results and parameters to the jumps that feed them. Nothing is
// demanded until it is shown to be, so a component that only feeds itself round a loop is dead too. An operand that
// gives only dead components then becomes `undef`, and an insert of one is skipped. `dead-code` removes the rest.
//
// An operation that may trap demands all of its operands, so that it never meets an undefined divisor.
//
// A demand can grow only four times, so the cost is linear.

#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// A bit for each component. Of anything but a vector, every bit stands for the whole.
using Demand = uint8_t;

constexpr Demand everything = (1U << Types::max_components) - 1;

constexpr Demand lanes_from(Demand demand, uint32_t first, uint32_t count) {
    return static_cast<Demand>(demand >> first & ((1U << count) - 1));
}

class Demands {
public:
    explicit Demands(Module& module) : module_(module), contents_(module), demands_(module.value_count()) {}

    void run() {
        for (const ValueId function : module_.functions) {
            walk(module_, module_.body(function), [&](ValueId inst) { survey(inst); });
        }
        while (!pending_.empty() && !movers_.empty()) {
            const ValueId value = pending_.back();
            pending_.pop_back();
            pass_on(value);
        }
        std::ranges::for_each(movers_, [&](ValueId mover) { trim(mover); });
    }

private:
    bool is_vector(ValueId value) const { return module_.type_of(value).kind == TypeKind::Vector; }

    /// Whether it builds a vector out of other values' components.
    bool is_mover(ValueId inst) const {
        const Op op = module_[inst].op;
        return (op == Op::Construct || op == Op::Insert || op == Op::Shuffle) && is_vector(inst);
    }

    void demand(ValueId value, Demand wanted) {
        if (wanted == 0 || !module_[value].parent) {
            return;
        }
        wanted = is_vector(value) ? wanted : everything;
        if (Demand& known = demands_[value]; (known | wanted) != known) {
            known |= wanted;
            pending_.push_back(value);
        }
    }

    void survey(ValueId inst) {
        const Traits traits = module_[inst].traits();
        if (is_mover(inst) && !contents_.is_storage_only(module_[inst].type)) {
            movers_.push_back(inst);
        }
        if (traits.has(Trait::HasRegions)) {
            note_receivers(inst);
        }
        const bool only_feeds_receivers = traits.has(Trait::Jump) && module_[inst].op != Op::Return;
        if (!only_feeds_receivers &&
            traits.has({Trait::Reads, Trait::Writes, Trait::MayTrap, Trait::HasRegions, Trait::Terminator})) {
            demand_operands(inst, everything);
        }
    }

    void note_receivers(ValueId construct) {
        const auto number = [&](Values receivers) {
            for (uint32_t position = 0; position < receivers.size(); ++position) {
                positions_[receivers[position]] = position;
            }
        };
        number(module_.results(construct));
        for (const RegionId region : module_.regions(construct)) {
            number(module_[region].parameters);
        }
    }

    void demand_operands(ValueId inst, Demand wanted) {
        for (const ValueId operand : module_.operands(inst)) {
            demand(operand, wanted);
        }
    }

    void pass_on(ValueId value) {
        const Inst& inst = module_[value];
        const Demand wanted = demands_.get(value);
        if (inst.op == Op::Result) {
            for (const ValueId jump : module_.jumps_to(inst.owner())) {
                if (module_[jump].op == Op::Exit) {
                    demand(module_.operand(jump, positions_.get(value)), wanted);
                }
            }
        } else if (inst.op == Op::Parameter) {
            demand_operands(value, wanted);
            if (const ValueId jump = jump_into(module_, inst.parent)) {
                demand(module_.operand(jump, positions_.get(value)), wanted);
            }
        } else if (is_mover(value)) {
            for_each_source(value,
                            [&](size_t position, Demand lanes) { demand(module_.operand(value, position), lanes); });
        } else if (inst.op == Op::Extract && is_vector(module_.operand(value, 0))) {
            demand(module_.operand(value, 0), static_cast<Demand>(1U << module_.word_of(module_.operand(value, 1))));
        } else {
            demand_operands(value, inst.is(Trait::Componentwise) || inst.op == Op::Select ? wanted : everything);
        }
    }

    /// Calls `visit(position, lanes)` for each operand of a mover that is a value, with what is demanded of it there.
    template <typename Visit>
    void for_each_source(ValueId mover, Visit visit) {
        const Values operands = module_.operands(mover);
        const Demand wanted = demands_.get(mover);
        if (module_[mover].op == Op::Insert) {
            const auto lane = static_cast<Demand>(1U << module_.word_of(operands[2]));
            visit(0, wanted & lane);
            visit(1, lanes_from(wanted & ~lane, 0, module_.type_of(mover).count));
        } else if (module_[mover].op == Op::Construct) {
            for (uint32_t position = 0, first = 0; position < operands.size(); ++position) {
                const uint32_t count = module_.type_of(operands[position]).count;
                visit(position, lanes_from(wanted, first, count));
                first += count;
            }
        } else {
            Demand both = 0;
            for (uint32_t lane = 0; lane + 2 < operands.size(); ++lane) {
                both |= lanes_from(wanted, lane, 1) << module_.word_of(operands[lane + 2]);
            }
            const uint32_t first_count = module_.type_of(operands[0]).count;
            visit(0, lanes_from(both, 0, first_count));
            visit(1, lanes_from(both, first_count, Types::max_components));
        }
    }

    void trim(ValueId mover) {
        // A swizzle names its one source twice.
        if (module_[mover].op == Op::Shuffle && module_.operand(mover, 0) == module_.operand(mover, 1) &&
            demands_.get(mover) != 0) {
            return;
        }
        for_each_source(mover, [&](size_t position, Demand lanes) {
            const ValueId source = module_.operand(mover, position);
            if (lanes == 0 && module_[source].parent) {
                module_.set_operand(mover, position, module_.undef(module_[source].type));
            }
        });
        if (module_[mover].op == Op::Insert &&
            lanes_from(demands_.get(mover), module_.word_of(module_.operand(mover, 2)), 1) == 0) {
            substitute(module_, mover, module_.operand(mover, 1));
        }
    }

    Module& module_;
    TypeContents contents_;
    SideTable<ValueId, Demand> demands_;
    SideTable<ValueId, uint32_t> positions_;  ///< Of a result or parameter among its kind.
    SmallVector<ValueId, 64> pending_;
    SmallVector<ValueId, 32> movers_;
};

}  // namespace

void remove_dead_components(Module& module, const Options& /*options*/) {
    if (module.may_hold(Op::Construct) || module.may_hold(Op::Insert) || module.may_hold(Op::Shuffle)) {
        Demands(module).run();
    }
}

}  // namespace sheen::passes
