#include "support/diagnostics.h"

namespace sheen {

Diagnostic& Diagnostics::report(Severity severity, SourceLoc loc, fmt::string_view pattern,
                                fmt::format_args arguments) {
    size_t& count = severity == Severity::Error ? error_count_ : warning_count_;
    if (++count > max_kept) {
        dropped_ = {};
        return dropped_;
    }
    Diagnostic& diagnostic = kept_.emplace_back(Diagnostic{.severity = severity, .loc = loc});
    append_formatted(diagnostic.message, pattern, arguments);
    return diagnostic;
}

}  // namespace sheen
