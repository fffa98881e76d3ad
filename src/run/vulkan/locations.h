#pragma once

#include "ir/module.h"

namespace sheen::run::vulkan {

/// One past the highest location of a module's inputs or outputs, which must not be arrays by vertex.
uint32_t end_of_locations(const ir::Module& module, spv::StorageClass storage);

}  // namespace sheen::run::vulkan
