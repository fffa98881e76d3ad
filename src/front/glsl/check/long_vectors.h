// The vectors of any length in GL_EXT_long_vector and GL_NV_cooperative_vector.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// `vector<scalar, length>` or `coopvecNV<scalar, length>`. The former with two to four components is a plain vector.
const Type* vector_of_length(Unit& unit, Scalar scalar, const Expr* length, bool is_cooperative);

/// `type(arguments)`, where the type is numeric or a long vector, and it or one of the arguments is a long vector.
Expr* construct_with_long_vectors(Unit& unit, const Type* type, Exprs arguments);

}  // namespace sheen::glsl
