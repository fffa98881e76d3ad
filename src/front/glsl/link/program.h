// Matches the stages of one program with one another.
#pragma once

#include <span>

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// Checks the inputs of `consumer` against the outputs of `producer`, and gives each pair one location.
void match_varyings(Unit& producer, Unit& consumer);

/// Checks that the stages declare their common uniforms and buffers alike, and lets each see what the others say of
/// them.
void match_uniforms(std::span<Unit* const> stages);

}  // namespace sheen::glsl
