// Follows the SPIR-V grammar along a list of operands, to tell what each one is.
#pragma once

#include <span>

#include "grammar/grammar.h"
#include "ir/module.h"

namespace sheen::ir {

/// An enumerant brings operands of its own, so what comes next depends on what has been passed.
class OperandKinds {
public:
    OperandKinds() = default;

    /// For what follows an enumerant, which may be null if the grammar does not know it.
    explicit OperandKinds(const spv::Enumerant* enumerant) { expect_operands_of(enumerant); }

    /// For one enumerant or mask of `kind`, and what follows it.
    explicit OperandKinds(spv::Kind kind) : pending_{{kind, spv::Quantifier::One}} {}

    /// For an instruction of the IR. The grammar expects nothing of one without a counterpart.
    OperandKinds(Op op, uint32_t detail);

    /// Past the grammar's last operand, every further one is an `IdRef`.
    spv::Kind next() const { return pending_.empty() ? spv::Kind::IdRef : pending_.back().kind; }

    spv::Category next_category() const { return spv::info(next()).category; }

    bool allows_more() const { return !pending_.empty(); }
    bool needs_more() const { return !pending_.empty() && pending_.back().quantifier == spv::Quantifier::One; }

    void pass(const Module& module, ValueId operand);

private:
    void expect_operands_of(const spv::Enumerant* enumerant);

    SmallVector<spv::Operand, 16> pending_;  ///< The next one is last.
};

/// The kind of the mask that the hints of a construct or function begin with.
constexpr spv::Kind hint_kind(Op op) {
    if (op == Op::Function) {
        return spv::Kind::FunctionControl;
    }
    return op == Op::Loop ? spv::Kind::LoopControl : spv::Kind::SelectionControl;
}

}  // namespace sheen::ir
