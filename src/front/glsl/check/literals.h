#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

Expr* number_literal(Unit& unit, std::string_view spelling);

/// `spelling` has its quotes.
Expr* string_literal(Unit& unit, std::string_view spelling);

}  // namespace sheen::glsl
