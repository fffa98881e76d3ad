// Unrolls loops whose trips can be counted.
//
//     %s = loop (%i = 0, %t = 0.0) {                    %x0 = load (access @a, 0)
//         if (sle 2, %i) { exit loop %t }       =>      %x1 = load (access @a, 1)
//         %x = load (access @a, %i)                     %s = fadd %x0, %x1
//         repeat (iadd %i, 1), (fadd %t, %x)
//     }
//
// The loop becomes a block with a copy of its body for each trip, so any other exit from it stays as it was, and the
// same invocations run each copy as ran that trip. The last copy ends at the test that is sure to leave.
//
// A loop is unrolled if the result is expected to be no larger, counting as free what becomes constant; this takes in
// the loops that run once or never. One with the attribute `unroll` is unrolled up to a budget, except at `-Os`. One
// with `dont_unroll` is only touched if it never repeats.
//
// Inner loops go first. Any that remain are tried again in each copy, where their bounds may have become constants. The
// cost is linear in the input and the budget. The copies are full of constants, so `simplify` should follow.

#include <algorithm>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/trips.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"
#include "support/compiler.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// How many instructions unrolling may make for one loop that does not ask for it.
constexpr uint64_t unrequested_budget = 512;

/// And for the whole module, beyond as many as it has.
constexpr uint64_t module_budget = 200'000;

constexpr uint64_t max_unrequested_trips = 16;

/// What a loop takes in SPIR-V besides its parameters and its code: a merge, and branches in and round.
constexpr uint64_t loop_overhead = 3;

struct Extent {
    uint64_t size = 0;
    bool has_loop = false;

    void operator+=(Extent other) {
        size += other.size;
        has_loop = has_loop || other.has_loop;
    }
};

class Unroller {
public:
    Unroller(Module& module, const Options& options)
        : module_(module), options_(options), counter_(module), budget_(module_budget) {
        for (const ValueId function : module.functions) {
            walk(module, module.body(function), [&](ValueId /*inst*/) { ++budget_; });
        }
    }

    Extent visit(RegionId region) {
        Extent extent;
        for (const ValueId inst : Instructions(module_, region)) {
            extent += module_[inst].is(Trait::HasRegions) ? visit_construct(inst) : Extent{1};
        }
        return extent;
    }

private:
    Extent visit_construct(ValueId construct) {
        Extent extent{1};
        for (const RegionId region : module_.regions(construct)) {
            extent += visit(region);
        }
        if (module_[construct].op != Op::Loop) {
            return extent;
        }
        const std::optional<uint32_t> trips = unroll_if_worthwhile(construct, extent.size);
        if (!trips) {
            return {extent.size, true};
        }
        return extent.has_loop && *trips > 0 ? visit(module_.body(construct))
                                             : Extent{extent.size * std::max(*trips, 1U), extent.has_loop};
    }

    /// Gives the number of trips if it did.
    SHEEN_NOINLINE std::optional<uint32_t> unroll_if_worthwhile(ValueId loop, uint64_t size) {
        const auto has_hint = [&](spv::LoopControl hint) {
            return (module_.construct(loop).hint_mask() & spv::word(hint)) != 0;
        };
        const bool is_requested = has_hint(spv::LoopControl::Unroll) && !has_hint(spv::LoopControl::PartialCount) &&
                                  options_.level != Level::Size;

        uint64_t most =
            is_requested ? options_.unroll_budget / size : std::min(max_unrequested_trips, unrequested_budget / size);
        most = has_hint(spv::LoopControl::DontUnroll) ? 0 : std::max<uint64_t>(most, 1);
        const std::optional<Trips> trips = counter_.count(loop, static_cast<uint32_t>(most));
        if (!trips || (trips->count + 1) * size > budget_ || !(is_requested || is_no_larger(loop, *trips))) {
            return std::nullopt;
        }

        budget_ -= (trips->count + 1) * size;
        unroll(loop, *trips);
        return trips->count;
    }

    bool is_no_larger(ValueId loop, const Trips& trips) {
        const RegionId body = module_.body(loop);
        const auto is_constant = [&](ValueId value) {
            return module_[value].is(Trait::Interned) || folds_in_.get(value) == loop;
        };
        for (const ValueId counter : trips.counters) {
            folds_in_[counter] = loop;
        }

        uint64_t rolled = loop_overhead + module_[body].parameters.size();
        uint64_t unrolled = 0;
        uint64_t copies = trips.count + 1;
        walk(module_, body, [&](ValueId inst) {
            const Op op = module_[inst].op;
            const Traits traits = module_[inst].traits();
            const bool is_pure =
                !traits.has({Trait::Reads, Trait::Writes, Trait::Distinct, Trait::HasRegions, Trait::Terminator});
            if ((is_pure || op == Op::If || op == Op::Switch || op == Op::Load) &&
                std::ranges::all_of(module_.operands(inst), is_constant)) {
                folds_in_[inst] = loop;
            } else if (op == Op::Access && is_table(module_.operand(inst, 0)) &&
                       std::ranges::all_of(module_.operands(inst).subspan(1), is_constant)) {
                folds_in_[inst] = loop;
            }

            const bool is_free = folds_in_.get(inst) == loop || op == Op::Repeat ||
                                 (op == Op::Exit && folds_in_.get(module_.enclosing(inst)) == loop);
            rolled += 1;
            unrolled += is_free ? 0 : copies;
            copies = inst == trips.last_test.branch ? trips.count : copies;
        });
        return unrolled <= rolled;
    }

    /// Whether reading it at a constant index is likely to need no memory: it is a local or has an initialiser.
    bool is_table(ValueId pointer) const {
        const Inst& inst = module_[pointer];
        return inst.op == Op::Variable && (inst.parent || inst.operand_count > 0);
    }

    void unroll(ValueId loop, const Trips& trips) {
        const RegionId body = module_.body(loop);
        const ValueId repeat = module_[body].last;
        const Values parameters = module_[body].parameters;
        const ValueId first = module_[body].first;

        ValueList values;
        for (const ValueId parameter : parameters) {
            values.push_back(module_.operand(parameter, 0));
        }

        // The copies go before the original, which is then cut off.
        for (uint32_t trip = 0; trip <= trips.count; ++trip) {
            map_.clear();
            for (size_t index = 0; index < parameters.size(); ++index) {
                map_.set(parameters[index], values[index]);
                carry_non_uniform(module_, parameters[index], values[index]);
            }
            const Cursor end = trip < trips.count ? Cursor::before(repeat) : Cursor::after(trips.last_test.branch);
            clone(module_, Cursor::before(first), end, map_).reinsert(Cursor::before(first));
            for (size_t index = 0; index < parameters.size(); ++index) {
                values[index] = counter_.folded(map_(module_.operand(repeat, index)));
            }
        }

        // A driver that rounds differently must still leave here.
        module_.set_operand(map_(trips.last_test.branch), 0, module_.boolean(trips.last_test.leaves_when));
        Builder(module_, Cursor::before(first)).unreachable();
        collapse_to_block(module_, loop, body);
    }

    Module& module_;
    const Options& options_;
    TripCounter counter_;
    ValueMap map_;
    SideTable<ValueId, ValueId> folds_in_;  ///< The loop in whose copies a value would be a constant.
    uint64_t budget_;
};

}  // namespace

void unroll_loops(Module& module, const Options& options) {
    if (!module.may_hold(Op::Loop)) {
        return;
    }
    Unroller unroller(module, options);
    for (const ValueId function : module.functions) {
        unroller.visit(module.body(function));
    }
}

}  // namespace sheen::passes
