#pragma once

#include <span>

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// Gives every resource its set and binding, and every atomic counter its offset. Bindings that are chosen
/// automatically are glslc's: the lowest free ones, in order of declaration, for the resources that `reached` use.
void assign_bindings(Unit& unit, std::span<const Function* const> reached);

}  // namespace sheen::glsl
