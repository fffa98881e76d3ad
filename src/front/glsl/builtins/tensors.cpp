// GL_NV_cooperative_matrix2 and GL_ARM_tensors.

#include <algorithm>

#include "front/glsl/builtins/expanders.h"
#include "front/glsl/check/access.h"
#include "front/glsl/check/conversions.h"
#include "front/glsl/check/templates.h"

namespace sheen::glsl {
namespace {

using spv::word;

Expr* refuse_type(BuiltInCall& call, const Expr* argument, std::string_view wanted) {
    call.unit.error(argument->loc, "expected {}, not '{}'", wanted, name_of(argument->type));
    return call.tree.error();
}

/// The function that an argument names, if it returns `result` and takes that many parameters, all by value.
bool check_callback(BuiltInCall& call, const Expr* argument, const Type* result, size_t parameter_count) {
    const Function* function = argument->is(ExprKind::FunctionName) ? argument->function : nullptr;
    const bool suits = function != nullptr && function->result == result &&
                       function->parameters.size() == parameter_count &&
                       std::ranges::none_of(function->parameters, &Variable::is_passed_by_pointer);
    if (!suits) {
        call.unit.error(argument->loc, "expected the name of a function that takes {} values and returns '{}'",
                        parameter_count, name_of(result));
    }
    return suits;
}

}  // namespace

Expr* expand_create_tensor(BuiltInCall& call) {
    const Type* type = instantiate(call.unit, static_cast<spv::Op>(call.meaning.detail), nullptr, call.arguments);
    return type->is_error() ? call.tree.error() : call.tree.operation(call.instruction(), type, {});
}

Expr* expand_tensor_setter(BuiltInCall& call) {
    const TensorSetter setter = TensorSetter::from(call.meaning.detail);
    const Type* type = call.arguments[0]->type;
    if (type->opcode != (setter.is_for_view ? spv::Op::TypeTensorViewNV : spv::Op::TypeTensorLayoutNV)) {
        return refuse_type(call, call.arguments[0], setter.is_for_view ? "a tensor view" : "a tensor layout");
    }
    const size_t count = setter.fixed + setter.per_dimension * type_argument(call.unit, type, 0);
    if (call.arguments.size() != 1 + count) {
        return call.unit.refuse("expected {} numbers after the '{}'", count, name_of(type));
    }
    for (Expr*& number : std::span(call.arguments).subspan(1)) {
        number = convert_implicitly(call.unit, number, call.tree.types.scalar(Scalar::U32));
    }
    return call.emit(call.arguments);
}

Expr* expand_tensor_transfer(BuiltInCall& call) {
    front::TreeBuilder& tree = call.tree;
    const bool loads = call.signature.parameters[0].passing != Passing::In;
    Expr* matrix = call.arguments[0];
    Expr* buffer = call.arguments[1];
    if (!matrix->type->is_cooperative_matrix()) {
        return refuse_type(call, matrix, "a cooperative matrix");
    }
    if (!buffer->type->is(TypeKind::Array) || !storage_of(buffer)) {
        return refuse_type(call, buffer, "an array in a buffer");
    }
    if (call.arguments[3]->type->opcode != spv::Op::TypeTensorLayoutNV) {
        return refuse_type(call, call.arguments[3], "a tensor layout");
    }

    uint32_t addressing = 0;
    Exprs rest = std::span(call.arguments).subspan(4);
    if (!rest.empty() && rest[0]->type->opcode == spv::Op::TypeTensorViewNV) {
        addressing |= word(spv::TensorAddressingOperands::TensorView);
        rest = rest.subspan(1);
    }
    if (!rest.empty()) {
        addressing |= word(spv::TensorAddressingOperands::DecodeFunc);
        if (!loads || rest.size() > 1) {
            return call.unit.refuse("too many arguments after the tensor layout");
        }
        if (!check_callback(call, rest[0], matrix->type->element, 3)) {
            return tree.error();
        }
    }

    Steps steps(tree);
    matrix = loads ? steps.place(matrix) : steps.value(matrix);
    ExprList operands = {tree.address_of(tree.index(buffer, call.arguments[2])), matrix, call.arguments[3]};
    operands.append(aligned_access(call.tree, buffer));
    operands.push_back(tree.literal(addressing));
    operands.append(std::span(call.arguments).subspan(4));
    return steps.finish(loads ? call.emit_into(matrix, operands) : call.emit(operands));
}

Expr* expand_matrix_function(BuiltInCall& call) {
    Expr* target = call.arguments[0];
    Expr* matrix = call.arguments[1];
    for (const Expr* argument : {target, matrix}) {
        if (!argument->type->is_cooperative_matrix()) {
            return refuse_type(call, argument, "a cooperative matrix");
        }
    }

    const std::span<Expr*> operands = std::span(call.arguments).subspan(1);
    const auto opcode = static_cast<spv::Op>(call.instruction().generic);
    if (opcode == spv::Op::CooperativeMatrixReduceNV) {
        operands[1] = call.tree.literal(static_cast<uint32_t>(call.tree.integer_value(operands[1]).value_or(0)));
        if (!check_callback(call, operands[2], matrix->type->element, 2)) {
            return call.tree.error();
        }
    } else if (opcode == spv::Op::CooperativeMatrixPerElementOpNV) {
        // After the row, the column and the element come the further arguments; a matrix among them gives an element.
        if (!check_callback(call, operands[1], target->type->element, operands.size() + 1)) {
            return call.tree.error();
        }
        for (size_t index = 2; index < operands.size(); ++index) {
            if (!operands[index]->type->is_cooperative_matrix()) {
                operands[index] =
                    convert_implicitly(call.unit, operands[index], operands[1]->function->parameters[index + 1]->type);
            }
        }
    }
    return call.emit_into(target, operands);
}

Expr* expand_tensor_access(BuiltInCall& call) {
    front::TreeBuilder& tree = call.tree;
    Expr* tensor = call.arguments[0];
    if (tensor->type->opcode != spv::Op::TypeTensorARM) {
        return refuse_type(call, tensor, "a tensor");
    }
    if (call.arguments.size() == 2) {
        return call.emit(call.arguments);
    }

    Expr* coordinates = call.arguments[1];
    Expr* data = call.arguments[2];
    const Type* element = tensor->type->element;
    const bool reads = call.signature.parameters[2].passing == Passing::Out;
    if (const Type* wanted =
            call.unit.array_of(tree.types.scalar(Scalar::U32), type_argument(call.unit, tensor->type, 1));
        coordinates->type != wanted) {
        return refuse_type(call, coordinates, name_of(wanted));
    }
    if (data->type != element && !(data->type->is(TypeKind::Array) && data->type->element == element)) {
        return refuse_type(call, data, format_text("'{}' or an array of it", name_of(element)));
    }
    if (front::memory_qualifiers(tensor).has(reads ? Memory::WriteOnly : Memory::ReadOnly)) {
        return call.unit.refuse("the tensor is {}", reads ? "writeonly" : "readonly");
    }

    ExprList operands(std::span(call.arguments).first(reads ? 2 : 3));
    if (call.arguments.size() > 3) {
        const auto mask = static_cast<uint32_t>(
            tree.is_known(call.arguments[3]) ? tree.integer_value(call.arguments[3]).value_or(-1) : -1);
        const bool has_fallback = (mask & word(spv::TensorOperands::OutOfBoundsValueARM)) != 0;
        if (mask > 3 || call.arguments.size() != (has_fallback ? 5 : 4)) {
            return call.unit.refuse("expected constant tensor operands, and a value after them if they ask for one");
        }
        operands.push_back(tree.literal(mask));
        if (has_fallback) {
            operands.push_back(convert_implicitly(call.unit, call.arguments[4], element));
        }
    }
    return reads ? call.emit_into(data, operands) : call.emit(operands);
}

}  // namespace sheen::glsl
