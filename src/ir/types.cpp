#include "ir/types.h"

#include <algorithm>

namespace sheen::ir {
namespace {

uint32_t hash_of(const Type& type) {
    Hasher hasher;
    hasher.add(static_cast<uint64_t>(type.kind)).add(type.count).add(type.element.index()).add(type.length.index());
    hasher.add(spv::word(type.storage)).add(spv::word(type.opcode)).add(spv::word(type.image.format));
    for (const ValueId operand : type.operands) {
        hasher.add(operand.index());
    }
    return hasher.finish();
}

bool same_decoration(const Decoration& left, const Decoration& right) {
    return left.kind == right.kind && std::ranges::equal(left.operands, right.operands);
}

bool same(const Type& left, const Type& right) {
    return left.kind == right.kind && left.count == right.count && left.element == right.element &&
           left.length == right.length && left.stride == right.stride &&
           left.specialized_stride == right.specialized_stride && left.storage == right.storage &&
           left.image == right.image && left.opcode == right.opcode &&
           std::ranges::equal(left.operands, right.operands) &&
           std::ranges::equal(left.decorations, right.decorations, same_decoration);
}

}  // namespace

const Decoration* find_decoration(std::span<const Decoration> decorations, spv::Decoration kind) {
    const auto found = std::ranges::find(decorations, kind, &Decoration::kind);
    return found != decorations.end() ? &*found : nullptr;
}

TypeId Types::matrix(Scalar scalar, uint32_t columns, uint32_t rows) {
    return intern({.kind = TypeKind::Matrix, .scalar = scalar, .count = columns, .element = vector(scalar, rows)});
}

TypeId Types::array(TypeId element, ValueId length, uint32_t stride) {
    return intern({.kind = TypeKind::Array, .element = element, .length = length, .stride = stride});
}

TypeId Types::pointer(spv::StorageClass storage, TypeId pointee, uint32_t stride) {
    if (const TypeId latest = latest_pointers_.get(pointee);
        latest && types_[latest].storage == storage && types_[latest].stride == stride) {
        return latest;
    }
    return latest_pointers_[pointee] =
               intern({.kind = TypeKind::Pointer, .element = pointee, .stride = stride, .storage = storage});
}

TypeId Types::array_with_specialized_stride(TypeId element, ValueId length, ValueId stride) {
    return intern({.kind = TypeKind::Array, .element = element, .length = length, .specialized_stride = stride});
}

TypeId Types::image(TypeId sampled_type, ImageShape shape) {
    return intern({.kind = TypeKind::Image, .element = sampled_type, .image = shape});
}

TypeId Types::sampler() {
    return intern({.kind = TypeKind::Sampler});
}

TypeId Types::sampled_image(TypeId image) {
    return intern({.kind = TypeKind::SampledImage, .element = image});
}

TypeId Types::generic(spv::Op opcode, Values operands, TypeId element) {
    return intern({.kind = TypeKind::Generic, .element = element, .opcode = opcode, .operands = operands});
}

TypeId Types::decorated(TypeId type, std::span<const Decoration> decorations) {
    Type changed = types_[type];
    changed.decorations = arena_.copy(decorations);
    if (changed.kind != TypeKind::Struct) {
        return intern(changed);
    }
    types_[type] = changed;
    return type;
}

TypeId Types::add_struct(Struct definition) {
    return types_.add({.kind = TypeKind::Struct, .definition = structs_.add(std::move(definition))});
}

TypeId Types::without_arrays(TypeId type) const {
    while (types_[type].kind == TypeKind::Array) {
        type = types_[type].element;
    }
    return type;
}

TypeId Types::add_vector(Scalar scalar, uint32_t count) {
    scalars_ |= scalar;
    Type type{.kind = TypeKind::Scalar, .scalar = scalar, .count = count};
    if (count > 1) {
        type.kind = TypeKind::Vector;
        type.element = vector(scalar, 1);
    }
    return vectors_[static_cast<size_t>(scalar)][count - 1] = types_.add(Type(type));
}

TypeId Types::intern(Type type) {
    return index_.intern(
        hash_of(type), [&](TypeId known) { return same(types_[known], type); },
        [&] {
            type.operands = arena_.copy(type.operands);
            return types_.add(Type(type));
        });
}

}  // namespace sheen::ir
