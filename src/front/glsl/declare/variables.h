// Declarations of variables and constants: GLSL 4.60 sections 4.3 to 4.11.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// One name that a declaration introduces, with the array sizes on both sides of it applied.
struct Declarator {
    Name name;
    const Type* type = nullptr;
    Expr* initialiser = nullptr;
};

/// A local that is in no scope yet.
Variable* make_variable(Unit& unit, const Qualifiers& qualifiers, const Type* type, Name name);

/// Gives what a statement must make at run time; null for a constant.
Variable* declare_local(Unit& unit, const Qualifiers& qualifiers, Declarator& declarator);

void declare_global(Unit& unit, Qualifiers qualifiers, Declarator declarator);

/// A declaration with a type but no name, such as `layout(binding = 0, offset = 8) uniform atomic_uint;`.
void declare_nothing(Unit& unit, const Qualifiers& qualifiers, const Type* type);

/// `invariant name;` or `precise name;`.
void requalify(Unit& unit, const Qualifiers& qualifiers, Name name);

/// Adds a global that the pipeline can see, whether a single variable or a block.
void add_interface_variable(Unit& unit, Variable* variable, const Qualifiers& qualifiers);

/// `attribute` and `varying` as `in` or `out`.
Storage modern_storage(const Language& language, Storage storage);

}  // namespace sheen::glsl
