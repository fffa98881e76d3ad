#include "front/glsl/check/constructors.h"

#include <algorithm>

#include "front/glsl/check/access.h"
#include "front/glsl/check/conversions.h"
#include "front/glsl/check/long_vectors.h"
#include "front/glsl/check/templates.h"

namespace sheen::glsl {
namespace {

using front::Lanes;
using front::TreeBuilder;

Expr* refuse_argument(Unit& unit, const Type* type, const Expr* argument) {
    unit.error(argument->loc, "'{}' cannot be constructed from '{}'", name_of(type), name_of(argument->type));
    return unit.tree.error();
}

bool is_address(const Type* type) {
    return type->is_scalar(Scalar::U64) ||
           (type->is(TypeKind::Vector) && type->scalar == Scalar::U32 && type->count == 2);
}

/// Hands out the components of a list of arguments, in pieces as large as can be.
class Components {
public:
    Components(TreeBuilder& tree, Steps& steps, Exprs arguments, bool is_split) : tree_(tree) {
        const auto is_matrix = [](const Expr* argument) { return argument->type->is(TypeKind::Matrix); };
        const bool is_reused = is_split || std::ranges::any_of(arguments, is_matrix);
        for (Expr* argument : arguments) {
            Expr* value = is_reused ? steps.value(argument) : argument;
            if (!is_matrix(argument)) {
                pieces_.push_back(value);
                continue;
            }
            for (uint32_t column = 0; column < argument->type->count; ++column) {
                pieces_.push_back(tree.part(value, column));
            }
        }
    }

    /// The next scalar or vector of this type.
    Expr* take(const Type* type) {
        ExprList parts;
        for (uint32_t missing = type->count; missing > 0;) {
            Expr* piece = pieces_[next_];
            if (piece->is_error()) {
                return piece;
            }
            const uint32_t count = std::min(missing, piece->type->count - used_);
            parts.push_back(tree_.convert(tree_.swizzle(piece, Lanes::run(used_, count)), type->scalar));
            missing -= count;
            used_ += count;
            if (used_ == piece->type->count) {
                ++next_;
                used_ = 0;
            }
        }
        return parts.size() == 1 ? parts[0] : tree_.construct(type, parts);
    }

private:
    TreeBuilder& tree_;
    ExprList pieces_;
    size_t next_ = 0;
    uint32_t used_ = 0;
};

/// A matrix from a scalar has it on the diagonal. One from a matrix takes what overlaps, and the rest from the
/// identity.
Expr* matrix_from_one(Unit& unit, const Type* type, Expr* argument) {
    TreeBuilder& tree = unit.tree;
    const Type* scalar = type->element->element;
    const bool from_matrix = argument->type->is(TypeKind::Matrix);
    const uint32_t given_rows = from_matrix ? std::min(argument->type->rows(), type->rows()) : 0;

    Steps steps(tree);
    Expr* source = steps.value(from_matrix ? argument : tree.convert(argument, scalar));
    Expr* diagonal = from_matrix ? tree.number(scalar, 1) : source;

    ExprList columns;
    for (uint32_t column = 0; column < type->count; ++column) {
        ExprList parts;
        uint32_t row = 0;
        if (from_matrix && column < argument->type->count) {
            parts.push_back(
                tree.convert(tree.swizzle(tree.part(source, column), Lanes::run(0, given_rows)), type->scalar));
            row = given_rows;
        }
        for (; row < type->rows(); ++row) {
            parts.push_back(row == column ? diagonal : tree.number(scalar, 0));
        }
        columns.push_back(parts.size() == 1 ? parts[0] : tree.construct(type->element, parts));
    }
    return steps.finish(tree.construct(type, columns));
}

Expr* construct_numeric(Unit& unit, const Type* type, Exprs arguments) {
    TreeBuilder& tree = unit.tree;
    Expr* first = arguments[0];
    if (arguments.size() == 1 && first->type->is(TypeKind::Reference) && is_address(type)) {
        // An address that was only just made a reference may be a constant expression.
        const Expr* source = first;
        while (source->op == ir::Op::Bitcast) {
            source = source->operands[0];
        }
        if (source->op == ir::Op::Generic && source->detail == spv::word(spv::Op::ConvertUToPtr) &&
            source->operands[0]->type == type) {
            return source->operands[0];
        }
        return type->is(TypeKind::Scalar) ? tree.operation(spv::Op::ConvertPtrToU, type, {first})
                                          : tree.operation(ir::Op::Bitcast, type, {first});
    }
    for (const Expr* argument : arguments) {
        if (!argument->type->is_numeric()) {
            return refuse_argument(unit, type, argument);
        }
    }
    if (type->is(TypeKind::Matrix) && first->type->is(TypeKind::Matrix)) {
        unit.require(feature::since(120, 100), tree.loc, "constructing a matrix from a matrix");
    }
    if (arguments.size() == 1 && first->type == unit.types.with_scalar(type, first->type->scalar)) {
        return tree.convert(first, type);
    }

    // What the device can only store is put together at 32 bits.
    if (unit.module.storage_only.has(type->scalar)) {
        return tree.convert(
            construct_numeric(unit, unit.types.with_scalar(type, front::word_sized(type->scalar)), arguments), type);
    }

    const bool is_matrix = type->is(TypeKind::Matrix);
    if (arguments.size() == 1 && is_matrix && !first->type->is(TypeKind::Vector)) {
        return matrix_from_one(unit, type, first);
    }
    if (arguments.size() == 1 && first->type->is(TypeKind::Scalar)) {
        return tree.splat(tree.convert(first, type->scalar), type->count);
    }
    if (!check_components(unit, type, arguments)) {
        return tree.error();
    }

    Steps steps(tree);
    Components components(tree, steps, arguments, is_matrix);
    if (!is_matrix) {
        return steps.finish(components.take(type));
    }
    ExprList columns;
    for (uint32_t column = 0; column < type->count; ++column) {
        columns.push_back(components.take(type->element));
    }
    return steps.finish(tree.construct(type, columns));
}

Expr* construct_sampler(Unit& unit, const Type* type, Exprs arguments) {
    ir::ImageShape shape = type->image;
    shape.depth = 0;
    const Type* texture = unit.types.resource(TypeKind::Image, type->scalar, shape);
    if (arguments.size() != 2 || arguments[0]->type != texture || !arguments[1]->type->is(TypeKind::Sampler)) {
        return unit.refuse("'{}' is constructed from a '{}' and a 'sampler'", name_of(type), name_of(texture));
    }
    Expr* combined = unit.tree.operation(ir::Op::SampledImage, type, arguments);
    combined->precision = arguments[0]->precision;
    return combined;
}

/// Null if there is no such conversion.
Expr* convert_explicitly(Unit& unit, const Type* type, Expr* argument) {
    TreeBuilder& tree = unit.tree;
    const Type* from = argument->type;

    if (type->is(TypeKind::Reference) && (from->is(TypeKind::Reference) || is_address(from))) {
        if (from->is(TypeKind::Scalar)) {
            return tree.operation(spv::Op::ConvertUToPtr, type, {argument});
        }
        return from == type ? argument : tree.operation(ir::Op::Bitcast, type, {argument});
    }
    if (type->opcode == spv::Op::TypeAccelerationStructureKHR && is_address(from)) {
        return tree.operation(spv::Op::ConvertUToAccelerationStructureKHR, type, {argument});
    }
    if (type->is_cooperative_matrix() && from->is(TypeKind::Scalar)) {
        return tree.construct(type, {tree.convert(argument, type->element)});
    }
    if (type->is_cooperative_matrix() && from->is_cooperative_matrix() &&
        std::ranges::equal(type->operands.subspan(1), from->operands.subspan(1))) {
        return tree.convert(argument, type);
    }
    if (type->is_cooperative_matrix() && from->is_cooperative_matrix() &&
        unit.language.has(Extension::NV_cooperative_matrix2) && may_have_one_shape(unit, type, from) &&
        type->operands[matrix_operand::use] != from->operands[matrix_operand::use] &&
        may_be_used_as(unit, from, spv::CooperativeMatrixUse::MatrixAccumulatorKHR) &&
        (may_be_used_as(unit, type, spv::CooperativeMatrixUse::MatrixAKHR) ||
         may_be_used_as(unit, type, spv::CooperativeMatrixUse::MatrixBKHR))) {
        // Only the use may differ, which a conversion of the elements can change as well.
        unit.require_capability(spv::Capability::CooperativeMatrixConversionsNV);
        const bool keeps_elements = type->scalar == from->scalar;
        return keeps_elements ? tree.operation(spv::Op::CooperativeMatrixConvertNV, type, {argument})
                              : tree.convert(argument, type);
    }
    return nullptr;
}

}  // namespace

bool check_components(Unit& unit, const Type* type, Exprs arguments) {
    uint32_t given = 0;
    for (const Expr* argument : arguments) {
        if (!argument->type->is_numeric() && !argument->type->is_long_vector()) {
            refuse_argument(unit, type, argument);
            return false;
        }
        if (given >= type->component_count()) {
            unit.error(argument->loc, "too many arguments to construct '{}'", name_of(type));
            return false;
        }
        if (type->is(TypeKind::Matrix) && argument->type->is(TypeKind::Matrix)) {
            unit.error(argument->loc, "a matrix that is constructed from a matrix takes no other arguments");
            return false;
        }
        given += argument->type->component_count();
    }
    if (given < type->component_count()) {
        unit.error(unit.tree.loc, "'{}' needs {} components, but has {}", name_of(type), type->component_count(),
                   given);
    }
    return given >= type->component_count();
}

Expr* construct(Unit& unit, const Type* type, Exprs arguments) {
    if (type->is_error() || !std::ranges::all_of(arguments, [&](const Expr* one) {
            return !one->is_error() && check_readable(unit, one);
        })) {
        return unit.tree.error();
    }
    if (arguments.empty()) {
        return unit.refuse("a constructor needs arguments");
    }

    const auto is_long = [](const Expr* argument) { return argument->type->is_long_vector(); };
    if (type->is_long_vector() || (type->is_numeric() && std::ranges::any_of(arguments, is_long))) {
        return unit.tree.as_value(construct_with_long_vectors(unit, type, arguments));
    }

    switch (type->kind) {
    case TypeKind::Scalar:
    case TypeKind::Vector:
    case TypeKind::Matrix:
        return unit.tree.as_value(construct_numeric(unit, type, arguments));
    case TypeKind::Array:
        unit.require(feature::glsl120, unit.tree.loc, "an array constructor");
        return construct_from_parts(unit, type, arguments);
    case TypeKind::Struct:
        return construct_from_parts(unit, type, arguments);
    case TypeKind::SampledImage:
        return construct_sampler(unit, type, arguments);
    default:
        Expr* converted = arguments.size() == 1 ? convert_explicitly(unit, type, arguments[0]) : nullptr;
        return converted != nullptr ? unit.tree.as_value(converted) : refuse_argument(unit, type, arguments.back());
    }
}

Expr* construct_from_parts(Unit& unit, const Type* type, Exprs parts) {
    if (type->is_error()) {
        return unit.tree.error();
    }
    const bool is_struct = type->is(TypeKind::Struct);
    if (type->holds.has(Holds::Opaque) ||
        !(is_struct ||
          (type->element != nullptr && (type->is_numeric() || type->is_long_vector() || type->is(TypeKind::Array))))) {
        return unit.refuse("'{}' cannot be made from a list of values", name_of(type));
    }

    // A list in the place of a member that does not exist is an error of which nothing has been said yet.
    const bool has_too_many = is_struct && parts.size() > type->record->fields.size();
    if (!has_too_many && std::ranges::any_of(parts, &Expr::is_error)) {
        return unit.tree.error();
    }

    if (type->is(TypeKind::Array)) {
        const Type* element = with_sizes_of(unit, type->element, parts[0]->type);
        type = type->length ? unit.types.array(element, type->length, type->count)
                            : unit.array_of(element, static_cast<uint32_t>(parts.size()));
        if (!unit.module.is_constant(type->length)) {
            return unit.refuse("an array whose size can be specialized cannot be made from a list of values");
        }
    }
    const size_t wanted = is_struct ? type->record->fields.size() : type->count;
    if (parts.size() != wanted) {
        return unit.refuse("'{}' needs {} values, but has {}", name_of(type), wanted, parts.size());
    }

    ExprList converted;
    for (size_t index = 0; index < parts.size(); ++index) {
        converted.push_back(
            convert_implicitly(unit, parts[index], is_struct ? type->record->fields[index].type : type->element));
    }
    return unit.tree.construct(type, converted);
}

const Type* with_sizes_of(Unit& unit, const Type* declared, const Type* given) {
    if (!declared->holds.has(Holds::UnsizedArray) || !declared->is(TypeKind::Array) || !given->is(TypeKind::Array)) {
        return declared;
    }
    const Type* sized = declared->length ? declared : given;
    return unit.types.array(with_sizes_of(unit, declared->element, given->element), sized->length, sized->count);
}

}  // namespace sheen::glsl
