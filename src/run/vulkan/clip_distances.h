// Vulkan clips by every clip distance that a shader writes, where OpenGL has a switch for each.
#pragma once

#include <span>

#include "ir/module.h"

namespace sheen::run::vulkan {

/// Turns the clip distances that reach the rasteriser into an ordinary output, which the fragment shader still reads.
void disarm_clip_distances(std::span<ir::Module* const> stages);

}  // namespace sheen::run::vulkan
