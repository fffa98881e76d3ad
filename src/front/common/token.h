// The tokens of GLSL and HLSL. Keywords are identifiers here: which words are reserved depends on language and version.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/flags.h"
#include "support/source.h"
#include "support/symbol.h"

namespace sheen::front {

// clang-format off
#define SHEEN_PUNCTUATORS(X)                                                                                  \
    X(LeftParen, "(") X(RightParen, ")") X(LeftBracket, "[") X(RightBracket, "]")                             \
    X(LeftBrace, "{") X(RightBrace, "}") X(Dot, ".") X(Comma, ",") X(Semicolon, ";")                          \
    X(Colon, ":") X(ColonColon, "::") X(Question, "?") X(Ellipsis, "...") X(Hash, "#") X(HashHash, "##")      \
    X(Plus, "+") X(Minus, "-") X(Star, "*") X(Slash, "/") X(Percent, "%")                                     \
    X(PlusPlus, "++") X(MinusMinus, "--") X(Bang, "!") X(Tilde, "~")                                          \
    X(Amp, "&") X(Pipe, "|") X(Caret, "^") X(ShiftLeft, "<<") X(ShiftRight, ">>")                             \
    X(AmpAmp, "&&") X(PipePipe, "||") X(CaretCaret, "^^")                                                     \
    X(Less, "<") X(Greater, ">") X(LessEqual, "<=") X(GreaterEqual, ">=") X(EqualEqual, "==") X(BangEqual, "!=") \
    X(Equal, "=") X(PlusEqual, "+=") X(MinusEqual, "-=") X(StarEqual, "*=") X(SlashEqual, "/=")               \
    X(PercentEqual, "%=") X(AmpEqual, "&=") X(PipeEqual, "|=") X(CaretEqual, "^=")                            \
    X(ShiftLeftEqual, "<<=") X(ShiftRightEqual, ">>=")
// clang-format on

enum class TokenKind : uint8_t {
    End,
    Identifier,
    Number,  ///< A preprocessing number, suffix and all. The parser finds out whether it is a good one.
    String,  ///< Spelt with its quotes and escapes.
    Stray,   ///< A character that begins no token. It is an error only if it reaches the parser.
#define SHEEN_ENUMERATOR(name, spelling) name,
    SHEEN_PUNCTUATORS(SHEEN_ENUMERATOR)
#undef SHEEN_ENUMERATOR
};

enum class TokenFlag : uint8_t {
    StartsLine,
    FollowsSpace,
    NotExpanded,  ///< A macro's name that was met inside its own expansion, and so never expands.
};

struct Token {
    TokenKind kind = TokenKind::End;
    Flags<TokenFlag, uint8_t> flags;
    Symbol symbol;  ///< The spelling of all but a punctuator.
    SourceLoc loc;  ///< For a token from a macro's body, see `Sources::site_of`.
};

static_assert(sizeof(Token) == 12);

/// Whether at most a space lies between a token of one character and a later one.
inline bool stands_close_to(const Token& first, const Token& second) {
    return second.loc.index() - first.loc.index() <= 2;
}

/// Empty for a kind that is not a punctuator.
constexpr std::string_view spelling_of(TokenKind kind) {
    switch (kind) {
#define SHEEN_CASE(name, spelling) \
    case TokenKind::name:          \
        return spelling;
        SHEEN_PUNCTUATORS(SHEEN_CASE)
#undef SHEEN_CASE
    default:
        return {};
    }
}

inline std::string_view spelling_of(const Token& token, const SymbolTable& symbols) {
    return token.symbol ? symbols[token.symbol] : spelling_of(token.kind);
}

}  // namespace sheen::front
