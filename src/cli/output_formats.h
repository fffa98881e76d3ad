// The files that a build reads besides plain SPIR-V.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/invocation.h"

namespace sheen::cli {

/// Hexadecimal words with commas between them, for a C or C++ file to include. `format` is not `Binary`.
std::string format_words(std::span<const uint32_t> words, WordFormat format);

/// The definition of an array of bytes, as dxc writes it.
std::string format_byte_array(std::span<const uint32_t> words, std::string_view name);

/// A path as Make and Ninja read it in a rule.
std::string escape_for_make(std::string_view path);

/// `input` is left out if it is standard input.
std::string format_make_rule(const Depfile& depfile, std::string_view input, std::span<const std::string> includes);

}  // namespace sheen::cli
