// Implicit conversions: GLSL 4.60 section 4.1.10, and GL_EXT_shader_explicit_arithmetic_types.
#pragma once

#include <optional>

#include "front/glsl/unit.h"

namespace sheen::glsl {

bool converts_implicitly(const Language& language, Scalar from, Scalar to);
bool converts_implicitly(const Language& language, const Type* from, const Type* to);

/// The type that both operands of an arithmetic operator take.
std::optional<Scalar> common_scalar(const Language& language, Scalar left, Scalar right);

/// Whether overload resolution prefers converting `from` to `first` over converting it to `second`.
bool is_better_conversion(const Type* from, const Type* first, const Type* second);

/// Converts a value that is about to initialise or be assigned to a `type`, or reports that it cannot be.
Expr* convert_implicitly(Unit& unit, Expr* value, const Type* type);

}  // namespace sheen::glsl
