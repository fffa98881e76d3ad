#include "findings.h"

#include <cstdio>
#include <cstdlib>

#include "driver/render.h"
#include "driver/shared_work.h"

namespace sheen::fuzz {

using passes::Level;

namespace {

std::string messages_of(const driver::Result& result) {
    std::string text;
    for (const Diagnostic& diagnostic : result.diagnostics) {
        text += driver::render_diagnostic(diagnostic, *result.sources, "input", driver::Colour::Plain);
    }
    return text;
}

}  // namespace

void report(std::string_view finding, std::string_view flags) {
    std::fputs(format_text("FINDING: {}\nFLAGS: {}\n", finding, flags).c_str(), stderr);
    std::abort();
}

/// Rendering follows each location, so it finds one that points nowhere.
void check_diagnostics(std::span<const Diagnostic> diagnostics, const Sources& sources, std::string_view flags) {
    for (const Diagnostic& diagnostic : diagnostics) {
        const std::string text = driver::render_diagnostic(diagnostic, sources, "input", driver::Colour::Plain);
        if (diagnostic.message.starts_with("internal error")) {
            report(text, flags);
        }
    }
}

std::string flags_at(Level level, std::string_view flags) {
    return format_text("{} {}", flags, level == Level::None ? "-O0" : "-O");
}

driver::Result compile_at(Level level, driver::Input input, driver::Options options, std::string_view flags) {
    options.watch.validates = true;
    options.optimisation.level = level;
    driver::Result result = driver::compile(std::move(input), options);
    check_diagnostics(result.diagnostics, *result.sources, flags_at(level, flags));
    return result;
}

void check_sharing(const driver::Result& alone, Level level, driver::Input input, const driver::Options& options,
                   std::string_view flags) {
    static driver::SharedWork shared_work;
    input.shared_work = &shared_work;

    // A file is kept from its second use on.
    for (int use = 0; use < 2; ++use) {
        const driver::Result shared = compile_at(level, input, options, flags);
        if (shared.words != alone.words || shared.text != alone.text || messages_of(shared) != messages_of(alone)) {
            report("sharing work with other compiles changed the result", flags_at(level, flags));
        }
    }
}

}  // namespace sheen::fuzz
