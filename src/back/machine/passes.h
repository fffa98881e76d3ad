// The passes that take a function from SSA form to physical registers, in the order in which they run.
#pragma once

#include <optional>

#include "back/machine/ir.h"

namespace sheen::machine {

/// Removes the instructions and parameters that no effect depends on. Results that nothing reads become none.
void remove_dead_values(Function& function);

/// Orders each block's instructions so that few general registers are live at once.
void schedule(Function& function);

/// Gives each register of a small file one of the `count` physical ones from `first` on. Where they run out, a value is
/// dropped, and computed again when it is next needed. So its instruction must be pure, and read none of this file.
void assign_small_file(Function& function, File file, uint32_t first, uint32_t count);

/// What the allocator must know of a target.
struct RegisterModel {
    uint32_t limit = 0;  ///< How many general registers there are: at most 128.
    bool may_spill = true;

    /// The source that would best share a register with the result, or none.
    Register (*partner_of_result)(const Instruction& inst) = nullptr;

    Instruction (*load_spilled)(Register to, uint32_t offset) = nullptr;
    Instruction (*store_spilled)(Register from, uint32_t offset) = nullptr;
};

struct Allocation {
    uint32_t registers = 0;
    uint32_t spills = 0;  ///< Values that live in local memory.
};

/// Leaves SSA form and gives each general register a physical one. If they do not fit it gives nothing, and the
/// function is of no further use.
std::optional<Allocation> allocate(Function& function, const RegisterModel& model);

}  // namespace sheen::machine
