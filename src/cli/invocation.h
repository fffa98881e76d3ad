// What a command line asks for, in whichever tool's grammar it was written.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/link.h"

namespace sheen::cli {

/// As a path: standard input or standard output.
inline constexpr std::string_view standard_stream = "-";

enum class WordFormat : uint8_t { Binary, Numbers, CInitialiser, CArray };

struct Depfile {
    std::string path;
    std::string target;  ///< In Make's syntax.
    bool has_phony_targets = false;
};

struct Job {
    std::string input;
    driver::Options options;
    std::optional<std::string> output;  ///< None if only the depfile is wanted.
    std::optional<Depfile> depfile;
};

/// An error comes before a reply, and a reply before the jobs: only the first that is there counts.
struct Invocation {
    std::string error;
    std::string reply;  ///< To `--help` and the like.

    std::vector<Job> jobs;

    /// If set, the jobs' inputs are one program, and each stage goes to their output with `.STAGE.spv` added.
    std::optional<driver::LinkOptions> linking;
    std::vector<std::string> include_folders;
    WordFormat word_format = WordFormat::Binary;
    std::string array_name;  ///< For `CArray`.
};

}  // namespace sheen::cli
