// Copies code from one module into another.
#pragma once

#include "ir/module.h"

namespace sheen::library {

/// Copies a function and those that it calls, and gives the copy. Its instructions all get `loc`, and gain `flags`.
/// The code may use no globals, and no types but scalars, vectors, matrices and pointers to them.
ir::ValueId import_function(const ir::Module& source, ir::ValueId function, ir::Module& target, SourceLoc loc,
                            ir::InstFlags flags);

}  // namespace sheen::library
