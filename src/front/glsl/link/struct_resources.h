// Vulkan has no structs of samplers or images. When a shader is ported, each such member becomes a resource of its own,
// and the rest of the struct is an ordinary loose uniform. A function that takes such a struct takes its resources too,
// after all the parameters that the source gives it.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// Whether `expr` is a struct, or arrays of them, whose resources have been moved out.
bool has_lost_resources(const Unit& unit, const Expr* expr);

/// Declares the resources in a uniform, if it is being ported.
void declare_struct_resources(Unit& unit, const Variable& uniform);

/// A new variable for each resource in a uniform or parameter that is being ported, named as in `whole.member`.
std::vector<Variable*> resources_of(Unit& unit, const Variable& whole);

/// Appends the resources of each struct among the arguments, to match those parameters.
ExprList with_resource_arguments(Unit& unit, Exprs arguments);

/// Where a member that is a resource, or an array of them, has gone.
Expr* moved_resource(Unit& unit, const Expr* member);

}  // namespace sheen::glsl
