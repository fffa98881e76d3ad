// Variables, addresses and the layout of buffers.

#include <algorithm>

#include "run/interp/planner.h"

namespace sheen::interp {

using ir::TypeId;
using ir::TypeKind;
using ir::ValueId;

Space Planner::space_of(ValueId pointer) {
    using enum spv::StorageClass;

    const spv::StorageClass storage = module_.type_of(pointer).storage;
    switch (storage) {
    case Function:
    case Private:
    case Input:
    case Output:
        return Space::Lane;
    case Workgroup:
        return Space::Shared;
    case Uniform:
    case StorageBuffer:
    case PushConstant:
        return Space::Buffer;
    case Image:
        return Space::Texel;
    case UniformConstant:
        return Space::Handle;
    default:
        refuse(format_text("the storage class {}", spv::find(storage) != nullptr ? spv::find(storage)->name : "given"));
        return Space::Handle;
    }
}

Cells Planner::declare_global(ValueId variable) {
    const ir::Type& pointer = module_.type_of(variable);
    const Space space = space_of(variable);
    const ir::Type& element = module_[module_.types.without_arrays(pointer.element)];
    const bool is_struct = element.kind == TypeKind::Struct;

    if (space == Space::Buffer || space == Space::Handle) {
        if (pointer.storage == spv::StorageClass::UniformConstant && (is_struct || element.is_numeric())) {
            refuse("uniforms outside blocks");
        }
        if (plan_.resources.size() == address::max_resources) {
            refuse(format_text("room for more than {} resources", address::max_resources));
        }
        plan_.resources.push_back(variable);
        return keep({constant_cell((plan_.resources.size() - 1) << address::resource_shift)});
    }

    if (space == Space::Shared && is_struct &&
        module_.types.definition(module_.types.without_arrays(pointer.element)).is_block) {
        refuse("shared blocks with an explicit layout");
    }
    const Cells cells = new_cells(size_of(pointer.element));
    plan_.globals.push_back({variable, pointer.storage, cells, cells_of(module_.operands(variable))});
    return keep({constant_cell(cells.empty() ? address::nowhere : cells[0])});
}

void Planner::plan_variable(ValueId value) {
    const Cells cells = new_cells(size_of(module_.type_of(value).element));
    add_bare_step(Action::Declare, value).result = {cells};
    cells_[value] = keep({constant_cell(cells.empty() ? address::nowhere : cells[0])});
}

bool Planner::is_resource_array(TypeId type, Space space) const {
    if (module_[type].kind != TypeKind::Array) {
        return false;
    }
    const TypeId element = module_.types.without_arrays(type);
    const bool holds_blocks = module_[element].kind == TypeKind::Struct && module_.types.definition(element).is_block;
    return space == Space::Handle || (space == Space::Buffer && holds_blocks);
}

uint64_t Planner::resource_count(TypeId type) {
    if (module_[type].kind != TypeKind::Array) {
        return 1;
    }
    return std::min(length_of(type) * resource_count(module_[type].element), address::max_elements);
}

Stride Planner::stride_of(TypeId composite, Space space, MatrixLayout layout) {
    const ir::Type& type = module_[composite];
    const uint64_t length = length_of(composite);
    if (is_resource_array(composite, space)) {
        const uint64_t inner = std::max<uint64_t>(resource_count(type.element), 1);
        const uint64_t most = address::max_elements / inner;
        return {inner << address::element_shift, type.length ? std::min(length, most) : most};
    }
    if (space != Space::Buffer) {
        return {size_of(type.element), length};
    }

    uint64_t size = type.stride;
    if (type.kind != TypeKind::Array) {
        const bool crosses_vectors = (type.kind == TypeKind::Matrix) != layout.row_major;
        size = crosses_vectors ? layout.stride : bytes_of(type.scalar);
    }
    if (size == 0) {
        refuse("buffers without an explicit layout");
        size = 1;
    }
    // No offset may carry into the element of the address.
    const uint64_t most = INT32_MAX / size;
    return {size, length == 0 ? most : std::min(length, most)};
}

uint32_t Planner::offset_of(const ir::Member& member) {
    if (!member.offset) {
        refuse("buffers without an explicit layout");
    }
    return member.offset.value_or(0);
}

void Planner::plan_access(ValueId value) {
    const std::span<const ValueId> operands = module_.operands(value);
    Step step{Action::Access, ir::Op::Access, value, {operand_of(operands[0])}};
    const Space space = space_of(operands[0]);
    TypeId type = module_.type_of(operands[0]).element;
    MatrixLayout layout = layouts_.get(operands[0]);

    for (const ValueId index : operands.subspan(1)) {
        const std::optional<uint64_t> known = constant_bits(index);
        if (module_[type].kind == TypeKind::Struct) {
            const ir::Member& member = module_.types.definition(type).members[*known];
            step.offset +=
                space == Space::Buffer ? offset_of(member) : cells_before(type, static_cast<uint32_t>(*known));
            const bool has_matrices = module_[module_.types.without_arrays(member.type)].kind == TypeKind::Matrix;
            layout = space == Space::Buffer && has_matrices ? MatrixLayout{member.matrix_stride, member.row_major}
                                                            : MatrixLayout{};
            type = member.type;
            continue;
        }
        const Stride stride = stride_of(type, space, layout);
        if (known && *known < stride.count) {
            step.offset += *known * stride.size;
        } else {
            step.operands.push_back(operand_of(index));
            step.strides.push_back(stride);
        }
        type = module_[type].element;
    }
    layouts_[value] = layout;

    const std::optional<uint64_t> base = constant_bits(operands[0]);
    if (base && *base != address::nowhere && step.strides.empty()) {
        cells_[value] = keep({constant_cell(*base + step.offset)});
    } else {
        step.result = {define(value)};
        steps_->push_back(std::move(step));
    }
}

void Planner::add_fields(std::vector<Field>& fields, TypeId id, uint32_t offset, MatrixLayout layout) {
    const ir::Type& type = module_[id];
    if (type.kind == TypeKind::Struct) {
        for (const ir::Member& member : module_.types.definition(id).members) {
            const bool has_matrices = module_[module_.types.without_arrays(member.type)].kind == TypeKind::Matrix;
            add_fields(fields, member.type, offset + offset_of(member),
                       has_matrices ? MatrixLayout{member.matrix_stride, member.row_major} : MatrixLayout{});
        }
    } else if (type.kind == TypeKind::Scalar) {
        fields.push_back({offset, type.scalar});
    } else if (type.kind == TypeKind::Pointer) {
        refuse("the storage class PhysicalStorageBuffer");
    } else if (is_resource_array(id, Space::Buffer)) {
        refuse("loads of whole arrays of buffers");
    } else if (type.is_numeric() || type.kind == TypeKind::Array) {
        const Stride stride = stride_of(id, Space::Buffer, layout);
        for (uint64_t index = 0; index < length_of(id); ++index) {
            add_fields(fields, type.element, static_cast<uint32_t>(offset + index * stride.size), layout);
        }
    }
}

/// For an instruction that reads or writes what its first operand points to.
void Planner::plan_transfer(Action action, ValueId value) {
    const ValueId pointer = module_.operand(value, 0);
    const TypeId pointee = module_.type_of(pointer).element;
    Step& step = add_step(action, value);
    step.space = space_of(pointer);
    if (is_too_large_) {
        return;
    }

    if (action == Action::Atomic && module_[pointee].kind != TypeKind::Scalar) {
        refuse("atomic operations on vectors");
    } else if (step.space == Space::Buffer || action == Action::Atomic) {
        add_fields(step.fields, pointee, 0, layouts_.get(pointer));
    } else if (step.space == Space::Handle) {
        // A combined image and sampler is two cells for one element.
        const uint64_t cells_each = size_of(module_.types.without_arrays(pointee));
        for (size_t index = 0; index < step.result.cells.size(); ++index) {
            step.fields.push_back({static_cast<uint32_t>(index / cells_each), ir::Scalar::U32});
        }
    }
}

void Planner::plan_array_length(ValueId value) {
    const TypeId block = module_.type_of(module_.operand(value, 0)).element;
    const ir::Member& member = module_.types.definition(block).members[module_.word_of(module_.operand(value, 1))];
    Step& step = add_step(Action::ArrayLength, value);
    step.offset = offset_of(member);
    step.strides = {stride_of(member.type, Space::Buffer, {})};
}

}  // namespace sheen::interp
