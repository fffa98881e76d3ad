// What every fuzzer checks of a compile.
#pragma once

#include "driver/compile.h"

namespace sheen::fuzz {

/// `flags` give the same compile on the command line.
[[noreturn]] void report(std::string_view finding, std::string_view flags);

void check_diagnostics(std::span<const Diagnostic> diagnostics, const Sources& sources, std::string_view flags);

std::string flags_at(passes::Level level, std::string_view flags);

/// Validates the IR after each pass, and checks the diagnostics.
driver::Result compile_at(passes::Level level, driver::Input input, driver::Options options, std::string_view flags);

/// Compiles once more, sharing the work of all the inputs so far, and expects the same result as `alone`.
void check_sharing(const driver::Result& alone, passes::Level level, driver::Input input,
                   const driver::Options& options, std::string_view flags);

}  // namespace sheen::fuzz
