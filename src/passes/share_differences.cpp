// Partial redundancy elimination of comparisons. To compare is to subtract, so where a comparison dominates a
// subtraction of the same operands, the difference is computed once, at the comparison, and compared with zero.
//
//     %c = flt %a, %b                       %t = fsub %b, %a
//     if %c {                         =>    %c = flt 0, %t
//         store @out, (fsub %b, %a)         if %c { store @out, %t }
//     }
//
// The comparison must feed an if or a select. Later comparisons and subtractions of those operands use the difference
// too, whichever way round they are and however they are spelt: `a + -b` and `a + -2.0` are subtractions.
//
// For floats this is inexact, since equal infinities have no difference and a tiny one may be flushed to zero, so it
// leaves precise code alone. For integers it is exact for `==` and `!=`; the other comparisons would overflow.
//
// It pays where the subtraction sets flags, as the comparison then goes away. For other targets it is done only if
// taking the subtractions out of an if leaves that small enough to become selects.
//
// It costs two walks, and a lookup for each comparison and subtraction.

#include <algorithm>
#include <optional>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/walk.h"
#include "passes/analysis/conditions.h"
#include "passes/analysis/scope.h"
#include "passes/analysis/speculation.h"
#include "passes/passes.h"
#include "support/compiler.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// An instruction that compares `left` with `right`, or takes the one from the other.
struct Pairing {
    ValueId inst;
    ValueId left;
    ValueId right;
};

/// A comparison, and the instructions on the same operands that it dominates.
struct Group {
    Pairing leader;
    std::vector<Pairing> comparisons;
    std::vector<Pairing> subtractions;
};

class DifferenceSharer {
public:
    DifferenceSharer(Module& module, const Options& options)
        : module_(module),
          options_(options),
          strict_floats_(has_strict_floats(module, options)),
          scope_(module),
          contents_(module) {}

    void run() {
        for (const ValueId function : module_.functions) {
            walk(module_, module_.body(function), [&](ValueId inst) { note_decision(inst); });
            gather(module_.body(function));
        }
        for (const Group& group : groups_) {
            if (!group.subtractions.empty() && (options_.subtraction_sets_flags || makes_selects(group))) {
                share(group);
            }
        }
    }

private:
    using PairId = Id<struct PairTag>;

    /// Two operands, in order of id, and the latest group for them.
    struct Pair {
        ValueId low;
        ValueId high;
        std::optional<size_t> group;
    };

    void note_decision(ValueId inst) {
        if (module_[inst].op == Op::If || module_[inst].op == Op::Select) {
            ValueId& decided = decides_[without_negations(module_, module_.operand(inst, 0))];
            decided = module_[decided].op == Op::If ? decided : inst;
        }
    }

    // Finding groups.

    void gather(RegionId region) {
        scope_.enter(region);
        for (const ValueId inst : Instructions(module_, region)) {
            if (!module_[inst].is(Trait::HasRegions)) {
                gather_instruction(inst);
                continue;
            }
            for (const RegionId nested : module_.regions(inst)) {
                gather(nested);
            }
        }
        scope_.leave(region);
    }

    SHEEN_NOINLINE void gather_instruction(ValueId inst) {
        const Op op = module_[inst].op;
        if (is_in(op, Family::FloatComparison) || op == Op::IEq || op == Op::INe) {
            add_comparison({inst, module_.operand(inst, 0), module_.operand(inst, 1)});
        } else if (!groups_.empty() && (op == Op::FSub || op == Op::ISub)) {
            add_subtraction({inst, module_.operand(inst, 0), module_.operand(inst, 1)});
        } else if (!groups_.empty() && (op == Op::FAdd || op == Op::IAdd)) {
            const Op negation = op == Op::FAdd ? Op::FNeg : Op::INeg;
            const Values terms = module_.operands(inst);
            if (!add_subtraction({inst, terms[0], negated(terms[1], negation)})) {
                add_subtraction({inst, terms[1], negated(terms[0], negation)});
            }
        }
    }

    /// The value whose negation `term` is, if that is at hand.
    ValueId negated(ValueId term, Op negation) {
        return module_[term].op == negation ? module_.operand(term, 0)
                                            : fold(module_, negation, module_[term].type, {term});
    }

    bool may_change(const Pairing& pairing) const {
        if (!pairing.right || module_[pairing.left].type != module_[pairing.right].type) {
            return false;
        }
        const Type& type = module_.type_of(pairing.left);
        const bool is_exact = strict_floats_ || module_[pairing.inst].flags.has(Flag::Precise);
        return type.is_scalar_or_vector() && !(is_float(type.scalar) && is_exact) &&
               module_.decorations_of(pairing.inst).empty();
    }

    bool is_zero(ValueId value) {
        const TypeId type = module_[value].type;
        return module_.is_constant(value) && (value == module_.zero(type) || value == module_.number(type, -0.0));
    }

    Pair& pair_of(const Pairing& pairing) {
        const ValueId low = std::min(pairing.left, pairing.right);
        const ValueId high = std::max(pairing.left, pairing.right);
        return pairs_[pair_index_.intern(
            Hasher().add(low.index()).add(high.index()).finish(),
            [&](PairId known) { return pairs_[known].low == low && pairs_[known].high == high; },
            [&] {
                return pairs_.add({low, high});
            })];
    }

    Group* dominating_group(const Pairing& pairing) {
        const std::optional<size_t> group = pair_of(pairing).group;
        return group && scope_.sees(groups_[*group].leader.inst) ? &groups_[*group] : nullptr;
    }

    void add_comparison(const Pairing& comparison) {
        if (!may_change(comparison) || is_zero(comparison.left) || is_zero(comparison.right)) {
            return;
        }
        if (Group* group = dominating_group(comparison)) {
            group->comparisons.push_back(comparison);
        } else if (decides_.get(comparison.inst)) {
            pair_of(comparison).group = groups_.size();
            groups_.push_back({.leader = comparison, .comparisons = {comparison}});
        }
    }

    bool add_subtraction(const Pairing& subtraction) {
        const bool fits = may_change(subtraction) && module_[subtraction.inst].type == module_[subtraction.left].type;
        Group* group = fits ? dominating_group(subtraction) : nullptr;
        if (group != nullptr) {
            group->subtractions.push_back(subtraction);
        }
        return group != nullptr;
    }

    // Rewriting them.

    bool makes_selects(const Group& group) {
        const ValueId branch = decides_.get(group.leader.inst);
        const uint32_t excess = module_[branch].op == Op::If
                                    ? excess_over_selects(module_, contents_, branch, BuffersRead(module_)).value_or(0)
                                    : 0;
        uint32_t saved = 0;
        for (const Pairing& subtraction : group.subtractions) {
            if (subtraction.left == group.subtractions[0].left && module_.enclosing(subtraction.inst) == branch) {
                saved += cost_of(module_, subtraction.inst);
            }
        }
        return excess > 0 && excess <= saved;
    }

    void share(const Group& group) {
        const Pairing& first = group.subtractions[0];
        const TypeId type = module_[first.inst].type;
        const bool is_of_floats = is_float(module_[type].scalar);

        Builder builder(module_, Cursor::before(group.leader.inst));
        builder.loc = module_[first.inst].loc;
        const ValueId difference = builder.binary(is_of_floats ? Op::FSub : Op::ISub, module_.resolve(first.left),
                                                  module_.resolve(first.right));

        const ValueId zero = module_.zero(type);
        for (const Pairing& comparison : group.comparisons) {
            const bool is_mirrored = comparison.left != first.left;
            module_.set_operands(comparison.inst, {is_mirrored ? zero : difference, is_mirrored ? difference : zero});
        }
        for (const Pairing& subtraction : group.subtractions) {
            builder.cursor = Cursor::before(subtraction.inst);
            builder.loc = module_[subtraction.inst].loc;
            const bool is_mirrored = subtraction.left != first.left;
            substitute(module_, subtraction.inst,
                       is_mirrored ? builder.unary(is_of_floats ? Op::FNeg : Op::INeg, difference) : difference);
        }
    }

    Module& module_;
    const Options& options_;
    bool strict_floats_;
    Scope scope_;
    TypeContents contents_;

    SideTable<ValueId, ValueId> decides_;  ///< For a condition: the first if on it, or else a select.
    InternTable<PairId> pair_index_;
    IdTable<PairId, Pair> pairs_;
    std::vector<Group> groups_;
};

}  // namespace

void share_differences(Module& module, const Options& options) {
    if (module.may_hold(Op::If) || options.subtraction_sets_flags) {
        DifferenceSharer(module, options).run();
    }
}

}  // namespace sheen::passes
