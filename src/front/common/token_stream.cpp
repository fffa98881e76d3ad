#include "front/common/token_stream.h"

namespace sheen::front {
namespace {

std::string describe(const Token& token, const SymbolTable& symbols) {
    if (token.kind == TokenKind::End) {
        return "the end of the file";
    }
    const std::string_view spelling = spelling_of(token, symbols);
    const auto first = static_cast<unsigned char>(spelling[0]);
    return first < ' ' || first > '~' ? format_text("the byte 0x{:02X}", first) : format_text("'{}'", spelling);
}

}  // namespace

void TokenStream::fail_expecting(std::string_view wanted) {
    if (!has_failed_) {
        context_.diagnostics.error(loc(), "expected {}, but found {}", wanted, describe(peek(), context_.symbols));
    }
    fail();
}

void TokenStream::fail_to_find(TokenKind kind) {
    // A missing semicolon belongs to the line that lacks it.
    if (kind == TokenKind::Semicolon && !has_failed_ && position() > 0 && peek().flags.has(TokenFlag::StartsLine)) {
        const Token& previous = next_[-1];
        context_.diagnostics.error(previous.loc, "expected ';' after {}", describe(previous, context_.symbols));
        fail();
    }
    fail_expecting(format_text("'{}'", spelling_of(kind)));
}

void TokenStream::fail_too_deep() {
    if (!has_failed_) {
        context_.diagnostics.error(Cause::Limit, loc(), "statements and expressions are nested more than {} deep",
                                   max_nesting);
    }
    fail();
}

std::optional<size_t> TokenStream::past_matching_brace(size_t opening) const {
    size_t open = 0;
    for (size_t at = opening; at < tokens_.size(); ++at) {
        if (tokens_[at].kind == TokenKind::LeftBrace) {
            ++open;
        } else if (tokens_[at].kind == TokenKind::RightBrace && --open == 0) {
            return at + 1;
        }
    }
    return std::nullopt;
}

}  // namespace sheen::front
