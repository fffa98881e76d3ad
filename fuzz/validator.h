// SPIRV-Tools' verdict on a module.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "grammar/target.h"

namespace sheen::fuzz {

/// Nothing if the module is valid for the oldest version of `client` that takes its version of SPIR-V.
std::optional<std::string> fault_in(std::span<const uint32_t> words, spv::Client client);

}  // namespace sheen::fuzz
