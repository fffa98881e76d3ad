#pragma once

#include "ir/module.h"
#include "support/diagnostics.h"

namespace sheen::ir {

/// Checks types, scope, every jump against its target and every call against its callee. Each fault is reported as an
/// error at its instruction. Gives whether the module is sound.
bool validate(const Module& module, Diagnostics& diagnostics);

}  // namespace sheen::ir
