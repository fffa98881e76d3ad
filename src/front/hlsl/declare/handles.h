// What handles.cpp and uniforms.cpp need of each other.
#pragma once

#include "front/hlsl/unit.h"

namespace sheen::hlsl {

/// With a `count`, the global is an array: an unbounded one for 0.
Resource& add_resource(Unit& unit, const Declarator& declarator, std::string_view name, const Type* type,
                       std::optional<uint32_t> count);

Expr* handle_of_last_resource(Unit& unit, const Type* type);

/// The form that `from_stored` undoes.
const Type* stored_type(Unit& unit, const Type* type, bool row_major, front::Packing packing);

}  // namespace sheen::hlsl
