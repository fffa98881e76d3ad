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

}  // namespace sheen::glsl
