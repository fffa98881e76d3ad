#pragma once

#include <vector>

#include "front/common/tree.h"
#include "support/diagnostics.h"

namespace sheen::front {

/// Reports recursion anywhere in the program, and calls from the entry point's reach to functions without a body. Gives
/// the functions that the entry point reaches, itself included.
std::vector<const Function*> check_call_graph(const Program& program, Diagnostics& diagnostics);

}  // namespace sheen::front
