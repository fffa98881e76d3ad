// Mutations that respect an input's grain. Changing single bytes rarely gets past a parser; changing whole words does.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sheen::fuzz {

enum class Form : uint8_t {
    Text,   ///< Lines of tokens.
    Words,  ///< Instructions of 32-bit words.
};

/// `input` with one small or large piece removed, or replaced or joined by a piece of `donor`.
std::string splice(std::string_view input, std::string_view donor, Form form, unsigned seed);

}  // namespace sheen::fuzz
