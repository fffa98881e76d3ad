// Modules from text, for tests.
#pragma once

#include <string>
#include <string_view>

#include "ir/text.h"
#include "ir/validate.h"

namespace sheen::ir {

/// What reading some text gave.
struct Parsed {
    explicit Parsed(std::string text) {
        read_module(sources.add("test.ir", sources.keep(std::move(text))), module, diagnostics);
    }

    /// Every message of the reader, or else of the validator, as `LINE: TEXT` and a newline.
    std::string errors() {
        if (!diagnostics.has_errors()) {
            validate(module, diagnostics);
        }
        std::string lines;
        for (const Diagnostic& diagnostic : diagnostics.all()) {
            const uint32_t line = diagnostic.loc ? sources.position_of(diagnostic.loc).line : 0;
            append_format(lines, "{}: {}\n", line, diagnostic.message);
        }
        return lines;
    }

    Sources sources;
    Module module;
    Diagnostics diagnostics;
};

}  // namespace sheen::ir
