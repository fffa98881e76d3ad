#include "driver/machine_code.h"

#include "back/nv50/compile.h"
#include "back/nv50/encoding.h"

namespace sheen::driver {

void write_nv50(ir::Module& module, const Options& options, Diagnostics& diagnostics, Result& result) {
    nv50::Options settings = options.nv50;
    settings.strict_floats = options.optimisation.strict_floats || options.optimisation.level == passes::Level::None;
    std::optional<nv50::Program> program = nv50::compile(module, settings, diagnostics);
    if (!program) {
        return;
    }

    if (options.statistics) {
        result.statistics = nv50::describe_statistics(*program);
    }
    if (options.product == Product::Assembly) {
        result.text = nv50::disassemble(program->code, program->stage);
    } else if (options.product == Product::Json) {
        result.text = nv50::to_json(*program);
    } else {
        result.words = std::move(program->code);
    }
}

}  // namespace sheen::driver
