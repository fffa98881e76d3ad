// Warnings of code that is legal, but spelt in a way that is seldom meant.

#include "front/hlsl/parse/parser.h"

namespace sheen::hlsl {
namespace {

using enum TokenKind;

bool is_comparison(TokenKind kind) {
    return kind == Less || kind == Greater || kind == LessEqual || kind == GreaterEqual || kind == EqualEqual ||
           kind == BangEqual;
}

bool has_effect(const Expr* root) {
    for (SmallVector<const Expr*> pending = {root}; !pending.empty();) {
        const Expr* expr = pending.back();
        pending.pop_back();
        const bool may_write =
            expr->is(ExprKind::Operation) &&
            ir::Inst{.op = expr->op, .detail = expr->detail}.traits().has({ir::Trait::Writes, ir::Trait::Convergent});
        if (may_write || expr->is(ExprKind::Assign) || expr->is(ExprKind::Call) || expr->is(ExprKind::AddressOf)) {
            return true;
        }
        for (const Expr* operand : expr->operands) {
            pending.push_back(operand);
        }
    }
    return false;
}

}  // namespace

/// A macro may expand to anything for the sake of its other uses, and a template is written for many types.
bool Parser::is_spelt_out(size_t begin, size_t end) const {
    for (size_t at = begin; at < end; ++at) {
        if (unit_.context.sources.site_of(outline_[at].loc) != outline_[at].loc) {
            return false;
        }
    }
    return !is_in_instance_;
}

/// The first operator that no bracket holds and for which `is_wanted` holds; 0 if there is none before `end`.
size_t Parser::find_outer_operator(size_t begin, size_t end, bool (*is_wanted)(TokenKind)) const {
    for (size_t at = begin; at < end;) {
        if (is_wanted(outline_[at].kind)) {
            return at;
        }
        at = outline_.is(at, LeftParen) || outline_.is(at, LeftBracket) ? outline_.past_brackets(at) : at + 1;
    }
    return 0;
}

void Parser::warn_of_assignment_as_condition(size_t begin, const Expr* condition) {
    if (condition->cost != Expr::must_not_speculate || tokens_.has_failed()) {
        return;
    }
    const size_t end = tokens_.position();
    const size_t found = find_outer_operator(begin, end, [](TokenKind kind) {
        return kind == Equal || kind == PipeEqual || kind == Comma || kind == Question;
    });
    if (found != 0 && !outline_.is(found, Comma) && !outline_.is(found, Question) && is_spelt_out(found, found + 1)) {
        unit_.context.diagnostics.warn(
            "parentheses", outline_[found].loc,
            "this condition assigns; use '==' to compare, or put it in a second pair of parentheses");
    }
}

/// Just after the `)` of an `if`.
void Parser::warn_of_empty_body() {
    const size_t at = tokens_.position();
    if (!tokens_.at(Semicolon) || outline_.word(at + 1).keyword == Keyword::Else || !is_spelt_out(at - 1, at + 1)) {
        return;
    }
    // A macro that expands to nothing may have stood between them.
    if (stands_close_to(outline_[at - 1], tokens_.peek())) {
        unit_.context.diagnostics.warn("empty-body", tokens_.loc(), "this 'if' has an empty body");
    }
}

void Parser::warn_of_unused_value(size_t begin, const Expr* value) {
    const size_t end = tokens_.position();
    if (!is_numeric(value->type) || tokens_.has_failed() || has_effect(value) || !is_spelt_out(begin, end + 1)) {
        return;
    }
    // Of calls, DXC warns only for some intrinsics.
    if (outline_.is(end - 1, RightParen) && find_outer_operator(begin, end, is_comparison) == 0) {
        return;
    }
    const bool compares = base_of(value->type) == Base::Bool && find_outer_operator(begin, end, is_comparison) != 0;
    unit_.context.diagnostics.warn(compares ? "unused-comparison" : "unused-value", outline_[begin].loc,
                                   "the result of this {} is not used", compares ? "comparison" : "expression");
}

void Parser::note_precedence(const front::Token& outer, TokenKind inner) {
    const bool is_bitwise = outer.kind == Amp || outer.kind == Pipe || outer.kind == Caret;
    const bool is_shift = outer.kind == ShiftLeft || outer.kind == ShiftRight;
    if (is_in_instance_) {
        return;
    }
    if ((is_bitwise && is_comparison(inner)) || (is_shift && (inner == Plus || inner == Minus))) {
        unit_.context.diagnostics.warn(is_shift ? "shift-op-parentheses" : "parentheses", outer.loc,
                                       "'{}' is evaluated before '{}'; add parentheses to show what is meant",
                                       spelling_of(inner), spelling_of(outer.kind));
    }
}

}  // namespace sheen::hlsl
