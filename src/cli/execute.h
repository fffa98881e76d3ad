// Carries out a command line: reads, compiles, reports and writes.
#pragma once

#include "cli/persona.h"

namespace sheen::cli {

/// Gives the exit status. One job's failure does not stop the others.
int execute(const Persona& persona, flags::Tool tool, flags::Words words);

}  // namespace sheen::cli
