// Which IR operation says what a SPIR-V instruction says.
#pragma once

#include "front/spirv/definitions.h"

namespace sheen::spirv::reading {

struct Operation {
    ir::Op op = ir::Op::Generic;
    ir::ValueList operands;
    uint32_t detail = 0;
};

/// Reads the operands of `opcode`, in a function or a specialization expression. What has no row in the IR's table is
/// `generic` or `extended`.
Operation read_operation(Definitions& definitions, spv::Op opcode, Operands& operands);

/// The same instruction as one of the long tail.
Operation as_long_tail(ir::Module& module, const Operation& operation);

bool is_terminator(spv::Op opcode);

}  // namespace sheen::spirv::reading
