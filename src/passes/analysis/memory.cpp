#include "passes/analysis/memory.h"

#include <algorithm>

#include "ir/edit.h"
#include "ir/walk.h"

namespace sheen::passes {

using namespace ir;

namespace {

/// Two built-in inputs change under the shader's feet: at a demote, and when an intersection is reported.
bool changes_by_itself(const Module& module, ValueId variable) {
    const Decorations& decorations = module.decorations_of(variable);
    const std::optional<uint32_t> built_in = module.decoration_word(decorations, spv::Decoration::BuiltIn);
    return built_in == spv::word(spv::BuiltIn::HelperInvocation) || built_in == spv::word(spv::BuiltIn::RayTmaxKHR) ||
           find_decoration(decorations, spv::Decoration::Volatile) != nullptr;
}

/// Gives nothing if the region writes anything, and otherwise whether it reads shared memory. An inner loop counts as a
/// write: it answers for itself.
std::optional<bool> only_polls(const Module& module, RegionId region) {
    using enum spv::StorageClass;
    bool polls = false;
    for (const ValueId inst : Instructions(module, region)) {
        const Op op = module[inst].op;
        if (op == Op::Loop || (module[inst].traits().has(Trait::Writes) && !module[inst].is(Trait::Terminator))) {
            return std::nullopt;
        }
        if (op == Op::Load) {
            const spv::StorageClass storage = module.type_of(module.operand(inst, 0)).storage;
            polls = polls || storage == Workgroup || storage == StorageBuffer || storage == PhysicalStorageBuffer;
        } else if (module[inst].is(Trait::HasRegions)) {
            for (const RegionId nested : module.regions(inst)) {
                const std::optional<bool> inner = only_polls(module, nested);
                if (!inner) {
                    return std::nullopt;
                }
                polls = polls || *inner;
            }
        }
        polls = polls || op == Op::ImageRead;
    }
    return polls;
}

}  // namespace

Address address_of(const Module& module, ValueId pointer) {
    Address address{.root = pointer};
    for (; module[address.root].op == Op::Access; address.root = module.operand(address.root, 0)) {
        const std::span<const ValueId> operands = module.operands(address.root);
        for (size_t position = operands.size() - 1; position > 0; --position) {
            address.indices.push_back(operands[position]);
        }
    }
    std::ranges::reverse(address.indices);
    return address;
}

std::optional<uint32_t> constant_index(const Module& module, TypeId composite, ValueId index) {
    if (module[index].op == Op::Constant && module[index].bits < module.part_count(composite).value_or(0)) {
        return static_cast<uint32_t>(module[index].bits);
    }
    return std::nullopt;
}

ValueList indices_of_extract(Module& module, ValueId extract) {
    ValueList indices;
    for (const ValueId index : module.operands(extract).subspan(1)) {
        indices.push_back(module.constant(Scalar::I32, module.word_of(index)));
    }
    return indices;
}

bool is_block(const Module& module, TypeId type) {
    const TypeId element = module.types.without_arrays(type);
    return module[element].kind == TypeKind::Struct && module.types.definition(element).is_block;
}

bool is_descriptor_array(const Module& module, const Type& pointer) {
    if (module[pointer.element].kind != TypeKind::Array) {
        return false;
    }
    if (pointer.storage == spv::StorageClass::UniformConstant) {
        return module[module.types.without_arrays(pointer.element)].kind >= TypeKind::Image;
    }
    return (pointer.storage == spv::StorageClass::Uniform || pointer.storage == spv::StorageClass::StorageBuffer) &&
           is_block(module, pointer.element);
}

Values resource_indices(const Module& module, ValueId access) {
    const Values operands = module.operands(access);
    const Type& pointer = module.type_of(operands[0]);
    if (!is_descriptor_array(module, pointer)) {
        return {};
    }
    size_t levels = 0;
    for (TypeId type = pointer.element; module[type].kind == TypeKind::Array; type = module[type].element) {
        ++levels;
    }
    return operands.subspan(1, std::min(levels, operands.size() - 1));
}

bool is_spin_wait(const Module& module, ValueId loop) {
    const RegionId body = module.body(loop);
    return module[body].parameters.empty() && jump_into(module, body) && only_polls(module, body).value_or(false);
}

bool is_read_only(spv::StorageClass storage) {
    using enum spv::StorageClass;
    return storage == Uniform || storage == UniformConstant || storage == PushConstant || storage == Input ||
           storage == ShaderRecordBufferKHR;
}

bool is_volatile(const Module& module, ValueId load_or_store) {
    const Inst& inst = module[load_or_store];
    if (inst.flags.has(Flag::Volatile)) {
        return true;
    }

    const size_t mask_position = inst.op == Op::Load ? 1 : 2;
    constexpr uint32_t harmless = spv::word(spv::MemoryAccess::Aligned) | spv::word(spv::MemoryAccess::Nontemporal);
    if (inst.operand_count > mask_position &&
        (module.word_of(module.operand(load_or_store, mask_position)) & ~harmless) != 0) {
        return true;
    }

    const ValueId pointer = module.operand(load_or_store, 0);
    return module.type_of(pointer).storage == spv::StorageClass::Input &&
           changes_by_itself(module, root_of(module, pointer));
}

Uses use_of_pointer(const Module& module, ValueId user, size_t position) {
    const Op op = module[user].op;
    if (position == 0 && op == Op::Access) {
        return {};
    }
    if (position == 0 && (op == Op::Load || op == Op::Store) && !is_volatile(module, user)) {
        return op == Op::Load ? Use::Loaded : Use::Stored;
    }
    return Use::Escapes;
}

SideTable<ValueId, GlobalUse> find_global_uses(const Module& module, spv::StorageClass storage) {
    SideTable<ValueId, GlobalUse> found;
    const auto is_wanted = [&](ValueId value) {
        const Type& type = module.type_of(value);
        return type.kind == TypeKind::Pointer && type.storage == storage && module[value].op != Op::Function;
    };
    if (std::ranges::none_of(module.globals, is_wanted)) {
        return found;
    }

    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            const std::span<const ValueId> operands = module.operands(inst);
            for (size_t position = 0; position < operands.size(); ++position) {
                if (is_wanted(operands[position])) {
                    GlobalUse& use = found[root_of(module, operands[position])];
                    use.function = use.uses.empty() || use.function == function ? function : ValueId();
                    const Uses uses = use_of_pointer(module, inst, position);
                    use.uses |= uses | Use::Named;
                    use.loads_and_stores += uses.has({Use::Loaded, Use::Stored}) ? 1 : 0;
                }
            }
        });
    }
    return found;
}

}  // namespace sheen::passes
