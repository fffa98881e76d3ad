#include "support/json.h"

#include <cmath>

#include "support/utf8.h"

namespace sheen {

std::string JsonContainer::text() const {
    constexpr size_t longest_line = 140;
    size_t size = 0;
    for (const std::string& item : items_) {
        size += item.size() + 2;
    }

    const std::string_view new_line = size > longest_line ? "\n  " : "";
    std::string text(1, brackets_[0]);
    for (const std::string& item : items_) {
        text.append(&item == items_.data() ? "" : (new_line.empty() ? ", " : ",")).append(new_line);
        for (const char letter : item) {
            text.append(letter == '\n' ? new_line : std::string_view(&letter, 1));
        }
    }
    return text.append(new_line.substr(0, 1)) + brackets_[1];
}

std::string json_text(std::string_view string) {
    std::string text = "\"";
    while (!string.empty()) {
        const size_t size = size_of_first_character(string);
        const auto first = static_cast<uint8_t>(string[0]);
        if (size == 0 || first < ' ') {
            append_format(text, "\\u{:04x}", first);
        } else {
            text.append(first == '"' || first == '\\' ? "\\" : "").append(string.substr(0, size));
        }
        string.remove_prefix(std::max<size_t>(size, 1));
    }
    return text + '"';
}

std::string json_text(double number) {
    return std::isfinite(number) ? format_text("{}", number) : "null";
}

}  // namespace sheen
