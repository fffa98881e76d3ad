#include "front/glsl/check/operators.h"

#include "front/glsl/check/access.h"
#include "front/glsl/check/constructors.h"
#include "front/glsl/check/conversions.h"

namespace sheen::glsl {
namespace {

using front::ByScalar;
using ir::Op;

/// Comparing aggregates takes an instruction or two for each scalar.
constexpr uint64_t max_compared_scalars = 65536;

/// The smallest types can only be stored and converted.
bool is_computable(const Unit& unit, Scalar scalar) {
    return scalar != Scalar::Bool && scalar < Scalar::BF16 && !unit.module.storage_only.has(scalar);
}

bool has_numbers(const Type* type) {
    return type->is_numeric() || type->is_long_vector();
}

bool is_arithmetic(const Unit& unit, const Type* type) {
    return type->is_cooperative_matrix() ? type->scalar < Scalar::BF16
                                         : has_numbers(type) && is_computable(unit, type->scalar);
}

bool is_integral(const Unit& unit, const Type* type) {
    return type->is_scalar_or_any_vector() && is_arithmetic(unit, type) && ir::is_integer(type->scalar);
}

bool shapes_match(const Type* left, const Type* right) {
    return left->is(TypeKind::Scalar) || right->is(TypeKind::Scalar) ||
           (left->kind == right->kind && left->count == right->count &&
            left->component_count() == right->component_count() && left->length == right->length &&
            left->is_cooperative_vector == right->is_cooperative_vector);
}

bool can_multiply(const Type* left, const Type* right) {
    if (left->is(TypeKind::Scalar) || right->is(TypeKind::Scalar) || left->is_long_vector() ||
        right->is_long_vector()) {
        return shapes_match(left, right);
    }
    return left->count == (right->is(TypeKind::Matrix) ? right->rows() : right->count);
}

/// Converts both operands to their common scalar type, if they have one.
bool balance(Unit& unit, Expr*& left, Expr*& right) {
    const std::optional<Scalar> scalar = common_scalar(unit.language, left->type->scalar, right->type->scalar);
    const auto is_fixed = [&](const Type* type) { return type->is_cooperative_vector && type->scalar != scalar; };
    if (!scalar || !is_computable(unit, *scalar) || is_fixed(left->type) || is_fixed(right->type)) {
        return false;
    }
    left = unit.tree.convert(left, *scalar);
    right = unit.tree.convert(right, *scalar);
    return true;
}

/// Converts two whole values to one type, if they can be.
bool unify(Unit& unit, Expr*& left, Expr*& right) {
    if (converts_implicitly(unit.language, right->type, left->type)) {
        right = unit.tree.convert(right, left->type);
    } else if (converts_implicitly(unit.language, left->type, right->type)) {
        left = unit.tree.convert(left, right->type);
    }
    return left->type == right->type;
}

ByScalar instructions_for(TokenKind op) {
    switch (op) {
    case TokenKind::Plus:
        return {Op::FAdd, Op::IAdd, Op::IAdd};
    case TokenKind::Minus:
        return {Op::FSub, Op::ISub, Op::ISub};
    case TokenKind::Slash:
        return {Op::FDiv, Op::SDiv, Op::UDiv};
    case TokenKind::Percent:
        return {Op::FMod, Op::SMod, Op::UMod};
    case TokenKind::Amp:
        return Op::BitAnd;
    case TokenKind::Pipe:
        return Op::BitOr;
    case TokenKind::Caret:
        return Op::BitXor;
    case TokenKind::ShiftLeft:
        return Op::Shl;
    default:
        return {{}, Op::SShr, Op::UShr};
    }
}

// Each of the next functions gives null if the operator does not take operands of these types.

/// GL_EXT_buffer_reference2: a reference counts in blocks, each rounded up to its alignment.
Expr* reference_arithmetic(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    front::TreeBuilder& tree = unit.tree;
    const bool left_is_reference = left->type->is(TypeKind::Reference);
    const Type* reference = left_is_reference ? left->type : right->type;
    const bool is_difference = op == TokenKind::Minus && left->type == right->type;
    const bool is_offset = (op == TokenKind::Plus || (op == TokenKind::Minus && left_is_reference)) &&
                           (left_is_reference ? right : left)->type->is_integer_scalar();
    if (!is_difference && !is_offset) {
        return nullptr;
    }
    if (!unit.require(feature::with(Extension::EXT_buffer_reference2), tree.loc, "arithmetic on a reference")) {
        return tree.error();
    }
    const front::Record& block = *reference->record;
    if (block.fields.empty() || reference->element->holds.has(Holds::UnsizedArray)) {
        return unit.refuse("arithmetic on a reference needs a block of known size");
    }

    const uint64_t size = tree.lowered_types.layouts.of(block, {block.packing}).extent.size;
    const Type* address = unit.types.scalar(is_difference ? Scalar::I64 : Scalar::U64);
    Expr* stride = tree.number(address, static_cast<double>(front::round_up(size, block.reference_alignment)));
    const auto in_bytes = [&](Expr* operand) {
        return operand->type == reference
                   ? tree.convert(construct(unit, unit.types.scalar(Scalar::U64), {operand}), address)
                   : tree.multiply(tree.convert(operand, address), stride);
    };
    Expr* bytes = tree.componentwise(instructions_for(op), {in_bytes(left), in_bytes(right)});
    return is_difference ? tree.operation(Op::SDiv, address, {bytes, stride})
                         : tree.operation(spv::Op::ConvertUToPtr, reference, {bytes});
}

Expr* cooperative_matrix_arithmetic(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    if (!is_arithmetic(unit, (left->type->is_cooperative_matrix() ? left : right)->type)) {
        return nullptr;
    }
    if (left->type == right->type) {
        return op == TokenKind::Star ? unit.tree.multiply(left, right)
                                     : unit.tree.componentwise(instructions_for(op), {left, right});
    }
    const Type* element = (left->type->is_cooperative_matrix() ? left : right)->type->element;
    Expr*& factor = left->type->is_cooperative_matrix() ? right : left;
    if (op != TokenKind::Star || !converts_implicitly(unit.language, factor->type, element)) {
        return nullptr;
    }
    factor = unit.tree.convert(factor, element);
    return unit.tree.multiply(left, right);
}

Expr* arithmetic(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    if (left->type->is(TypeKind::Reference) || right->type->is(TypeKind::Reference)) {
        return reference_arithmetic(unit, op, left, right);
    }
    if (left->type->is_cooperative_matrix() || right->type->is_cooperative_matrix()) {
        return cooperative_matrix_arithmetic(unit, op, left, right);
    }
    if (!has_numbers(left->type) || !has_numbers(right->type)) {
        return nullptr;
    }
    const bool fits =
        op == TokenKind::Star ? can_multiply(left->type, right->type) : shapes_match(left->type, right->type);
    if (!fits || !balance(unit, left, right)) {
        return nullptr;
    }
    return op == TokenKind::Star ? unit.tree.multiply(left, right)
                                 : unit.tree.componentwise(instructions_for(op), {left, right});
}

Expr* integer_operator(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    if (!is_integral(unit, left->type) || !is_integral(unit, right->type) || !shapes_match(left->type, right->type)) {
        return nullptr;
    }
    const bool is_shift = op == TokenKind::ShiftLeft || op == TokenKind::ShiftRight;
    if (is_shift ? left->type->is(TypeKind::Scalar) && !right->type->is(TypeKind::Scalar)
                 : !balance(unit, left, right)) {
        return nullptr;
    }
    if (!unit.language.has(feature::glsl130)) {
        return unit.refuse("'{}' {}", spelling_of(op), unit.language.explain(feature::glsl130));
    }
    return unit.tree.componentwise(instructions_for(op), {left, right});
}

Expr* ordering(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    if (!left->type->is(TypeKind::Scalar) || !right->type->is(TypeKind::Scalar) || !balance(unit, left, right)) {
        return nullptr;
    }
    const bool is_strict = op == TokenKind::Less || op == TokenKind::Greater;
    const bool is_mirrored = op == TokenKind::Greater || op == TokenKind::GreaterEqual;
    return unit.tree.compare(is_strict ? front::less_than : front::less_or_equal, left, right, is_mirrored);
}

/// Stops counting past the limit, and at whatever cannot be compared at all.
uint64_t compared_scalars(const Unit& unit, const Type* type) {
    constexpr uint64_t too_many = max_compared_scalars + 1;
    if (type->is(TypeKind::Array)) {
        return unit.module.is_constant(type->length)
                   ? std::min(type->count * compared_scalars(unit, type->element), too_many)
                   : too_many;
    }
    if (!type->is(TypeKind::Struct)) {
        const bool is_comparable =
            !type->is(TypeKind::Generic) || (type->is_long_vector() && !type->is_cooperative_vector);
        return !is_comparable ? too_many : std::max(type->component_count(), 1U);
    }
    uint64_t count = 0;
    for (size_t index = 0; index < type->record->fields.size() && count < too_many; ++index) {
        count += compared_scalars(unit, type->record->fields[index].type);
    }
    return count;
}

Expr* equality(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    if (!unify(unit, left, right) || left->type->holds.has({Holds::Opaque, Holds::MinorFloat})) {
        return nullptr;
    }
    if (left->type->holds.has(Holds::Array)) {
        unit.require(feature::glsl120, unit.tree.loc, "comparing arrays");
    }
    if (compared_scalars(unit, left->type) > max_compared_scalars) {
        return unit.refuse("'{}' cannot be compared: it needs a fixed size of at most {} scalars", name_of(left->type),
                           max_compared_scalars);
    }
    return unit.tree.equality(left, right, op == TokenKind::EqualEqual);
}

Expr* logic(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    if (!left->type->is_scalar(Scalar::Bool) || right->type != left->type) {
        return nullptr;
    }
    if (op == TokenKind::CaretCaret) {
        return unit.tree.compare(front::not_equal_to, left, right);
    }
    return op == TokenKind::AmpAmp ? unit.tree.logical_and(left, right) : unit.tree.logical_or(left, right);
}

Expr* apply_binary(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    using enum TokenKind;
    switch (op) {
    case Plus:
    case Minus:
    case Star:
    case Slash:
        return arithmetic(unit, op, left, right);
    case Less:
    case Greater:
    case LessEqual:
    case GreaterEqual:
        return ordering(unit, op, left, right);
    case EqualEqual:
    case BangEqual:
        return equality(unit, op, left, right);
    case AmpAmp:
    case PipePipe:
    case CaretCaret:
        return logic(unit, op, left, right);
    default:
        return integer_operator(unit, op, left, right);
    }
}

Expr* refuse_operands(Unit& unit, TokenKind op, std::string_view suffix, const Type* left, const Type* right) {
    return unit.refuse("'{}{}' cannot be applied to '{}' and '{}'", spelling_of(op), suffix, name_of(left),
                       name_of(right));
}

Expr* refuse_operand(Unit& unit, TokenKind op, const Type* type) {
    return unit.refuse("'{}' cannot be applied to '{}'", spelling_of(op), name_of(type));
}

Expr* negate(front::TreeBuilder& tree, Expr* operand) {
    return tree.componentwise({Op::FNeg, Op::INeg, Op::INeg}, {operand});
}

}  // namespace

Expr* unary_operator(Unit& unit, TokenKind op, Expr* operand) {
    const Type* type = operand->type;
    if (!check_readable(unit, operand)) {
        return unit.tree.error();
    }
    if (op == TokenKind::Bang && type->is_scalar(Scalar::Bool)) {
        return unit.tree.operation(Op::Not, type, {operand});
    }
    if (op == TokenKind::Tilde && is_integral(unit, type)) {
        unit.require(feature::glsl130, unit.tree.loc, "'~'");
        return unit.tree.operation(Op::BitNot, type, {operand});
    }
    if ((op == TokenKind::Plus || op == TokenKind::Minus) && is_arithmetic(unit, type)) {
        return op == TokenKind::Plus ? unit.tree.as_value(operand) : negate(unit.tree, operand);
    }
    return refuse_operand(unit, op, type);
}

Expr* increment_operator(Unit& unit, TokenKind op, Expr* operand, bool is_prefix) {
    front::TreeBuilder& tree = unit.tree;
    const Type* type = operand->type;
    const bool is_reference = type->is(TypeKind::Reference);
    if (!is_reference && (!has_numbers(type) || !is_arithmetic(unit, type))) {
        return refuse_operand(unit, op, type);
    }
    if (!check_writable(unit, operand) || !check_readable(unit, operand)) {
        return tree.error();
    }

    Steps steps(tree);
    Expr* place = steps.place(operand);
    Expr* before = steps.value(place);
    Expr* one = is_reference ? tree.i32(1) : tree.number(unit.types.scalar(type->scalar), 1);
    Expr* update = tree.assign(
        place, arithmetic(unit, op == TokenKind::PlusPlus ? TokenKind::Plus : TokenKind::Minus, before, one));
    if (is_prefix) {
        return steps.finish(update);
    }
    steps.run(update);
    return steps.finish(before);
}

Expr* binary_operator(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    if (!check_readable(unit, left) || !check_readable(unit, right)) {
        return unit.tree.error();
    }
    Expr* result = apply_binary(unit, op, left, right);
    return result != nullptr ? result : refuse_operands(unit, op, "", left->type, right->type);
}

Expr* conditional_operator(Unit& unit, Expr* condition, Expr* if_true, Expr* if_false) {
    const auto is_usable = [&](const Expr* arm) { return arm->type->is(TypeKind::Void) || check_readable(unit, arm); };
    if (check_condition(unit, condition)->is_error() || !is_usable(if_true) || !is_usable(if_false)) {
        return unit.tree.error();
    }
    if (!unify(unit, if_true, if_false)) {
        return unit.refuse("the arms of '?:' have different types, '{}' and '{}'", name_of(if_true->type),
                           name_of(if_false->type));
    }
    if (if_true->type->holds.has(Holds::Opaque)) {
        return unit.refuse("'?:' cannot choose between values of the opaque type '{}'", name_of(if_true->type));
    }
    if (if_true->type->holds.has(Holds::Array)) {
        unit.require(feature::glsl120, unit.tree.loc, "choosing between arrays");
    }
    // A reference has no constants, but one that was made from a constant address counts as one.
    if (if_true->type->is(TypeKind::Reference) && unit.tree.is_known(condition)) {
        return unit.tree.as_value(unit.tree.default_bits(condition->value()) != 0 ? if_true : if_false);
    }
    return unit.tree.conditional(condition, if_true, if_false);
}

Expr* assignment_operator(Unit& unit, TokenKind op, Expr* left, Expr* right) {
    front::TreeBuilder& tree = unit.tree;
    if (!check_writable(unit, left) || !check_readable(unit, right)) {
        return tree.error();
    }
    if (op == TokenKind::Equal) {
        if (left->type->holds.has(Holds::Array)) {
            unit.require(feature::glsl120, tree.loc, "assigning an array");
        }
        return tree.assign(left, convert_implicitly(unit, right, left->type));
    }

    // The old value is read after the right side has run, which may have changed it. Like glslc, this lets a writeonly
    // buffer be read, because real shaders do it.
    Steps steps(tree);
    Expr* place = steps.place(left);
    Expr* result = apply_binary(unit, op, place, steps.value(right));
    if (result == nullptr || (result->type != left->type && !result->is_error())) {
        return refuse_operands(unit, op, "=", left->type, right->type);
    }
    return steps.finish(tree.assign(place, result));
}

Expr* check_condition(Unit& unit, Expr* condition) {
    if (condition->is_error() || (condition->type->is_scalar(Scalar::Bool) && check_readable(unit, condition))) {
        return condition;
    }
    unit.error(condition->loc, "a condition must be a bool, not '{}'", name_of(condition->type));
    return unit.tree.error();
}

}  // namespace sheen::glsl
