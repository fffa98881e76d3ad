// Declarations that describe the stage as a whole, such as `layout(triangles) in;`, and what follows from them.
#pragma once

#include <optional>

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// A declaration that consists of qualifiers alone.
void declare_defaults(Unit& unit, const Qualifiers& qualifiers);

/// Adds qualifiers that hold for the whole stage, and reports any that contradict earlier ones.
void merge_stage_layout(Unit& unit, LayoutQualifiers& into, const Qualifiers& qualifiers, LayoutSet which);

/// What sizes such an input or output here; nothing if it is not an array by nature.
std::optional<StageSize> stage_size_for(const Language& language, spv::StorageClass storage, QualifierSet flags);

/// Gives the array its size as soon as that is known, or checks the one that it has.
void size_by_stage(Unit& unit, Variable* array, StageSize size);

/// `gl_WorkGroupSize`.
Expr* workgroup_size(Unit& unit);

void add_execution_modes(Unit& unit);

}  // namespace sheen::glsl
