// `@FILE` on a command line stands for the words in that file.
#pragma once

#include <forward_list>
#include <string>
#include <vector>

#include "flags/tools.h"

namespace sheen::cli {

/// Spaces part words, and quotes of either kind join them. A backslash escapes only a space or a quote, so that
/// Windows's paths need no care. A line that begins with `#` is a comment.
class ExpandedWords {
public:
    explicit ExpandedWords(flags::Words given);

    std::vector<const char*> words;
    std::string error;

private:
    void add(const char* word, size_t depth);

    std::forward_list<std::string> storage_;
};

}  // namespace sheen::cli
