// The SPIR-V back end.
#pragma once

#include <cstdint>
#include <vector>

#include "grammar/target.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace sheen::spirv {

struct WriterOptions {
    spv::Target target;
    bool keep_names = true;

    /// With these, the module carries its source text and the line of each instruction.
    const Sources* debug_sources = nullptr;
};

/// Legalises `module` for the target, which changes it, and encodes it. The words are of no use if an error was
/// reported: the target lacks something that the module needs, or a limit of SPIR-V was passed.
std::vector<uint32_t> write(ir::Module& module, const WriterOptions& options, Diagnostics& diagnostics);

}  // namespace sheen::spirv
