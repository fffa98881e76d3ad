#include "driver/back_ends.h"

#include <algorithm>

#include "assembly/assembly.h"
#include "back/dxbc/steps.h"
#include "back/dxil/steps.h"
#include "back/nv50/compile.h"
#include "back/nv50/encoding.h"
#include "back/nv50/steps.h"
#include "back/spirv/steps.h"
#include "back/text/text.h"
#include "direct3d/foreign_types.h"
#include "driver/stages.h"
#include "dxbc/text.h"
#include "ir/text.h"
#include "passes/steps.h"

namespace sheen::driver {
namespace {

/// In the tools that sheen replaces, the bound is the optimiser's, and all HLSL goes through that.
void check_id_bound(std::span<const uint32_t> words, const Options& options, Diagnostics& diagnostics) {
    constexpr size_t bound_position = 3;
    const bool is_bounded = options.optimisation.level != passes::Level::None || options.language == Language::Hlsl;
    if (is_bounded && words.size() > bound_position && words[bound_position] > options.max_id_bound) {
        diagnostics.error({}, "failed to optimize: the module needs {} ids, but the options allow {}",
                          words[bound_position], options.max_id_bound);
    }
}

spirv::WriterOptions writer_options(const Options& options, const Origin& origin) {
    spirv::WriterOptions writing = {
        .target = options.environment,
        .keep_names = options.preserve_names.value_or(keeps_local_names(options)),
        .debug_sources = options.debug_info ? &origin.sources : nullptr,
        .debug_form = options.debug_info.value_or(spirv::DebugForm::Lines),
        .path_mappings = options.path_mappings,
        .preferences = options.spirv_preferences,
    };

    // A module that was read keeps its version, its names and its sources.
    if (origin.provenance) {
        writing.target = origin.provenance->target;
        writing.target.client = options.environment.client;
        writing.keep_names = !options.spirv.strip_debug_info;
        writing.debug_sources = origin.provenance->has_sources ? &origin.sources : nullptr;
    }
    return writing;
}

void write_spirv(passes::Runner& runner, const Options& options, const Origin& origin, Result& result) {
    spirv::WriterOptions writing = writer_options(options, origin);
    if (origin.provenance && runner.module.debug) {
        writing.debug_form = spirv::DebugForm::NonSemanticWithSource;
    }
    writing.reflection = options.reflect ? &result.reflection : nullptr;

    result.words = spirv::write(runner, writing);
    check_id_bound(result.words, options, runner.diagnostics);
    if (options.product == Product::Assembly && !runner.has_failed()) {
        result.text = assembly::disassemble(result.words);
    }
}

void write_nv50(passes::Runner& runner, const Options& options, const Origin& /*origin*/, Result& result) {
    const nv50::Options settings = {
        .strict_floats = options.optimisation.strict_floats || options.optimisation.level == passes::Level::None,
        .disabled = options.disabled_on_nv50,
    };
    std::optional<nv50::Program> program = nv50::compile(runner, settings);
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

direct3d::Description description_for(passes::Runner& runner, const Options& options, const Origin& origin) {
    direct3d::refuse_foreign_types(runner.module, runner.diagnostics);
    if (runner.has_failed()) {
        return {};
    }
    return origin.description != nullptr
               ? std::move(*origin.description)
               : direct3d::describe_module(runner.module, options.shader_model, runner.diagnostics);
}

void write_dxbc(passes::Runner& runner, const Options& options, const Origin& origin, Result& result) {
    direct3d::Description description = description_for(runner, options, origin);
    if (runner.has_failed()) {
        return;
    }
    const direct3d::Parts parts = dxbc::compile(runner, description, options.optimisation, options.dxbc);
    if (options.product == Product::Assembly) {
        result.text = dxbc::list_container(parts).value_or("");
    } else {
        result.words = direct3d::write_container(parts);
    }
}

void write_dxil(passes::Runner& runner, const Options& options, const Origin& origin, Result& result) {
    direct3d::Description description = description_for(runner, options, origin);
    if (runner.has_failed()) {
        return;
    }
    dxil::Options settings = options.dxil;
    settings.writes_listing = settings.writes_listing || options.product == Product::Assembly;
    dxil::Product product = dxil::compile(runner, description, options.optimisation, settings);
    result.text = std::move(product.listing);
    result.reflection_parts = std::move(product.reflection);
    result.root_signature = std::move(product.root_signature);
    if (options.product == Product::Words) {
        result.words = direct3d::write_container(product.parts);
    }
}

constexpr BackEnd dxil_back_end(std::string_view name, direct3d::Model model) {
    return {.target = Target::Dxil,
            .name = name,
            .suffix = "dxil",
            .shader_model = model,
            .steps = dxil::steps::all,
            .write = write_dxil};
}

constexpr BackEnd dxbc_back_end(std::string_view name, direct3d::Model model) {
    return {.target = Target::Dxbc,
            .name = name,
            .suffix = "dxbc",
            .shader_model = model,
            .steps = dxbc::steps::all,
            .write = write_dxbc};
}

void write_text(passes::Runner& runner, const Options& options, const Origin& /*origin*/, Result& result) {
    text::Product product = text::write(runner, options.text, options.optimisation, options.reflect);
    result.text = std::move(product.text);
    result.reflection = std::move(product.reflection);
}

constexpr BackEnd text_back_end(std::string_view name, text::Language language, uint16_t version) {
    constexpr std::string_view suffixes[] = {"glsl", "essl", "wgsl", "metal"};
    return {.target = Target::Text,
            .name = name,
            .suffix = suffixes[static_cast<size_t>(language)],
            .dialect = {language, version},
            .steps = text::steps::all,
            .write = write_text};
}

constexpr BackEnd back_ends[] = {
    {.target = Target::Spirv, .name = "spirv", .suffix = "spv", .steps = spirv::steps::all, .write = write_spirv},
    {
        .target = Target::Nv50,
        .name = "nv50",
        .suffix = "nv50",
        .is_machine_code = true,
        .assumes_opengl = true,
        .steps = nv50::steps::all,
        .write = write_nv50,
    },
    dxbc_back_end("dxbc-4.0", direct3d::Model::Sm40),
    dxbc_back_end("dxbc-4.1", direct3d::Model::Sm41),
    dxbc_back_end("dxbc-5.0", direct3d::Model::Sm50),
    dxbc_back_end("dxbc-5.1", direct3d::Model::Sm51),
    dxil_back_end("dxil-6.0", direct3d::Model::Sm60),
    dxil_back_end("dxil-6.1", direct3d::Model::Sm61),
    dxil_back_end("dxil-6.2", direct3d::Model::Sm62),
    dxil_back_end("dxil-6.3", direct3d::Model::Sm63),
    dxil_back_end("dxil-6.4", direct3d::Model::Sm64),
    dxil_back_end("dxil-6.5", direct3d::Model::Sm65),
    dxil_back_end("dxil-6.6", direct3d::Model::Sm66),
    dxil_back_end("dxil-6.7", direct3d::Model::Sm67),
    dxil_back_end("dxil-6.8", direct3d::Model::Sm68),
    text_back_end("glsl-330", text::Language::Glsl, 330),
    text_back_end("glsl-400", text::Language::Glsl, 400),
    text_back_end("glsl-410", text::Language::Glsl, 410),
    text_back_end("glsl-420", text::Language::Glsl, 420),
    text_back_end("glsl-430", text::Language::Glsl, 430),
    text_back_end("glsl-440", text::Language::Glsl, 440),
    text_back_end("glsl-450", text::Language::Glsl, 450),
    text_back_end("glsl-460", text::Language::Glsl, 460),
    text_back_end("essl-300", text::Language::Essl, 300),
    text_back_end("essl-310", text::Language::Essl, 310),
    text_back_end("essl-320", text::Language::Essl, 320),
    text_back_end("wgsl", text::Language::Wgsl, 0),
    text_back_end("msl-2.0", text::Language::Msl, 200),
    text_back_end("msl-2.1", text::Language::Msl, 210),
    text_back_end("msl-2.2", text::Language::Msl, 220),
    text_back_end("msl-2.3", text::Language::Msl, 230),
    text_back_end("msl-2.4", text::Language::Msl, 240),
    text_back_end("msl-3.0", text::Language::Msl, 300),
    text_back_end("msl-3.1", text::Language::Msl, 310),
};

}  // namespace

std::span<const BackEnd> all_back_ends() {
    return back_ends;
}

const BackEnd& back_end_for(const Options& options) {
    return *std::ranges::find_if(back_ends, [&](const BackEnd& back_end) {
        const bool has_language = back_end.dialect.language == options.text.dialect.language;
        return back_end.target == options.target && (options.target != Target::Text || has_language);
    });
}

std::vector<passes::Step> all_steps() {
    std::vector<passes::Step> steps;
    for (const passes::Pass& pass : passes::all_passes()) {
        steps.push_back({pass.name, pass.summary});
    }
    for (const passes::Step* step : passes::steps::all) {
        steps.push_back(*step);
    }
    for (const BackEnd& back_end : back_ends) {
        for (const passes::Step* step : back_end.steps) {
            if (std::ranges::find(steps, step->name, &passes::Step::name) == steps.end()) {
                steps.push_back(*step);
            }
        }
    }
    return steps;
}

void write_product(passes::Runner& runner, const Options& options, const Origin& origin, Result& result) {
    const BackEnd& back_end = back_end_for(options);
    if (options.product == Product::Ir) {
        result.text = ir::print_module(runner.module);
    } else if ((options.product == Product::Json || options.statistics) && !back_end.is_machine_code) {
        runner.diagnostics.error({}, "--emit=json and --stats need --target=nv50");
    } else if (options.dxil.writes_parts_apart && options.target != Target::Dxil) {
        runner.diagnostics.error({}, "-Fre, -Frs and -Fsh apply only to DXIL");
    } else {
        back_end.write(runner, options, origin, result);
    }
}

}  // namespace sheen::driver
