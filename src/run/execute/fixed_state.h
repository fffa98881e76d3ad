// The uniforms through which a shader sees OpenGL's own state.
#pragma once

#include "run/execute/uniforms.h"

namespace sheen::run {

/// `view` is the rectangle that the projection maps to the target. All other matrices are the identity.
void set_fixed_state(Uniforms& uniforms, const std::optional<script::Rectangle>& view, Extent target);

}  // namespace sheen::run
