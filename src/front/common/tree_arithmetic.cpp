// Conversions, arithmetic and comparisons of the tree builder, spelt out in single IR instructions.

#include <algorithm>

#include "front/common/tree_builder.h"

namespace sheen::front {

using ir::Op;

Expr* TreeBuilder::convert(Expr* value, Scalar scalar) {
    return value->is_error() ? value : convert(value, types.with_scalar(value->type, scalar));
}

Expr* TreeBuilder::convert(Expr* value, const Type* type) {
    if (value->type == type || value->is_error()) {
        return value;
    }
    const Scalar from = value->type->scalar;
    const Scalar to = type->scalar;

    if (type->is(TypeKind::Matrix)) {
        Steps steps(*this);
        Expr* matrix = steps.value(value);
        ExprList columns;
        for (uint32_t column = 0; column < type->count; ++column) {
            columns.push_back(convert(part(matrix, column), type->element));
        }
        return steps.finish(construct(type, columns));
    }

    // What the device can only store goes to and from other classes by way of 32 bits.
    const bool changes_class = ir::is_float(from) != ir::is_float(to) || from == Scalar::Bool || to == Scalar::Bool;
    if (changes_class && module.storage_only.has({from, to})) {
        return convert(convert(value, word_sized(module.storage_only.has(from) ? from : to)), type);
    }

    if (to == Scalar::Bool && value->type->holds.has(Holds::MinorFloat)) {
        return convert(convert(value, Scalar::F32), type);
    }
    if (to == Scalar::Bool) {
        return compare(not_equal_to, value, number(value->type, 0));
    }
    if (from == Scalar::Bool) {
        return operation(Op::Select, type, {value, number(type, 1), number(type, 0)});
    }
    if (ir::is_float(to)) {
        return operation(ByScalar(Op::FConvert, Op::SToF, Op::UToF)[from], type, {value});
    }
    if (ir::is_float(from)) {
        return operation(ir::is_signed(to) ? Op::FToS : Op::FToU, type, {value});
    }
    return convert_integer(value, type);
}

Expr* TreeBuilder::convert_integer(Expr* value, const Type* type) {
    const Scalar from = value->type->scalar;
    const uint32_t from_bits = ir::bit_width(from);
    const uint32_t to_bits = ir::bit_width(type->scalar);

    if (from_bits == to_bits) {
        // A specialization expression cannot hold a bitcast, but a sum may have either sign.
        if (value->is(ExprKind::Constant) && !is_known(value)) {
            return operation(Op::IAdd, type, {value, number(type, 0)});
        }
        Expr* cast = operation(Op::Bitcast, type, {value});
        cast->precision = value->precision;
        return cast;
    }
    if (ir::is_signed(from) || to_bits < from_bits) {
        return operation(Op::SConvert, type, {value});
    }
    if (ir::is_unsigned(type->scalar)) {
        return operation(Op::UConvert, type, {value});
    }

    // Zero extension must give an unsigned type.
    const Scalar unsigned_scalar = ir::integer_scalar(to_bits, false);
    if (type->is_cooperative_matrix()) {
        const Type* element = types.scalar(unsigned_scalar);
        ir::ValueList operands(type->operands);
        operands[0] = module.type_name(lowered_types.of(element));
        return convert(convert(value, types.spirv_type(type->kind, type->opcode, type->spelling, operands, element)),
                       type);
    }
    return convert(convert(value, unsigned_scalar), type);
}

Expr* TreeBuilder::componentwise(ByScalar instructions, Exprs operands) {
    const auto is_wide = [](const Expr* operand) { return !operand->type->is(TypeKind::Scalar); };
    const auto wide = std::ranges::find_if(operands, is_wide);
    const Scalar scalar = operands[0]->type->scalar;
    if (wide == operands.end() || (*wide)->type->is_cooperative_matrix()) {
        return operation(instructions[scalar], operands[0]->type, operands);
    }
    const Type* shape = (*wide)->type;
    if (shape->is_error()) {
        return error();
    }

    ExprList matched;
    if (!shape->is(TypeKind::Matrix)) {
        for (Expr* operand : operands) {
            matched.push_back(is_wide(operand) ? operand : spread(operand, shape));
        }
        return operation(instructions[scalar], matched[0]->type, matched);
    }

    Steps steps(*this);
    for (Expr* operand : operands) {
        matched.push_back(steps.value(is_wide(operand) ? operand : splat(operand, shape->rows())));
    }
    ExprList columns;
    for (uint32_t column = 0; column < shape->count; ++column) {
        ExprList parts;
        for (Expr* operand : matched) {
            parts.push_back(operand->type->is(TypeKind::Matrix) ? part(operand, column) : operand);
        }
        columns.push_back(operation(instructions[scalar], shape->element, parts));
    }
    return steps.finish(construct(shape, columns));
}

Expr* TreeBuilder::multiply(Expr* left, Expr* right) {
    const Type* left_type = left->type;
    const Type* right_type = right->type;
    const Scalar scalar = left_type->scalar;

    const bool scales = left_type->is(TypeKind::Scalar) != right_type->is(TypeKind::Scalar);
    const Type* scaled = left_type->is(TypeKind::Scalar) ? right_type : left_type;
    if (scales && (ir::is_float(scalar) || scaled->is_cooperative_matrix())) {
        const Op op = scaled->is_scalar_or_any_vector() ? Op::Scale : Op::MatrixTimesScalar;
        if (scaled == left_type) {
            return operation(op, scaled, {left, right});
        }
        Steps steps(*this);
        Expr* factor = steps.value(left);
        return steps.finish(operation(op, scaled, {right, factor}));
    }

    if (left_type->is(TypeKind::Matrix) && right_type->is(TypeKind::Matrix)) {
        return operation(Op::MatrixTimesMatrix, types.matrix(scalar, right_type->count, left_type->rows()),
                         {left, right});
    }
    if (left_type->is(TypeKind::Matrix)) {
        return operation(Op::MatrixTimesVector, left_type->element, {left, right});
    }
    if (right_type->is(TypeKind::Matrix)) {
        return operation(Op::VectorTimesMatrix, types.vector(scalar, right_type->count), {left, right});
    }
    return componentwise({Op::FMul, Op::IMul, Op::IMul}, {left, right});
}

Expr* TreeBuilder::compare(ByScalar instructions, Expr* left, Expr* right, bool mirrored) {
    if (left->is_error()) {
        return left;
    }
    const Instruction instruction = instructions[left->type->scalar];
    const Type* type = types.with_scalar(left->type, Scalar::Bool);
    if (!mirrored) {
        return operation(instruction, type, {left, right});
    }

    // The order of evaluation only shows if one of the operands has an effect.
    Steps steps(*this);
    const bool order_shows = std::max(left->cost, right->cost) == Expr::must_not_speculate;
    Expr* first = order_shows ? steps.value(left) : left;
    return steps.finish(operation(instruction, type, {right, first}));
}

Expr* TreeBuilder::equality(Expr* left, Expr* right, bool is_equal) {
    const Type* type = left->type;
    if (type->is(TypeKind::Reference)) {
        const Type* address = types.scalar(Scalar::U64);
        return equality(operation(spv::Op::ConvertPtrToU, address, {left}),
                        operation(spv::Op::ConvertPtrToU, address, {right}), is_equal);
    }
    if (type->is_scalar_or_any_vector() || type->is_error()) {
        Expr* components = compare(is_equal ? equal_to : not_equal_to, left, right);
        return type->is(TypeKind::Scalar) ? components
                                          : operation(is_equal ? Op::All : Op::Any, types.boolean(), {components});
    }

    Steps steps(*this);
    left = steps.value(left);
    right = steps.value(right);
    const auto count = type->is(TypeKind::Struct) ? static_cast<uint32_t>(type->record->fields.size()) : type->count;
    Expr* result = equality(part(left, 0), part(right, 0), is_equal);
    for (uint32_t index = 1; index < count; ++index) {
        Expr* next = equality(part(left, index), part(right, index), is_equal);
        result = operation(is_equal ? Op::And : Op::Or, types.boolean(), {result, next});
    }
    return steps.finish(result);
}

}  // namespace sheen::front
