// Running code where the program would not have: when that is safe, and when it is cheap.
#pragma once

#include <optional>

#include "ir/module.h"
#include "passes/analysis/values.h"

namespace sheen::passes {

/// Whether it has no effect, is not convergent, and cannot trap or see a different value: so no division by what may be
/// zero, and no load that may be out of bounds or reads memory that changes.
bool is_safe_to_speculate(const ir::Module& module, ir::ValueId inst);

/// In quarters of a simple operation, which is what moving components about is taken to cost.
uint32_t cost_of(const ir::Module& module, ir::ValueId inst);

/// By how much an if's branches cost more than selects are worth; zero if they do not. Nothing if it cannot become
/// selects at all, or is far too large. It honours `flatten` and `dont_flatten`, and takes bounded time.
std::optional<uint32_t> excess_over_selects(const ir::Module& module, TypeContents& contents, ir::ValueId branch);

}  // namespace sheen::passes
