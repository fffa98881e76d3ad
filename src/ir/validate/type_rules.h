// The operands and result that each opcode takes.
#pragma once

#include <string_view>

#include "ir/module.h"
#include "ir/operand_kinds.h"

namespace sheen::ir {

/// What is wrong, as the end of a sentence that begins with the name of its subject. It is empty if nothing is.
using Complaint = std::string_view;

/// Checks the number of operands, and that literals and strings stand where the grammar has them and nowhere else.
Complaint check_operand_kinds(const Module& module, Values operands, OperandKinds kinds);

/// For an instruction that is neither a construct nor a jump. The types of it and of its operands must be sound.
Complaint check_types(const Module& module, ValueId value);

/// Checks the parts that a `construct` or a constant makes a value of `type` from.
Complaint check_parts(const Module& module, TypeId type, Values parts);

}  // namespace sheen::ir
