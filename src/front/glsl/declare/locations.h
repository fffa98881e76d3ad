// Where inputs, outputs and loose uniforms meet the rest of the pipeline: GLSL 4.60 sections 4.4.1 to 4.4.3.
#pragma once

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// How many locations an input or output of this type takes.
uint32_t location_count(const Type* type);

uint32_t uniform_location_count(const Type* type);

/// Gives each pair of an output and an input that lacks a location one that is free on both sides.
void share_locations(Unit& producer, Unit& consumer, std::span<const std::pair<Global*, Global*>> pairs);

/// Gives locations to what lacks them, if the options ask for that, and reports overlaps.
void assign_locations(Unit& unit);

/// Works out the offsets and strides of the outputs that transform feedback captures.
void assign_feedback(Unit& unit);

}  // namespace sheen::glsl
