#include "driver/stages.h"

#include "ir/validate.h"

namespace sheen::driver {
namespace {

#ifdef NDEBUG
constexpr bool always_validate = false;
#else
constexpr bool always_validate = true;
#endif

}  // namespace

bool keeps_names(const Options& options) {
    return options.optimisation.level == passes::Level::None || options.debug_info;
}

glsl::Options front_end_options(const Options& options) {
    glsl::Options front_end = options.glsl;
    front_end.name_locals = keeps_names(options) || options.product == Product::Ir || !options.print_after.empty();
    return front_end;
}

std::span<const passes::Pass* const> passes_for(const Options& options) {
    return options.passes ? *options.passes : passes::pipeline_for(options.optimisation.level);
}

void check_work_of(const passes::Pass* pass, const ir::Module& module, const Options& options,
                   Diagnostics& diagnostics) {
    if (!(always_validate || options.validate) || diagnostics.has_errors()) {
        return;
    }
    Diagnostics faults;
    if (!ir::validate(module, faults)) {
        const std::string culprit = pass != nullptr ? format_text("the pass {}", pass->name) : "the front end";
        Diagnostic& error = diagnostics.error({}, "internal error: {} left invalid IR", culprit);
        for (const Diagnostic& fault : faults.all()) {
            error.note(fault.loc, "{}", fault.message);
        }
    }
}

spirv::WriterOptions writer_options(const Options& options, const Sources& sources) {
    return {
        .target = options.glsl.target,
        .keep_names = keeps_names(options) || options.preserve_names,
        .debug_sources = options.debug_info ? &sources : nullptr,
    };
}

std::vector<Diagnostic> apply_policy(const Diagnostics& diagnostics, WarningPolicy policy) {
    std::vector<Diagnostic> kept;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        if (diagnostic.severity == Severity::Warning && policy == WarningPolicy::Suppress) {
            continue;
        }
        kept.push_back(diagnostic);
        if (policy == WarningPolicy::Fail) {
            kept.back().severity = Severity::Error;
        }
    }
    return kept;
}

}  // namespace sheen::driver
