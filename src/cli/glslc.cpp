// What glslc makes of its flags and of its inputs' names.
#include "cli/glslc.h"

#include "cli/glslc_flags.h"
#include "cli/output_formats.h"
#include "driver/file.h"

namespace sheen::cli {
namespace {

using Dependencies = GlslcFlags::Dependencies;

struct FileName {
    std::string_view stem;
    std::string_view suffix;  ///< Without its dot.
};

FileName split_name(std::string_view path) {
    const std::string_view name = path.substr(driver::folder_of(path).size());
    const size_t dot = name.rfind('.');
    return dot == std::string_view::npos ? FileName{name} : FileName{name.substr(0, dot), name.substr(dot + 1)};
}

std::optional<front::Stage> stage_with_suffix(std::string_view suffix) {
    const std::optional<front::Stage> stage = front::stage_named(suffix);
    return stage && front::info(*stage).suffix == suffix ? stage : std::nullopt;
}

/// By `x.frag` or `x.frag.glsl`.
std::optional<front::Stage> stage_of_file(std::string_view path) {
    const FileName name = split_name(path);
    return stage_with_suffix(name.suffix == "glsl" || name.suffix == "hlsl" ? split_name(name.stem).suffix
                                                                            : name.suffix);
}

driver::Language language_of_file(std::string_view path) {
    const std::string_view suffix = split_name(path).suffix;
    if (suffix == "hlsl") {
        return driver::Language::Hlsl;
    }
    if (suffix == "ir") {
        return driver::Language::Ir;
    }
    return suffix == "spv" ? driver::Language::Spirv : driver::Language::Glsl;
}

std::string_view suffix_of_words(const GlslcFlags& flags) {
    return flags.options.target == driver::Target::Nv50 ? "nv50" : "spv";
}

/// In the current folder. A suffix is replaced, unless it gives the stage.
std::string output_named_after(std::string_view path, const GlslcFlags& flags) {
    const FileName name = split_name(path);
    return stage_with_suffix(name.suffix) ? format_text("{}.{}.{}", name.stem, name.suffix, suffix_of_words(flags))
                                          : format_text("{}.{}", name.stem, suffix_of_words(flags));
}

/// Empty if the flags go together.
std::string_view find_conflict(const GlslcFlags& flags) {
    const bool makes_spirv = flags.options.product == driver::Product::Spirv;
    const bool has_several_inputs = flags.inputs.size() > 1 && !flags.invocation.linking;
    const bool names_depfile = flags.depfile || flags.depfile_target;

    if (flags.inputs.empty()) {
        return "no input files";
    }
    if (has_several_inputs && makes_spirv && !flags.compile_separately) {
        return "linking multiple files is not supported. Use -c to compile files individually.";
    }
    if (has_several_inputs && flags.output) {
        return "cannot specify -o when generating multiple output files";
    }
    if (has_several_inputs && names_depfile) {
        return "cannot specify -MF or -MT with more than one input file";
    }
    if ((names_depfile || flags.has_phony_targets) && flags.dependencies == Dependencies::None) {
        return "to generate dependencies you must specify either -M (-MM) or -MD";
    }
    if (flags.invocation.word_format != WordFormat::Binary && !makes_spirv) {
        return "-mfmt applies only when the output is SPIR-V";
    }
    return {};
}

std::string_view find_conflict_with(Command command, const GlslcFlags& flags) {
    if (command != Command::Link && flags.link_options.optimise_interfaces) {
        return "--optimise-interfaces is a flag of 'sheen link'";
    }
    if (command != Command::Compile &&
        (flags.preprocess_only || flags.compile_separately || flags.dependencies != Dependencies::None)) {
        return "-E, -c and the -M flags do not apply to this command";
    }
    const driver::Product product = flags.options.product;
    if (command == Command::Link && (flags.options.target != driver::Target::Spirv || flags.options.statistics ||
                                     product == driver::Product::Assembly || product == driver::Product::Json)) {
        return "'sheen link' writes only SPIR-V or IR";
    }
    if (command == Command::Check && flags.output) {
        return "'sheen check' writes no output";
    }
    if (command == Command::Link && (flags.options.time_stages || !flags.options.print_after.empty())) {
        return "--time-passes and --print-after do not apply to 'sheen link'";
    }
    return {};
}

Depfile depfile_for(const GlslcFlags& flags, std::string_view input) {
    // With `-M` alone, `-o` names the rule's own file and not its target.
    const bool is_only_output = flags.dependencies == Dependencies::Only && !flags.depfile;
    const std::string target =
        flags.output && !is_only_output ? std::string(*flags.output) : output_named_after(input, flags);
    return {
        .path = is_only_output ? std::string(flags.output.value_or(standard_stream))
                               : std::string(flags.depfile.value_or(target + ".d")),
        .target = flags.depfile_target ? std::string(*flags.depfile_target) : escape_for_make(target),
        .has_phony_targets = flags.has_phony_targets,
    };
}

std::string output_for(const GlslcFlags& flags, std::string_view input) {
    if (flags.output || flags.options.product != driver::Product::Spirv) {
        return std::string(flags.output.value_or(standard_stream));
    }
    if (flags.invocation.linking) {
        return "a";
    }
    return flags.compile_separately ? output_named_after(input, flags) : format_text("a.{}", suffix_of_words(flags));
}

/// glslc reads the HLSL of 2018 with some rules of its own, and shifts registers by its binding bases.
void follow_glslc(driver::Options& options) {
    using enum glsl::ResourceKind;
    hlsl::Options& chosen = options.hlsl;
    chosen.profile = {options.glsl.stage, 6, 6};
    chosen.version = 2018;
    chosen.follows_glslang = true;
    chosen.auto_binding = hlsl::AutoBinding::UsedOnly;
    const auto& bases =
        options.glsl.binding_bases[static_cast<size_t>(options.glsl.stage.value_or(front::Stage::Vertex))];
    for (const auto& [kind, resource] : {std::pair('s', Sampler), {'t', Texture}, {'b', UniformBuffer}, {'u', Uav}}) {
        chosen.shifts.push_back({kind, std::nullopt, bases[static_cast<size_t>(resource)]});
    }
}

Job job_for(const GlslcFlags& flags, const GlslcFlags::Input& input) {
    Job job{.input = std::string(input.path), .options = flags.options};
    job.options.language = input.flags.language.value_or(language_of_file(input.path));
    job.options.glsl.stage = input.flags.stage ? input.flags.stage : stage_of_file(input.path);

    if (job.options.language == driver::Language::Hlsl) {
        follow_glslc(job.options);
    }

    if (flags.dependencies != Dependencies::None) {
        job.depfile = depfile_for(flags, input.path);
    }
    if (flags.dependencies != Dependencies::Only && flags.options.product != driver::Product::Nothing) {
        job.output = output_for(flags, input.path);
    }
    return job;
}

}  // namespace

Invocation read_glslc_command_line(std::span<const char* const> words, Command command) {
    GlslcFlags flags = read_glslc_flags(words);
    if (!flags.invocation.reply.empty()) {
        return std::move(flags.invocation);
    }

    spv::Target& target = flags.options.glsl.target;
    target.spirv_minor = flags.spirv_minor.value_or(target.spirv_minor);
    if (flags.preprocess_only || flags.dependencies == Dependencies::Only) {
        flags.options.product = driver::Product::PreprocessedText;
    }
    if (flags.dependencies == Dependencies::Only) {
        flags.options.warnings = driver::WarningPolicy::Suppress;
    }

    // Tesla's drivers are OpenGL's.
    if (flags.options.target == driver::Target::Nv50 &&
        (!flags.has_target_env || target.client != spv::Client::Vulkan)) {
        target = {};
        flags.options.glsl.opengl_rules = true;
    }

    if (command == Command::Check) {
        flags.options.product = driver::Product::Nothing;
        flags.options.glsl.opengl_rules = true;
    } else if (command == Command::Link) {
        flags.invocation.linking = flags.link_options;
    }

    flags.arguments.fail(std::string(find_conflict_with(command, flags)));
    flags.arguments.fail(std::string(find_conflict(flags)));
    for (const GlslcFlags::Input& input : flags.inputs) {
        const std::string_view suffix = split_name(input.path).suffix;
        if (!input.flags.language && suffix == "spvasm") {
            flags.arguments.fail(format_text("'{}': .{} input is not supported", input.path, suffix));
        }
        const driver::Options& options = flags.invocation.jobs.emplace_back(job_for(flags, input)).options;
        if (options.language == driver::Language::Glsl && !flags.needs_hlsl.empty()) {
            flags.arguments.fail(format_text("glslc's flag '{}' is not supported for GLSL", flags.needs_hlsl));
        } else if (options.language == driver::Language::Hlsl && !options.glsl.stage && !flags.preprocess_only) {
            flags.arguments.fail(format_text("'{}': HLSL needs a stage; give one with -fshader-stage=", input.path));
        }
    }
    flags.invocation.error = flags.arguments.error();
    return std::move(flags.invocation);
}

}  // namespace sheen::cli
