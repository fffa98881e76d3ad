// Source texts and lines, which may stand almost anywhere in a module and would be in every other reader's way.
#pragma once

#include "front/spirv/binary.h"
#include "front/spirv/reader.h"

namespace sheen::spirv::reading {

/// Takes them out of `binary` and, unless they are to be stripped, gives them to `sources`. Gives whether it did that
/// with any. Debug information in an extended instruction set is taken out with a warning, as no pass maintains it.
bool take_debug_info(Binary& binary, const ReaderOptions& options, Sources& sources, ir::Module& module,
                     Diagnostics& diagnostics);

}  // namespace sheen::spirv::reading
