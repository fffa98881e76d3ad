#pragma once

#include "ir/module.h"
#include "support/diagnostics.h"

namespace sheen::direct3d {

/// Refuses a module that uses a cooperative matrix, a long vector or their like. They take ordinary opcodes, so a back
/// end that went by opcodes alone would treat them as values without components.
void refuse_foreign_types(const ir::Module& module, Diagnostics& diagnostics);

}  // namespace sheen::direct3d
