// Cuts an input into the pieces that mutations move.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace sheen::fuzz {

enum class Form : uint8_t {
    Text,    ///< Lines of tokens.
    Source,  ///< The same, after the bytes that choose the options.
    Words,   ///< Instructions of 32-bit words.
};

enum class Grain : uint8_t { Small, Medium, Large };

using Pieces = std::vector<std::string_view>;

Pieces pieces_of(std::string_view bytes, Form form, Grain grain);

/// Pieces of one class can stand for each other with some hope: a number for a number, an opcode for an opcode.
int class_of(std::string_view piece, Form form);

inline constexpr int number_class = '0';
inline constexpr int name_class = 'a';

}  // namespace sheen::fuzz
