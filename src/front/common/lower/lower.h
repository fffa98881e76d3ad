// From the typed tree to IR.
#pragma once

#include "front/common/lower/type_lowering.h"
#include "front/common/tree.h"
#include "support/diagnostics.h"

namespace sheen::front {

/// Adds the globals, the entry point and the functions that it reaches. `program` must be free of errors and recursion.
/// Without `name_locals`, a local that never changes gets no variable either.
void lower(const Program& program, TypeLowering& types, bool name_locals, ir::Module& module, Diagnostics& diagnostics);

}  // namespace sheen::front
