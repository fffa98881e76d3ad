// Which constructs must gather a warp's threads at their ends, and with what.
#pragma once

#include "ir/module.h"

namespace sheen::nv50 {

enum class Bracket : uint8_t {
    None,   ///< Plain branches.
    Join,   ///< `joinat` before the construct, and `join` after it.
    Break,  ///< `breakaddr` before the loop, and `break` for each exit.
};

struct Convergence {
    SideTable<ir::ValueId, bool> varies;  ///< Whether threads that run together may disagree on a value.
    SideTable<ir::ValueId, Bracket> brackets;
};

/// May rewrite exits of several levels.
Convergence plan_convergence(ir::Module& module, ir::ValueId function);

}  // namespace sheen::nv50
