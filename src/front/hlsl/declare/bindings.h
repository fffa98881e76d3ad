#pragma once

#include "front/hlsl/unit.h"

namespace sheen::hlsl {

/// Gives every resource and counter its set and binding, as docs/hlsl.md describes. FXC numbers a pixel shader's
/// writable resources after its `render_targets`.
void assign_bindings(Unit& unit, uint32_t render_targets);

}  // namespace sheen::hlsl
