// The scopes and semantics that GL_KHR_memory_scope_semantics lets a shader spell out, held to Vulkan's rules.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

// Each of these gives operands for the instruction, which are errors if the arguments are unfit.

Expr* execution_scope(Unit& unit, Expr* scope);
Expr* memory_scope(Unit& unit, Expr* scope);

/// `arguments` are a scope, then the kinds of memory and an ordering for each word of semantics that `op` takes.
ExprList memory_operands(Unit& unit, ir::Op op, Exprs arguments);

}  // namespace sheen::glsl
