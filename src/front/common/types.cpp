#include "front/common/types.h"

#include <algorithm>

namespace sheen::front {

std::optional<uint32_t> Record::find(Symbol field_name) const {
    const auto found = std::ranges::find(fields, field_name, &Field::name);
    return found != fields.end() ? std::optional(static_cast<uint32_t>(found - fields.begin())) : std::nullopt;
}

const Type* Type::without_arrays() const {
    const Type* type = this;
    while (type->is(TypeKind::Array)) {
        type = type->element;
    }
    return type;
}

const Type* Types::matrix(Scalar scalar, uint32_t columns, uint32_t rows) {
    const Type* column = vector(scalar, rows);
    return intern({.kind = TypeKind::Matrix,
                   .scalar = scalar,
                   .holds = column->holds | Holds::Matrix,
                   .count = columns,
                   .element = column});
}

const Type* Types::long_vector(Scalar scalar, ir::ValueId length, uint32_t count, Flags<Holds, uint16_t> kind) {
    const Type* component = vector(scalar, 1);
    return intern({.kind = TypeKind::Generic,
                   .scalar = scalar,
                   .holds = component->holds | kind,
                   .is_cooperative_vector = kind.has(Holds::Private),
                   .count = count,
                   .element = component,
                   .length = length,
                   .opcode = spv::Op::TypeVectorIdEXT});
}

const Type* Types::with_scalar(const Type* shape, Scalar scalar) {
    if (shape->is_long_vector()) {
        return long_vector(scalar, shape->length, shape->count, shape->holds.without(shape->element->holds));
    }
    return shape->is(TypeKind::Matrix) ? matrix(scalar, shape->count, shape->rows()) : vector(scalar, shape->count);
}

const Type* Types::array(const Type* element, ir::ValueId length, uint32_t count) {
    if (element->is_error()) {
        return element;
    }
    return intern({.kind = TypeKind::Array,
                   .holds = element->holds | Holds::Array | (length ? Holds::Array : Holds::UnsizedArray),
                   .depth = static_cast<uint16_t>(element->depth + 1),
                   .count = count,
                   .element = element,
                   .length = length});
}

const Type* Types::resource(TypeKind kind, Scalar sampled, ir::ImageShape shape) {
    return intern({.kind = kind, .scalar = sampled, .holds = Holds::Opaque, .image = shape});
}

const Type* Types::atomic_counter() {
    return intern({.kind = TypeKind::AtomicCounter, .scalar = Scalar::U32, .holds = Holds::Opaque});
}

const Type* Types::spirv_type(TypeKind kind, spv::Op opcode, std::string_view spelling, ir::Values operands,
                              const Type* element) {
    Type type{.kind = kind, .element = element, .opcode = opcode, .operands = operands, .spelling = spelling};
    type.holds = kind == TypeKind::Handle ? Holds::Opaque : Holds::Private;
    if (element != nullptr) {
        type.scalar = element->scalar;
    }
    return intern(type);
}

Type* Types::add_record(std::string_view name, SourceLoc loc) {
    Record& record =
        records_.emplace_back(Record{.name = name, .loc = loc, .number = static_cast<uint32_t>(records_.size())});
    return record.type = &types_[types_.add({.kind = TypeKind::Struct, .holds = Holds::Struct, .record = &record})];
}

void Types::complete(Type& type) {
    for (const Field& field : type.record->fields) {
        type.holds |= field.type->holds;
        type.depth = std::max(type.depth, static_cast<uint16_t>(field.type->depth + 1));
    }
}

const Type* Types::canonical(const Type* type) const {
    const auto are_alike = [](const Field& left, const Field& right) {
        return left.name == right.name && left.type == right.type;
    };
    for (size_t index = 0; index < earlier_records_; ++index) {
        const Record& earlier = records_[index];
        if (!earlier.is_block && earlier.name == type->record->name &&
            std::ranges::equal(earlier.fields, type->record->fields, are_alike)) {
            return earlier.type;
        }
    }
    return type;
}

const Type* Types::reference(const Type* block) {
    return intern({.kind = TypeKind::Reference, .holds = Holds::Reference, .element = block, .record = block->record});
}

const Type* Types::pair(const Type* first, const Type* second) {
    for (const Type* known : pairs_) {
        if (known->record->fields[0].type == first && known->record->fields[1].type == second) {
            return known;
        }
    }
    Type* type = add_record({}, {});
    type->record->fields = {{.type = first}, {.type = second}};
    complete(*type);
    return pairs_.emplace_back(type);
}

const Type* Types::add_vector(Scalar scalar, uint32_t count) {
    Type type{.kind = TypeKind::Scalar, .scalar = scalar, .count = count};
    if (count > 1) {
        type.kind = TypeKind::Vector;
        type.element = vector(scalar, 1);
    }
    if (!ir::is_float(scalar)) {
        type.holds = scalar == Scalar::Bool ? Holds::Bool : Holds::Integer;
    }
    if (ir::bit_width(scalar) == 64) {
        type.holds |= Holds::Wide;
    } else if (scalar >= Scalar::BF16) {
        type.holds |= Holds::MinorFloat;
    }
    return vectors_[static_cast<size_t>(scalar)][count - 1] = &types_[types_.add(Type(type))];
}

const Type* Types::intern(Type type) {
    Hasher hasher;
    hasher.add(static_cast<uint64_t>(type.kind)).add(type.count).add(type.length.index()).add(spv::word(type.opcode));
    hasher.add(reinterpret_cast<uintptr_t>(type.element)).add(spv::word(type.image.dim));

    const auto matches = [&](Slot slot) {
        const Type& known = types_[slot];
        return known.kind == type.kind && known.scalar == type.scalar && known.count == type.count &&
               known.element == type.element && known.length == type.length && known.image == type.image &&
               known.opcode == type.opcode && known.is_cooperative_vector == type.is_cooperative_vector &&
               std::ranges::equal(known.operands, type.operands);
    };
    const auto create = [&] {
        type.operands = arena_.copy(type.operands);
        type.spelling = arena_.copy_text(type.spelling);
        return types_.add(Type(type));
    };
    return &types_[index_.intern(hasher.finish(), matches, create)];
}

}  // namespace sheen::front
