// Carries out a script of vkd3d's dialect on a back end, playing the part of Direct3D.
#pragma once

#include "run/execute/execute.h"
#include "run/script/direct3d.h"

namespace sheen::run {

/// Runs the script once for shader models 4 and 5, and once for model 6. The picture has row 0 at the bottom.
Report execute(const direct3d::Script& script, Backend& backend, passes::Level level, Diagnostics& diagnostics);

}  // namespace sheen::run
