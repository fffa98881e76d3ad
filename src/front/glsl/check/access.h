// Members, swizzles and subscripts, and what may be read and written.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// `base.name`
Expr* select(Unit& unit, Expr* base, Symbol name);

/// `base[index]`
Expr* subscript(Unit& unit, Expr* base, Expr* index);

/// An index into `base`, in a type that keeps its value in SPIR-V.
Expr* widen_index(Unit& unit, const Expr* base, Expr* index);

/// `base.length()` for `I32`, and `base.length64()` for `I64`.
Expr* length_of(Unit& unit, Expr* base, Scalar scalar);

/// Reports why `place` cannot be assigned to, if it cannot.
bool check_writable(Unit& unit, const Expr* place);

/// Reports why `expr` has no value to use, if it has none. glslc lets an argument be `writeonly`, so under Vulkan's
/// rules that is only a warning.
bool check_readable(Unit& unit, const Expr* expr, bool is_argument = false);

/// The storage class that a place lies in; nothing if `expr` is no place.
std::optional<spv::StorageClass> storage_of(const Expr* expr);

}  // namespace sheen::glsl
