#pragma once

#include "back/machine/passes.h"

namespace sheen::machine {

/// Moves values to local memory until at most `goal` registers are live at any point, apart from the brief ones that
/// this brings in. Gives how many went. A register beyond the end of `is_spillable` stays.
uint32_t spill(Function& function, const RegisterModel& model, uint32_t goal, const std::vector<bool>& is_spillable);

}  // namespace sheen::machine
