// Calls of the shader's own functions and of built-in ones, and names that turn out to mean nothing.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

Expr* call(Unit& unit, Name name, Exprs arguments);

/// The value that a name stands for.
Expr* named_value(Unit& unit, Name name);

enum class Wanted : uint8_t { Value, Function, Type };

/// Says that a name is not declared: why not, if it exists elsewhere, or else what may have been meant.
void report_unknown_name(Unit& unit, Name name, Wanted wanted);

}  // namespace sheen::glsl
