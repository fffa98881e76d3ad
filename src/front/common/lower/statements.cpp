// Lowers statements to constructs.

#include <algorithm>
#include <utility>

#include "front/common/lower/lowering.h"
#include "ir/limits.h"

namespace sheen::front {
namespace {

/// A longer else-if chain becomes a flat list of ifs that leave one block, so that nothing recurses along it.
constexpr size_t max_nested_branches = 8;

}  // namespace

void Lowering::lower(Statements statements) {
    for (const Stmt* statement : statements) {
        lower(*statement);
    }
}

void Lowering::lower(const Stmt& statement) {
    if (builder_.is_terminated() || is_too_deep_) {
        return;
    }
    builder_.loc = statement.loc;

    switch (statement.kind) {
    case StmtKind::Expression:
        lower_expression_statement(*static_cast<const ExprStmt&>(statement).expr);
        break;
    case StmtKind::Declare:
        lower_declaration(static_cast<const DeclareStmt&>(statement));
        break;
    case StmtKind::Block:
        lower(static_cast<const BlockStmt&>(statement).statements);
        break;
    case StmtKind::If:
        if (const auto& chain = static_cast<const IfStmt&>(statement); chain.branches.size() > max_nested_branches) {
            lower_flat_ifs(chain);
        } else {
            lower_nested_ifs(chain, 0);
        }
        break;
    case StmtKind::Loop:
        lower_loop(static_cast<const LoopStmt&>(statement));
        break;
    case StmtKind::Switch:
        lower_switch(static_cast<const SwitchStmt&>(statement));
        break;
    case StmtKind::Break:
        builder_.exit(break_target_);
        break;
    case StmtKind::Continue:
        builder_.exit(continue_target_);
        break;
    case StmtKind::Return: {
        const Expr* expr = static_cast<const ExprStmt&>(statement).expr;
        const ir::ValueId value = expr != nullptr ? value_of(*expr) : ir::ValueId();
        builder_.exit(function_, ir::Values(&value, value ? 1 : 0));
        break;
    }
    }
}

void Lowering::lower_expression_statement(const Expr& expr) {
    if (expr.is(ExprKind::Operation) && ir::info(expr.op).traits.has(ir::Trait::Terminator)) {
        lower_operation(expr, {});
    } else {
        place_of(expr);
    }
}

void Lowering::lower_declaration(const DeclareStmt& declaration) {
    const Expr* initialiser = declaration.initialiser;
    declare_local(*declaration.variable, initialiser != nullptr ? value_of(*initialiser) : ir::ValueId());
}

void Lowering::lower_nested_ifs(const IfStmt& statement, size_t first_branch) {
    const IfStmt::Branch& branch = statement.branches[first_branch];
    const ir::ValueId construct = enter(builder_.if_else(value_of(*branch.condition)));
    set_hints(construct, branch.hints);
    lower_region(module_.regions(construct)[0], branch.body, construct);

    const ir::RegionId otherwise = module_.regions(construct)[1];
    if (first_branch + 1 < statement.branches.size()) {
        builder_.cursor = ir::Cursor::end(otherwise);
        lower_nested_ifs(statement, first_branch + 1);
        builder_.exit(construct);
    } else {
        lower_region(otherwise, statement.otherwise, construct);
    }
    leave(construct);
}

void Lowering::lower_flat_ifs(const IfStmt& statement) {
    const ir::ValueId chain = enter(builder_.block());
    for (const IfStmt::Branch& branch : statement.branches) {
        builder_.cursor = ir::Cursor::end(module_.body(chain));
        const ir::ValueId construct = enter(builder_.if_else(value_of(*branch.condition)));
        set_hints(construct, branch.hints);
        lower_region(module_.regions(construct)[0], branch.body, chain);
        lower_region(module_.regions(construct)[1], nullptr, construct);
        leave(construct);
    }
    lower_region(module_.body(chain), statement.otherwise, chain);
    leave(chain);
}

void Lowering::lower_loop(const LoopStmt& loop) {
    const ir::ValueId construct = enter(builder_.loop());
    set_hints(construct, loop.hints);
    builder_.cursor = ir::Cursor::end(module_.body(construct));
    if (!loop.tests_last) {
        lower_loop_test(loop, construct);
    }

    const ir::ValueId outer_break = std::exchange(break_target_, construct);
    if (loop.is_continued) {
        const ir::ValueId body = enter(builder_.block());
        const ir::ValueId outer_continue = std::exchange(continue_target_, body);
        lower_region(module_.body(body), loop.body, body);
        continue_target_ = outer_continue;
        leave(body);
    } else {
        lower(*loop.body);
    }
    break_target_ = outer_break;

    if (!builder_.is_terminated()) {
        if (loop.step != nullptr) {
            place_of(*loop.step);
        }
        if (loop.tests_last) {
            lower_loop_test(loop, construct);
        }
        builder_.repeat(construct);
    }
    leave(construct);
}

void Lowering::lower_loop_test(const LoopStmt& loop, ir::ValueId construct) {
    if (loop.prelude != nullptr) {
        lower(*loop.prelude);
    }
    if (loop.condition != nullptr) {
        const ir::ValueId test = enter(builder_.if_else(value_of(*loop.condition)));
        lower_region(module_.regions(test)[0], nullptr, test);
        lower_region(module_.regions(test)[1], nullptr, construct);
        leave(test);
    }
}

void Lowering::lower_switch(const SwitchStmt& statement) {
    const ir::ValueId selector = value_of(*statement.selector);
    for (Variable* variable : statement.variables) {
        declare_local(*variable, {});
    }

    const ir::ValueId construct = enter(builder_.switch_on(selector));
    set_hints(construct, statement.hints);
    const ir::ValueId outer_break = std::exchange(break_target_, construct);
    for (const SwitchStmt::Case& arm : statement.cases) {
        builder_.cursor = ir::Cursor::end(builder_.add_case(construct, arm.labels, arm.is_default));
        lower(arm.statements);
        if (&arm == &statement.cases.back()) {
            exit_unless_terminated(construct);
        } else if (!builder_.is_terminated()) {
            builder_.fallthrough(construct);
        }
    }
    if (std::ranges::none_of(statement.cases, &SwitchStmt::Case::is_default)) {
        lower_region(builder_.add_case(construct, {}, true), nullptr, construct);
    }
    break_target_ = outer_break;
    leave(construct);
}

void Lowering::set_hints(ir::ValueId construct, Hints hints) {
    module_.construct(construct).hints = module_.arena.copy(hints);
}

void Lowering::lower_region(ir::RegionId region, const Stmt* body, ir::ValueId then_exit) {
    builder_.cursor = ir::Cursor::end(region);
    if (body != nullptr) {
        lower(*body);
    }
    exit_unless_terminated(then_exit);
}

/// Counts a new construct as open until it is left. Past the limit, no more statements are lowered.
ir::ValueId Lowering::enter(ir::ValueId construct) {
    if (++depth_ > ir::max_nesting && !std::exchange(is_too_deep_, true)) {
        diagnostics_.error(module_[construct].loc, "control flow is nested more than {} deep", ir::max_nesting);
    }
    return construct;
}

void Lowering::leave(ir::ValueId construct) {
    --depth_;
    builder_.cursor = ir::Cursor::after(construct);
}

void Lowering::exit_unless_terminated(ir::ValueId construct) {
    if (!builder_.is_terminated()) {
        builder_.exit(construct);
    }
}

}  // namespace sheen::front
