#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

namespace sheen {

inline bool is_continuation_byte(char byte) {
    return (byte & 0xC0) == 0x80;
}

/// How many bytes the first character of `text` has; 0 if it is not UTF-8.
inline size_t size_of_first_character(std::string_view text) {
    const auto lead = static_cast<uint8_t>(text[0]);
    if (lead < 0x80) {
        return 1;
    }
    const auto size = static_cast<size_t>(std::countl_one(lead));
    const bool is_whole = lead >= 0xC2 && lead <= 0xF4 && size <= text.size() &&
                          std::ranges::all_of(text.substr(1, size - 1), is_continuation_byte);
    return is_whole ? size : 0;
}

}  // namespace sheen
