// The back ends besides the interpreter, by the names that `--backend=` takes.
#pragma once

#include "run/nv50/backend.h"
#include "run/verify/campaign.h"
#include "run/vulkan/vulkan.h"

namespace sheen::run {

inline constexpr verify::TargetMaker other_backends[] = {{"vulkan", make_vulkan_backend},
                                                         {"nv50", [] { return make_nv50_backend(); }}};

/// What CTest and Automake take for a skipped test.
inline constexpr int exit_lacking = 77;

}  // namespace sheen::run
