#include "front/glsl/glsl.h"

#include "front/common/lower/lower.h"
#include "front/glsl/parse/parser.h"

namespace sheen::glsl {
namespace {

Availability availability_of(Stage stage) {
    if (feature::ray_stages.has(stage)) {
        return feature::since(460);
    }
    switch (stage) {
    case Stage::TessControl:
    case Stage::TessEvaluation:
        return feature::tessellation;
    case Stage::Geometry:
        return feature::geometry;
    case Stage::Compute:
        return feature::since(420, 310).or_with(Extension::ARB_compute_shader);
    case Stage::Task:
    case Stage::Mesh:
        return feature::mesh;
    default:
        return feature::always;
    }
}

}  // namespace

void compile(front::PreprocessorInput input, const Options& options, front::Context& context, ir::Module& module) {
    Language language(options, context);
    const front::Preprocessed preprocessed = front::preprocess(std::move(input), language, context);
    if (context.diagnostics.has_errors() || !language.survey(preprocessed.directives, module)) {
        return;
    }

    Unit unit(preprocessed.tokens, language, options, context, module);
    if (!Parser(unit, preprocessed.directives).parse_shader() || context.diagnostics.has_errors()) {
        return;
    }
    unit.require(availability_of(language.stage()), {}, format_text("the {} stage", info(language.stage()).name));
    finish_interface(unit);
    if (!context.diagnostics.has_errors()) {
        front::lower(unit.program, unit.tree.lowered_types, options.name_locals, module, context.diagnostics);
    }
}

std::string preprocess_only(front::PreprocessorInput input, const Options& options, front::Context& context) {
    Language language(options, context);
    return front::print_preprocessed(front::preprocess(std::move(input), language, context), language, context);
}

}  // namespace sheen::glsl
