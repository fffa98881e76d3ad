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

/// Reports an argument that does not name a function of these types. A null among `parameters` takes any reference.
bool check_callback(BuiltInCall& call, const Expr* argument, const Type* result,
                    std::span<const Type* const> parameters) {
    const auto is_as_wanted = [](const Variable* parameter, const Type* wanted) {
        const Type* type = parameter->type;
        return !parameter->is_passed_by_pointer() &&
               (wanted != nullptr ? type == wanted : type->is(TypeKind::Reference));
    };
    const Function* function = argument->is(ExprKind::FunctionName) ? argument->function : nullptr;
    const bool suits = function != nullptr && function->intrinsic == nullptr && function->result == result &&
                       std::ranges::equal(function->parameters, parameters, is_as_wanted);
    if (!suits) {
        std::string list;
        for (const Type* wanted : parameters) {
            append_format(list, "{}{}", list.empty() ? "" : ", ", wanted != nullptr ? name_of(wanted) : "a reference");
        }
        call.unit.error(argument->loc, "expected the name of a function that takes ({}) and returns '{}'", list,
                        name_of(result));
    }
    return suits;
}

/// Whether reducing `matrix` in the way that the mask says can give `result`.
bool is_reduction(const Unit& unit, const Type* matrix, int64_t mask, const Type* result) {
    using enum spv::CooperativeMatrixReduce;
    using namespace matrix_operand;
    const auto keeps = [&](size_t operand) {
        return !differ(unit, matrix->operands[operand], result->operands[operand]);
    };
    const auto halves = [&](size_t operand) {
        return !unit.module.is_constant(matrix->operands[operand]) ||
               !unit.module.is_constant(result->operands[operand]) ||
               type_argument(unit, matrix, operand) == 2 * type_argument(unit, result, operand);
    };
    const bool has_size = (mask == word(Row) && keeps(rows)) || (mask == word(Column) && keeps(columns)) ||
                          mask == (word(Row) | word(Column)) ||
                          (mask == word(CooperativeMatrixReduce2x2) && halves(rows) && halves(columns));
    return has_size && keeps(scope) && may_be_used_as(unit, matrix, spv::CooperativeMatrixUse::MatrixAccumulatorKHR) &&
           may_be_used_as(unit, result, spv::CooperativeMatrixUse::MatrixAccumulatorKHR);
}

bool is_transpose(const Unit& unit, const Type* matrix, const Type* result) {
    return may_have_one_shape(unit, matrix, result, true) &&
           matrix->operands[matrix_operand::use] != result->operands[matrix_operand::use] &&
           may_be_used_as(unit, matrix, spv::CooperativeMatrixUse::MatrixAccumulatorKHR) &&
           may_be_used_as(unit, result, spv::CooperativeMatrixUse::MatrixBKHR);
}

/// The function takes a row, a column and an element, then the further arguments; a matrix among them gives an element.
bool prepare_per_element(BuiltInCall& call, std::span<Expr*> operands) {
    const Type* matrix = operands[0]->type;
    const Type* index_type = call.tree.types.scalar(Scalar::U32);
    const Function* function = operands[1]->is(ExprKind::FunctionName) ? operands[1]->function : nullptr;

    SmallVector<const Type*> parameters = {index_type, index_type, matrix->element};
    for (Expr*& further : operands.subspan(2)) {
        const bool is_matrix = further->type->is_cooperative_matrix();
        if (is_matrix) {
            further = convert_implicitly(call.unit, further, matrix);
        } else if (function != nullptr && parameters.size() < function->parameters.size()) {
            further = convert_implicitly(call.unit, further, function->parameters[parameters.size()]->type);
        }
        parameters.push_back(is_matrix ? matrix->element : further->type);
    }
    return std::ranges::none_of(operands, &Expr::is_error) &&
           check_callback(call, operands[1], matrix->element, parameters);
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
    if (!buffer->type->is(TypeKind::Array) || !is_in_buffer(buffer, true)) {
        return refuse_type(call, buffer, "an array in a buffer or in shared memory");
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
        const Type* coordinates =
            call.unit.array_of(tree.types.scalar(Scalar::U32), type_argument(call.unit, call.arguments[3]->type, 0));
        if (!check_callback(call, rest[0], matrix->type->element,
                            std::array<const Type*, 3>{nullptr, coordinates, coordinates})) {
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
    const Type* element = matrix->type->element;
    bool fits = target->type->element == element;
    if (opcode == spv::Op::CooperativeMatrixReduceNV) {
        const int64_t mask = call.tree.integer_value(operands[1]).value_or(0);
        fits = fits && is_reduction(call.unit, matrix->type, mask, target->type);
        operands[1] = call.tree.literal(static_cast<uint32_t>(mask));
        if (!check_callback(call, operands[2], element, std::array{element, element})) {
            return call.tree.error();
        }
    } else if (opcode == spv::Op::CooperativeMatrixPerElementOpNV) {
        fits = target->type == matrix->type;
        if (!prepare_per_element(call, operands)) {
            return call.tree.error();
        }
    } else {
        fits = fits && is_transpose(call.unit, matrix->type, target->type);
    }
    if (!fits) {
        return call.unit.refuse("'{}' cannot make '{}' from '{}'", call.signature.built_in->name, name_of(target->type),
                                name_of(matrix->type));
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
        if (tree.is_known(call.arguments[1]) &&
            tree.integer_value(call.arguments[1]) >= type_argument(call.unit, tensor->type, 1)) {
            return call.unit.refuse("'{}' has no such dimension", name_of(tensor->type));
        }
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
        if (mask > 3 || (has_fallback && !reads) || call.arguments.size() != (has_fallback ? 5 : 4)) {
            return call.unit.refuse("expected constant tensor operands, and a value after them if a read asks for one");
        }
        operands.push_back(tree.literal(mask));
        if (has_fallback) {
            operands.push_back(convert_implicitly(call.unit, call.arguments[4], element));
        }
    }
    return reads ? call.emit_into(data, operands) : call.emit(operands);
}

}  // namespace sheen::glsl
