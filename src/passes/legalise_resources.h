#pragma once

#include "ir/resource_pools.h"
#include "passes/pipeline.h"
#include "support/diagnostics.h"

namespace sheen::passes {

/// Makes a module legal in which resources are values. Unlike a pass, it can fail. It does nothing if there is no need.
void legalise_resources(ir::Module& module, const ir::ResourcePools& pools, const Options& options,
                        Diagnostics& diagnostics);

}  // namespace sheen::passes
