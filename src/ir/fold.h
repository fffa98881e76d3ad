// Constant folding, for front ends and passes alike.
#pragma once

#include "ir/module.h"

namespace sheen::ir {

/// The constant that a pure operation gives. None if an operand is neither a constant nor a literal, or if the
/// operation cannot be evaluated. Where the result is undefined, as for a division by zero, it is some fixed value.
ValueId fold(Module& module, Op op, TypeId type, Values operands);

}  // namespace sheen::ir
