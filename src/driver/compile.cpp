#include "driver/compile.h"

#include "assembly/assembly.h"
#include "driver/back_ends.h"
#include "driver/shared_work.h"
#include "driver/stages.h"
#include "front/common/preprocessor/encoding.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "passes/late_checks.h"
#include "passes/legalise_resources.h"
#include "passes/place/place.h"

namespace sheen::driver {
namespace {

class Compilation {
public:
    Compilation(const Options& options, Result& result)
        : options_(options),
          result_(result),
          context_{*result.sources, diagnostics_, front_end_settings(options)},
          origin_{*result.sources} {}

    void run(Input input) {
        prepare_for_debugger(module_, options_);
        if (options_.language == Language::Glsl) {
            read_glsl(source_for(std::move(input), options_));
        } else if (options_.language == Language::Hlsl) {
            read_hlsl(std::move(input));
        } else if (can_read_module(input)) {
            read_module(std::move(input));
        }

        const bool has_module = options_.product != Product::PreprocessedText && options_.product != Product::Nothing &&
                                options_.language != Language::SpirvAssembly;
        if (has_module && late_checks_) {
            passes::run_late_checks(runner_, options_.optimisation, *late_checks_);
        } else if (has_module) {
            runner_.run(passes_for(options_), options_.optimisation);
        }
        if (has_module && !runner_.has_failed()) {
            write();
        }
        result_.snapshots = std::move(runner_.snapshots);
        result_.timings = std::move(runner_.timings);
        result_.diagnostics = apply_policy(diagnostics_, options_.warnings);
        result_.dependencies = dependencies_in(context_.sources);
    }

private:
    void read_glsl(front::PreprocessorInput source) {
        const glsl::Options& options = options_.glsl;
        if (options_.product == Product::PreprocessedText) {
            result_.text = glsl::preprocess_only(std::move(source), options, context_);
            runner_.end_stage("preprocessor");
        } else if (options_.product == Product::Nothing) {
            glsl::check(std::move(source), options, context_);
            runner_.end_stage("front end");
        } else {
            const ir::Placement placement = glsl::compile(std::move(source), options, context_, module_);
            end_front_end();
            passes::place_interface(runner_, placement);
        }
    }

    void read_hlsl(Input input) {
        hlsl::SoundBodies* const sound = input.shared_work != nullptr ? &input.shared_work->sound_bodies : nullptr;
        front::PreprocessorInput source = source_for(std::move(input), options_);
        const hlsl::Options& options = options_.hlsl;
        if (options_.product == Product::PreprocessedText) {
            result_.text = hlsl::preprocess_only(std::move(source), options, context_);
            return runner_.end_stage("preprocessor");
        }

        hlsl::Unfinished unfinished = hlsl::compile(std::move(source), options, context_, module_, sound);
        end_front_end();
        if (unfinished.description) {
            origin_.description = &description_.emplace(std::move(*unfinished.description));
        } else {
            passes::place_interface(runner_, unfinished.placement);
        }
        late_checks_ = unfinished.late_checks;
        passes::legalise_resources(runner_, unfinished.pools, options_.optimisation);
    }

    bool can_read_module(const Input& input) {
        if (options_.product == Product::PreprocessedText) {
            diagnostics_.error({}, "only GLSL and HLSL can be preprocessed");
        } else if (!context_.sources.has_room_for(2 * input.bytes.size())) {
            diagnostics_.error({}, "the file is too large");
        }
        return !diagnostics_.has_errors();
    }

    void read_module(Input input) {
        if (options_.language == Language::Spirv) {
            read_spirv(std::move(input));
        } else {
            const std::string_view text = context_.sources.keep(front::pp::decode_source(std::move(input.bytes)));
            const SourceFile& file = context_.sources.add(std::move(input.name), text);
            options_.language == Language::Ir ? read_ir(file) : assemble(file);
        }
        runner_.end_stage("front end");
    }

    void read_ir(const SourceFile& file) {
        ir::read_module(file, module_, diagnostics_);
        if (!diagnostics_.has_errors()) {
            ir::validate(module_, diagnostics_);
        }
    }

    /// As in glslc, the words are what the text says, and no pass sees them.
    void assemble(const SourceFile& file) {
        if (options_.product != Product::Words || options_.target != Target::Spirv || options_.reflect) {
            diagnostics_.error({}, "SPIR-V assembly can only be assembled");
        } else {
            result_.words = assembly::assemble(file, options_.environment.spirv_minor, diagnostics_);
        }
    }

    void read_spirv(Input input) {
        origin_.provenance =
            spirv::read(std::move(input.name), input.bytes, options_.spirv, context_.sources, module_, diagnostics_);

        const uint8_t minor = origin_.provenance->target.spirv_minor;
        if (!diagnostics_.has_errors() && minor > options_.newest_spirv_minor.value_or(UINT8_MAX)) {
            diagnostics_.error({}, "the module is SPIR-V 1.{}, but the target environment stops at 1.{}", minor,
                               *options_.newest_spirv_minor);
        }
    }

    void write() {
        if (options_.product == Product::Module) {
            result_.module = std::move(owned_module_);
        } else {
            write_product(runner_, options_, origin_, result_);
        }
        runner_.end_stage("back end");
    }

    void end_front_end() {
        runner_.end_stage("front end");
        runner_.check_work_of("the front end");
    }

    const Options& options_;
    Result& result_;
    Diagnostics diagnostics_;
    front::Context context_;
    Origin origin_;
    std::optional<direct3d::Description> description_;
    std::optional<ir::LateChecks> late_checks_;
    std::unique_ptr<ir::Module> owned_module_{new ir::Module};  // `make_unique` would clear its tables first.
    ir::Module& module_ = *owned_module_;
    passes::Runner runner_{module_, diagnostics_, options_.watch};
};

}  // namespace

size_t Result::count(Severity severity) const {
    return static_cast<size_t>(std::ranges::count(diagnostics, severity, &Diagnostic::severity));
}

Result compile(Input input, const Options& options) {
    Result result{.sources = std::make_unique<Sources>()};
    Compilation(options, result).run(std::move(input));
    return result;
}

}  // namespace sheen::driver
