// An index past the end of an array of resources may crash a driver, whatever robustness it has been asked for.
#pragma once

#include "ir/module.h"

namespace sheen::run::vulkan {

/// Makes such an index choose the last element.
void clamp_resource_indices(ir::Module& module);

}  // namespace sheen::run::vulkan
