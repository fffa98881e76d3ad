// Compares results with what a script expects. A failure says where, and gives both values.
#pragma once

#include "run/model/backend.h"
#include "run/script/script.h"

namespace sheen::run {

Status probe_colour(const script::ProbeColour& probe, const Image& target, const script::Colour& tolerance);
Status probe_depth(const script::ProbeDepth& probe, const Image& target, float tolerance);

/// The value must lie within the buffer.
Status probe_buffer(const script::ProbeBuffer& probe, const Buffer& buffer);

}  // namespace sheen::run
