// GL_KHR_cooperative_matrix, GL_QCOM_cooperative_matrix_conversion and GL_NV_cooperative_vector.

#include "front/glsl/builtins/expanders.h"
#include "front/glsl/check/access.h"

namespace sheen::glsl {
namespace {

/// The operands of `OpTypeCooperativeMatrixKHR`.
enum MatrixOperand : uint8_t { ElementType, Scope, Rows, Columns, Use };

bool is_used_as(const BuiltInCall& call, const Type* type, spv::CooperativeMatrixUse use) {
    return type->is_cooperative_matrix() && call.unit.module[type->operands[Use]].bits == spv::word(use);
}

/// Reports an argument that is no array of scalars or vectors in a buffer or, if that is allowed, in shared memory.
bool check_memory(Unit& unit, const Expr* array, bool may_be_shared) {
    const std::optional<spv::StorageClass> storage = storage_of(array);
    const bool is_placed = storage == spv::StorageClass::StorageBuffer ||
                           storage == spv::StorageClass::PhysicalStorageBuffer ||
                           (may_be_shared && storage == spv::StorageClass::Workgroup);
    if (is_placed && array->type->is(TypeKind::Array) && array->type->element->is_scalar_or_vector()) {
        return true;
    }
    unit.error(array->loc, "expected an array of scalars or vectors in a buffer{}",
               may_be_shared ? " or in shared memory" : "");
    return false;
}

/// Checks the arguments whose types the signature leaves open, and takes the addresses of the arrays among them.
bool prepare_vector_arguments(BuiltInCall& call, size_t vector_count, bool may_be_shared) {
    for (size_t index = 0; index < call.arguments.size(); ++index) {
        Expr*& argument = call.arguments[index];
        if (index < vector_count && !argument->type->is_cooperative_vector) {
            call.unit.error(argument->loc, "expected a cooperative vector, not '{}'", name_of(argument->type));
            return false;
        }
        if (call.signature.parameters[index].demand == Parameter::Demand::Place) {
            if (!check_memory(call.unit, argument, may_be_shared)) {
                return false;
            }
            argument = call.tree.address_of(argument);
        }
    }
    return true;
}

bool is_array_of_scalars(const Type* type) {
    return type->is(TypeKind::Array) && type->element->is(TypeKind::Scalar) && type->element->scalar != Scalar::Bool;
}

}  // namespace

ExprList aligned_access(front::TreeBuilder& tree, const Expr* array) {
    // The extensions ask the application to align a matrix's memory to this.
    constexpr uint32_t alignment = 16;
    if (storage_of(array) != spv::StorageClass::PhysicalStorageBuffer) {
        return {tree.literal(0)};
    }
    return {tree.literal(spv::word(spv::MemoryAccess::Aligned)), tree.literal(alignment)};
}

Expr* expand_cooperative_access(BuiltInCall& call) {
    front::TreeBuilder& tree = call.tree;
    Expr* matrix = call.arguments[0];
    Expr* buffer = call.arguments[1];
    if (!matrix->type->is_cooperative_matrix()) {
        return call.unit.refuse("expected a cooperative matrix, not '{}'", name_of(matrix->type));
    }
    if (!check_memory(call.unit, buffer, true)) {
        return tree.error();
    }

    Expr* pointer = tree.address_of(tree.index(buffer, widen_index(call.unit, buffer, call.arguments[2])));
    Expr* stride = call.arguments[3];
    Expr* layout = call.arguments[4];
    if (call.tree.integer_value(layout) > spv::word(spv::CooperativeMatrixLayout::ColumnMajorKHR)) {
        call.unit.require_capability(spv::Capability::CooperativeMatrixLayoutsARM);
    }

    const bool stores = call.signature.parameters[0].passing == Passing::In;
    ExprList operands = stores ? ExprList{pointer, matrix, layout, stride} : ExprList{pointer, layout, stride};
    operands.append(aligned_access(tree, buffer));
    return stores ? call.emit(operands) : call.emit_into(matrix, operands);
}

Expr* expand_cooperative_multiply(BuiltInCall& call) {
    using enum spv::CooperativeMatrixUse;
    using Signs = spv::CooperativeMatrixOperands;
    const Type* left = call.arguments[0]->type;
    const Type* right = call.arguments[1]->type;
    const Type* sum = call.arguments[2]->type;
    if (!is_used_as(call, left, MatrixAKHR) || !is_used_as(call, right, MatrixBKHR) ||
        !is_used_as(call, sum, MatrixAccumulatorKHR)) {
        return call.unit.refuse("'coopMatMulAdd' takes cooperative matrices whose uses are A, B and accumulator");
    }

    const auto differ = [&](ir::ValueId first, ir::ValueId second) {
        return first != second && call.unit.module.is_constant(first) && call.unit.module.is_constant(second);
    };
    if (differ(left->operands[Columns], right->operands[Rows]) || differ(left->operands[Rows], sum->operands[Rows]) ||
        differ(right->operands[Columns], sum->operands[Columns])) {
        return call.unit.refuse("the sizes of the cooperative matrices do not fit together");
    }

    const auto if_signed = [](const Type* type, Signs bit) { return ir::is_signed(type->scalar) ? spv::word(bit) : 0; };
    uint32_t mask =
        if_signed(left, Signs::MatrixASignedComponentsKHR) | if_signed(right, Signs::MatrixBSignedComponentsKHR) |
        if_signed(sum, Signs::MatrixCSignedComponentsKHR) | if_signed(sum, Signs::MatrixResultSignedComponentsKHR);
    if (call.arguments.size() > 3) {
        mask |= static_cast<uint32_t>(call.tree.integer_value(call.arguments[3]).value_or(0));
        call.arguments.pop_back();
    }
    if (mask != 0) {
        call.arguments.push_back(call.tree.literal(mask));
    }
    return call.tree.operation(call.instruction(), sum, call.arguments);
}

Expr* expand_array_conversion(BuiltInCall& call) {
    const auto opcode = static_cast<spv::Op>(call.instruction().generic);
    Expr* target = call.arguments.back();
    const Type* from = call.arguments[0]->type;
    const Type* to = target->type;
    const auto bits_in = [](const Type* array) {
        return uint64_t{array->count} * ir::bit_width(array->element->scalar);
    };

    bool fits =
        (opcode == spv::Op::CompositeExtractCoopMatQCOM ? from->is_cooperative_matrix() : is_array_of_scalars(from)) &&
        (opcode == spv::Op::CompositeConstructCoopMatQCOM ? to->is_cooperative_matrix() : is_array_of_scalars(to));
    if (fits && opcode == spv::Op::BitCastArrayQCOM) {
        fits = bits_in(from) == bits_in(to) || !call.unit.module.is_constant(from->length) ||
               !call.unit.module.is_constant(to->length);
    } else if (fits) {
        // A row of a matrix may be packed into words.
        const Scalar in_array = (from->is_cooperative_matrix() ? to : from)->element->scalar;
        fits = from->element == to->element || (opcode != spv::Op::ExtractSubArrayQCOM && in_array == Scalar::U32);
    }
    if (!fits) {
        return call.unit.refuse("'{}' cannot make '{}' from '{}'", call.signature.built_in->name, name_of(to),
                                name_of(from));
    }

    Steps steps(call.tree);
    call.evaluate_in_order(steps);
    return steps.finish(
        call.emit_into(call.arguments.back(), std::span(call.arguments).first(call.arguments.size() - 1)));
}

Expr* expand_vector_access(BuiltInCall& call) {
    const ExprList access = aligned_access(call.tree, call.arguments[1]);
    if (!prepare_vector_arguments(call, 1, true)) {
        return call.tree.error();
    }
    const bool stores = call.signature.parameters[0].passing == Passing::In;
    Steps steps(call.tree);
    ExprList operands = {call.arguments[1], call.arguments[2]};
    if (stores) {
        operands.push_back(steps.value(call.arguments[0]));
    }
    operands.append(access);
    return steps.finish(stores ? call.emit(operands) : call.emit_into(call.arguments[0], operands));
}

Expr* expand_vector_multiply(BuiltInCall& call) {
    using Signs = spv::CooperativeMatrixOperands;
    if (!prepare_vector_arguments(call, 2, false)) {
        return call.tree.error();
    }
    Expr* result = call.arguments[0];
    const Expr* rows = call.arguments[call.arguments.size() - 5];
    if (call.tree.is_known(rows) && call.unit.module.is_constant(result->type->length) &&
        call.tree.integer_value(rows) != result->type->count) {
        return call.unit.refuse("'{}' must have a component for each row of the matrix", name_of(result->type));
    }

    ExprList operands(std::span(call.arguments).subspan(1));
    const uint32_t mask =
        (ir::is_signed(operands[0]->type->scalar) ? spv::word(Signs::MatrixBSignedComponentsKHR) : 0) |
        (ir::is_signed(result->type->scalar) ? spv::word(Signs::MatrixResultSignedComponentsKHR) : 0);
    if (mask != 0) {
        operands.push_back(call.tree.literal(mask));
    }
    return call.emit_into(result, operands);
}

Expr* expand_vector_accumulation(BuiltInCall& call) {
    const size_t vector_count = call.meaning.detail;
    if (!prepare_vector_arguments(call, vector_count, false)) {
        return call.tree.error();
    }
    Steps steps(call.tree);
    call.evaluate_in_order(steps);

    // SPIR-V takes the memory before the vectors, and the stride last.
    const Exprs rest = std::span(call.arguments).subspan(vector_count);
    ExprList operands(rest.first(2));
    operands.append(std::span(call.arguments).first(vector_count));
    if (rest.size() > 2) {
        operands.append(Exprs{rest[3], rest[4], rest[2]});
    }
    return steps.finish(call.emit(operands));
}

}  // namespace sheen::glsl
