#include "direct3d/foreign_types.h"

#include "ir/walk.h"

namespace sheen::direct3d {
namespace {

using ir::TypeId;
using ir::ValueId;

bool is_foreign(const ir::Type& type) {
    return type.kind == ir::TypeKind::Generic && type.element;
}

bool has_foreign_types(const ir::Module& module) {
    for (uint32_t index = 1; index < module.types.size(); ++index) {
        if (is_foreign(module[TypeId(index)])) {
            return true;
        }
    }
    return false;
}

/// A foreign type that `id` is, holds or points to; none if there is none, or if `id` has been seen before.
TypeId foreign_part_of(const ir::Module& module, TypeId id, SideTable<TypeId, bool>& is_seen) {
    const ir::Type& type = module[id];
    if (std::exchange(is_seen[id], true) || type.storage == spv::StorageClass::PhysicalStorageBuffer) {
        return {};
    }
    if (type.kind != ir::TypeKind::Struct) {
        return is_foreign(type) ? id : foreign_part_of(module, type.element, is_seen);
    }
    for (const ir::Member& member : module.types.definition(id).members) {
        if (const TypeId part = foreign_part_of(module, member.type, is_seen)) {
            return part;
        }
    }
    return {};
}

}  // namespace

void refuse_foreign_types(const ir::Module& module, Diagnostics& diagnostics) {
    if (!has_foreign_types(module)) {
        return;
    }
    SideTable<TypeId, bool> is_seen;
    const auto check = [&](ValueId value, SourceLoc loc) {
        const TypeId part = foreign_part_of(module, module[value].type, is_seen);
        if (part && !diagnostics.has_errors()) {
            const spv::Enumerant* named = spv::find(module[part].opcode);
            diagnostics.error(Cause::Unsupported, loc, "Direct3D lacks the type Op{}",
                              named != nullptr ? named->name : "Unknown");
        }
    };
    for (const ValueId global : module.globals) {
        check(global, module[global].loc);
    }
    for (const ValueId function : module.functions) {
        ir::walk(module, module.body(function), [&](ValueId inst) {
            check(inst, module[inst].loc);
            for (const ValueId operand : module.operands(inst)) {
                check(operand, module[inst].loc);
            }
        });
    }
}

}  // namespace sheen::direct3d
