// Carries out a script on a back end, playing the part of OpenGL.
#pragma once

#include <cstdint>
#include <optional>

#include "passes/pipeline.h"
#include "run/model/backend.h"
#include "run/script/script.h"

namespace sheen::run {

enum class Verdict : uint8_t { Passed, Failed, Lacking };

struct Report {
    Verdict verdict;

    /// The render target, with row 0 at the bottom, if the commands were all carried out.
    std::optional<Image> picture;
};

/// Says why in `diagnostics`, at places in the script, unless it passes. A failed probe does not stop the script.
Report execute(const script::Script& script, Backend& backend, passes::Level level, Diagnostics& diagnostics);

}  // namespace sheen::run
