#include "cli/output_formats.h"

namespace sheen::cli {

std::string format_words(std::span<const uint32_t> words, WordFormat format) {
    constexpr size_t words_per_line = 4;
    const bool has_braces = format == WordFormat::CInitialiser;

    std::string text = has_braces ? "{" : "";
    for (size_t index = 0; index < words.size(); ++index) {
        if (index > 0) {
            text += index % words_per_line == 0 ? ",\n" : ",";
        }
        append_format(text, "0x{:08x}", words[index]);
    }
    return text.append(has_braces ? "}\n" : "\n");
}

std::string format_byte_array(std::span<const uint32_t> words, std::string_view name) {
    constexpr size_t words_per_line = 3;
    std::string text = format_text("const unsigned char {}[] = {{", name);
    for (size_t index = 0; index < words.size(); ++index) {
        text += index % words_per_line == 0 ? "\n " : "";
        for (uint32_t shift = 0; shift < 32; shift += 8) {
            append_format(text, " 0x{:02x},", words[index] >> shift & 0xFF);
        }
    }
    return text + "\n};\n";
}

std::string escape_for_make(std::string_view path) {
    std::string text;
    size_t backslashes = 0;
    for (const char letter : path) {
        if (letter == ' ' || letter == '\t' || letter == '#') {
            // Backslashes stand for themselves, except in a run before one of these.
            text.append(backslashes + 1, '\\');
        } else if (letter == '$') {
            text += '$';
        }
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        text += letter;
    }
    return text;
}

std::string format_make_rule(const Depfile& depfile, std::string_view input, std::span<const std::string> includes) {
    std::string text = depfile.target + ":";
    if (input != standard_stream) {
        text.append(" ").append(escape_for_make(input));
    }
    for (const std::string& include : includes) {
        text.append(" ").append(escape_for_make(include));
    }
    text += '\n';

    if (depfile.has_phony_targets) {
        for (const std::string& include : includes) {
            text.append(escape_for_make(include)).append(":\n");
        }
    }
    return text;
}

}  // namespace sheen::cli
