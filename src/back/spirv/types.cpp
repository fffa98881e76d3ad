// The declarations of types.

#include "back/spirv/declarations.h"
#include "back/spirv/legalise.h"

namespace sheen::spirv {

using namespace ir;

/// Before SPIR-V 1.3 it is the struct that tells a buffer from a uniform block.
void Declarations::find_buffer_blocks() {
    if (target_storage(spv::StorageClass::StorageBuffer, options_.target) != spv::StorageClass::Uniform) {
        return;
    }
    const auto block_of = [&](ValueId global) { return module_.types.without_arrays(module_.type_of(global).element); };
    for (const ValueId global : module_.globals) {
        if (module_.type_of(global).storage == spv::StorageClass::StorageBuffer) {
            types_[block_of(global)].is_buffer_block = true;
        }
    }
    for (const ValueId global : module_.globals) {
        if (module_.type_of(global).storage != spv::StorageClass::StorageBuffer &&
            is_block(module_, block_of(global)) && types_[block_of(global)].is_buffer_block) {
            output_.diagnostics.error(module_[global].loc,
                                      "sharing the type of a block with a buffer needs SPIR-V 1.3");
        }
    }
}

SpirvId Declarations::type(TypeId id) {
    if (const SpirvId known = types_.get(id).id) {
        return known;
    }
    const SpirvId declared = declare_type(id);
    if (std::exchange(types_[id].id, declared) == 0) {
        for (const Decoration& decoration : module_[id].decorations) {
            emit_decoration(declared, std::nullopt, decoration);
        }
    }
    complete_forward_pointers();
    return declared;
}

SpirvId Declarations::function_type(ValueId function) {
    Words signature = {type(module_[function].type)};
    for (const ValueId parameter : module_[module_.body(function)].parameters) {
        signature.push_back(type(module_[parameter].type));
    }
    output_.check_limit(signature.size() - 1, limits::parameters, "parameters");

    Hasher hasher;
    for (const uint32_t word : signature) {
        hasher.add(word);
    }
    const uint32_t position = function_type_index_.intern(
        hasher.finish(), [&](uint32_t known) { return function_types_[known - 1].signature == signature; },
        [&] {
            function_types_.push_back({signature, emit_type(spv::Op::TypeFunction, signature)});
            return static_cast<uint32_t>(function_types_.size());
        });
    return function_types_[position - 1].id;
}

SpirvId Declarations::emit_type(spv::Op opcode, std::span<const uint32_t> operands) {
    Words words = {output_.new_id()};
    words.append(operands);
    output_.emit(output_.declarations, opcode, words);
    return words[0];
}

SpirvId Declarations::declare_type(TypeId id) {
    const Type& shape = module_[id];
    if (shape.kind == TypeKind::Pointer) {
        return declare_pointer(id);
    }
    features_.note_type(id);
    if (shape.kind == TypeKind::Struct) {
        return declare_struct(id);
    }

    // Completing a forward pointer on the way to the element may already have declared this type.
    const SpirvId element = shape.element ? type(shape.element) : 0;
    if (const SpirvId known = types_.get(id).id) {
        return known;
    }

    switch (shape.kind) {
    case TypeKind::Scalar:
        return declare_scalar(shape.scalar);
    case TypeKind::Vector:
        return emit_type(spv::Op::TypeVector, {element, shape.count});
    case TypeKind::Matrix:
        return emit_type(spv::Op::TypeMatrix, {element, shape.count});
    case TypeKind::Array: {
        const SpirvId stride = shape.specialized_stride ? value(module_.resolve(shape.specialized_stride)) : 0;
        const SpirvId array = shape.length
                                  ? emit_type(spv::Op::TypeArray, {element, value(module_.resolve(shape.length))})
                                  : emit_type(spv::Op::TypeRuntimeArray, {element});
        if (shape.stride != 0) {
            decorate(array, spv::Decoration::ArrayStride, {shape.stride});
        } else if (stride != 0) {
            output_.emit(output_.annotations, spv::Op::DecorateId,
                         {array, spv::word(spv::Decoration::ArrayStrideIdEXT), stride});
        }
        return array;
    }
    case TypeKind::Image: {
        const ImageShape& image = shape.image;
        const bool has_no_sampler = image.storage || image.dim == spv::Dim::SubpassData;
        return emit_type(spv::Op::TypeImage,
                         {element, spv::word(image.dim), image.depth, image.arrayed ? 1U : 0U,
                          image.multisampled ? 1U : 0U, has_no_sampler ? 2U : 1U, spv::word(image.format)});
    }
    case TypeKind::Sampler:
        return emit_type(spv::Op::TypeSampler, {});
    case TypeKind::SampledImage:
        // SPIR-V 1.6 has no sampled image of a buffer. Its only uses take the image out again.
        if (options_.target.spirv_minor >= 6 && module_[shape.element].image.dim == spv::Dim::Buffer) {
            return element;
        }
        return emit_type(spv::Op::TypeSampledImage, {element});
    case TypeKind::Generic: {
        Words operands;
        for (const ValueId argument : shape.operands) {
            operands.push_back(operand(module_.resolve(argument)));
        }
        return emit_type(shape.opcode, operands);
    }
    default:
        return emit_type(spv::Op::TypeVoid, {});
    }
}

SpirvId Declarations::declare_scalar(Scalar scalar) {
    const uint32_t width = bit_width(scalar);
    switch (scalar) {
    case Scalar::Bool:
        return emit_type(spv::Op::TypeBool, {});
    case Scalar::BF16:
        return emit_type(spv::Op::TypeFloat, {width, spv::word(spv::FPEncoding::BFloat16KHR)});
    case Scalar::F8E4M3:
        return emit_type(spv::Op::TypeFloat, {width, spv::word(spv::FPEncoding::Float8E4M3EXT)});
    case Scalar::F8E5M2:
        return emit_type(spv::Op::TypeFloat, {width, spv::word(spv::FPEncoding::Float8E5M2EXT)});
    default:
        return is_float(scalar) ? emit_type(spv::Op::TypeFloat, {width})
                                : emit_type(spv::Op::TypeInt, {width, is_signed(scalar) ? 1U : 0U});
    }
}

SpirvId Declarations::declare_pointer(TypeId id) {
    const Type& pointer = module_[id];
    if (const spv::StorageClass storage = target_storage(pointer.storage, options_.target);
        storage != pointer.storage) {
        return type(module_.types.pointer(storage, pointer.element, pointer.stride));
    }
    features_.note_type(id);

    // A pointer in a struct does not wait for the struct that it points to, which may be the same one. And spirv-val
    // takes the cast of a pointer for arithmetic on the small types behind it, unless the pointer was declared forward.
    const bool may_be_recursive = open_structs_ > 0 && types_.get(pointer.element).id == 0;
    const bool is_forward =
        pointer.storage == spv::StorageClass::PhysicalStorageBuffer &&
        module_[pointer.element].kind == TypeKind::Struct &&
        (may_be_recursive || (is_block(module_, pointer.element) && features_.holds_small_scalars(pointer.element)));
    const SpirvId pointee = is_forward ? 0 : type(pointer.element);
    if (const SpirvId known = types_.get(id).id) {
        return known;
    }

    const SpirvId declared = is_forward ? emit_type(spv::Op::TypeForwardPointer, {spv::word(pointer.storage)})
                                        : emit_type(spv::Op::TypePointer, {spv::word(pointer.storage), pointee});
    if (is_forward) {
        forward_pointers_.push_back(id);
    }
    if (pointer.stride != 0) {
        decorate(declared, spv::Decoration::ArrayStride, {pointer.stride});
    }
    return declared;
}

void Declarations::complete_forward_pointers() {
    if (open_structs_ > 0 || is_completing_pointers_) {
        return;
    }
    is_completing_pointers_ = true;
    while (!forward_pointers_.empty()) {
        const TypeId id = forward_pointers_.back();
        forward_pointers_.pop_back();
        const SpirvId pointee = type(module_[id].element);
        output_.emit(output_.declarations, spv::Op::TypePointer,
                     {types_[id].id, spv::word(module_[id].storage), pointee});
    }
    is_completing_pointers_ = false;
}

bool Declarations::lacks_null(TypeId id) const {
    id = module_.types.without_arrays(id);
    const Type& shape = module_[id];
    return types_.get(id).lacks_null || shape.storage == spv::StorageClass::PhysicalStorageBuffer ||
           shape.opcode == spv::Op::TypeTensorLayoutNV || shape.opcode == spv::Op::TypeTensorViewNV;
}

/// The constants that a member's decorations name must come before its struct.
void Declarations::declare_parameters(std::span<const Decoration> decorations) {
    for (const Decoration& decoration : decorations) {
        Words unused;
        append_parameters(unused, decoration.operands);
    }
}

SpirvId Declarations::declare_struct(TypeId id) {
    const Struct& definition = module_.types.definition(id);
    Words members;
    uint32_t depth = 1;
    ++open_structs_;
    for (const Member& member : definition.members) {
        declare_parameters(member.decorations);
        // An array's length may lead back to the struct that holds it, so the limit must also stop the descent.
        output_.check_limit(open_structs_, limits::struct_nesting, "levels of nested structs");
        members.push_back(open_structs_ <= limits::struct_nesting ? type(member.type) : 0);
        depth = std::max(depth, types_[member.type].struct_depth + 1);
        if (lacks_null(member.type)) {
            types_[id].lacks_null = true;
        }
    }
    --open_structs_;
    types_[id].struct_depth = depth;
    output_.check_limit(members.size(), limits::members, "members in a struct");
    output_.check_limit(depth, limits::struct_nesting, "levels of nested structs");

    const SpirvId structure = emit_type(spv::Op::TypeStruct, members);
    emit_name(structure, definition.name);
    if (definition.is_block) {
        decorate(structure, types_[id].is_buffer_block ? spv::Decoration::BufferBlock : spv::Decoration::Block);
    }
    for (uint32_t index = 0; index < definition.members.size(); ++index) {
        annotate_member(structure, index, definition.members[index]);
    }
    return structure;
}

void Declarations::annotate_member(SpirvId structure, uint32_t index, const Member& member) {
    if (options_.keep_names && !member.name.empty()) {
        Words words = {structure, index};
        append_string(words, member.name);
        output_.emit(output_.names, spv::Op::MemberName, words);
    }

    const auto add = [&](spv::Decoration kind, std::initializer_list<uint32_t> operands) {
        Words words = {structure, index, spv::word(kind)};
        words.append(operands);
        output_.emit(output_.annotations, spv::Op::MemberDecorate, words);
    };
    if (member.offset) {
        add(spv::Decoration::Offset, {*member.offset});
    }
    if (member.matrix_stride != 0) {
        add(member.row_major ? spv::Decoration::RowMajor : spv::Decoration::ColMajor, {});
        add(spv::Decoration::MatrixStride, {member.matrix_stride});
    }
    for (const Decoration& decoration : member.decorations) {
        emit_decoration(structure, index, decoration);
    }
}

}  // namespace sheen::spirv
