#pragma once

#include <cstdint>

#include "support/flags.h"

namespace sheen::nv50 {

/// What can be turned off, to measure what it saves.
enum class Optimisation : uint8_t { ComparisonPre, Flattening, MadFold };

struct Options {
    bool strict_floats = false;  ///< Treat all arithmetic as precise.
    Flags<Optimisation, uint8_t> disabled;
};

}  // namespace sheen::nv50
