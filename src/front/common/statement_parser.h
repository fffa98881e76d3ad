// The parts of C's statement grammar that GLSL and HLSL have alike: blocks, the cases of a switch, and jumps.
#pragma once

#include <optional>
#include <vector>

#include "front/common/expression_parser.h"

namespace sheen::front {

using StatementList = SmallVector<const Stmt*>;

class StatementParser : public ExpressionParser {
public:
    StatementParser(TokenStream& tokens, TreeBuilder& tree, Diagnostics& diagnostics)
        : ExpressionParser(tokens, tree), diagnostics_(diagnostics) {}

protected:
    struct CaseLabel {
        std::optional<uint64_t> value;  ///< Nothing for `default`.
        SourceLoc loc;
        bool is_valid = true;
    };

    /// Adds what one statement or declaration becomes.
    virtual void parse_statement(StatementList& statements) = 0;

    virtual bool at_label() = 0;
    virtual CaseLabel parse_case_label(const Type* selector) = 0;

    /// Called after the statements of a case. `is_empty` says that there was not even a semicolon.
    virtual void end_case(Statements statements, bool is_empty) = 0;

    // None of these opens a scope.
    const Stmt* parse_braces();
    const Stmt* parse_braces_or_statement();

    /// From `{` to `}`, for a statement that has its selector.
    void parse_cases(SwitchStmt& statement);

    template <typename Parse>
    void parse_loop_body(LoopStmt& loop, Parse parse) {
        const TokenStream::Nesting nesting(tokens_);
        const Override in_loop(loop_, &loop);
        const Override breakable(can_break_, true);
        loop.body = parse();
    }

    // From the keyword to the semicolon.
    const Stmt* parse_break();
    const Stmt* parse_continue();

    const Stmt* expression_statement(const Expr* expr) { return tree_.statement(expr); }
    const Stmt* block_of(const StatementList& statements, SourceLoc loc);

    LoopStmt* loop_ = nullptr;
    bool can_break_ = false;

    /// Set while the statements directly in a switch are read.
    SmallVector<Variable*>* case_variables_ = nullptr;

private:
    const Stmt* parse_plain_jump(StmtKind kind);
    void check_labels_differ(std::vector<CaseLabel>& labels);

    Diagnostics& diagnostics_;
};

}  // namespace sheen::front
