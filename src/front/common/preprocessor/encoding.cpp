#include "front/common/preprocessor/encoding.h"

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sheen::front::pp {
namespace {

std::optional<std::endian> utf16_order_of(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) {
        return std::endian::little;
    }
    if (bytes.starts_with("\xFE\xFF")) {
        return std::endian::big;
    }
    return std::nullopt;
}

void append_utf8(std::string& text, uint32_t code_point) {
    if (code_point < 0x80) {
        text += static_cast<char>(code_point);
        return;
    }
    const int trailing = 1 + static_cast<int>(code_point >= 0x800) + static_cast<int>(code_point >= 0x10000);
    text += static_cast<char>((0xFF80U >> trailing) | (code_point >> (6 * trailing)));
    for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
        text += static_cast<char>(0x80 | ((code_point >> shift) & 0x3F));
    }
}

std::string utf8_from_utf16(std::string_view bytes, std::endian order) {
    const size_t high_byte = order == std::endian::big ? 0 : 1;
    const size_t count = bytes.size() / 2;
    const auto unit = [&](size_t index) -> uint32_t {
        return static_cast<uint8_t>(bytes[2 * index + high_byte]) << 8 |
               static_cast<uint8_t>(bytes[2 * index + 1 - high_byte]);
    };

    std::string text;
    text.reserve(count);
    for (size_t index = 0; index < count; ++index) {
        uint32_t code_point = unit(index);
        const bool is_pair =
            (code_point & 0xFC00) == 0xD800 && index + 1 < count && (unit(index + 1) & 0xFC00) == 0xDC00;
        if (is_pair) {
            code_point = 0x10000 + ((code_point & 0x3FF) << 10) + (unit(++index) & 0x3FF);
        }
        append_utf8(text, code_point);
    }
    return text;
}

}  // namespace

std::string decode_source(std::string bytes) {
    if (const std::optional<std::endian> order = utf16_order_of(bytes)) {
        bytes = utf8_from_utf16(bytes, *order);
    }

    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (bytes.starts_with(byte_order_mark)) {
        bytes.erase(0, byte_order_mark.size());
    }

    constexpr char control_z = '\x1A';
    while (bytes.ends_with('\0') || bytes.ends_with(control_z)) {
        bytes.pop_back();
    }
    return bytes;
}

}  // namespace sheen::front::pp
