// GL_KHR_cooperative_matrix.

#include "front/glsl/builtins/expanders.h"
#include "front/glsl/check/access.h"

namespace sheen::glsl {
namespace {

/// The operands of `OpTypeCooperativeMatrixKHR`.
enum MatrixOperand : uint8_t { ElementType, Scope, Rows, Columns, Use };

bool is_used_as(const BuiltInCall& call, const Type* type, spv::CooperativeMatrixUse use) {
    return type->is_cooperative_matrix() && call.unit.module[type->operands[Use]].bits == spv::word(use);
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
    const std::optional<spv::StorageClass> storage = storage_of(buffer);
    const bool is_shared = storage == spv::StorageClass::StorageBuffer || storage == spv::StorageClass::Workgroup ||
                           storage == spv::StorageClass::PhysicalStorageBuffer;
    if (!matrix->type->is_cooperative_matrix()) {
        return call.unit.refuse("expected a cooperative matrix, not '{}'", name_of(matrix->type));
    }
    if (!is_shared || !buffer->type->is(TypeKind::Array) || !buffer->type->element->is_scalar_or_vector()) {
        return call.unit.refuse(
            "a cooperative matrix is kept in an array of scalars or vectors, in a buffer or shared memory");
    }

    Expr* pointer = tree.address_of(tree.index(buffer, call.arguments[2]));
    Expr* stride = call.arguments[3];
    Expr* layout = call.arguments[4];
    if (call.tree.integer_value(layout) > spv::word(spv::CooperativeMatrixLayout::ColumnMajorKHR)) {
        call.unit.module.stated_capabilities.push_back(spv::Capability::CooperativeMatrixLayoutsARM);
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

}  // namespace sheen::glsl
