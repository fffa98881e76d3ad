// The operators: GLSL 4.60 sections 5.8 to 5.11. Errors are reported at the builder's location.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

Expr* unary_operator(Unit& unit, TokenKind op, Expr* operand);
Expr* increment_operator(Unit& unit, TokenKind op, Expr* operand, bool is_prefix);
Expr* binary_operator(Unit& unit, TokenKind op, Expr* left, Expr* right);
Expr* conditional_operator(Unit& unit, Expr* condition, Expr* if_true, Expr* if_false);

/// `op` is `Equal`, or the binary operator in a compound assignment.
Expr* assignment_operator(Unit& unit, TokenKind op, Expr* left, Expr* right);

/// Gives an error unless `condition` is one bool.
Expr* check_condition(Unit& unit, Expr* condition);

}  // namespace sheen::glsl
