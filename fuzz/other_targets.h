// The fuzzers for all that is not SPIR-V: the other back ends, and the readers of Direct3D's containers.
#pragma once

#include <string_view>

namespace sheen::fuzz {

bool fuzz_glsl_targets(std::string_view bytes);
bool fuzz_hlsl_targets(std::string_view bytes);
bool fuzz_container(std::string_view bytes);

}  // namespace sheen::fuzz
