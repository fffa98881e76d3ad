// fmt's formatting, compiled once: only format.cpp pays for its implementation, and no shared library is loaded.
#pragma once

#include <string>

#include <fmt/core.h>

namespace sheen {

void append_formatted(std::string& text, fmt::string_view pattern, fmt::format_args arguments);

template <typename... Args>
void append_format(std::string& text, fmt::format_string<Args...> pattern, Args&&... arguments) {
    append_formatted(text, pattern, fmt::make_format_args(arguments...));
}

template <typename... Args>
std::string format_text(fmt::format_string<Args...> pattern, Args&&... arguments) {
    std::string text;
    append_formatted(text, pattern, fmt::make_format_args(arguments...));
    return text;
}

}  // namespace sheen
