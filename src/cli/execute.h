// Carries out a command line: reads, compiles, reports and writes.
#pragma once

#include "cli/invocation.h"

namespace sheen::cli {

/// Gives whether all went well. One job's failure does not stop the others.
bool execute(const Invocation& invocation);

}  // namespace sheen::cli
