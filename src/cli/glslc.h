// glslc's command line, which is also sheen's own.
#pragma once

#include <span>

#include "cli/invocation.h"

namespace sheen::cli {

/// These share the one grammar.
enum class Command : uint8_t { Compile, Check, Link };

/// `words` lacks the names of the program and the command, and must outlive the result.
Invocation read_glslc_command_line(std::span<const char* const> words, Command command = Command::Compile);

}  // namespace sheen::cli
