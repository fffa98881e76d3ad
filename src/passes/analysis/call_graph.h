// Which functions refer to which.
#pragma once

#include <vector>

#include "ir/module.h"

namespace sheen::passes {

/// Calls `visit(function)` for each function among the operands of `inst`.
template <typename Visit>
void for_each_function_operand(const ir::Module& module, ir::ValueId inst, Visit visit) {
    const ir::Op op = module[inst].op;
    if (op != ir::Op::Call && op != ir::Op::Generic && op != ir::Op::Extended) {
        return;
    }
    for (const ir::ValueId operand : module.operands(inst)) {
        if (module[operand].op == ir::Op::Function) {
            visit(operand);
        }
    }
}

/// The functions that are wanted for their own sake: the entry points, or all if the module has none.
std::vector<ir::ValueId> root_functions(const ir::Module& module);

/// The roots and all that they refer to, each function after those that it refers to.
std::vector<ir::ValueId> reachable_functions(const ir::Module& module);

}  // namespace sheen::passes
