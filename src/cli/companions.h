// The commands that need threads, streams or the dynamic loader are programs of their own, so that a plain compile
// does not pay for setting those up.
#pragma once

#include <string_view>

namespace sheen::cli {

/// Replaces this process with the program of that name in the same folder. It returns only after reporting a failure.
void start_companion(std::string_view name, char** arguments);

}  // namespace sheen::cli
