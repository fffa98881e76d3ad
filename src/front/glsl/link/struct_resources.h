// Vulkan has no structs of samplers or images. When a shader is ported, each such member becomes a resource of its own,
// and the rest of the struct is an ordinary loose uniform.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// Whether `expr` is a struct, or arrays of them, whose resources have been moved out.
bool has_lost_resources(const Unit& unit, const Expr* expr);

/// Declares the resources in a uniform, if it is being ported.
void declare_struct_resources(Unit& unit, const Variable& uniform);

/// Where a member that is a resource, or an array of them, has gone.
Expr* moved_resource(Unit& unit, const Expr* member);

}  // namespace sheen::glsl
