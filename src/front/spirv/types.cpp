#include "front/spirv/types.h"

#include <algorithm>

namespace sheen::spirv::reading {

using namespace ir;

bool TypeReader::read(const Instruction& instruction) {
    if (!instruction.name().starts_with("Type")) {
        return false;
    }

    Operands operands = definitions_.open(instruction);
    TypeId type;
    switch (instruction.opcode) {
    case spv::Op::TypeFunction:
        return true;  // A function's own instructions say it all again.
    case spv::Op::TypeForwardPointer:
        read_forward_pointer(operands);
        return true;
    case spv::Op::TypeVoid:
        break;
    case spv::Op::TypeBool:
        type = module_.types.boolean();
        break;
    case spv::Op::TypeInt:
    case spv::Op::TypeFloat:
        type = read_number(operands);
        break;
    case spv::Op::TypeVector:
        type = read_vector(operands);
        break;
    case spv::Op::TypeMatrix:
        type = read_matrix(operands);
        break;
    case spv::Op::TypeImage:
        type = read_image(operands);
        break;
    case spv::Op::TypeSampler:
        type = module_.types.sampler();
        break;
    case spv::Op::TypeSampledImage:
        type = module_.types.sampled_image(definitions_.type(operands.id()));
        break;
    case spv::Op::TypeArray:
    case spv::Op::TypeRuntimeArray:
        type = read_array(operands);
        break;
    case spv::Op::TypePointer:
        type = read_pointer(operands);
        break;
    case spv::Op::TypeStruct:
        type = read_struct(operands);
        break;
    default:
        type = read_generic(operands);
        break;
    }

    if (instruction.result) {
        definitions_.define(instruction.result, with_other_decorations(instruction.result, type));
    }
    return true;
}

TypeId TypeReader::read_number(Operands& operands) {
    const uint32_t width = operands.word();
    Scalar scalar = Scalar::F32;
    if (operands.instruction.opcode == spv::Op::TypeInt) {
        scalar = integer_scalar(width, operands.word() != 0);
    } else if (operands.empty()) {
        scalar = width == 16 ? Scalar::F16 : (width == 64 ? Scalar::F64 : Scalar::F32);
    } else if (const auto encoding = operands.enumerant<spv::FPEncoding>(); encoding == spv::FPEncoding::BFloat16KHR) {
        scalar = Scalar::BF16;
    } else {
        scalar = encoding == spv::FPEncoding::Float8E4M3EXT ? Scalar::F8E4M3 : Scalar::F8E5M2;
    }
    if (bit_width(scalar) != width) {
        definitions_.fail("an Op{} of {} bits is not supported", operands.instruction.name(), width);
    }
    return module_.types.scalar(scalar);
}

TypeId TypeReader::read_vector(Operands& operands) {
    const TypeId component = definitions_.type(operands.id());
    const uint32_t count = operands.word();
    if (module_[component].kind != TypeKind::Scalar || count == 0) {
        definitions_.fail("a vector needs scalars as its components");
        return {};
    }
    if (count == 1 || count > Types::max_components) {
        return module_.types.generic(spv::Op::TypeVector, {module_.type_name(component), module_.literal(count)},
                                     component);
    }
    return module_.types.vector(module_[component].scalar, count);
}

TypeId TypeReader::read_matrix(Operands& operands) {
    const Type& column = module_[definitions_.type(operands.id())];
    const uint32_t count = operands.word();
    if (column.kind != TypeKind::Vector || count < 2 || count > Types::max_components) {
        definitions_.fail("a matrix needs two to four vectors");
        return {};
    }
    return module_.types.matrix(column.scalar, count, column.count);
}

TypeId TypeReader::read_image(Operands& operands) {
    constexpr uint32_t without_sampler = 2;
    const TypeId sampled_type = definitions_.type(operands.id());
    ImageShape shape{.dim = operands.enumerant<spv::Dim>()};
    shape.depth = static_cast<uint8_t>(std::min(operands.word(), 2U));
    shape.arrayed = operands.word() != 0;
    shape.multisampled = operands.word() != 0;
    shape.storage = operands.word() == without_sampler;
    shape.format = operands.enumerant<spv::ImageFormat>();
    return module_.types.image(sampled_type, shape);
}

TypeId TypeReader::read_array(Operands& operands) {
    const ResultId id = operands.instruction.result;
    const TypeId element = definitions_.type(operands.id());
    const bool is_sized = operands.instruction.opcode == spv::Op::TypeArray;
    ValueId length = is_sized ? definitions_.value(operands.id()) : ValueId();

    // Arrays that the module keeps apart by the type of their length alone may as well be one.
    if (module_[length].op == Op::Constant && is_integer(module_.type_of(length).scalar) &&
        module_[length].bits <= INT32_MAX) {
        length = module_.u32(static_cast<uint32_t>(module_[length].bits));
    }
    if (const ValueId stride = parameter_of(id, spv::Decoration::ArrayStrideIdEXT)) {
        return module_.types.array_with_specialized_stride(element, length, stride);
    }
    return module_.types.array(element, length, stride_of(id));
}

TypeId TypeReader::read_pointer(Operands& operands) {
    auto storage = operands.enumerant<spv::StorageClass>();
    const TypeId pointee = definitions_.type(operands.id());
    has_seen_storage_buffer_class_ |= storage == spv::StorageClass::StorageBuffer;
    if (storage == spv::StorageClass::Uniform && is_buffer_block_.get(module_.types.without_arrays(pointee))) {
        storage = spv::StorageClass::StorageBuffer;
    }
    return module_.types.pointer(storage, pointee, stride_of(operands.instruction.result));
}

/// A struct has its identity before its members, so the pointer can be read ahead of its place.
void TypeReader::read_forward_pointer(Operands& operands) {
    const Instruction* pointer = definitions_.source_of(operands.id(), spv::Op::TypePointer);
    if (pointer == nullptr) {
        return;
    }
    Operands ahead = definitions_.open(*pointer);
    ahead.word();
    if (const ResultId pointee = ahead.id(); definitions_.source_of(pointee, spv::Op::TypeStruct) != nullptr) {
        if (!definitions_.is_defined(pointee)) {
            definitions_.define_ahead(pointee, struct_for(pointee));
        }
        read(*pointer);
    }
}

TypeId TypeReader::struct_for(ResultId id) {
    const TypeId ahead = definitions_.type_defined_ahead(id);
    return ahead ? ahead : module_.types.add_struct({});
}

TypeId TypeReader::read_struct(Operands& operands) {
    const ResultId id = operands.instruction.result;
    const TypeId type = struct_for(id);
    Struct& definition = module_.types.definition(type);
    while (!operands.empty()) {
        definition.members.push_back({.type = definitions_.type(operands.id())});
    }

    for (const Annotation& annotation : definitions_.annotations_of(id)) {
        if (annotation.member >= definition.members.size()) {
            fail(definitions_.diagnostics, annotation.source->loc, "%{} has no member {}", id.index(),
                 *annotation.member);
        } else if (annotation.member) {
            annotate_member(definition.members[*annotation.member], annotation);
        } else if (!annotation.kind) {
            definition.name = definitions_.name_in(annotation);
        } else if (annotation.kind == spv::Decoration::Block || annotation.kind == spv::Decoration::BufferBlock) {
            definition.is_block = true;
            is_buffer_block_[type] = annotation.kind == spv::Decoration::BufferBlock;
        }
    }
    return type;
}

void TypeReader::annotate_member(Member& member, const Annotation& annotation) {
    if (!annotation.kind) {
        member.name = definitions_.name_in(annotation);
        return;
    }
    const Decoration decoration = definitions_.decoration_in(annotation);
    if (definitions_.has_failed()) {
        return;
    }
    if (decoration.kind == spv::Decoration::Offset) {
        member.offset = module_.word_of(decoration.operands[0]);
    } else if (decoration.kind == spv::Decoration::MatrixStride) {
        member.matrix_stride = module_.word_of(decoration.operands[0]);
    } else if (decoration.kind == spv::Decoration::RowMajor || decoration.kind == spv::Decoration::ColMajor) {
        member.row_major = decoration.kind == spv::Decoration::RowMajor;
    } else {
        member.decorations.push_back(decoration);
    }
}

TypeId TypeReader::read_generic(Operands& operands) {
    const spv::Op opcode = operands.instruction.opcode;
    const ValueList arguments = definitions_.read_operands(operands, OperandKinds(spv::find(opcode)));
    const bool has_components = opcode == spv::Op::TypeCooperativeMatrixKHR ||
                                opcode == spv::Op::TypeCooperativeMatrixNV || opcode == spv::Op::TypeVectorIdEXT;
    const TypeId component =
        has_components ? definitions_.type(definitions_.open(operands.instruction).id()) : TypeId();
    return definitions_.has_failed() ? TypeId() : module_.types.generic(opcode, arguments, component);
}

// Decorations.

/// Those that have no field of their own in the IR.
TypeId TypeReader::with_other_decorations(ResultId id, TypeId type) {
    const TypeKind kind = module_[type].kind;
    const auto has_field = [&](spv::Decoration decoration) {
        using enum spv::Decoration;
        return (kind == TypeKind::Struct && (decoration == Block || decoration == BufferBlock)) ||
               (kind == TypeKind::Array && (decoration == ArrayStride || decoration == ArrayStrideIdEXT)) ||
               (kind == TypeKind::Pointer && decoration == ArrayStride);
    };

    Decorations others;
    for (const Annotation& annotation : definitions_.annotations_of(id)) {
        if (annotation.kind && !annotation.member && !has_field(*annotation.kind)) {
            others.push_back(definitions_.decoration_in(annotation));
        }
    }
    if (others.empty() || definitions_.has_failed()) {
        return type;
    }
    if (!module_[type].is_aggregate()) {
        definitions_.fail("the decoration {} is not supported on this type", spv::find(others[0].kind)->name);
        return type;
    }
    return module_.types.decorated(type, others);
}

ValueId TypeReader::parameter_of(ResultId id, spv::Decoration kind) {
    const std::span<const Annotation> annotations = definitions_.annotations_of(id);
    const auto found = std::ranges::find(annotations, kind, &Annotation::kind);
    if (found == annotations.end()) {
        return {};
    }
    const Decoration decoration = definitions_.decoration_in(*found);
    return definitions_.has_failed() ? ValueId() : decoration.operands[0];
}

uint32_t TypeReader::stride_of(ResultId id) {
    const ValueId stride = parameter_of(id, spv::Decoration::ArrayStride);
    return stride ? module_.word_of(stride) : 0;
}

}  // namespace sheen::spirv::reading
