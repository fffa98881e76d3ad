// Merges an if into the one before it when both test the same thing, or opposite things.
//
//     %a = if %c { exit %x }                %a, %b = if %c {
//          else  { exit %y }                    exit %x, %x
//     %n = not %c                     =>    } else {
//     %b = if %n { exit (fneg %a) }             exit %y, (fneg %y)
//          else  { exit %a }                }
//
// Each invocation runs the same instructions in the same order as before. Whatever stands between the two ifs moves
// before the first, so it must be safe to speculate and must not use the first's results. Inside the merged if, those
// results stand for what each branch would have given, which often lets more fold.
//
// Outer ifs go first, since merging them brings inner ones together. It costs one walk, and a bounded number of new
// arguments for each exit.

#include <algorithm>
#include <array>

#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/conditions.h"
#include "passes/analysis/speculation.h"
#include "passes/passes.h"
#include "support/compiler.h"

namespace sheen::passes {
namespace {

using namespace ir;

constexpr size_t max_results = 64;

class IfMerger {
public:
    explicit IfMerger(Module& module) : module_(module), read_(module) {}

    void visit(RegionId region) {
        merge_within(region);
        for (const ValueId inst : Instructions(module_, region)) {
            if (!module_[inst].is(Trait::HasRegions)) {
                continue;
            }
            for (const RegionId nested : module_.regions(inst)) {
                current_branch_[inst] = nested;
                visit(nested);
            }
            current_branch_[inst] = {};
        }
    }

private:
    SHEEN_NOINLINE void merge_within(RegionId region) {
        read_.scope.enter(region);
        ValueId first;  // The latest if, as long as all that followed it could move before it.
        for (const ValueId inst : Instructions(module_, region)) {
            if (has_merged_) {
                read_branch_values(inst);
            }
            if (module_[inst].op != Op::If) {
                first = first && can_move_before(inst, first) ? first : ValueId();
                read_.note(inst);
            } else if (first && can_merge(first, inst)) {
                merge(first, inst);
            } else {
                first = inst;
            }
        }
        read_.scope.leave(region);
    }

    bool is_result_of(ValueId value, ValueId construct) const {
        return module_[value].op == Op::Result && module_[value].owner() == construct;
    }

    bool can_move_before(ValueId inst, ValueId branch) const {
        return is_safe_to_speculate(module_, inst, read_) &&
               std::ranges::none_of(module_.operands(inst),
                                    [&](ValueId operand) { return is_result_of(operand, branch); });
    }

    Condition condition(ValueId branch) const { return condition_of(module_, module_.operand(branch, 0)); }

    /// The second if's code is to take the place of the first's exits, so each branch must have just one, at its end.
    bool can_merge(ValueId first, ValueId second) {
        const auto ends_in_exit = [&](RegionId region) {
            return module_[module_[region].last].op == Op::Exit && module_[module_[region].last].target() == first;
        };
        return condition(first).test == condition(second).test &&
               module_.construct(first).hint_mask() == module_.construct(second).hint_mask() &&
               module_.results(first).size() + module_.results(second).size() <= max_results &&
               std::ranges::all_of(module_.regions(first), ends_in_exit) && module_.jumps_to(first).size() == 2;
    }

    void merge(ValueId first, ValueId second) {
        has_merged_ = true;
        if (condition(first).outcome != condition(second).outcome) {
            swap_branches(module_, second);
        }
        extract(module_, Cursor::after(first), Cursor::before(second)).reinsert(Cursor::before(first));

        const ValueList own_results(module_.results(first));
        for (const RegionId region : module_.regions(first)) {
            const size_t branch = module_[region].position;
            for (size_t index = 0; index < own_results.size(); ++index) {
                const ValueId given = module_.operand(module_[region].last, index);
                const ValueId value = is_result_of(given, first) ? branch_values_.get(given)[branch] : given;
                branch_values_[own_results[index]][branch] = value;
            }
            erase(module_, module_[region].last);
            extract_all(module_, module_.regions(second)[branch]).reinsert(Cursor::end(region));
        }

        // The exits of the second if now leave the first, and pass its results along with their own.
        for (const ValueId exit : ValueList(module_.jumps_to(second))) {
            ValueList arguments = own_results;
            arguments.append(module_.operands(exit));
            module_.set_operands(exit, arguments);
            retarget(module_, exit, first);
        }
        for (const ValueId result : module_.results(second)) {
            substitute(module_, result, module_.create_result(first, module_[result].type));
        }
        erase(module_, second);
    }

    /// Inside an if, a use of its own result is what merging left: it means the value from this branch.
    void read_branch_values(ValueId user) {
        for (size_t position = 0; position < module_[user].operand_count; ++position) {
            for (ValueId operand = module_.operand(user, position);
                 module_[operand].op == Op::Result && current_branch_.get(module_[operand].owner());) {
                const size_t branch = module_[current_branch_.get(module_[operand].owner())].position;
                const ValueId value = module_.resolve(branch_values_.get(operand)[branch]);
                carry_non_uniform(module_, operand, value);
                module_.set_operand(user, position, operand = value);
            }
        }
        if (module_[user].is(Trait::HasRegions)) {
            for (const RegionId region : module_.regions(user)) {
                std::ranges::for_each(module_[region].parameters,
                                      [&](ValueId parameter) { read_branch_values(parameter); });
            }
        }
    }

    Module& module_;
    BuffersRead read_;
    SideTable<ValueId, std::array<ValueId, 2>> branch_values_;  ///< Of the results of a merged if.
    SideTable<ValueId, RegionId> current_branch_;               ///< Of the constructs that the walk is inside of.
    bool has_merged_ = false;
};

}  // namespace

void merge_ifs(Module& module, const Options& /*options*/) {
    if (!module.may_hold(Op::If)) {
        return;
    }
    IfMerger merger(module);
    for (const ValueId function : module.functions) {
        merger.visit(module.body(function));
    }
}

}  // namespace sheen::passes
