#pragma once

#include <optional>

#include "back/nv50/select/arithmetic.h"
#include "ir/opcode.h"

namespace sheen::nv50 {

/// One component of an operation that works on each by itself. Nothing if the chip cannot do it.
std::optional<Operand> select_scalar(Arithmetic& out, ir::Op op, std::span<const Operand> operands);

}  // namespace sheen::nv50
