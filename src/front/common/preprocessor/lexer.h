// Splits text into preprocessing tokens, a line at a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "front/common/token.h"

namespace sheen::front::pp {

class MacroTable;

/// A place in a text; copy it to look ahead or to come back later. Splices (a backslash before a line's end) are passed
/// over where they stand rather than removed beforehand, so that locations are offsets into the text as it was saved.
class Lexer {
public:
    Lexer() = default;

    /// A zero byte must follow `text`. If it has locations, it must outlive the symbols, as the texts of `Sources` do.
    Lexer(std::string_view text, SourceLoc start, SymbolTable& symbols)
        : at_(text.data()), begin_(at_), end_(at_ + text.size()), symbols_(&symbols), start_(start) {}

    /// The next token of this line. At the line's end it is `End`, until `skip_blank_lines`.
    Token next();

    /// Appends the tokens that need no preprocessing, on whichever lines. It stops before a macro's name or a `#`.
    void take_plain_tokens(MacroTable& macros, std::vector<Token>& output);

    /// Moves to a token of this text that is already known, so that `next` gives it.
    void move_before(const Token& token) {
        move_to(token.loc);
        next_flags_ = token.flags;
    }

    void move_to(SourceLoc place) {
        at_ = begin_ + (place.index() - start_.index());
        next_flags_ = {};
    }

    /// Moves to the next token, on whichever line. Gives whether there is one.
    bool skip_blank_lines();

    /// Moves to the end of this line, making no tokens. Gives whether it passed a `#` or `##`.
    bool skip_line();

    /// Leaves this line, and moves to just after the `#` of the next directive. Gives the place of that `#`, or none.
    SourceLoc skip_to_directive();

    /// Whether `letter` comes next, with no space before it.
    bool is_at(char letter) const;

    /// Takes a `"name"` or `<name>` if one comes next, and gives it with its delimiters. It knows no escapes.
    std::optional<std::string> take_header_name();

    SourceLoc start() const { return start_; }
    SourceLoc loc() const { return loc_of(at_); }

    /// The start of a comment that ran to the end of the text, or none.
    SourceLoc unterminated_comment() const { return unterminated_comment_; }

private:
    SourceLoc loc_of(const char* place) const {
        return SourceLoc(start_.index() + static_cast<uint32_t>(place - begin_));
    }

    Token next_quickly();
    Token next_of_any_kind();
    Symbol symbol_for(const char* first, const char* last) const;

    bool is_line_end(const char* place) const;
    char peek();
    bool accept(char letter);

    void skip_space();
    void skip_line_ends();
    bool skip_comment();
    void skip_line_comment();
    void skip_block_comment(const char* opening);

    void scan_word();
    void scan_number();
    TokenKind scan_string();
    TokenKind scan_operator(char first);
    TokenKind scan_character();
    TokenKind scan_after_dot();

    const char* at_ = nullptr;
    const char* begin_ = nullptr;
    const char* end_ = nullptr;
    SymbolTable* symbols_ = nullptr;
    SourceLoc start_;
    SourceLoc unterminated_comment_;
    Flags<TokenFlag, uint8_t> next_flags_ = TokenFlag::StartsLine;
    bool passed_splice_ = false;  ///< Within the current token.
};

}  // namespace sheen::front::pp
