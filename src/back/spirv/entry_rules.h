// The rules that depend on what an entry point reaches once the passes have run, which no front end can know.
#pragma once

#include "back/spirv/features.h"

namespace sheen::spirv {

struct Reach {
    ir::Values all;   ///< The functions of an entry point, and the global variables of its interface, once each.
    ir::Values used;  ///< Those that its code names, perhaps several times.
};

void check_entry_point(const ir::Module& module, const ir::EntryPoint& entry, Reach reach, const Features& features,
                       Diagnostics& diagnostics);

}  // namespace sheen::spirv
