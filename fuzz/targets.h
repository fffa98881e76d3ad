// What can be fuzzed. README.md says what each target demands.
#pragma once

#include <span>
#include <string_view>

#include "mutate.h"

namespace sheen::fuzz {

struct Target {
    std::string_view name;
    Form form;
    void (*run)(std::string_view bytes);  ///< Aborts at a finding.
};

std::span<const Target> all_targets();

}  // namespace sheen::fuzz
