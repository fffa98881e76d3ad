#include "cli/glslc_flags.h"

#include <charconv>

#include "cli/own_flags.h"

namespace sheen::cli {
namespace {

using Text = std::string_view;
using State = GlslcFlags;

void add_definition(State& state, Text value) {
    state.options.definitions.emplace_back(value).append(value.find('=') == Text::npos ? "=" : "");
}

void set_level(State& state, Text value) {
    using enum passes::Level;
    state.options.optimisation.level = value.empty() ? Speed : (value == "s" ? Size : None);
    if (!value.empty() && value != "s" && value != "0") {
        state.arguments.reject(value, "; the levels are -O, -Os and -O0");
    }
}

void set_stage(State& state, Text value) {
    state.positional.stage = front::stage_named(value);
    if (!state.positional.stage) {
        std::string hint;
        for (const front::StageInfo& stage : front::stage_table) {
            hint.append(hint.empty() ? "; the values are " : ", ").append(stage.suffix);
        }
        state.arguments.reject(value, hint);
    }
}

void set_language(State& state, Text value) {
    using enum driver::Language;
    choose<driver::Language>(state, value, {{"glsl", Glsl}, {"hlsl", Hlsl}, {"ir", Ir}, {"spirv", Spirv}},
                             state.positional.language);
}

void set_glsl_version(State& state, Text value) {
    glsl::Version version;
    const auto [stop, error] = std::from_chars(value.begin(), value.end(), version.number);
    const Text profile(stop, value.end());
    if (profile == "es" || (profile.empty() && version.number == 100)) {
        version.profile = glsl::Profile::Es;
    } else if (profile == "compatibility") {
        version.profile = glsl::Profile::Compatibility;
    }
    const bool is_known_profile = version.profile != glsl::Profile::Core || profile.empty() || profile == "core";
    if (error != std::errc() || value.size() - profile.size() != 3 || !is_known_profile) {
        state.arguments.reject(value, "; it is a version and a profile, such as 450core or 310es");
    }
    state.options.glsl.version = version;
}

void set_target_env(State& state, Text value) {
    state.has_target_env = true;
    using enum spv::Client;
    choose<spv::Target>(state, value,
                        {
                            {"vulkan", {Vulkan, 0, 0}},
                            {"vulkan1.0", {Vulkan, 0, 0}},
                            {"vulkan1.1", {Vulkan, 1, 3}},
                            {"vulkan1.2", {Vulkan, 2, 5}},
                            {"vulkan1.3", {Vulkan, 3, 6}},
                            {"vulkan1.4", {Vulkan, 4, 6}},
                            {"opengl", {OpenGL, 0, 0}},
                            {"opengl4.5", {OpenGL, 0, 0}},
                        },
                        state.options.glsl.target);
}

void set_target_spv(State& state, Text value) {
    choose<uint8_t>(
        state, value,
        {{"spv1.0", 0}, {"spv1.1", 1}, {"spv1.2", 2}, {"spv1.3", 3}, {"spv1.4", 4}, {"spv1.5", 5}, {"spv1.6", 6}},
        state.spirv_minor);
}

void set_word_format(State& state, Text value) {
    using enum WordFormat;
    choose<WordFormat>(state, value, {{"bin", Binary}, {"c", CInitialiser}, {"num", Numbers}},
                       state.invocation.word_format);
}

/// As in glslc, `-w` wins whichever comes first.
void fail_on_warnings(State& state, Text /*value*/) {
    if (state.options.warnings != driver::WarningPolicy::Suppress) {
        state.options.warnings = driver::WarningPolicy::Fail;
    }
}

/// `[STAGE] NUMBER`.
template <glsl::ResourceKind Kind>
void set_binding_base(State& state, Text value) {
    const std::optional<front::Stage> stage = front::stage_named(value);
    if (stage) {
        value = state.arguments.take_value();
    }

    const bool is_hex = value.starts_with("0x");
    uint32_t base = 0;
    const auto [stop, error] = std::from_chars(value.begin() + (is_hex ? 2 : 0), value.end(), base, is_hex ? 16 : 10);
    if (error != std::errc() || stop != value.end()) {
        state.arguments.reject(value);
    }
    for (size_t index = 0; index < front::stage_count; ++index) {
        if (!stage || static_cast<size_t>(*stage) == index) {
            state.options.glsl.binding_bases[index][static_cast<size_t>(Kind)] = base;
        }
    }
}

/// `REGISTER SET NUMBER`.
void bind_register(State& state, Text value) {
    std::array<uint32_t, 3> numbers{};
    for (uint32_t& number : numbers) {
        const Text text =
            &number == numbers.data() ? value.substr(value.empty() ? 0 : 1) : state.arguments.take_value();
        if (const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
            error != std::errc() || stop != text.end()) {
            return state.arguments.reject(text, "; the flag takes one register, set and binding, such as t4 1 2");
        }
    }
    state.options.hlsl.register_bindings.push_back({value[0], numbers[0], 0, {numbers[1], numbers[2]}});
}

void keep_semantics(State& state, Text /*value*/) {
    state.options.hlsl.keep_semantics = true;
}

void show_help(State& state, Text value);

using enum FlagForm;
using enum glsl::ResourceKind;
using Dependencies = GlslcFlags::Dependencies;

// clang-format off
constexpr auto glslc_flags = std::to_array<Flag<State>>({
    {{"-o", JoinedOrSeparate, "FILE"}, "Write to FILE, or to standard output for -",
        [](State& state, Text value) { state.output = value; }},
    {{"-c"}, "Compile each input to an output named after it",
        [](State& state, Text) { state.compile_separately = true; }},
    {{"-E"}, "Only preprocess, to standard output by default",
        [](State& state, Text) { state.preprocess_only = true; }},
    {{"-D", Joined, "NAME[=VALUE]"}, "Define a macro, which is empty without a value",
        [](State& state, Text value) { add_definition(state, value.empty() ? state.arguments.take_value() : value); }},
    {{"-I", JoinedOrSeparate, "FOLDER"}, "Seek includes in FOLDER too",
        [](State& state, Text value) { state.invocation.include_folders.emplace_back(value); }},
    {{"-O", Joined, "[s|0]"}, "Optimise for speed, for size, or not (the default)", set_level},
    {{"-g"}, "Keep names, source text and line numbers",
        [](State& state, Text) { state.options.debug_info = true; }},
    {{"-w"}, "Suppress warnings",
        [](State& state, Text) { state.options.warnings = driver::WarningPolicy::Suppress; }},
    {{"-Werror"}, "Treat warnings as errors", fail_on_warnings},

    {{"-fshader-stage=", Joined, "STAGE"}, "The stage of later inputs: vert, frag, comp and so on", set_stage},
    {{"-x", JoinedOrSeparate, "LANGUAGE"}, "The language of later inputs: glsl, hlsl, ir or spirv", set_language},
    {{"-fentry-point=", Joined, "NAME"}, "For HLSL: as in glslc, GLSL's entry point is always 'main'",
        [](State& state, Text value) { state.options.hlsl.entry = value; }},
    {{"-std=", Joined, "VERSION"}, "Override #version, as in 450core or 310es", set_glsl_version},
    {{"--target-env=", Joined, "ENV"}, "vulkan1.0 (the default) to vulkan1.4, or opengl", set_target_env},
    {{"--target-spv=", Joined, "VERSION"}, "spv1.0 to spv1.6; by default the newest for ENV", set_target_spv},
    {{"-mfmt=", Joined, "FORMAT"}, "Write words as bin (the default), c or num", set_word_format},

    {{"-M"}, "Only write a Make rule that lists the includes",
        [](State& state, Text) { state.dependencies = Dependencies::Only; }},
    {{"-MM"}, "The same as -M",
        [](State& state, Text) { state.dependencies = Dependencies::Only; }},
    {{"-MD"}, "Compile, and write that rule to OUTPUT.d",
        [](State& state, Text) { state.dependencies = Dependencies::AlsoCompile; }},
    {{"-MF", Separate, "FILE"}, "Write the rule to FILE",
        [](State& state, Text value) { state.depfile = value; }},
    {{"-MT", Separate, "TARGET"}, "Make TARGET the rule's target",
        [](State& state, Text value) { state.depfile_target = value; }},
    {{"-MP"}, "Add an empty rule for each include",
        [](State& state, Text) { state.has_phony_targets = true; }},

    {{"-fauto-bind-uniforms"}, "Give a binding to each resource that has none",
        [](State& state, Text) { state.options.glsl.auto_bind_uniforms = true; }},
    {{"-fauto-map-locations"}, "Give a location to each variable that needs one",
        [](State& state, Text) { state.options.glsl.auto_map_locations = true; }},
    {{"-fsampler-binding-base", Separate, "[STAGE] N"}, "Start the bindings of samplers at N",
     set_binding_base<Sampler>},
    {{"-ftexture-binding-base", Separate, "[STAGE] N"}, "The same for textures", set_binding_base<Texture>},
    {{"-fimage-binding-base", Separate, "[STAGE] N"}, "The same for images", set_binding_base<Image>},
    {{"-fssbo-binding-base", Separate, "[STAGE] N"}, "The same for storage buffers", set_binding_base<StorageBuffer>},
    {{"-fubo-binding-base", Separate, "[STAGE] N"}, "The same for uniform buffers", set_binding_base<UniformBuffer>},
    {{"-fcbuffer-binding-base", Separate, "[STAGE] N"}, "Another name for -fubo-binding-base",
        set_binding_base<UniformBuffer>},
    {{"-fuav-binding-base", Separate, "[STAGE] N"}, "The same for HLSL's u registers", set_binding_base<Uav>},
    {{"-fresource-set-binding", Separate, "REG SET N"}, "Bind one register of HLSL", bind_register},
    {{"-fhlsl-iomap"}, "Bind HLSL by its registers, as is always done", [](State&, Text) {}},
    {{"-fhlsl-offsets"}, "Pack HLSL by its own rules, as is always done",
        [](State& state, Text) { state.needs_hlsl = "-fhlsl-offsets"; }},
    {{"-fhlsl-16bit-types"}, "Give HLSL its 16-bit types",
        [](State& state, Text) { state.options.hlsl.has_16_bit_types = true; }},
    {{"-fhlsl-functionality1"}, "Decorate HLSL's inputs and outputs with their semantics", keep_semantics},
    {{"-fhlsl_functionality1"}, "The same", keep_semantics},
    {{"-finvert-y"}, "Negate the y of HLSL's SV_Position", [](State& state, Text) {
        state.options.hlsl.invert_y = true;
        state.needs_hlsl = "-finvert-y";
    }},
    {{"-fpreserve-bindings"}, "Keep unused resources when optimising",
        [](State& state, Text) { state.options.optimisation.preserve_bindings = true; }},
    {{"-fpreserve-interface"}, "Keep unused inputs; outputs always stay",
        [](State& state, Text) { state.options.optimisation.preserve_interface = true; }},
    {{"-fpreserve-spec-constants"}, "Keep unused specialization constants",
        [](State& state, Text) { state.options.optimisation.preserve_spec_constants = true; }},
    {{"-fpreserve-names"}, "Keep the names that reflection needs, without -g's cost",
        [](State& state, Text) { state.options.preserve_names = true; }},
    {{"-fnan-clamp"}, "Make min, max and clamp prefer a number to a NaN",
        [](State& state, Text) { state.options.glsl.nan_clamp = true; }},

    {{"-S"}, "With --target=nv50: write assembly, to standard output by default",
        [](State& state, Text) { state.options.product = driver::Product::Assembly; }},
    {{"-R"}, "Read OpenGL's GLSL, of any version, and port what Vulkan lacks",
        [](State& state, Text) { state.options.glsl.opengl_rules = true; }},
    {{"--optimise-interfaces"}, "With link: drop unread outputs, and pass constant ones on",
        [](State& state, Text) { state.link_options.optimise_interfaces = true; }},

    {{"--version"}, "Show the version",
        [](State& state, Text) { state.invocation.reply = "sheen " SHEEN_VERSION "\n"; }},
    {{"--help"}, "Show this text", show_help},
    {{"-h"}, "The same as --help", show_help},
});
// clang-format on

/// Flags that glslc has and sheen lacks.
constexpr auto unsupported_flags = std::to_array<Text>({
    "-fauto-combined-image-sampler",
    "-flimit",
    "-flimit=",
    "-flimit-file",
    "--show-limits",
});

void show_help(State& state, Text /*value*/) {
    std::string& text = state.invocation.reply;
    text =
        "Usage: sheen [FLAGS] FILE...\n\n"
        "Compiles GLSL or HLSL to SPIR-V, with glslc's flags. A FILE of - is standard input.\n\n"
        "  sheen -O shader.frag -o shader.spv\n"
        "  sheen dxc -T ps_6_0 a.hlsl -Fo a.spv  Compile HLSL with dxc's flags; see 'sheen dxc --help'\n"
        "  sheen check old.vert                  Only report errors, under OpenGL's rules\n"
        "  sheen link -O a.vert b.frag -o NAME   Write NAME.vert.spv and NAME.frag.spv\n"
        "  sheen opt -O in.spv -o out.spv        Optimise SPIR-V; see 'sheen opt --help'\n"
        "  sheen run test.shader_test            Run a shader script; see 'sheen run --help'\n"
        "  sheen verify a.frag                   Check that no pass changes its results\n\n"
        "Flags:\n";
    append_help<State>(text, glslc_flags);
    append_help_for_own_flags(text);
}

}  // namespace

GlslcFlags read_glslc_flags(std::span<const char* const> words) {
    GlslcFlags state{.arguments = Arguments(words)};
    while (state.arguments.has_more() && state.invocation.reply.empty()) {
        const Text word = state.arguments.take_next();
        if (word == standard_stream || !word.starts_with('-')) {
            state.inputs.push_back({word, state.positional});
        } else if (std::ranges::find(unsupported_flags, flag_name_in(word)) != unsupported_flags.end()) {
            state.arguments.fail(format_text("glslc's flag '{}' is not supported", word));
        } else if (!apply_flag<State>(glslc_flags, word, state) &&
                   !apply_own_flag(word, {state.arguments, state.options, state.invocation})) {
            state.arguments.fail(describe_unknown_flag<State>(glslc_flags, word, guess_own_flag(word)));
        }
    }
    return state;
}

}  // namespace sheen::cli
