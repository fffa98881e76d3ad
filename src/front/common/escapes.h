// Reads quoted text, with the escapes of C.
#pragma once

#include <string>
#include <string_view>

namespace sheen::front {

struct Unquoted {
    std::string text;
    bool has_bad_escape = false;  ///< A `\x` without a number after it, which `text` holds as an `x`.
};

/// `spelling` has its quotes. A `\x` takes at most `max_hex_digits` digits.
Unquoted unquote(std::string_view spelling, size_t max_hex_digits = std::string_view::npos);

}  // namespace sheen::front
