// A parser's view of the preprocessed tokens.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "front/common/preprocessor.h"

namespace sheen::front {

/// After a syntax error the stream seems to be at its end, so that every parsing function unwinds without a test of its
/// own, and says nothing more until the parser `resume`s it at a place that it is sure of.
class TokenStream {
public:
    /// Deeper statements and expressions are refused, so that a parser may recurse. A level stands for at most 700
    /// bytes of stack in a release build; what takes more counts as several.
    static constexpr uint32_t max_nesting = 512;

    TokenStream(std::span<const Token> tokens, Context& context)
        : tokens_(tokens), context_(context), next_(&tokens.front()), last_(&tokens.back()) {}

    const Token& peek() const { return *next_; }
    const Token& peek(size_t ahead) const { return next_[std::min(ahead, static_cast<size_t>(last_ - next_))]; }
    bool at(TokenKind kind) const { return peek().kind == kind; }
    SourceLoc loc() const { return peek().loc; }

    const Token& advance() { return next_ < last_ ? *next_++ : *next_; }

    bool accept(TokenKind kind) {
        if (!at(kind)) {
            return false;
        }
        advance();
        return true;
    }

    void expect(TokenKind kind) {
        if (!accept(kind)) {
            fail_to_find(kind);
        }
    }

    /// Reports that `wanted`, such as "an expression", is not next.
    void fail_expecting(std::string_view wanted);

    /// Stops the stream after an error that the caller has reported.
    void fail() {
        has_failed_ = true;
        next_ = last_;
    }

    bool has_failed() const { return has_failed_; }

    size_t position() const { return static_cast<size_t>(next_ - tokens_.data()); }

    void resume(size_t position) {
        has_failed_ = false;
        next_ = &tokens_[position];
    }

    /// The position after the `}` that matches the `{` at `opening`, if there is one.
    std::optional<size_t> past_matching_brace(size_t opening) const;

    /// Counts levels of nesting for as long as it lives, and fails the stream at the limit.
    class Nesting {
    public:
        explicit Nesting(TokenStream& stream, uint32_t levels = 1) : stream_(stream), levels_(levels) {
            if ((stream_.depth_ += levels) > max_nesting) [[unlikely]] {
                stream_.fail_too_deep();
            }
        }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { stream_.depth_ -= levels_; }

    private:
        TokenStream& stream_;
        uint32_t levels_;
    };

private:
    void fail_to_find(TokenKind kind);
    void fail_too_deep();

    std::span<const Token> tokens_;
    Context& context_;
    const Token* next_;
    const Token* last_;
    uint32_t depth_ = 0;
    bool has_failed_ = false;
};

}  // namespace sheen::front
