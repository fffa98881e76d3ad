// spirv-opt's grammar.
#pragma once

#include <span>

#include "cli/invocation.h"

namespace sheen::cli {

Invocation read_spirv_opt_command_line(std::span<const char* const> words);

}  // namespace sheen::cli
