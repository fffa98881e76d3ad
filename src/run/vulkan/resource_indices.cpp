#include "run/vulkan/resource_indices.h"

#include "ir/builder.h"
#include "ir/walk.h"

namespace sheen::run::vulkan {
namespace {

/// Whether a pointer to an array is one to several resources, and not to data within one.
bool points_to_resources(const ir::Module& module, const ir::Type& pointer) {
    const ir::TypeId element = module.types.without_arrays(pointer.element);
    const bool is_block = module[element].kind == ir::TypeKind::Struct && module.types.definition(element).is_block;
    const bool is_buffer =
        pointer.storage == spv::StorageClass::Uniform || pointer.storage == spv::StorageClass::StorageBuffer;
    return pointer.storage == spv::StorageClass::UniformConstant || (is_buffer && is_block);
}

void clamp_access(ir::Module& module, ir::ValueId access) {
    const ir::Type& pointer = module.type_of(module.operand(access, 0));
    if (!points_to_resources(module, pointer)) {
        return;
    }

    ir::Builder builder(module, ir::Cursor::before(access));
    ir::TypeId type = pointer.element;
    for (size_t position = 1; position < module[access].operand_count && module[type].kind == ir::TypeKind::Array;
         ++position) {
        const ir::ValueId index = module.operand(access, position);
        const std::optional<uint32_t> length = module.part_count(type);
        if (length && !(module.is_constant(index) && module[index].bits < *length)) {
            const ir::ValueId last = module.constant(module[index].type, *length - 1);
            builder.flags = module[index].flags & ir::Flag::NonUniform;
            module.set_operand(access, position,
                               builder.select(builder.compare(ir::Op::ULt, index, last), index, last));
        }
        type = module[type].element;
    }
}

}  // namespace

void clamp_resource_indices(ir::Module& module) {
    for (const ir::ValueId function : module.functions) {
        ir::walk(module, module.body(function), [&](ir::ValueId inst) {
            if (module[inst].op == ir::Op::Access) {
                clamp_access(module, inst);
            }
        });
    }
}

}  // namespace sheen::run::vulkan
