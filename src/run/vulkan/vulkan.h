// The back end that hands SPIR-V to a Vulkan driver.
#pragma once

#include <memory>

#include "run/model/backend.h"

namespace sheen::run {

/// It opens the system's loader at its first `load`, and takes the first device that has Vulkan 1.3.
std::unique_ptr<Backend> make_vulkan_backend();

}  // namespace sheen::run
