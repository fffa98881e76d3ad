#pragma once

namespace sheen::cli {

/// Replaces this process with `sheen-run` from this program's folder, and returns only after reporting a failure.
/// `arguments` is as `main` gets it.
void start_runner(char** arguments);

}  // namespace sheen::cli
