// Removes what has no effect: instructions, results, parameters, whole constructs, and stores that nothing reads.
//
//     %n, %s = loop (%i = 0, %t = 0) {            %n = loop (%i = 0) {
//         if %done { exit loop %i, %t }               if %done { exit loop %i }
//         store %unread, %t                 =>        repeat (iadd %i, 1)
//         repeat (iadd %i, 1), (iadd %t, %i)      }
//     }                                           store %out, %n
//     store %out, %n
//
// Everything is dead until it is shown to be needed, so values that only feed each other round a loop go too. The roots
// are effects, volatile loads and returned values. A store to a local, private or shared variable is needed only once
// something needed has that variable's address. A construct is needed if it holds something needed, which includes a
// jump to a needed construct around it; so a construct that goes could only ever have led to its own end.
//
// Loops are taken to end, as SPIR-V requires of them: one without effects goes whatever its condition. A loop that has
// no exit at all stays, since the code after it was never meant to run, and so does one that waits for memory to
// change.
//
// It costs two walks and a step for each operand.

#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/marker.h"
#include "passes/analysis/memory.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// The variable that a store writes, if only this module can read it, and only by that name. Shared blocks overlap, and
/// a module without an entry point is but a part of a shader.
ValueId own_target(const Module& module, ValueId store) {
    const ValueId root = root_of(module, module.operand(store, 0));
    const Type& pointer = module.type_of(root);
    const bool is_unshared =
        pointer.storage == spv::StorageClass::Function || pointer.storage == spv::StorageClass::Private;
    const bool is_shared_only_here = pointer.storage == spv::StorageClass::Workgroup && !module.entry_points.empty() &&
                                     !is_block(module, pointer.element);
    const bool is_own = module[root].op == Op::Variable && (is_unshared || is_shared_only_here);
    return is_own && !is_volatile(module, store) ? root : ValueId();
}

bool is_root(Module& module, ValueId inst) {
    switch (module[inst].op) {
    case Op::Load:
        return is_volatile(module, inst);
    case Op::Loop:
        return is_spin_wait(module, inst) ||
               std::ranges::none_of(module.jumps_to(inst), [&](ValueId jump) { return module[jump].op == Op::Exit; });
    default:
        return module[inst].traits().has(Trait::Writes) || module[inst].flags.has(Flag::Volatile);
    }
}

void mark_roots(Module& module, ValueId function, Marker& marker) {
    marker.mark(function);
    walk(module, module.body(function), [&](ValueId inst) {
        const Op op = module[inst].op;
        if (const ValueId variable = op == Op::Store ? own_target(module, inst) : ValueId()) {
            marker.add_dependence(variable, inst);
        } else if (op == Op::Return && module[inst].operand_count > 0) {
            marker.mark(module.operand(inst, 0));
        } else if (is_root(module, inst)) {
            marker.mark(inst);
        }
    });
}

void sweep(Module& module, ValueId function, const Marker& marker) {
    const auto erase_if_dead = [&](ValueId value) {
        if (!marker.is_marked(value)) {
            erase(module, value);
        }
    };

    walk(module, module.body(function), [&](ValueId inst) {
        if (!module[inst].is(Trait::Terminator)) {
            erase_if_dead(inst);
        }
        module.note_opcode(module[inst].op);
        if (module[inst].is(Trait::HasRegions)) {
            std::ranges::for_each(module.results(inst), erase_if_dead);
            for (const RegionId region : module.regions(inst)) {
                std::ranges::for_each(module[region].parameters, erase_if_dead);
            }
            drop_replaced(module, inst);
        }
    });
}

}  // namespace

void remove_dead_code(Module& module, const Options& /*options*/) {
    Marker marker(module);
    for (const ValueId function : module.functions) {
        mark_roots(module, function, marker);
    }
    marker.propagate();
    module.forget_opcodes();
    for (const ValueId function : module.functions) {
        sweep(module, function, marker);
    }
    module.is_edited = false;
}

}  // namespace sheen::passes
