// Moves out of a loop what gives the same value on every trip.
//
//     loop (%i = 0) {                       %k = fmul %a, %b
//         %k = fmul %a, %b            =>    loop (%i = 0) {
//         store (access @out, %i), %k           store (access @out, %i), %k
//
// The loop may run no trip at all, so the instruction must be safe to speculate, which also means that its value
// depends on its operands alone. Code under an if or a switch stays: it may seldom run. An instruction leaves as many
// loops as it can in one step. Its result then holds registers throughout the loop, so only so many may be added.
//
// Operands come before their users, so one walk moves whole expressions.

#include <algorithm>

#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/speculation.h"
#include "passes/passes.h"
#include "support/compiler.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// How many more components hoisting may keep alive across a loop.
constexpr int max_added_pressure = 12;

class Hoister {
public:
    explicit Hoister(Module& module) : module_(module), read_(module) {}

    /// The first `fenced` loops have a branch between them and the region, so nothing here leaves those.
    void visit(RegionId region, size_t fenced) {
        loops_around_[region] = loops_.size();
        read_.scope.enter(region);
        for (ValueId next = module_[region].first; next;) {
            const ValueId inst = std::exchange(next, module_[next].next);
            const Op op = module_[inst].op;
            if (op == Op::Loop) {
                loops_.push_back(inst);
                visit(module_.body(inst), fenced);
                loops_.pop_back();
            } else if (module_[inst].is(Trait::HasRegions)) {
                for (const RegionId nested : module_.regions(inst)) {
                    visit(nested, op == Op::Block ? fenced : loops_.size());
                }
            } else if (fenced < loops_.size()) {
                hoist_if_invariant(inst, fenced);
            }
            read_.note(inst);
        }
        read_.scope.leave(region);
    }

private:
    SHEEN_NOINLINE void hoist_if_invariant(ValueId inst, size_t fenced) {
        size_t loops_kept = fenced;
        for (const ValueId operand : module_.operands(inst)) {
            loops_kept = std::max(loops_kept, loops_around_.get(module_[operand].parent));
        }
        if (const ValueId buffer = read_.buffer_of(inst)) {
            loops_kept = std::max(loops_kept, loops_around_.get(module_[read_.first_read(buffer)].parent));
        }
        if (loops_kept < loops_.size() && is_safe_to_speculate(module_, inst, read_)) {
            hoist_if_there_is_room(inst, loops_[loops_kept]);
        }
    }

    void hoist_if_there_is_room(ValueId inst, ValueId loop) {
        const int pressure = added_pressure_[loop] + pressure_of_hoisting(inst);
        if (pressure <= max_added_pressure) {
            added_pressure_[loop] = pressure;
            extract(module_, Cursor::before(inst), Cursor::after(inst)).reinsert(Cursor::before(loop));
        }
    }

    /// Operands that have no other use make room for the result.
    int pressure_of_hoisting(ValueId inst) {
        if (!uses_) {
            uses_ = count_uses(module_);
        }
        int pressure = registers_for(inst);
        for (const ValueId operand : module_.operands(inst)) {
            pressure -= uses_->get(operand) == 1 ? registers_for(operand) : 0;
        }
        return pressure;
    }

    /// Constants, uniforms and the parts of other values take none of an invocation's own.
    int registers_for(ValueId value) const {
        const Inst& inst = module_[value];
        const bool takes_none = !inst.parent || inst.op == Op::Load || is_in(inst.op, Family::Composite);
        return takes_none ? 0 : static_cast<int>(component_count(module_, value));
    }

    Module& module_;
    BuffersRead read_;
    ValueList loops_;  ///< That the walk is inside of, outermost first.
    SideTable<RegionId, size_t> loops_around_;
    SideTable<ValueId, int> added_pressure_;
    std::optional<SideTable<ValueId, uint32_t>> uses_;  ///< Counted once there is something to hoist.
};

}  // namespace

void hoist_invariants(Module& module, const Options& /*options*/) {
    if (!module.may_hold(Op::Loop)) {
        return;
    }
    Hoister hoister(module);
    for (const ValueId function : module.functions) {
        hoister.visit(module.body(function), 0);
    }
}

}  // namespace sheen::passes
