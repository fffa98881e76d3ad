// The files that a job asks for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "flags/invocation.h"

namespace sheen::flags {

struct OutputFile {
    std::string path;
    std::string bytes;
};

/// In the order to write them: the outputs come last, so that a build never finds one up to date beside a stale
/// depfile.
std::vector<OutputFile> files_for(const Job& job, const driver::Result& result);

std::string bytes_for(const Output& output, driver::Product product, const driver::Result& result);

/// A path as Make and Ninja read it in a rule.
std::string escape_for_make(std::string_view path);

}  // namespace sheen::flags
