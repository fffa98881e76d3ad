// Constructors and initialiser lists: GLSL 4.60 sections 5.4 and 4.1.11.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// `type(arguments)`. An array's missing sizes are taken from the arguments.
Expr* construct(Unit& unit, const Type* type, Exprs arguments);

/// Reports why the components of the arguments do not make up a numeric type or a long vector, if they do not.
bool check_components(Unit& unit, const Type* type, Exprs arguments);

/// `{parts}`, with exactly one for each member, element, column or component.
Expr* construct_from_parts(Unit& unit, const Type* type, Exprs parts);

/// `declared` with the array sizes that it leaves out taken from `given`.
const Type* with_sizes_of(Unit& unit, const Type* declared, const Type* given);

}  // namespace sheen::glsl
