#include "front/common/escapes.h"

#include <charconv>
#include <cstdint>
#include <optional>

namespace sheen::front {
namespace {

/// Reads the escape that `text` begins with, after its backslash, and moves past it. Nothing for a bad `\x`.
std::optional<char> read_escape(std::string_view& text, size_t max_hex_digits) {
    constexpr std::string_view letters = "abfnrtv";
    constexpr std::string_view controls = "\a\b\f\n\r\t\v";

    const bool is_hex = text[0] == 'x';
    const std::string_view digits = is_hex ? text.substr(1, max_hex_digits) : text.substr(0, 3);
    uint32_t code = 0;
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 8);
    if (error == std::errc()) {
        text.remove_prefix(static_cast<size_t>(stop - text.data()));
        return static_cast<char>(code);
    }

    const char letter = text[0];
    text.remove_prefix(1);
    if (is_hex) {
        return std::nullopt;
    }
    const size_t known = letters.find(letter);
    return known != std::string_view::npos ? controls[known] : letter;
}

}  // namespace

Unquoted unquote(std::string_view spelling, size_t max_hex_digits) {
    Unquoted result;
    for (spelling = spelling.substr(1, spelling.size() - 2); !spelling.empty();) {
        const char first = spelling[0];
        spelling.remove_prefix(1);
        const std::optional<char> letter =
            first == '\\' && !spelling.empty() ? read_escape(spelling, max_hex_digits) : first;
        result.text += letter.value_or('x');
        result.has_bad_escape |= !letter;
    }
    return result;
}

}  // namespace sheen::front
