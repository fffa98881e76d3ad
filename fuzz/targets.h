// What can be fuzzed. README.md says what each target demands.
#pragma once

#include <span>
#include <string_view>

#include "pieces.h"

namespace sheen::fuzz {

struct Target {
    std::string_view name;
    Form form;
    bool (*run)(std::string_view bytes);  ///< Gives whether the input was accepted, and aborts at a finding.
};

std::span<const Target> all_targets();

}  // namespace sheen::fuzz
