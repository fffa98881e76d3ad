// Turns memory qualifiers into the operands and flags of single accesses, as GL_KHR_memory_scope_semantics maps them.

#include <bit>

#include "front/common/lower/lowering.h"
#include "front/common/tree_builder.h"

namespace sheen::front {
namespace {

using ir::Op;
using ir::ValueId;

constexpr MemoryQualifiers makes_visible = any_coherence | Memory::Volatile;

/// Whether other invocations can see it. Only such memory takes part in the memory model.
bool is_shared(spv::StorageClass storage) {
    using enum spv::StorageClass;
    return storage == StorageBuffer || storage == PhysicalStorageBuffer || storage == Workgroup;
}

}  // namespace

ValueId Lowering::emit_access(Op op, Place& place, ValueId stored) {
    const ValueId pointer = pointer_to(place);
    const ir::Type& pointer_type = module_.type_of(pointer);
    MemoryQualifiers memory =
        pointer_type.storage == spv::StorageClass::UniformConstant ? MemoryQualifiers() : place.memory;
    const bool is_volatile = memory.has(makes_visible);
    if (pointer_type.storage == spv::StorageClass::Workgroup) {
        memory |= Memory::WorkgroupCoherent;
    }

    uint32_t mask = 0;
    ir::ValueList parameters;
    if (place.address_bits != 0) {
        mask |= spv::word(spv::MemoryAccess::Aligned);
        parameters.push_back(module_.literal(1U << std::countr_zero(place.address_bits)));
    }
    if (memory.has(Memory::NonTemporal)) {
        mask |= spv::word(spv::MemoryAccess::Nontemporal);
    }
    if (memory.has(Memory::Volatile) && (uses_vulkan_memory_model() || place.address_bits != 0)) {
        mask |= spv::word(spv::MemoryAccess::Volatile);
    }
    if (uses_vulkan_memory_model() && is_shared(pointer_type.storage)) {
        if (memory.has(makes_visible | Memory::NonPrivate)) {
            mask |= spv::word(spv::MemoryAccess::NonPrivatePointer);
        }
        if (memory.has(makes_visible)) {
            mask |= spv::word(op == Op::Load ? spv::MemoryAccess::MakePointerVisible
                                             : spv::MemoryAccess::MakePointerAvailable);
            parameters.push_back(scope_of(memory));
        }
    }

    ir::ValueList operands = {pointer};
    if (op == Op::Store) {
        operands.push_back(stored);
    }
    if (mask != 0) {
        operands.push_back(module_.literal(mask));
        operands.append(parameters);
    }

    const ValueId access = builder_.emit(op, op == Op::Load ? pointer_type.element : ir::TypeId(), operands);
    if (is_volatile) {
        module_[access].flags |= ir::Flag::Volatile;
    }
    if (place.is_precise && op == Op::Store) {
        module_[access].flags |= ir::Flag::Precise;
    }
    return access;
}

/// Does nothing unless `expr` reads or writes a storage image. Gives whether the access is volatile or coherent.
bool Lowering::add_texel_operands(const Expr& expr, ir::ValueList& operands) {
    const bool writes = expr.op == Op::ImageWrite;
    const bool is_sparse = expr.op == Op::Generic && expr.detail == spv::word(spv::Op::ImageSparseRead);
    if (!writes && !is_sparse && expr.op != Op::ImageRead) {
        return false;
    }

    const MemoryQualifiers memory = memory_qualifiers(expr.operands[0]);
    if (uses_vulkan_memory_model() && memory.has(makes_visible | Memory::NonPrivate)) {
        const size_t mask_position = writes ? 3 : 2;
        if (operands.size() == mask_position) {
            operands.push_back(module_.literal(0));
        }
        uint32_t mask = module_.word_of(operands[mask_position]) | spv::word(spv::ImageOperands::NonPrivateTexel);
        if (memory.has(makes_visible)) {
            mask |= spv::word(writes ? spv::ImageOperands::MakeTexelAvailable : spv::ImageOperands::MakeTexelVisible);
            operands.push_back(scope_of(memory));
        }
        if (memory.has(Memory::Volatile)) {
            mask |= spv::word(spv::ImageOperands::VolatileTexel);
        }
        operands[mask_position] = module_.literal(mask);
    }
    return memory.has(makes_visible);
}

ValueId Lowering::scope_of(MemoryQualifiers memory) {
    spv::Scope scope = spv::Scope::Subgroup;
    if (memory.has(Memory::DeviceCoherent) || !uses_vulkan_memory_model()) {
        scope = spv::Scope::Device;
    } else if (memory.has({Memory::QueueFamilyCoherent, Memory::Volatile})) {
        scope = spv::Scope::QueueFamily;
    } else if (memory.has(Memory::ShaderCallCoherent)) {
        scope = spv::Scope::ShaderCallKHR;
    } else if (memory.has(Memory::WorkgroupCoherent)) {
        scope = spv::Scope::Workgroup;
    }
    return module_.u32(spv::word(scope));
}

}  // namespace sheen::front
