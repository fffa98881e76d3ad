// A module's interface as JSON, in the form that SPIRV-Cross gives it. docs/reflection.md is the reference.
#pragma once

#include <string>

#include "back/spirv/declarations.h"

namespace sheen::spirv {

/// For a module that has been written. Its names are the IR's, whether or not the module keeps them.
std::string reflect(ir::Module& module, Declarations& declarations);

}  // namespace sheen::spirv
