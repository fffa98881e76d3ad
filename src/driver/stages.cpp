#include "driver/stages.h"

#include "driver/shared_work.h"

namespace sheen::driver {

bool keeps_local_names(const Options& options) {
    return options.optimisation.level == passes::Level::None || options.debug_info || options.target == Target::Text;
}

front::PreprocessorInput source_for(Input input, const Options& options) {
    return {std::move(input.name),
            std::move(input.bytes),
            options.definitions,
            input.includes,
            input.shared_work != nullptr ? &input.shared_work->lexed_files : nullptr,
            options.preamble,
            options.ignores_line_directives,
            options.hlsl.root_signature_macro};
}

front::Settings front_end_settings(const Options& options) {
    // SPIR-V 1.6 retires OpKill, and there the replaced tools demote.
    const bool lacks_kill = options.environment.spirv_minor >= 6;
    const bool shows_ir = options.product == Product::Ir || !options.watch.print_after.empty();
    return {.environment = options.environment,
            .discard_demotes = options.discard_demotes || lacks_kill,
            .names_locals = keeps_local_names(options) || shows_ir};
}

void prepare_for_debugger(ir::Module& module, const Options& options) {
    // Source text names its values after the variables that held them.
    const bool has_debugger = options.debug_info.value_or(spirv::DebugForm::Lines) != spirv::DebugForm::Lines;
    if (has_debugger || options.target == Target::Text) {
        module.debug.emplace().command_line = options.command_line;
    }
}

std::span<const passes::Pass* const> passes_for(const Options& options) {
    return options.passes ? *options.passes : passes::pipeline_for(options.optimisation.level);
}

std::vector<std::string> dependencies_in(const Sources& sources) {
    std::vector<std::string> dependencies;
    SymbolTable names;
    for (size_t index = 0; index < sources.file_count(); ++index) {
        const SourceFile& file = sources.file(index);
        if (file.included_from && file.name != front::preamble_name && !names.find(file.name)) {
            names.intern(file.name);
            dependencies.push_back(file.name);
        }
    }
    return dependencies;
}

std::vector<Diagnostic> apply_policy(const Diagnostics& diagnostics, WarningPolicy policy) {
    std::vector<Diagnostic> kept;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        if (diagnostic.severity == Severity::Warning && policy == WarningPolicy::Suppress) {
            continue;
        }
        kept.push_back(diagnostic);
        if (policy == WarningPolicy::Fail && !diagnostic.is_remark) {
            kept.back().severity = Severity::Error;
        }
    }
    return kept;
}

}  // namespace sheen::driver
