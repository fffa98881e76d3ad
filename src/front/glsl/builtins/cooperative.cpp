// GL_KHR_cooperative_matrix, GL_QCOM_cooperative_matrix_conversion and GL_NV_cooperative_vector.

#include "front/glsl/builtins/expanders.h"
#include "front/glsl/check/access.h"
#include "front/glsl/check/templates.h"

namespace sheen::glsl {
namespace {

/// Reports an argument that is no array of scalars or vectors in a buffer or, if that is allowed, in shared memory.
bool check_memory(Unit& unit, const Expr* array, bool may_be_shared) {
    const Type* type = array->type;
    if (is_in_buffer(array, may_be_shared) && type->is(TypeKind::Array) && type->element->is_scalar_or_vector() &&
        !type->holds.has(Holds::Bool)) {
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

/// Whether the size is a multiple of `unit_size`, as far as that is known.
bool may_be_multiple(const ir::Module& module, ir::ValueId size, uint64_t unit_size) {
    return !module.is_constant(size) || module[size].bits % unit_size == 0;
}

/// SPV_ARM_cooperative_matrix_layouts has blocks of 4 rows of 16 bytes, and interleaves as many as the stride says.
bool suits_blocks(const BuiltInCall& call, const Type* matrix, const Expr* stride, const Expr* layout) {
    using enum spv::CooperativeMatrixLayout;
    const bool by_rows = call.tree.integer_value(layout) == spv::word(RowBlockedInterleavedARM);
    const int64_t count = call.tree.integer_value(stride).value_or(0);
    if (!by_rows && call.tree.integer_value(layout) != spv::word(ColumnBlockedInterleavedARM)) {
        return false;
    }
    if (!call.tree.is_known(stride)) {
        return stride->is(ExprKind::Constant);
    }
    const uint32_t block_columns = 128 / ir::bit_width(matrix->scalar);
    return (count == 1 || count == 2 || count == 4) &&
           may_be_multiple(call.unit.module, matrix->operands[matrix_operand::rows], by_rows ? 4 : 4 * count) &&
           may_be_multiple(call.unit.module, matrix->operands[matrix_operand::columns],
                           by_rows ? block_columns * count : block_columns);
}

bool is_word_or_half(Scalar scalar) {
    return ir::bit_width(scalar) == 32 || scalar == Scalar::F16;
}

/// Whether an array holds one invocation's part of a matrix: a row, or a column of a B. It may be packed into words.
bool is_part_of_matrix(const Unit& unit, const Type* array, const Type* matrix) {
    using enum spv::CooperativeMatrixUse;
    constexpr uint32_t factor_bits = 256;
    ir::Module& module = unit.module;
    const uint32_t use = type_argument(unit, matrix, matrix_operand::use);
    const size_t axis = use == spv::word(MatrixBKHR) ? matrix_operand::rows : matrix_operand::columns;
    const uint64_t bits = uint64_t{type_argument(unit, matrix, axis)} * ir::bit_width(matrix->scalar);
    const bool is_fixed = module.is_constant(matrix->operands[axis]);

    const bool is_factor =
        ir::is_float(matrix->scalar) ? is_word_or_half(matrix->scalar) : ir::bit_width(matrix->scalar) == 8;
    const bool suits_use = use == spv::word(MatrixAccumulatorKHR) ? is_word_or_half(matrix->scalar)
                                                                  : is_factor && (!is_fixed || bits == factor_bits);
    const bool is_as_long =
        !module.is_constant(array->length) || uint64_t{array->count} * ir::bit_width(array->element->scalar) == bits;
    return suits_use && is_as_long && (array->element == matrix->element || array->element->scalar == Scalar::U32) &&
           !differ(unit, matrix->operands[matrix_operand::scope], module.u32(spv::word(spv::Scope::Subgroup)));
}

}  // namespace

bool is_in_buffer(const Expr* place, bool may_be_shared) {
    const std::optional<spv::StorageClass> storage = storage_of(place);
    return storage == spv::StorageClass::StorageBuffer || storage == spv::StorageClass::PhysicalStorageBuffer ||
           (may_be_shared && storage == spv::StorageClass::Workgroup);
}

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
        if (call.tree.is_known(layout) && !suits_blocks(call, matrix->type, stride, layout)) {
            return call.unit.refuse("the layout is unknown, or its blocks do not suit this stride and matrix");
        }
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
    if (!may_be_used_as(call.unit, left, MatrixAKHR) || !may_be_used_as(call.unit, right, MatrixBKHR) ||
        !may_be_used_as(call.unit, sum, MatrixAccumulatorKHR)) {
        return call.unit.refuse("'coopMatMulAdd' takes cooperative matrices whose uses are A, B and accumulator");
    }

    using namespace matrix_operand;
    const auto disagree = [&](const Type* first, const Type* second, size_t operand) {
        return differ(call.unit, first->operands[operand], second->operands[operand]);
    };
    if (differ(call.unit, left->operands[columns], right->operands[rows]) || disagree(left, sum, rows) ||
        disagree(right, sum, columns)) {
        return call.unit.refuse("the sizes of the cooperative matrices do not fit together");
    }
    if (disagree(left, right, scope) || disagree(left, sum, scope) || disagree(right, sum, scope)) {
        return call.unit.refuse("the cooperative matrices have different scopes");
    }

    const auto if_signed = [](const Type* type, Signs bit) { return ir::is_signed(type->scalar) ? spv::word(bit) : 0; };
    uint32_t mask =
        if_signed(left, Signs::MatrixASignedComponentsKHR) | if_signed(right, Signs::MatrixBSignedComponentsKHR) |
        if_signed(sum, Signs::MatrixCSignedComponentsKHR) | if_signed(sum, Signs::MatrixResultSignedComponentsKHR);
    if (call.arguments.size() > 3) {
        const auto given = static_cast<uint32_t>(call.tree.integer_value(call.arguments[3]).value_or(0));
        if (given >= 2 * spv::word(Signs::SaturatingAccumulationKHR)) {
            return call.unit.refuse("0x{:X} is not a valid combination of matrix operands", given);
        }
        mask |= given;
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
        fits = is_word_or_half(from->element->scalar) && is_word_or_half(to->element->scalar) &&
               (bits_in(from) == bits_in(to) || !call.unit.module.is_constant(from->length) ||
                !call.unit.module.is_constant(to->length));
    } else if (fits && opcode == spv::Op::ExtractSubArrayQCOM) {
        fits = from->element == to->element && is_word_or_half(to->element->scalar);
    } else if (fits) {
        fits = to->is_cooperative_matrix() ? is_part_of_matrix(call.unit, from, to)
                                           : is_part_of_matrix(call.unit, to, from);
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
    if (!is_word_or_half(result->type->scalar)) {
        return call.unit.refuse("the components of a product have 32 bits, or are 'float16_t'");
    }

    // A packed interpretation finds several columns in each component.
    const Type* input = call.arguments[1]->type;
    const Expr* interpretation = call.arguments[2];
    const int64_t kind = *call.tree.integer_value(interpretation);
    const bool may_be_packed = !call.tree.is_known(interpretation) ||
                               kind == spv::word(spv::ComponentType::SignedInt8PackedNV) ||
                               kind == spv::word(spv::ComponentType::UnsignedInt8PackedNV);
    if (!may_be_packed && differ(call.unit, input->length, call.arguments[call.arguments.size() - 4]->value())) {
        return call.unit.refuse("'{}' must have a component for each column of the matrix", name_of(input));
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
    if (call.arguments[0]->type->scalar != call.arguments[vector_count - 1]->type->scalar) {
        return call.unit.refuse("the two vectors must have components of one type");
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
