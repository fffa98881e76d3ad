// Which generic instructions are subgroup operations.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/opcode.h"

namespace sheen::interp {

/// A bit for each lane of one subgroup.
using SubgroupMask = uint32_t;

bool is_subgroup_operation(spv::Op opcode);

/// Whether its first operand is the scope, which is always the subgroup.
bool has_scope_operand(spv::Op opcode);

/// What a reduction or scan combines values with; nothing for any other operation.
std::optional<ir::Op> combining_op(spv::Op opcode);

}  // namespace sheen::interp
