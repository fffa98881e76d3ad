#include "front/glsl/parse/parser.h"

namespace sheen::glsl {

bool Parser::parse_shader() {
    StatementList none;
    while (!tokens_.at(TokenKind::End) && !unit_.context.diagnostics.is_full()) {
        apply_directives();
        tree_.begin_statement();
        if (!tokens_.accept(TokenKind::Semicolon)) {
            parse_declaration(none);
        }
    }
    if (tokens_.has_failed() || !tokens_.at(TokenKind::End)) {
        return false;
    }
    apply_directives();
    return true;
}

bool Parser::accept(Keyword keyword) {
    return at(keyword) && tokens_.accept(TokenKind::Identifier);
}

bool Parser::at_name(size_t ahead) {
    return tokens_.peek(ahead).kind == TokenKind::Identifier && word_at(ahead).keyword == Keyword::None;
}

void Parser::report_reserved_word() {
    const Word& word = unit_.words.in_principle(tokens_.peek().symbol);
    const std::string_view text = unit_.text(tokens_.peek().symbol);
    unit_.error(tokens_.loc(), "'{}' {}", text,
                word.keyword == Keyword::Reserved ? "is a reserved word" : unit_.language.explain(word.availability));
}

Name Parser::expect_name() {
    if (at(Keyword::Reserved)) {
        report_reserved_word();
        tokens_.fail();
    }
    if (!at_name()) {
        tokens_.fail_expecting("a name");
    }
    const front::Token& token = tokens_.advance();
    return {token.symbol, token.loc};
}

/// Directives take effect between statements, which is as finely as anything can tell.
void Parser::apply_directives() {
    while (!directives_.empty() && directives_.front().position <= tokens_.position() && !tokens_.has_failed()) {
        unit_.language.apply(directives_.front());
        directives_ = directives_.subspan(1);
    }
}

}  // namespace sheen::glsl
