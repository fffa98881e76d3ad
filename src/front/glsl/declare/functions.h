// Declarations of functions: GLSL 4.60 section 6.1.
#pragma once

#include <span>

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// The name's symbol is none for a parameter without one.
Variable* make_parameter(Unit& unit, const Qualifiers& qualifiers, const Type* type, Name name);

/// Gives the function that this declares: a new one, or the one that an earlier prototype announced.
Function* declare_function(Unit& unit, const Qualifiers& qualifiers, const Type* result, Name name,
                           std::span<Variable* const> parameters, bool is_definition);

}  // namespace sheen::glsl
