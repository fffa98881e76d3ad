// Rewrites that bring the IR within what SPIR-V can say.
#pragma once

#include "grammar/target.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace sheen::spirv {

/// Replaces operations that the target lacks, and carries `nonuniform` to the pointers and handles that need it.
void legalise_operations(ir::Module& module, spv::Target target, Diagnostics& diagnostics);

/// Whether a call passes a pointer that SPIR-V does not let it, so that it must be inlined.
bool passes_illegal_pointer(const ir::Module& module, ir::ValueId call);
void inline_illegal_calls(ir::Module& module, std::vector<ir::ValueId> calls, Diagnostics& diagnostics);

/// Removes the parameters whose types hold no data, with their arguments.
void drop_empty_parameters(ir::Module& module);

/// For Vulkan only.
void legalise_resource_arrays(ir::Module& module, Diagnostics& diagnostics);

/// The blocks whose end is the continue target of the loop around them.
using ContinueBlocks = SideTable<ir::ValueId, bool>;

/// Afterwards no code is dead, every loop repeats, and each exit is one that SPIR-V has a branch for: to the `if` whose
/// arm it ends, to the innermost loop or its continue block, or to the innermost switch or other block in that loop.
ContinueBlocks legalise_exits(ir::Module& module);

/// Whether anything but its own last instruction exits a block. If not, the block needs no construct.
bool is_exited_early(ir::Module& module, ir::ValueId block);

/// An equal specialization expression whose own operation the target allows in one: `expression` if it already does,
/// and none if there is no such thing.
ir::ValueId legal_spec_expression(ir::Module& module, ir::ValueId expression, spv::Target target);

/// SPIR-V 1.3 gave buffers a storage class of their own.
constexpr spv::StorageClass target_storage(spv::StorageClass storage, spv::Target target) {
    const bool has_own_class = target.spirv_minor >= 3 || target.takes_storage_buffer_class;
    return storage == spv::StorageClass::StorageBuffer && !has_own_class ? spv::StorageClass::Uniform : storage;
}

/// Whether a type is an interface block, or arrays of one.
inline bool is_block(const ir::Module& module, ir::TypeId type) {
    const ir::TypeId element = module.types.without_arrays(type);
    return module[element].kind == ir::TypeKind::Struct && module.types.definition(element).is_block;
}

/// Whether the first index into what `pointer` points to selects a resource.
inline bool is_descriptor_array(const ir::Module& module, const ir::Type& pointer) {
    if (module[pointer.element].kind != ir::TypeKind::Array) {
        return false;
    }
    if (pointer.storage == spv::StorageClass::UniformConstant) {
        return module[module.types.without_arrays(pointer.element)].kind >= ir::TypeKind::Image;
    }
    return (pointer.storage == spv::StorageClass::Uniform || pointer.storage == spv::StorageClass::StorageBuffer) &&
           is_block(module, pointer.element);
}

}  // namespace sheen::spirv
