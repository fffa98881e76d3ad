#pragma once

#include "driver/compile.h"

namespace sheen::driver {

/// Compiles a module that has been through its passes, and puts the product and the statistics in `result`.
void write_nv50(ir::Module& module, const Options& options, Diagnostics& diagnostics, Result& result);

}  // namespace sheen::driver
