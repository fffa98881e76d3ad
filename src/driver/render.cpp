#include "driver/render.h"

#include <bit>

namespace sheen::driver {
namespace {

// Select Graphic Rendition parameters.
constexpr std::string_view bold = "1";
constexpr std::string_view bold_red = "1;31";
constexpr std::string_view bold_green = "1;32";
constexpr std::string_view bold_magenta = "1;35";
constexpr std::string_view bold_cyan = "1;36";

bool is_continuation_byte(char byte) {
    return (byte & 0xC0) == 0x80;
}

struct Glyph {
    std::string_view text;
    size_t width = 1;
};

/// Removes the first character of `text`. What would upset a terminal or a reader of UTF-8 shows as `?`.
Glyph take_glyph(std::string_view& text) {
    const auto lead = static_cast<uint8_t>(text[0]);
    const size_t size = lead < 0x80 ? 1 : static_cast<size_t>(std::countl_one(lead));
    const bool is_well_formed = lead < 0x80 || (lead >= 0xC2 && lead <= 0xF4 && size <= text.size() &&
                                                std::ranges::all_of(text.substr(1, size - 1), is_continuation_byte));
    const std::string_view bytes = text.substr(0, is_well_formed ? size : 1);
    text.remove_prefix(bytes.size());

    const bool is_control = lead < ' ' || lead == 0x7F || (bytes >= "\xC2\x80" && bytes < "\xC2\xA0");
    if (!is_well_formed || is_control) {
        return {"?"};
    }
    // UTF-8 sorts as its code points do. These are the main East Asian blocks, the full-width forms and the emoji.
    const bool is_wide =
        (bytes >= "\u2E80" && bytes < "\uD7A4") || (bytes >= "\uFF01" && bytes < "\uFF61") || bytes >= "\U0001F300";
    return {bytes, is_wide ? 2U : 1U};
}

/// Part of a source line, fit to print.
struct Excerpt {
    std::string text;
    size_t caret_column = 0;  ///< In a terminal's cells, from 0.
};

Excerpt excerpt_around(std::string_view line, size_t offset) {
    constexpr size_t longest_whole_line = 160;
    constexpr size_t context = 50;
    constexpr size_t tab_width = 4;
    constexpr std::string_view ellipsis = "...";

    offset = std::min(offset, line.size());
    const bool is_cut = line.size() > longest_whole_line;
    size_t first = is_cut && offset > context ? offset - context : 0;
    while (first > 0 && first < offset && is_continuation_byte(line[first])) {
        ++first;
    }
    const size_t last = is_cut ? std::min(offset + context, line.size()) : line.size();

    Excerpt excerpt{.text = std::string(first > 0 ? ellipsis : "")};
    size_t column = excerpt.text.size();
    std::string_view rest = line.substr(first);
    for (size_t at = first;; at = line.size() - rest.size()) {
        if (at <= offset) {
            excerpt.caret_column = column;
        }
        if (at >= last) {
            break;
        }
        if (rest.starts_with('\t')) {
            const size_t width = tab_width - column % tab_width;
            excerpt.text.append(width, ' ');
            column += width;
            rest.remove_prefix(1);
        } else {
            const Glyph glyph = take_glyph(rest);
            excerpt.text += glyph.text;
            column += glyph.width;
        }
    }
    excerpt.text += rest.empty() ? "" : ellipsis;
    return excerpt;
}

class Renderer {
public:
    Renderer(const Sources& sources, Colour colour) : sources_(sources), colour_(colour) {}

    std::string render(const Diagnostic& diagnostic, std::string_view subject) {
        const bool is_error = diagnostic.severity == Severity::Error;
        if (!diagnostic.loc) {
            append_styled(bold, format_text("{}: ", subject));
        }
        append_message(diagnostic.loc, is_error ? bold_red : bold_magenta, is_error ? "error" : "warning",
                       diagnostic.message);

        for (const Diagnostic::Note& note : diagnostic.notes) {
            text_ += note.loc ? "" : "    ";
            append_message(note.loc, bold_cyan, "note", note.message);
        }
        if (diagnostic.loc) {
            append_include_chain(diagnostic.loc);
        }
        return std::move(text_);
    }

private:
    void append_message(SourceLoc loc, std::string_view style, std::string_view label, std::string_view message) {
        const SourcePosition position = loc ? sources_.position_of(loc) : SourcePosition{};
        if (const SourceFile* file = loc ? &sources_.file_of(loc) : nullptr; file != nullptr && file->is_binary) {
            append_styled(bold, format_text("{}: word {}: ", file->name, loc.index() - file->start.index()));
        } else if (loc) {
            append_styled(bold, format_text("{}:{}: ", position.file_name, position.line));
        }
        append_styled(style, format_text("{}: ", label));

        // A message may quote a token of any length.
        constexpr size_t longest_message = 2000;
        for (const size_t limit = text_.size() + longest_message; !message.empty() && text_.size() < limit;) {
            text_ += take_glyph(message).text;
        }
        text_ += message.empty() ? "\n" : "...\n";

        if (!position.line_text.empty()) {
            append_excerpt(position);
        }
    }

    void append_excerpt(const SourcePosition& position) {
        const Excerpt excerpt = excerpt_around(position.line_text, position.column - 1);
        const std::string number = format_text("{:5}", position.line);
        append_format(text_, "{} | {}\n{:{}} | ", number, excerpt.text, "", number.size());
        text_.append(excerpt.caret_column, ' ');
        append_styled(bold_green, "^");
        text_ += '\n';
    }

    /// Of a long chain, only the innermost steps and the outermost.
    void append_include_chain(SourceLoc loc) {
        constexpr size_t most_shown = 8;
        size_t steps = 0;
        for (loc = sources_.file_of(loc).included_from; loc; ++steps) {
            const SourcePosition position = sources_.position_of(loc);
            loc = position.included_from;
            if (steps > most_shown && !loc) {
                append_format(text_, "    through {} more\n", steps - most_shown);
            }
            if (steps < most_shown || !loc) {
                append_format(text_, "    included from {}:{}\n", position.file_name, position.line);
            }
        }
    }

    void append_styled(std::string_view style, std::string_view text) {
        if (colour_ == Colour::Ansi) {
            append_format(text_, "\x1B[{}m{}\x1B[0m", style, text);
        } else {
            text_ += text;
        }
    }

    const Sources& sources_;
    Colour colour_;
    std::string text_;
};

}  // namespace

std::string render_diagnostic(const Diagnostic& diagnostic, const Sources& sources, std::string_view subject,
                              Colour colour) {
    return Renderer(sources, colour).render(diagnostic, subject);
}

std::string render_totals(size_t warnings, size_t errors) {
    std::string text;
    const auto append_count = [&](size_t count, std::string_view noun) {
        if (count > 0) {
            append_format(text, "{}{} {}{}", text.empty() ? "" : " and ", count, noun, count == 1 ? "" : "s");
        }
    };
    append_count(warnings, "warning");
    append_count(errors, "error");
    return text.empty() ? text : text + " generated.\n";
}

}  // namespace sheen::driver
