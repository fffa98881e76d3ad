// The built-in types that take arguments in angle brackets. Each is one SPIR-V type with those arguments as operands.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// Whether the first argument is a type.
bool takes_element_type(spv::Op opcode);

/// `element` is null for a type that takes none. Arguments that are left out take their defaults.
const Type* instantiate(Unit& unit, spv::Op opcode, const Type* element, Exprs given);

/// The value that an operand of such a type has, by default if it is specialized.
uint32_t type_argument(const Unit& unit, const Type* type, size_t index);

/// The places of a cooperative matrix's operands.
namespace matrix_operand {

inline constexpr size_t scope = 1;
inline constexpr size_t rows = 2;
inline constexpr size_t columns = 3;
inline constexpr size_t use = 4;

}  // namespace matrix_operand

// An operand that can be specialized may turn out to have any value, so these give it the benefit of the doubt.

bool differ(const Unit& unit, ir::ValueId first, ir::ValueId second);
bool may_be_used_as(const Unit& unit, const Type* type, spv::CooperativeMatrixUse use);
bool may_have_one_shape(const Unit& unit, const Type* first, const Type* second, bool is_transposed = false);

}  // namespace sheen::glsl
