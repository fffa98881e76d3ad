#include "back/spirv/writer.h"

namespace sheen::spirv {

std::vector<uint32_t> write(ir::Module&, const WriterOptions&, Diagnostics& diagnostics) {
    diagnostics.error({}, "SPIR-V output is not supported yet");
    return {};
}

}  // namespace sheen::spirv
