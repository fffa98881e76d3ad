#include "driver/link.h"

#include <algorithm>

#include "driver/stages.h"

namespace sheen::driver {
namespace {

/// The stages are listed in the order of the pipeline, except that task and mesh shaders come first.
int position_of(front::Stage stage) {
    const bool comes_first = stage == front::Stage::Task || stage == front::Stage::Mesh;
    return static_cast<int>(stage) - (comes_first ? static_cast<int>(front::stage_count) : 0);
}

}  // namespace

Program link(std::vector<Unit> units, const Options& options, const LinkOptions& /*link_options*/) {
    Program program{.sources = std::make_unique<Sources>()};
    Diagnostics diagnostics;
    front::Context context{*program.sources, diagnostics};

    std::ranges::stable_sort(units, {}, [](const Unit& unit) { return position_of(unit.stage); });
    std::vector<glsl::StageSources> stages;
    for (Unit& unit : units) {
        if (stages.empty() || stages.back().stage != unit.stage) {
            program.stages.push_back({unit.stage, std::make_unique<ir::Module>()});
            stages.push_back({unit.stage, {}, program.stages.back().module.get()});
        }
        stages.back().units.push_back(
            {std::move(unit.input.name), std::move(unit.input.bytes), options.definitions, unit.input.includes});
    }

    program.outcome = glsl::link(stages, front_end_options(options), context);
    for (size_t index = 0; index < stages.size() && !diagnostics.has_errors(); ++index) {
        program.stages[index].uniforms = std::move(stages[index].uniforms);
        ir::Module& module = *program.stages[index].module;
        check_work_of(nullptr, module, options, diagnostics);
        for (const passes::Pass* pass : passes_for(options)) {
            if (!diagnostics.has_errors()) {
                pass->run(module, options.optimisation);
                check_work_of(pass, module, options, diagnostics);
            }
        }
    }
    if (diagnostics.has_errors() && program.outcome == Program::Outcome::Linked) {
        program.outcome = Program::Outcome::CompileError;
    }
    program.diagnostics = apply_policy(diagnostics, options.warnings);
    return program;
}

}  // namespace sheen::driver
