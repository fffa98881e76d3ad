#include "front/common/preprocessor/lexer.h"

#include <array>
#include <cstring>

#include "front/common/preprocessor/macros.h"
#include "support/compiler.h"

namespace sheen::front::pp {
namespace {

enum class CharClass : uint8_t {
    Letter,
    Digit,
    Space,
    Newline,
    Joining,  ///< What may be the second character of a longer operator or of a comment, or splice one on.
};

struct alignas(4) CharInfo {
    Flags<CharClass, uint8_t> classes;
    TokenKind own_token = TokenKind::End;     ///< What the character is by itself,
    Flags<CharClass, uint8_t> unless_before;  ///< unless one of these follows it.
};

constexpr std::array<CharInfo, 256> char_table = [] {
    std::array<CharInfo, 256> table{};
    const auto mark = [&](std::string_view letters, CharClass char_class) {
        for (const char letter : letters) {
            table[static_cast<uint8_t>(letter)].classes |= char_class;
        }
    };
    mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", CharClass::Letter);
    mark("0123456789", CharClass::Digit);
    mark(" \t\v\f", CharClass::Space);
    mark("\n\r", CharClass::Newline);
    mark("=+-*/&|^<>:.\\", CharClass::Joining);

    using enum TokenKind;
    const auto stand_alone = [&](std::initializer_list<TokenKind> kinds, Flags<CharClass, uint8_t> unless_before) {
        for (const TokenKind kind : kinds) {
            CharInfo& info = table[static_cast<uint8_t>(spelling_of(kind)[0])];
            info.own_token = kind;
            info.unless_before = unless_before;
        }
    };
    stand_alone({LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace}, {});
    stand_alone({Comma, Semicolon, Question, Tilde}, {});
    stand_alone({Plus, Minus, Star, Slash, Percent, Bang, Amp, Pipe, Caret, Less, Greater, Equal, Colon},
                CharClass::Joining);
    stand_alone({Dot}, {CharClass::Joining, CharClass::Digit});
    return table;
}();

constexpr Flags<CharClass, uint8_t> word_letter = {CharClass::Letter, CharClass::Digit};

bool is(char letter, Flags<CharClass, uint8_t> classes) {
    return char_table[static_cast<uint8_t>(letter)].classes.has(classes);
}

const char* after_all(const char* place, Flags<CharClass, uint8_t> classes) {
    while (is(*place, classes)) {
        ++place;
    }
    return place;
}

const char* after_newline(const char* place) {
    return place + (place[0] == '\r' && place[1] == '\n' ? 2 : 1);
}

bool is_splice(const char* place) {
    return place[0] == '\\' && is(place[1], CharClass::Newline);
}

const char* after_splices(const char* place) {
    while (is_splice(place)) {
        place = after_newline(place + 1);
    }
    return place;
}

SHEEN_COLD std::string without_splices(const char* first, const char* last) {
    std::string text;
    for (first = after_splices(first); first < last; first = after_splices(first + 1)) {
        text += *first;
    }
    return text;
}

}  // namespace

SHEEN_ALWAYS_INLINE inline Symbol Lexer::symbol_for(const char* first, const char* last) const {
    return symbols_->intern({first, last}, start_ ? SymbolTable::Life::Lasting : SymbolTable::Life::Brief);
}

/// Nine tokens in ten are words and operators of one character, with no comment or splice nearby.
SHEEN_ALWAYS_INLINE inline Token Lexer::next_quickly() {
    const char* first = at_;
    Flags<TokenFlag, uint8_t> flags = next_flags_;
    if (*first == ' ') {
        ++first;
        flags |= TokenFlag::FollowsSpace;
    }

    const CharInfo& info = char_table[static_cast<uint8_t>(*first)];
    if (info.own_token != TokenKind::End && !is(first[1], info.unless_before)) {
        at_ = first + 1;
        next_flags_ = {};
        return {info.own_token, flags, {}, loc_of(first)};
    }
    if (info.classes.has(CharClass::Letter)) {
        if (const char* const last = after_all(first + 1, word_letter); *last != '\\') {
            at_ = last;
            next_flags_ = {};
            return {TokenKind::Identifier, flags, symbol_for(first, last), loc_of(first)};
        }
    }
    return next_of_any_kind();
}

inline void Lexer::skip_line_ends() {
    at_ = after_all(at_, {CharClass::Newline, CharClass::Space});
    next_flags_ = {TokenFlag::StartsLine, TokenFlag::FollowsSpace};
}

Token Lexer::next() {
    return next_quickly();
}

void Lexer::take_plain_tokens(MacroTable& macros, std::vector<Token>& output) {
    for (;;) {
        if (is(*at_, CharClass::Newline)) {
            skip_line_ends();
        }
        const Token token = next_quickly();
        if (token.kind == TokenKind::End) {
            if (!skip_blank_lines()) {
                return;
            }
        } else if (macros.may_act_on(token)) {
            return move_before(token);
        } else {
            output.push_back(token);
        }
    }
}

Token Lexer::next_of_any_kind() {
    skip_space();
    Token token{.flags = next_flags_, .loc = loc()};
    const char* const first = at_;
    const CharInfo& info = char_table[static_cast<uint8_t>(*first)];
    passed_splice_ = false;

    if (is(*first, CharClass::Letter)) {
        token.kind = TokenKind::Identifier;
        scan_word();
    } else if (info.own_token != TokenKind::End && info.unless_before.empty()) {
        token.kind = info.own_token;
        ++at_;
    } else if (is(*first, CharClass::Digit)) {
        token.kind = TokenKind::Number;
        scan_number();
    } else if (is_line_end(first)) {
        return token;
    } else {
        token.kind = scan_operator(*at_++);
    }

    next_flags_ = {};
    if (token.kind <= TokenKind::Stray) {
        token.symbol = passed_splice_ ? symbols_->intern(without_splices(first, at_)) : symbol_for(first, at_);
    }
    return token;
}

bool Lexer::skip_blank_lines() {
    for (skip_space(); is(*at_, CharClass::Newline); skip_space()) {
        skip_line_ends();
    }
    return at_ != end_;
}

bool Lexer::skip_line() {
    bool passed_hash = false;
    for (;;) {
        at_ += std::strcspn(at_, "\n\r\\/\"#");
        if (is_line_end(at_)) {
            return passed_hash;
        }
        if (is_splice(at_)) {
            at_ = after_splices(at_);
        } else if (*at_ == '"') {
            ++at_;
            scan_string();
        } else if (*at_ != '/' || !skip_comment()) {
            passed_hash |= *at_++ == '#';
        }
    }
}

SourceLoc Lexer::skip_to_directive() {
    for (skip_line(); skip_blank_lines(); skip_line()) {
        if (accept('#')) {
            next_flags_ = {};
            return loc_of(at_ - 1);
        }
    }
    return {};
}

bool Lexer::is_at(char letter) const {
    return *after_splices(at_) == letter;
}

std::optional<std::string> Lexer::take_header_name() {
    skip_space();
    if (*at_ != '"' && *at_ != '<') {
        return std::nullopt;
    }
    const char closing = *at_ == '<' ? '>' : '"';
    for (const char* place = after_splices(at_ + 1); !is_line_end(place); place = after_splices(place + 1)) {
        if (*place == closing) {
            return without_splices(std::exchange(at_, place + 1), place + 1);
        }
    }
    return std::nullopt;
}

bool Lexer::is_line_end(const char* place) const {
    return is(*place, CharClass::Newline) || place == end_;
}

/// The next character, having moved over any splices before it.
inline char Lexer::peek() {
    if (*at_ == '\\') [[unlikely]] {
        at_ = after_splices(at_);
        passed_splice_ = true;
    }
    return *at_;
}

inline bool Lexer::accept(char letter) {
    if (peek() != letter) {
        return false;
    }
    ++at_;
    return true;
}

inline void Lexer::skip_space() {
    for (;;) {
        if (is(peek(), CharClass::Space)) {
            at_ = after_all(at_ + 1, CharClass::Space);
        } else if (*at_ != '/' || !skip_comment()) {
            return;
        }
        next_flags_ |= TokenFlag::FollowsSpace;
    }
}

/// At a slash. Gives whether it opened a comment.
bool Lexer::skip_comment() {
    const char* const second = after_splices(at_ + 1);
    if (*second != '/' && *second != '*') {
        return false;
    }
    const char* const opening = std::exchange(at_, second + 1);
    if (*second == '/') {
        skip_line_comment();
    } else {
        skip_block_comment(opening);
    }
    return true;
}

void Lexer::skip_line_comment() {
    for (;;) {
        at_ += std::strcspn(at_, "\n\r");
        if (!is_line_end(at_)) {
            ++at_;  // A zero byte within the text.
        } else if (is_splice(at_ - 1)) {
            at_ = after_newline(at_);
        } else {
            return;
        }
    }
}

void Lexer::skip_block_comment(const char* opening) {
    while (const void* star = std::memchr(at_, '*', static_cast<size_t>(end_ - at_))) {
        at_ = static_cast<const char*>(star);
        while (*at_ == '*') {
            ++at_;
        }
        if (accept('/')) {
            return;
        }
    }
    at_ = end_;
    unterminated_comment_ = loc_of(opening);
}

inline void Lexer::scan_word() {
    do {
        at_ = after_all(at_, word_letter);
    } while (*at_ == '\\' && is(peek(), word_letter));
}

/// Narrower than C++'s preprocessing numbers, which would swallow the rest of `0xE+1`, `1.0.xxx` and `0.xxx`.
void Lexer::scan_number() {
    const bool is_hex = accept('0') && (accept('x') || accept('X'));
    const char exponent = is_hex ? 'p' : 'e';
    bool may_have_point = true;

    for (char letter = peek();; letter = peek()) {
        if (letter == '.' && may_have_point) {
            const char following = *after_splices(at_ + 1);
            if (following == 'x' || following == 'r') {
                return;
            }
        } else if (!is(letter, word_letter)) {
            return;
        }
        ++at_;

        const char lower = static_cast<char>(letter | 0x20);
        may_have_point &= is(letter, CharClass::Digit) || (is_hex && lower >= 'a' && lower <= 'f');
        if (lower == exponent && (peek() == '+' || peek() == '-')) {
            ++at_;
        }
    }
}

/// After the opening quote. A string that the line ends in is one stray token.
TokenKind Lexer::scan_string() {
    bool is_escaped = false;
    for (char letter = peek(); !is_line_end(at_); letter = peek()) {
        ++at_;
        if (letter == '"' && !is_escaped) {
            return TokenKind::String;
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    return TokenKind::Stray;
}

/// After the opening quote. One character, which may be escaped, is a number. Any other quote stands alone.
TokenKind Lexer::scan_character() {
    const char* const letter = at_ + (*at_ == '\\' ? 1 : 0);
    if (is_line_end(letter) || letter[1] != '\'') {
        return TokenKind::Stray;
    }
    at_ = letter + 2;
    return TokenKind::Number;
}

TokenKind Lexer::scan_after_dot() {
    if (is(peek(), CharClass::Digit)) {
        // The rest of `.5e-3` reads like a number of its own, but for a second point.
        while (is(peek(), CharClass::Digit)) {
            ++at_;
        }
        if (is(peek(), CharClass::Letter)) {
            scan_number();
        }
        return TokenKind::Number;
    }
    const char* const second = at_;
    if (accept('.') && accept('.')) {
        return TokenKind::Ellipsis;
    }
    at_ = second;
    return TokenKind::Dot;
}

/// After `first`: whatever is not a word, and not always a token by itself.
TokenKind Lexer::scan_operator(char first) {
    using enum TokenKind;
    const auto or_with_equal = [&](TokenKind plain, TokenKind with_equal) { return accept('=') ? with_equal : plain; };

    switch (first) {
    case '"':
        return scan_string();
    case '\'':
        return scan_character();
    case '.':
        return scan_after_dot();
    case ':':
        return accept(':') ? ColonColon : Colon;
    case '#':
        return accept('#') ? HashHash : Hash;
    case '=':
        return or_with_equal(Equal, EqualEqual);
    case '!':
        return or_with_equal(Bang, BangEqual);
    case '*':
        return or_with_equal(Star, StarEqual);
    case '/':
        return or_with_equal(Slash, SlashEqual);
    case '%':
        return or_with_equal(Percent, PercentEqual);
    case '+':
        return accept('+') ? PlusPlus : or_with_equal(Plus, PlusEqual);
    case '-':
        return accept('-') ? MinusMinus : or_with_equal(Minus, MinusEqual);
    case '&':
        return accept('&') ? AmpAmp : or_with_equal(Amp, AmpEqual);
    case '|':
        return accept('|') ? PipePipe : or_with_equal(Pipe, PipeEqual);
    case '^':
        return accept('^') ? CaretCaret : or_with_equal(Caret, CaretEqual);
    case '<':
        return accept('<') ? or_with_equal(ShiftLeft, ShiftLeftEqual) : or_with_equal(Less, LessEqual);
    case '>':
        return accept('>') ? or_with_equal(ShiftRight, ShiftRightEqual) : or_with_equal(Greater, GreaterEqual);
    default:
        // Keep a UTF-8 character whole, for the message that quotes it.
        while ((*at_ & 0xC0) == 0x80) {
            ++at_;
        }
        return Stray;
    }
}

}  // namespace sheen::front::pp
