#pragma once

#include <span>

#include "cli/invocation.h"

namespace sheen::cli {

/// `words` follow `sheen dxc`.
Invocation read_dxc_command_line(std::span<const char* const> words);

}  // namespace sheen::cli
