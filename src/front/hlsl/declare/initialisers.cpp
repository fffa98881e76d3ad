#include "front/hlsl/declare/initialisers.h"

#include <set>

namespace sheen::hlsl {
namespace {

using front::Expr;
using front::ExprKind;
using front::Function;
using front::Stmt;
using front::StmtKind;
using front::Variable;

/// Some of those that are added are null.
void add_expressions(const Stmt* statement, std::vector<const Expr*>& found) {
    const auto add_all = [&](front::Statements statements) {
        for (const Stmt* inner : statements) {
            add_expressions(inner, found);
        }
    };
    switch (statement != nullptr ? statement->kind : StmtKind::Break) {
    case StmtKind::Expression:
    case StmtKind::Return:
        return found.push_back(static_cast<const front::ExprStmt*>(statement)->expr);
    case StmtKind::Declare:
        return found.push_back(static_cast<const front::DeclareStmt*>(statement)->initialiser);
    case StmtKind::Block:
        return add_all(static_cast<const front::BlockStmt*>(statement)->statements);
    case StmtKind::If: {
        const auto& chain = *static_cast<const front::IfStmt*>(statement);
        for (const front::IfStmt::Branch& branch : chain.branches) {
            found.push_back(branch.condition);
            add_expressions(branch.body, found);
        }
        return add_expressions(chain.otherwise, found);
    }
    case StmtKind::Loop: {
        const auto& loop = *static_cast<const front::LoopStmt*>(statement);
        found.insert(found.end(), {loop.condition, loop.step});
        return add_all(std::array{loop.prelude, loop.body});
    }
    case StmtKind::Switch: {
        const auto& choice = *static_cast<const front::SwitchStmt*>(statement);
        found.push_back(choice.selector);
        for (const front::SwitchStmt::Case& arm : choice.cases) {
            add_all(arm.statements);
        }
        return;
    }
    case StmtKind::Break:
    case StmtKind::Continue:
        return;
    }
}

/// Whether this node may change anything but a local variable or `own`.
bool has_effect(const Expr& expr, const Variable* own) {
    if (expr.is(ExprKind::Operation)) {
        const ir::Traits traits = ir::Inst{.op = expr.op, .detail = expr.detail}.traits();
        return traits.has({ir::Trait::Writes, ir::Trait::Terminator});
    }
    if (!expr.is(ExprKind::Assign)) {
        return false;
    }
    const Expr* root = expr.operands[0];
    while (root->has_base() || (root->is(ExprKind::Bound) && !root->operands.empty())) {
        root = root->operands[0];
    }
    const bool is_own = root->is(ExprKind::Variable) && (root->variable == own || !root->variable->is_global());
    return !is_own && !root->is(ExprKind::Scratch);
}

/// A callee may write whatever it is given the address of.
bool passes_a_static(const Expr& call) {
    return std::ranges::any_of(call.operands, [](const Expr* argument) {
        const Variable* root =
            argument->is(ExprKind::AddressOf) ? front::root_variable(argument->operands[0]) : nullptr;
        return root != nullptr && root->is_global();
    });
}

}  // namespace

void Initialisers::add(const Variable* target, Expr* assignment) {
    all_.steps.push_back(assignment);
    targets_.push_back(target);
}

Initialisers::Mentions Initialisers::mentions_in(std::vector<const Expr*> roots, const Variable* own) {
    Mentions mentions;
    for (std::vector<const Expr*>& pending = roots; !pending.empty();) {
        const Expr* expr = pending.back();
        pending.pop_back();
        if (expr == nullptr || expr->is(ExprKind::Bound)) {
            continue;
        }
        if (expr->is(ExprKind::Variable) && expr->variable->is_global()) {
            mentions.globals.push_back(expr->variable);
        } else if (expr->is(ExprKind::Call) || expr->is(ExprKind::FunctionName)) {
            mentions.calls.push_back({expr->function, expr->loc});
            mentions.has_effect |= passes_a_static(*expr);
        }
        mentions.has_effect |= has_effect(*expr, own);
        pending.insert(pending.end(), expr->operands.begin(), expr->operands.end());
    }
    return mentions;
}

const Initialisers::Mentions& Initialisers::mentions_in(const Function& function) {
    const auto [entry, is_new] = of_functions_.try_emplace(&function);
    if (is_new) {
        std::vector<const Expr*> roots;
        add_expressions(function.body, roots);
        entry->second = mentions_in(std::move(roots), nullptr);

        // One that is never defined must still be reported.
        entry->second.has_effect |= function.body == nullptr;
    }
    return entry->second;
}

bool Initialisers::has_effect_through_calls(const Mentions& mentions) {
    std::set<const Function*> seen;
    for (std::vector<const Mentions*> pending = {&mentions}; !pending.empty();) {
        const Mentions& next = *pending.back();
        pending.pop_back();
        if (next.has_effect) {
            return true;
        }
        for (const Function::Call& call : next.calls) {
            if (seen.insert(call.callee).second) {
                pending.push_back(&mentions_in(*call.callee));
            }
        }
    }
    return false;
}

/// An instance of a template may add some between one entry point and the next.
void Initialisers::survey_new_assignments() {
    for (size_t index = of_assignments_.size(); index < targets_.size(); ++index) {
        of_assignments_.push_back(mentions_in({all_.steps[index]}, targets_[index]));
        assignments_to_.emplace(targets_[index], index);
        if (has_effect_through_calls(of_assignments_.back())) {
            with_effects_.push_back(index);
        }
    }
}

Initialisers::Prologue Initialisers::needed_by(const Function& entry) {
    survey_new_assignments();
    std::set<size_t> needed;
    std::set<const Function*> reached;
    std::vector<const Mentions*> pending = {&mentions_in(entry)};
    const auto need = [&](size_t index) {
        if (needed.insert(index).second) {
            pending.push_back(&of_assignments_[index]);
        }
    };

    std::ranges::for_each(with_effects_, need);
    while (!pending.empty()) {
        const Mentions& next = *pending.back();
        pending.pop_back();
        for (const Variable* global : next.globals) {
            const auto [first, last] = assignments_to_.equal_range(global);
            std::for_each(first, last, [&](const auto& assignment) { need(assignment.second); });
        }
        for (const Function::Call& call : next.calls) {
            if (reached.insert(call.callee).second) {
                pending.push_back(&mentions_in(*call.callee));
            }
        }
    }

    Prologue prologue;
    for (const size_t index : needed) {
        prologue.steps.push_back(all_.steps[index]);
        const std::vector<Function::Call>& calls = of_assignments_[index].calls;
        prologue.calls.insert(prologue.calls.end(), calls.begin(), calls.end());
    }
    return prologue;
}

}  // namespace sheen::hlsl
