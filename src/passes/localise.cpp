// Turns private globals into variables of the entry point that uses them, so that they can be promoted.
//
//     @g = variable Private, 1.0            function @main {
//     function @main {                          %g = variable
//         store @g, %x                =>        store %g, 1.0
//     }                                         store %g, %x
//                                           }
//
// An entry point runs once for each invocation, which is just how long a private variable lives. A global stays if any
// other function uses it, or if anything but loads and stores has its address, whose type would change. One that has an
// initialiser and is never stored to is a table, and stays too: a local copy would have to be filled at run time.
//
// It is meant to follow inlining. It costs two walks, or nothing in a module without private globals.

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

bool can_localise(const Module& module, ValueId global, GlobalUse use) {
    const bool is_table = module[global].operand_count > 0 && !use.uses.has(Use::Stored);
    const auto& entry_points = module.entry_points;
    return !is_table && !use.uses.has(Use::Escapes) &&
           std::ranges::find(entry_points, use.function, &EntryPoint::function) != entry_points.end();
}

void localise(Module& module, ValueId global, ValueId function) {
    Builder builder(module, Cursor::start(module.body(function)));
    builder.loc = module[global].loc;

    const ValueId local = builder.variable(module.type_of(global).element);
    module[local].flags = module[global].flags;
    module.set_name(local, module.name_of(global));
    if (module[global].operand_count > 0) {
        builder.store(local, module.operand(global, 0));
    }
    module[global].type = module[local].type;
    replace(module, global, local);
}

/// An access has the storage class of its base.
void retype_accesses(Module& module, ValueId function) {
    walk(module, module.body(function), [&](ValueId inst) {
        if (module[inst].op == Op::Access && module.type_of(inst).storage == spv::StorageClass::Private) {
            const spv::StorageClass storage = module.type_of(module.operand(inst, 0)).storage;
            module[inst].type = module.types.pointer(storage, module.type_of(inst).element);
        }
    });
}

}  // namespace

void localise_globals(Module& module, const Options& /*options*/) {
    const SideTable<ValueId, GlobalUse> uses = find_global_uses(module, spv::StorageClass::Private);
    for (const ValueId global : module.globals) {
        if (can_localise(module, global, uses.get(global))) {
            localise(module, global, uses.get(global).function);
        }
    }

    const auto is_gone = [&](ValueId global) { return module[global].op == Op::Replaced; };
    if (std::erase_if(module.globals, is_gone) == 0) {
        return;
    }
    for (EntryPoint& entry_point : module.entry_points) {
        std::erase_if(entry_point.interface, is_gone);
        retype_accesses(module, entry_point.function);
    }
}

}  // namespace sheen::passes
