// Reads numeric literals. What a suffix means is the language's business.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sheen::front {

struct Number {
    bool is_float = false;
    bool is_decimal = true;
    bool overflows = false;  ///< An integer that needs more than 64 bits.
    uint64_t integer = 0;
    double real = 0;
    std::string_view suffix;
};

/// Nothing if `spelling` does not begin with a well-formed decimal, octal or hexadecimal number.
std::optional<Number> read_number(std::string_view spelling);

}  // namespace sheen::front
