#include "front/common/statement_parser.h"

#include <algorithm>

namespace sheen::front {

const Stmt* StatementParser::parse_braces() {
    const SourceLoc loc = tokens_.advance().loc;
    StatementList statements;
    while (!tokens_.at(TokenKind::RightBrace) && !tokens_.at(TokenKind::End)) {
        parse_statement(statements);
    }
    tokens_.expect(TokenKind::RightBrace);
    return block_of(statements, loc);
}

const Stmt* StatementParser::parse_braces_or_statement() {
    if (tokens_.at(TokenKind::LeftBrace)) {
        return parse_braces();
    }
    const SourceLoc loc = tokens_.loc();
    StatementList statements;
    parse_statement(statements);
    return block_of(statements, loc);
}

void StatementParser::parse_cases(SwitchStmt& statement) {
    const TokenStream::Nesting nesting(tokens_);
    tokens_.expect(TokenKind::LeftBrace);
    SmallVector<Variable*> variables;
    const Override in_case(case_variables_, &variables);
    const Override breakable(can_break_, true);

    std::vector<SwitchStmt::Case> cases;
    std::vector<CaseLabel> seen;
    const auto at_end = [&] { return tokens_.at(TokenKind::RightBrace) || tokens_.at(TokenKind::End); };
    while (!at_end()) {
        if (!at_label()) {
            tokens_.fail_expecting("'case' or 'default'");
        }
        SmallVector<uint64_t> labels;
        bool is_default = false;
        while (at_label()) {
            const CaseLabel& label = seen.emplace_back(parse_case_label(statement.selector->type));
            is_default = is_default || !label.value;
            if (label.value) {
                labels.push_back(*label.value);
            }
        }
        StatementList statements;
        const size_t first_statement = tokens_.position();
        while (!at_label() && !at_end()) {
            parse_statement(statements);
        }
        end_case(statements, tokens_.position() == first_statement);
        cases.push_back({tree_.arena.copy(labels), is_default, tree_.arena.copy(statements)});
    }
    tokens_.expect(TokenKind::RightBrace);

    check_labels_differ(seen);
    statement.cases = tree_.arena.copy(cases);
    statement.variables = tree_.arena.copy(variables);
}

void StatementParser::check_labels_differ(std::vector<CaseLabel>& labels) {
    std::erase_if(labels, [](const CaseLabel& label) { return !label.is_valid; });
    std::ranges::sort(labels, {}, [](const CaseLabel& label) { return std::pair(label.value, label.loc); });
    for (size_t index = 1; index < labels.size(); ++index) {
        if (labels[index].value == labels[index - 1].value) {
            diagnostics_.error(labels[index].loc, "the switch already has this label")
                .note(labels[index - 1].loc, "it is here");
        }
    }
}

const Stmt* StatementParser::parse_break() {
    if (!can_break_) {
        diagnostics_.error(tokens_.loc(), "'break' is not inside a loop or switch");
    }
    return parse_plain_jump(StmtKind::Break);
}

const Stmt* StatementParser::parse_continue() {
    if (loop_ == nullptr) {
        diagnostics_.error(tokens_.loc(), "'continue' is not inside a loop");
    } else {
        loop_->is_continued = true;
    }
    return parse_plain_jump(StmtKind::Continue);
}

const Stmt* StatementParser::parse_plain_jump(StmtKind kind) {
    const SourceLoc loc = tokens_.advance().loc;
    tokens_.expect(TokenKind::Semicolon);
    return tree_.arena.make(Stmt{kind, loc});
}

const Stmt* StatementParser::block_of(const StatementList& statements, SourceLoc loc) {
    return statements.size() == 1 ? statements[0]
                                  : tree_.arena.make(BlockStmt{{StmtKind::Block, loc}, tree_.arena.copy(statements)});
}

}  // namespace sheen::front
