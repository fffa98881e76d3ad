// `#if` and its kin, and the include guards that are made of them.
#include "front/common/preprocessor/expression.h"
#include "front/common/preprocessor/reader.h"

namespace sheen::front::pp {

void Reader::open_conditional(Keyword keyword, SourceLoc hash) {
    bool holds = false;
    Symbol required_absent;
    if (keyword == Keyword::If) {
        const std::span<const Token> condition = read_line();
        required_absent = macro_required_absent(condition);
        holds = evaluate_condition(condition, keyword);
    } else if (const std::optional<Token> name = read_macro_name(keyword)) {
        required_absent = keyword == Keyword::Ifndef ? name->symbol : Symbol();
        holds = (macros_.find(name->symbol) != nullptr) == (keyword == Keyword::Ifdef);
        expect_line_end(lexer().next(), keyword);
    }

    const Symbol guard = hash == current_.first_token ? required_absent : Symbol();
    conditionals_.push_back({.loc = hash, .guard = guard, .is_settled = holds});
    if (!holds) {
        skip_groups();
    }
}

/// Carries out an `#elif`, `#else` or `#endif`. Gives whether the text after it is to be read.
bool Reader::continue_conditional(Keyword keyword, SourceLoc hash) {
    const bool is_stray = conditionals_.size() == current_.outer_conditionals ||
                          (conditionals_.back().else_loc && keyword != Keyword::Endif);
    if (is_stray && dialect_.forgives_imbalance()) {
        context_.diagnostics.warning(hash, "this '#{}' belongs to no conditional", name_of(keyword));
        lexer().skip_line();
        return conditionals_.size() == current_.outer_conditionals || conditionals_.back().takes_else;
    }
    if (conditionals_.size() == current_.outer_conditionals) {
        context_.diagnostics.error(hash, "'#{}' has no '#if' before it in this file", name_of(keyword));
        lexer().skip_line();
        return true;
    }

    Conditional& conditional = conditionals_.back();
    if (keyword == Keyword::Endif) {
        expect_line_end(lexer().next(), keyword);
        if (conditional.guard && !lexer().skip_blank_lines()) {
            files_[current_.name].guard = conditional.guard;
        }
        conditionals_.pop_back();
        return true;
    }

    begin_group(conditional, keyword, hash);
    if (keyword == Keyword::Else) {
        expect_line_end(lexer().next(), keyword);
    }
    if (conditional.is_settled) {
        return false;
    }
    conditional.takes_else = keyword == Keyword::Else;
    conditional.is_settled = keyword == Keyword::Else || evaluate_condition(read_line(), keyword);
    return conditional.is_settled;
}

void Reader::begin_group(Conditional& conditional, Keyword keyword, SourceLoc hash) {
    if (conditional.else_loc) {
        context_.diagnostics.error(hash, "'#{}' cannot follow '#else'", name_of(keyword))
            .note(conditional.else_loc, "the '#else' is here");
    } else if (keyword == Keyword::Else) {
        conditional.else_loc = hash;
    }
    conditional.guard = {};
}

/// Passes over text until a group of the innermost conditional is to be read, or that conditional ends.
void Reader::skip_groups() {
    const size_t depth = conditionals_.size();
    while (const SourceLoc hash = skip_to_directive()) {
        const Keyword keyword = keyword_of(lexer().next());
        if (keyword == Keyword::If || keyword == Keyword::Ifdef || keyword == Keyword::Ifndef) {
            conditionals_.push_back({.loc = hash});
        } else if (keyword != Keyword::Elif && keyword != Keyword::Else && keyword != Keyword::Endif) {
            continue;
        } else if (conditionals_.size() == depth) {
            if (continue_conditional(keyword, hash)) {
                return;
            }
        } else if (keyword == Keyword::Endif) {
            conditionals_.pop_back();
        } else {
            begin_group(conditionals_.back(), keyword, hash);
        }
    }
}

SourceLoc Reader::skip_to_directive() {
    return current_.replay != nullptr ? current_.replay->skip_to_directive(lexer()) : lexer().skip_to_directive();
}

bool Reader::evaluate_condition(std::span<const Token> line, Keyword directive) {
    const size_t errors_before = context_.diagnostics.error_count();
    const std::span<const Token> expanded = expand(line);
    if (expander_.has_given_up() || context_.diagnostics.error_count() != errors_before) {
        return false;
    }

    const auto character = std::ranges::find_if(expanded, [&](const Token& token) {
        return token.kind == TokenKind::Number && spelling_of(token, context_.symbols).starts_with('\'');
    });
    if (character != expanded.end() && !dialect_.has_lenient_macros()) {
        context_.diagnostics.error(character->loc, "GLSL has no character constants");
        return false;
    }

    UnknownNames unknown_names = UnknownNames::AreErrors;
    if (dialect_.allows_undefined_in_condition()) {
        unknown_names = dialect_.follows_clang() ? UnknownNames::AreZeroButTrue : UnknownNames::AreZero;
    }
    ExpressionReader expression(expanded, macros_, unknown_names, context_);
    expression.follows_fxc = dialect_.follows_fxc();
    const std::optional<int64_t> value = expression.read();
    if (value) {
        expect_line_end(expression.peek(), directive);
    }
    return value.value_or(0) != 0;
}

/// The X of `!defined X` or `!defined(X)`, or none.
Symbol Reader::macro_required_absent(std::span<const Token> condition) const {
    if (condition.size() < 3 || condition[0].kind != TokenKind::Bang ||
        context_.symbols[condition[1].symbol] != "defined") {
        return {};
    }
    if (condition.size() == 5 && condition[2].kind == TokenKind::LeftParen) {
        return condition[3].symbol;
    }
    return condition.size() == 3 ? condition[2].symbol : Symbol();
}

}  // namespace sheen::front::pp
