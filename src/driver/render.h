// Diagnostics as text.
#pragma once

#include <string>
#include <string_view>

#include "support/diagnostics.h"

namespace sheen::driver {

enum class Colour : uint8_t { Plain, Ansi };

/// A first line in glslc's shape, `FILE:LINE: error: TEXT`; then the source line with a caret, the notes, and the chain
/// of includes. `subject` takes the place of `FILE:LINE` in a diagnostic that has no location.
std::string render_diagnostic(const Diagnostic& diagnostic, const Sources& sources, std::string_view subject,
                              Colour colour);

/// As in `1 warning and 2 errors generated.`; empty if there were none.
std::string render_totals(size_t warnings, size_t errors);

}  // namespace sheen::driver
