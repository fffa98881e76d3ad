// Conditions in a normal form, so that two spellings of one test, or of its opposite, can be told for what they are.
#pragma once

#include "ir/module.h"

namespace sheen::passes {

/// A comparison and its operands, or else any other boolean as `left` alone.
struct Test {
    ir::Op op = ir::Op::Replaced;
    ir::ValueId left;
    ir::ValueId right;

    friend bool operator==(const Test&, const Test&) = default;
};

/// A condition holds just when its test gives `outcome`.
struct Condition {
    Test test;
    bool outcome = true;
};

/// Exact for every input: the opposite of an ordered comparison of floats is an unordered one.
Condition condition_of(const ir::Module& module, ir::ValueId value);

/// What is left of a boolean when any `not` is taken off.
ir::ValueId without_negations(const ir::Module& module, ir::ValueId value);

}  // namespace sheen::passes
