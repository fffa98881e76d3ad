// The flags that sheen adds to every tool's grammar: debug information, reflection, targets, and watching it work.
#pragma once

#include "flags/invocation.h"
#include "flags/table.h"

namespace sheen::flags {

/// The parts of a command line's state that these flags change.
struct OwnFlags {
    Arguments& arguments;
    driver::Options& options;
    Invocation& invocation;
};

/// Gives whether `word` is one of them.
bool apply_own_flag(std::string_view word, OwnFlags state);

/// Which of them an unknown flag may have meant.
SpellingGuess guess_own_flag(std::string_view word);

void append_help_for_own_flags(std::string& text);

}  // namespace sheen::flags
