#include "front/glsl/glsl.h"

namespace sheen::glsl {

void compile(front::PreprocessorInput, const Options&, front::Context& context, ir::Module&) {
    context.diagnostics.error({}, "GLSL input is not supported yet");
}

std::string preprocess_only(front::PreprocessorInput, const Options&, front::Context& context) {
    context.diagnostics.error({}, "GLSL input is not supported yet");
    return {};
}

}  // namespace sheen::glsl
