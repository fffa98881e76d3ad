#include "ir/text/tokens.h"

#include <charconv>

#include "ir/text/syntax.h"

namespace sheen::ir::text {
namespace {

constexpr size_t no_token = 0;

size_t word_length(std::string_view rest) {
    const bool is_number = !rest.empty() && (is_digit(rest[0]) || rest[0] == '-');
    size_t length = rest.starts_with('-') ? 1 : 0;
    for (; length < rest.size(); ++length) {
        const char letter = rest[length];
        const bool is_exponent_sign = is_number && (letter == '-' || letter == '+') && rest[length - 1] == 'e';
        if (!is_name_letter(letter) && letter != '.' && !is_exponent_sign) {
            break;
        }
    }
    return length;
}

size_t string_length(std::string_view rest) {
    for (size_t at = 1; at < rest.size() && rest[at] != '\n'; ++at) {
        if (rest[at] == '"') {
            return at + 1;
        }
        if (rest[at] == '\\') {
            const std::string_view escape = rest.substr(++at, 3);
            const bool is_byte = escape.size() == 3 && escape[0] == 'x' &&
                                 escape.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
            if (!is_byte && escape.find_first_of("n\"\\") != 0) {
                break;
            }
        }
    }
    return no_token;
}

size_t name_length(std::string_view rest) {
    const size_t quoted = rest.substr(1).starts_with('"') ? string_length(rest.substr(1)) : 0;
    const size_t length = quoted + word_length(rest.substr(1 + quoted));
    return length != 0 ? length + 1 : no_token;
}

std::pair<TokenKind, size_t> first_token(std::string_view rest) {
    switch (rest[0]) {
    case '\n':
        return {TokenKind::Newline, 1};
    case '"':
        return {TokenKind::String, string_length(rest)};
    case '%':
        return {TokenKind::Value, name_length(rest)};
    case '$':
        return {TokenKind::Struct, name_length(rest)};
    case '^':
        return {TokenKind::Label, name_length(rest)};
    default:
        break;
    }
    if (rest.starts_with("->")) {
        return {TokenKind::Punctuation, 2};
    }
    if (std::string_view("(){}[]<>,:=|#").find(rest[0]) != std::string_view::npos) {
        return {TokenKind::Punctuation, 1};
    }
    return {TokenKind::Word, word_length(rest)};
}

}  // namespace

Tokens::Tokens(const SourceFile& file, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    const std::string_view source = file.text;
    int open_brackets = 0;
    size_t offset = 0;
    while (offset < source.size()) {
        const std::string_view rest = source.substr(offset);
        if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r' || (rest[0] == '\n' && open_brackets > 0)) {
            ++offset;
        } else if (rest.starts_with("//")) {
            offset += std::min(rest.find('\n'), rest.size());
        } else if (const auto [kind, length] = first_token(rest); length != no_token) {
            tokens_.push_back({kind, file.loc_at(offset), rest.substr(0, length)});
            open_brackets += rest[0] == '(' || rest[0] == '[' ? 1 : 0;
            open_brackets -= rest[0] == ')' || rest[0] == ']' ? 1 : 0;
            offset += length;
        } else {
            break;
        }
    }

    tokens_.push_back({TokenKind::End, file.loc_at(offset), {}});
    if (offset < source.size()) {
        fail(file.loc_at(offset), "{}", source[offset] == '"' ? "malformed string" : "unexpected character");
    }
}

const Token& Tokens::take() {
    const Token& token = peek();
    position_ += token.kind != TokenKind::End ? 1 : 0;
    return token;
}

bool Tokens::accept(std::string_view spelling) {
    const bool found = at(spelling);
    position_ += found ? 1 : 0;
    return found;
}

void Tokens::expect(std::string_view spelling) {
    if (!accept(spelling)) {
        fail_expecting(format_text("'{}'", spelling));
    }
}

const Token& Tokens::expect(TokenKind kind, std::string_view description) {
    if (!at(kind)) {
        fail_expecting(description);
    }
    return take();
}

bool Tokens::has_line_before_brace() {
    skip_empty_lines();
    if (at(TokenKind::End)) {
        fail_expecting("'}'");
        return false;
    }
    return !accept("}");
}

void Tokens::end_line() {
    if (!at("}") && !at(TokenKind::End)) {
        expect(TokenKind::Newline, "the end of the line");
    }
}

void Tokens::skip_empty_lines() {
    while (at(TokenKind::Newline)) {
        take();
    }
}

void Tokens::fail_expecting(std::string_view description) {
    if (at(TokenKind::End) || at(TokenKind::Newline)) {
        fail(peek().loc, "expected {} before the end of the {}", description, at(TokenKind::End) ? "file" : "line");
    } else {
        fail(peek().loc, "expected {}, not '{}'", description, peek().text);
    }
}

std::string contents_of(const Token& token) {
    const bool has_sigil = token.kind == TokenKind::Value || token.kind == TokenKind::Struct;
    const std::string_view spelling = token.text.substr(has_sigil ? 1 : 0);
    if (!spelling.starts_with('"')) {
        const std::string_view name = spelling.substr(0, spelling.find('.'));
        return std::string(is_plain_name(name) ? name : "");
    }

    std::string contents;
    for (size_t at = 1; spelling[at] != '"'; ++at) {
        if (spelling[at] != '\\') {
            contents += spelling[at];
        } else if (spelling[++at] == 'x') {
            uint8_t byte = 0;
            std::from_chars(&spelling[at + 1], &spelling[at + 3], byte, 16);
            contents += static_cast<char>(byte);
            at += 2;
        } else {
            contents += spelling[at] == 'n' ? '\n' : spelling[at];
        }
    }
    return contents;
}

}  // namespace sheen::ir::text
