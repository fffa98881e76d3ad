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

/// `arguments` are those after any type, with their defaults. What can be specialized is not judged by its value.
bool are_in_range(Unit& unit, spv::Op opcode, const Type* element, Exprs arguments) {
    const auto is_within = [&](size_t index, int64_t least, int64_t most) {
        const Expr* argument = arguments[index];
        const std::optional<int64_t> value = unit.tree.integer_value(argument);
        return value && (unit.tree.is_known(argument) ? *value >= least && *value <= most
                                                      : ir::bit_width(argument->type->scalar) == 32);
    };

    switch (opcode) {
    case spv::Op::TypeCooperativeMatrixKHR:
        return element->scalar != Scalar::Bool &&
               is_within(0, spv::word(spv::Scope::Workgroup), spv::word(spv::Scope::Subgroup)) &&
               is_within(1, 1, INT32_MAX) && is_within(2, 1, INT32_MAX) &&
               is_within(3, 0, spv::word(spv::CooperativeMatrixUse::MatrixAccumulatorKHR));
    case spv::Op::TypeTensorLayoutNV:
        return is_within(0, 1, max_tensor_dimensions) &&
               is_within(1, 0, spv::word(spv::TensorClampMode::RepeatMirrored));
    case spv::Op::TypeTensorViewNV: {
        const int64_t dimensions = *unit.tree.integer_value(arguments[0]);
        uint32_t seen = 0;
        for (size_t index = 2; index < arguments.size() && is_within(index, 0, dimensions - 1); ++index) {
            seen |= 1U << (*unit.tree.integer_value(arguments[index]) & 31);
        }
        return is_within(0, 1, max_tensor_dimensions) && arguments[1]->type->is_scalar(Scalar::Bool) &&
               std::ssize(arguments) == 2 + dimensions && seen == (1U << dimensions) - 1;
    }
    case spv::Op::TypeTensorARM:
        return is_within(0, 1, INT32_MAX) && unit.tree.integer_value(arguments[0]) > 0;
    default:
        return true;
    }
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
        (row.has_element ? !element->is(TypeKind::Scalar) : !add_tensor_defaults(unit, opcode, arguments)) ||
        !are_in_range(unit, opcode, element, arguments)) {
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
        if (!unit.language.is_in(feature::workgroup_stages) &&
            operands[matrix_operand::scope] == unit.module.u32(spv::word(spv::Scope::Workgroup))) {
            return unit.refuse("this stage has no workgroups to hold a cooperative matrix")->type;
        }
        unit.module.memory_model = spv::MemoryModel::Vulkan;
    }
    return unit.types.spirv_type(row.kind, opcode, spelling + ">", operands, element);
}

bool differ(const Unit& unit, ir::ValueId first, ir::ValueId second) {
    return first != second && unit.module.is_constant(first) && unit.module.is_constant(second);
}

bool may_be_used_as(const Unit& unit, const Type* type, spv::CooperativeMatrixUse use) {
    return type->is_cooperative_matrix() &&
           !differ(unit, type->operands[matrix_operand::use], unit.module.u32(spv::word(use)));
}

bool may_have_one_shape(const Unit& unit, const Type* first, const Type* second, bool is_transposed) {
    using namespace matrix_operand;
    return !differ(unit, first->operands[scope], second->operands[scope]) &&
           !differ(unit, first->operands[rows], second->operands[is_transposed ? columns : rows]) &&
           !differ(unit, first->operands[columns], second->operands[is_transposed ? rows : columns]);
}

uint32_t type_argument(const Unit& unit, const Type* type, size_t index) {
    return static_cast<uint32_t>(unit.tree.default_bits(type->operands[index]));
}

}  // namespace sheen::glsl
