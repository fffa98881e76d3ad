#include "front/glsl/check/templates.h"

#include <algorithm>

#include "front/glsl/check/long_vectors.h"

namespace sheen::glsl {
namespace {

struct Template {
    spv::Op opcode;
    std::string_view name;
    std::string_view parameters;
    TypeKind kind;
    bool has_element;
    uint32_t least_arguments;
    uint32_t most_arguments;
};

constexpr uint32_t max_tensor_dimensions = 5;

constexpr Template templates[] = {
    {spv::Op::TypeCooperativeMatrixKHR, "coopmat", "TYPE, SCOPE, ROWS, COLUMNS, USE", TypeKind::Generic, true, 4, 4},
    {spv::Op::TypeVector, "vector", "TYPE, LENGTH", TypeKind::Generic, true, 1, 1},
    {spv::Op::TypeVectorIdEXT, "coopvecNV", "TYPE, LENGTH", TypeKind::Generic, true, 1, 1},
    {spv::Op::TypeTensorLayoutNV, "tensorLayoutNV", "DIMENSIONS, CLAMP_MODE", TypeKind::Generic, false, 1, 2},
    {spv::Op::TypeTensorViewNV, "tensorViewNV", "DIMENSIONS, HAS_SIZES, ORDER...", TypeKind::Generic, false, 1,
     2 + max_tensor_dimensions},
    {spv::Op::TypeTensorARM, "tensorARM", "TYPE, RANK", TypeKind::Handle, true, 1, 1},
};

const Template& template_for(spv::Op opcode) {
    return *std::ranges::find(templates, opcode, &Template::opcode);
}

/// Gives false if the number of dimensions is out of range.
bool add_tensor_defaults(Unit& unit, spv::Op opcode, ExprList& arguments) {
    const int64_t dimensions = unit.tree.integer_value(arguments[0]).value_or(0);
    if (dimensions < 1 || dimensions > max_tensor_dimensions) {
        return false;
    }
    if (arguments.size() == 1) {
        arguments.push_back(opcode == spv::Op::TypeTensorViewNV ? unit.tree.boolean(false) : unit.tree.u32(0));
    }
    while (opcode == spv::Op::TypeTensorViewNV && arguments.size() < 2 + static_cast<size_t>(dimensions)) {
        arguments.push_back(unit.tree.u32(static_cast<uint32_t>(arguments.size() - 2)));
    }
    return true;
}

}  // namespace

bool takes_element_type(spv::Op opcode) {
    return template_for(opcode).has_element;
}

const Type* instantiate(Unit& unit, spv::Op opcode, const Type* element, Exprs given) {
    const Template& row = template_for(opcode);
    if ((element != nullptr && element->is_error()) || std::ranges::any_of(given, &Expr::is_error)) {
        return unit.types.error();
    }

    ExprList arguments(given);
    const auto is_suitable = [](const Expr* argument) {
        return argument->is(ExprKind::Constant) && argument->type->is(TypeKind::Scalar) &&
               !ir::is_float(argument->type->scalar);
    };
    if (given.size() < row.least_arguments || given.size() > row.most_arguments ||
        !std::ranges::all_of(given, is_suitable) ||
        (row.has_element ? !element->is(TypeKind::Scalar) : !add_tensor_defaults(unit, opcode, arguments))) {
        unit.error(unit.tree.loc, "expected '{}<{}>', with constants that are in range", row.name, row.parameters);
        return unit.types.error();
    }

    if (opcode == spv::Op::TypeVector || opcode == spv::Op::TypeVectorIdEXT) {
        return vector_of_length(unit, element->scalar, given[0], opcode == spv::Op::TypeVectorIdEXT);
    }

    ir::ValueList operands;
    std::string spelling = format_text("{}<", row.name);
    if (row.has_element) {
        operands.push_back(unit.module.type_name(unit.tree.lowered_types.of(element)));
        spelling += name_of(element);
    }
    for (Expr* argument : arguments) {
        // A type is the same whether its numbers were written with or without a sign.
        const bool is_number = argument->type->is_integer_scalar();
        argument = is_number && unit.tree.is_known(argument) ? unit.tree.convert(argument, Scalar::U32) : argument;
        append_format(spelling, "{}{}", operands.empty() ? "" : ", ", unit.tree.default_bits(argument->value()));
        operands.push_back(argument->value());
    }

    if (opcode == spv::Op::TypeCooperativeMatrixKHR) {
        unit.module.memory_model = spv::MemoryModel::Vulkan;
    }
    return unit.types.spirv_type(row.kind, opcode, spelling + ">", operands, element);
}

uint32_t type_argument(const Unit& unit, const Type* type, size_t index) {
    return static_cast<uint32_t>(unit.tree.default_bits(type->operands[index]));
}

}  // namespace sheen::glsl
