// The tokens of a file, kept for the further compiles that read it.
//
// They never stand in for the lexer, but only spare it work. It still reads every directive and every use of a macro,
// and asks here what follows a place that it has reached. Lexing goes on from such a place in only one way, so the
// answer is the one that it would have found.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "front/common/preprocessor/macros.h"

namespace sheen::front::pp {

/// It never changes, so threads may share it. Its locations count from 1, and its symbols are its own.
class LexedText {
public:
    explicit LexedText(std::string_view text);

    std::string_view text() const { return text_; }
    size_t size_in_memory() const;

private:
    friend class Replay;

    /// From the end of a directive's line, skipping comes to this `#` next.
    struct Skip {
        SourceLoc line_end;
        SourceLoc hash;
    };

    std::string text_;
    SymbolTable symbols_;
    std::vector<Token> tokens_;
    std::vector<Skip> skips_;
};

/// One compile's use of such a text.
class Replay {
public:
    Replay(std::shared_ptr<const LexedText> lexed, SymbolTable& symbols);

    /// Does the work of `Lexer::take_plain_tokens`, for a lexer that has just given the last of `output`.
    void take_plain_tokens(Lexer& lexer, MacroTable& macros, std::vector<Token>& output);

    /// Does the work of `Lexer::skip_to_directive`.
    SourceLoc skip_to_directive(Lexer& lexer) const;

private:
    std::shared_ptr<const LexedText> lexed_;
    SymbolTable* symbols_;
    std::vector<Symbol> own_symbols_;  ///< For each of the text's, once it has been met.
};

}  // namespace sheen::front::pp
