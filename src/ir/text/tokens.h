// The tokens of the text form.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics.h"

namespace sheen::ir::text {

enum class TokenKind : uint8_t {
    End,
    Newline,  ///< Only outside parentheses and square brackets.
    Word,     ///< A keyword, an enumerant or a number.
    String,
    Value,   ///< `%name`
    Struct,  ///< `$name`
    Label,   ///< `^name`
    Punctuation,
};

struct Token {
    TokenKind kind = TokenKind::End;
    SourceLoc loc;
    std::string_view text;
};

/// The first error ends the stream, so a reader needs no other way to stop: all that it can find from then on is `End`.
class Tokens {
public:
    Tokens(const SourceFile& file, Diagnostics& diagnostics);

    const Token& peek(size_t ahead = 0) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }
    bool at(TokenKind kind) const { return peek().kind == kind; }
    bool at(std::string_view spelling) const { return peek().text == spelling; }

    const Token& take();
    bool accept(std::string_view spelling);
    void expect(std::string_view spelling);
    const Token& expect(TokenKind kind, std::string_view description);

    /// Skips empty lines, and gives whether another one comes before the next `}`, which it takes.
    bool has_line_before_brace();

    /// A `}` also ends a line, and is left for its own reader.
    void end_line();

    void skip_empty_lines();

    template <typename... Args>
    void fail(SourceLoc loc, fmt::format_string<Args...> pattern, Args&&... arguments) {
        if (!failed_) {
            diagnostics_.error(loc, pattern, std::forward<Args>(arguments)...);
        }
        failed_ = true;
        position_ = tokens_.size() - 1;
    }

    /// Fails at the next token.
    void fail_expecting(std::string_view description);

    bool failed() const { return failed_; }

private:
    Diagnostics& diagnostics_;
    std::vector<Token> tokens_;
    size_t position_ = 0;
    bool failed_ = false;
};

/// What a string token holds, or the name that `%name.2`, `$"a name"` or a bare word stands for; none for a number.
std::string contents_of(const Token& token);

}  // namespace sheen::ir::text
