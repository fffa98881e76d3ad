// glslc's command line, which is also sheen's own.
#pragma once

#include <span>

#include "cli/invocation.h"

namespace sheen::cli {

/// `words` lacks the program's name, and must outlive the result.
Invocation read_glslc_command_line(std::span<const char* const> words);

}  // namespace sheen::cli
