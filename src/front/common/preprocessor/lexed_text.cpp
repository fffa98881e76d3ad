#include "front/common/preprocessor/lexed_text.h"

#include <algorithm>

namespace sheen::front::pp {
namespace {

constexpr SourceLoc own_start(1);

SourceLoc moved(SourceLoc loc, SourceLoc old_start, SourceLoc new_start) {
    return SourceLoc(loc.index() - old_start.index() + new_start.index());
}

}  // namespace

LexedText::LexedText(std::string_view text) : text_(text) {
    for (Lexer lexer(text_, own_start, symbols_); lexer.skip_blank_lines();) {
        for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
            tokens_.push_back(token);
        }
    }
    tokens_.shrink_to_fit();

    for (Lexer lexer(text_, own_start, symbols_);;) {
        lexer.skip_line();
        const Skip skip = {lexer.loc(), lexer.skip_to_directive()};
        if (!skip.hash) {
            break;
        }
        skips_.push_back(skip);
    }
}

size_t LexedText::size_in_memory() const {
    constexpr size_t most_for_a_symbol = 96;
    return sizeof(LexedText) + text_.size() + tokens_.capacity() * sizeof(Token) + skips_.capacity() * sizeof(Skip) +
           symbols_.size() * most_for_a_symbol;
}

Replay::Replay(std::shared_ptr<const LexedText> lexed, SymbolTable& symbols)
    : lexed_(std::move(lexed)), symbols_(&symbols), own_symbols_(lexed_->symbols_.size()) {}

void Replay::take_plain_tokens(Lexer& lexer, MacroTable& macros, std::vector<Token>& output) {
    const std::vector<Token>& tokens = lexed_->tokens_;
    const SourceLoc start = lexer.start();
    const SourceLoc given = moved(output.back().loc, start, own_start);
    auto next = std::ranges::lower_bound(tokens, given, {}, &Token::loc);
    if (next == tokens.end() || next->loc != given) {
        // A header's name is not lexed as other text is, and a quote or a comment's opening in one can mislead.
        return lexer.take_plain_tokens(macros, output);
    }

    // The last token is left to the lexer, which must see whether the text ends inside a comment.
    while (++next != tokens.end()) {
        Token token = *next;
        token.loc = moved(token.loc, own_start, start);
        if (token.symbol) {
            Symbol& own = own_symbols_[token.symbol.index()];
            token.symbol = own ? own : own = symbols_->intern(lexed_->symbols_[token.symbol]);
        }
        if (macros.may_act_on(token) || next + 1 == tokens.end()) {
            return lexer.move_before(token);
        }
        output.push_back(token);
    }
}

SourceLoc Replay::skip_to_directive(Lexer& lexer) const {
    lexer.skip_line();
    const SourceLoc start = lexer.start();
    const SourceLoc line_end = moved(lexer.loc(), start, own_start);
    const auto skip = std::ranges::lower_bound(lexed_->skips_, line_end, {}, &LexedText::Skip::line_end);
    if (skip == lexed_->skips_.end() || skip->line_end != line_end) {
        return lexer.skip_to_directive();
    }
    const SourceLoc hash = moved(skip->hash, own_start, start);
    lexer.move_to(SourceLoc(hash.index() + 1));
    return hash;
}

}  // namespace sheen::front::pp
