// `sheen verify`, which docs/verifying.md describes.
#pragma once

#include <span>

namespace sheen::run {

/// `words` follow the name of the command. Gives the exit status.
int verify_command(std::span<const char* const> words);

}  // namespace sheen::run
