#include "passes/pipeline.h"

namespace sheen::passes {

std::span<const Pass> all_passes() {
    return {};
}

const Pass* find_pass(std::string_view) {
    return nullptr;
}

std::span<const Pass* const> pipeline_for(Level) {
    return {};
}

}  // namespace sheen::passes
