// Members, swizzles and subscripts, and what may be read and written.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// `base.name`
Expr* select(Unit& unit, Expr* base, Symbol name);

/// `base[index]`
Expr* subscript(Unit& unit, Expr* base, Expr* index);

/// `base.length()`
Expr* length_of(Unit& unit, Expr* base);

/// Reports why `place` cannot be assigned to, if it cannot.
bool check_writable(Unit& unit, const Expr* place);

/// Reports why `expr` has no value to use, if it has none.
bool check_readable(Unit& unit, const Expr* expr);

/// The storage class that a place lies in; nothing if `expr` is no place.
std::optional<spv::StorageClass> storage_of(const Expr* expr);

}  // namespace sheen::glsl
