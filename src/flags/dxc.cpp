// The flags of dxc.

#include <charconv>
#include <deque>

#include "flags/dxc_extensions.h"
#include "flags/grammars.h"
#include "flags/outputs.h"
#include "flags/own_flags.h"

namespace sheen::flags {
namespace {

using Text = std::string_view;

struct DxcFlags {
    Arguments arguments;
    Invocation invocation;
    driver::Options options{.language = driver::Language::Hlsl, .optimisation = {.level = passes::Level::Speed}};
    std::vector<Text> inputs;
    std::deque<std::string> spellings;  ///< Of the flags, each with a dash.
    std::optional<Text> output;
    std::optional<Text> header;
    std::optional<Text> array_name;
    std::optional<Text> listing;
    std::vector<Output> parts;
    std::optional<Text> depfile;
    bool has_profile = false;
    bool writes_depfile = false;
    bool writes_only_rule = false;
};

void set_profile(DxcFlags& state, Text value) {
    const std::optional<hlsl::Profile> profile = hlsl::profile_named(value);
    if (!profile) {
        state.arguments.reject(value, "; a profile is a stage and a shader model, such as ps_6_0, cs_5_0 or lib_6_3");
    }
    state.options.hlsl.profile = profile.value_or(hlsl::Profile());
    state.has_profile = true;
}

void set_level(DxcFlags& state, Text value) {
    using enum passes::Level;
    choose<passes::Level>(state, value, {{"0", None}, {"d", None}, {"1", Speed}, {"2", Speed}, {"3", Speed}},
                          state.options.optimisation.level);
}

void set_version(DxcFlags& state, Text value) {
    choose<uint32_t>(state, value, {{"2016", 2016}, {"2017", 2017}, {"2018", 2018}, {"2021", 2021}, {"202x", 2029}},
                     state.options.hlsl.version);
}

void set_target_env(DxcFlags& state, Text value) {
    std::optional<spv::Target> target = environment_named(value == "universal1.5" ? "vulkan1.2" : value);
    if (value == "vulkan1.1spirv1.4") {
        target = {spv::Client::Vulkan, 1, 4};
    }
    if (!target || target->client != spv::Client::Vulkan) {
        state.arguments.reject(value, "; the values are vulkan1.0 to vulkan1.4, vulkan1.1spirv1.4 and universal1.5");
    }
    state.options.environment = target.value_or(spv::Target());
}

/// `N SPACE`, where the space may be `all`.
template <char Kind>
void add_shift(DxcFlags& state, Text value) {
    const uint32_t amount = state.arguments.number_in(value);
    const Text space = state.arguments.take_value();
    state.options.hlsl.placement.shifts.push_back(
        {Kind, space == "all" ? std::nullopt : std::optional(state.arguments.number_in(space)), amount});
}

/// `N SET`.
template <std::optional<ir::Binding> ir::Placement::*Field>
void set_binding(DxcFlags& state, Text value) {
    const uint32_t number = state.arguments.number_in(value);
    state.options.hlsl.placement.*Field = {state.arguments.take_number(), number};
}

/// `REGISTER SPACE N SET`.
void bind_register(DxcFlags& state, Text value) {
    ir::RegisterBinding given{
        {value.empty() ? '\0' : value[0], state.arguments.number_in(value.substr(value.empty() ? 0 : 1))},
        state.arguments.take_number()};
    given.binding.number = state.arguments.take_number();
    given.binding.set = state.arguments.take_number();
    state.options.hlsl.placement.registers.push_back(given);
}

void allow_extension(DxcFlags& state, Text value) {
    if (!allow_dxc_extension(value, state.options.spirv_preferences)) {
        state.arguments.reject(value, "; a value is KHR or the name of a SPIR-V extension");
    } else if (value == "SPV_EXT_demote_to_helper_invocation") {
        state.options.discard_demotes = true;
    } else if (value == "SPV_NV_ray_tracing" || value == "SPV_NV_mesh_shader") {
        state.arguments.reject(value, "; sheen writes only its successor");
    }
}

template <bool hlsl::Options::*Field, bool Value = true>
void set(DxcFlags& state, Text /*value*/) {
    state.options.hlsl.*Field = Value;
}

template <bool dxil::Options::*Field>
void set_for_dxil(DxcFlags& state, Text /*value*/) {
    state.options.dxil.*Field = true;
}

template <WordFormat Format>
void write_part(DxcFlags& state, Text path) {
    state.parts.push_back({std::string(path), Format});
    state.options.dxil.writes_parts_apart = true;
    state.options.dxil.writes_reflection |= Format == WordFormat::Reflection;
    state.options.dxil.needs_root_signature |= Format == WordFormat::RootSignature;
}

void set_root_signature_form(DxcFlags& state, Text value) {
    choose<bool>(state, value, {{"rootsig_1_0", false}, {"rootsig_1_1", true}}, state.options.hlsl.has_range_flags);
}

template <bool ir::Placement::*Field>
void place(DxcFlags& state, Text /*value*/) {
    state.options.hlsl.placement.*Field = true;
}

void follow_direct3d(DxcFlags& state, Text /*value*/) {
    state.options.hlsl.api = hlsl::Api::Direct3D;
    state.options.hlsl.layout = hlsl::Layout::DirectX;
    state.options.hlsl.invert_w = true;
    state.options.hlsl.placement.convention = ir::Convention::Direct3D;
}

template <hlsl::Layout Layout>
void set_layout(DxcFlags& state, Text /*value*/) {
    state.options.hlsl.layout = Layout;
}

/// DXC has several kinds that say less than lines with the source do.
void keep_debug_info(DxcFlags& state, Text kind) {
    using enum spirv::DebugForm;
    const spirv::DebugForm form =
        kind == "vulkan" ? NonSemantic : (kind == "vulkan-with-source" ? NonSemanticWithSource : Lines);
    state.options.debug_info = std::max(state.options.debug_info.value_or(Lines), form);
}

void set_denormals(DxcFlags& state, Text value) {
    using enum hlsl::Denormals;
    choose<hlsl::Denormals>(state, value, {{"any", Any}, {"preserve", Preserve}, {"ftz", FlushToZero}},
                            state.options.hlsl.denormals);
}

void set_max_id(DxcFlags& state, Text value) {
    const Text digits = value.substr(value.starts_with("0x") ? 2 : 0);
    const char* const end = digits.data() + digits.size();
    if (const auto [stop, error] = std::from_chars(digits.data(), end, state.options.max_id_bound, 16);
        error != std::errc() || stop != end) {
        state.arguments.reject(value, "; it is a hexadecimal number");
    }
}

void preprocess_to(DxcFlags& state, Text path) {
    state.options.product = driver::Product::PreprocessedText;
    state.output = path;
}

void check_encoding(DxcFlags& state, Text value) {
    if (value != "utf8") {
        state.arguments.reject(value, "; sheen writes utf8, and reads UTF-16 by its byte-order mark");
    }
}

void list_includes(DxcFlags& state, Text /*value*/) {
    state.invocation.lists_includes = true;
}

void show_help(DxcFlags& state, Text value);

using enum FlagForm;
using hlsl::Options;
using ir::Placement;

// clang-format off
constexpr auto dxc_flags = std::to_array<Flag<DxcFlags>>({
    {{"-spirv"}, "Write SPIR-V, and not DXIL, when called as dxc",
        [](DxcFlags& state, Text) { state.invocation.means_dxil = false; }},
    {{"-T", JoinedOrSeparate, "PROFILE"}, "The stage and shader model, such as ps_6_0", set_profile},
    {{"-E", JoinedOrSeparate, "NAME"}, "The entry point; 'main' by default",
        [](DxcFlags& state, Text value) { state.options.hlsl.entry = value; }},
    {{"-Fo", JoinedOrSeparate, "FILE"}, "Write the module to FILE",
        [](DxcFlags& state, Text value) { state.output = value; }},
    {{"-Fh", JoinedOrSeparate, "FILE"}, "Write it as an array of bytes in a C header",
        [](DxcFlags& state, Text value) { state.header = value; }},
    {{"-Vn", JoinedOrSeparate, "NAME"}, "The name of that array; g_ENTRY by default",
        [](DxcFlags& state, Text value) { state.array_name = value; }},
    {{"-Fc", JoinedOrSeparate, "FILE"}, "Write its assembly to FILE",
        [](DxcFlags& state, Text value) { state.listing = value; }},
    {{"-P"}, "Only preprocess, to standard output or to the file of -Fi",
        [](DxcFlags& state, Text) { state.options.product = driver::Product::PreprocessedText; }},
    {{"-Po", Separate, "FILE"}, "The same as -P -Fi FILE", preprocess_to},
    {{"-Fe", JoinedOrSeparate, "FILE"}, "Write warnings and errors to FILE",
        [](DxcFlags& state, Text value) { state.invocation.message_path = value; }},
    {{"-Fi", JoinedOrSeparate, "FILE"}, "Write the preprocessed text to FILE",
        [](DxcFlags& state, Text value) { state.output = value; }},
    {{"-D", JoinedOrSeparate, "NAME[=VALUE]"}, "Define a macro, which is 1 without a value",
        [](DxcFlags& state, Text value) { state.options.definitions.push_back(definition_of(value, "1")); }},
    {{"-I", JoinedOrSeparate, "FOLDER"}, "Seek includes in FOLDER too",
        [](DxcFlags& state, Text value) { state.invocation.includes.folders.emplace_back(value); }},
    {{"-H"}, "List the files that are included", list_includes},
    {{"-Vi"}, "The same", list_includes},
    {{"-ignore-line-directives"}, "Let #line change nothing",
        [](DxcFlags& state, Text) { state.options.ignores_line_directives = true; }},
    {{"-encoding", Separate, "NAME"}, "The encoding of text outputs, which must be utf8", check_encoding},
    {{"-M"}, "Only write a Make rule that lists the includes, to standard output by default",
        [](DxcFlags& state, Text) { state.writes_only_rule = true; }},
    {{"-MD"}, "Also write a Make rule that lists the includes, to OUTPUT.d",
        [](DxcFlags& state, Text) { state.writes_depfile = true; }},
    {{"-MF", JoinedOrSeparate, "FILE"}, "Write that rule to FILE",
        [](DxcFlags& state, Text value) { state.depfile = value; }},
    {{"-Oconfig=", Joined, "PASSES"}, "Optimise; the list of spirv-opt's passes is not read",
        [](DxcFlags& state, Text) { state.options.optimisation.level = passes::Level::Speed; }},
    {{"-O", Joined, "LEVEL"}, "0 or d not to optimise; 1 to 3 (the default) are alike", set_level},
    {{"-Gis"}, "Allow only exact rewrites of floats",
        [](DxcFlags& state, Text) { state.options.optimisation.strict_floats = state.options.hlsl.ieee_strict = true; }},
    {{"-denorm", JoinedOrSeparate, "MODE"}, "Denormal floats: any (the default), preserve or ftz", set_denormals},
    {{"-ffinite-math-only"}, "Let min and max ignore NaN", set<&Options::finite_math>},
    {{"-fno-finite-math-only"}, "Make them prefer a number to it (the default)", set<&Options::finite_math, false>},
    {{"-Zi"}, "Keep names, source text and line numbers", keep_debug_info},
    {{"-fspv-debug=", Joined, "KIND"}, "vulkan is -gV, vulkan-with-source is -gVS, and any other is -Zi",
        keep_debug_info},
    {{"-WX"}, "Treat warnings as errors",
        [](DxcFlags& state, Text) { state.options.warnings = driver::WarningPolicy::Fail; }},
    {{"-W", Joined, "GROUP"}, "Choose warnings, as in -Wno-conversion or -Werror=switch",
        [](DxcFlags& state, Text flag) { state.options.hlsl.warning_flags.emplace_back(flag); }},
    {{"-no-warnings"}, "Suppress warnings",
        [](DxcFlags& state, Text) { state.options.warnings = driver::WarningPolicy::Suppress; }},

    {{"-HV", JoinedOrSeparate, "YEAR"}, "The language: 2016 to 2018, 2021 (the default) or 202x", set_version},
    {{"-enable-16bit-types"}, "Give half and the minimum precisions 16 bits", set<&Options::has_16_bit_types>},
    {{"-Zpr"}, "Store matrices by rows", set<&Options::row_major>},
    {{"-Zpc"}, "Store them by columns (the default)", set<&Options::row_major, false>},
    {{"-flegacy-macro-expansion"}, "Expand the operands of ## first", set<&Options::legacy_macro_expansion>},
    {{"-Gec"}, "Take Direct3D 9's semantics, and below model 5.1 its samplers", set<&Options::backward_compatible>},
    {{"--direct3d-rules"}, "Give the results, layouts and registers that FXC or DXIL would", follow_direct3d},

    {{"-Qstrip_reflect"}, "Leave reflection out of DXIL", set_for_dxil<&dxil::Options::strips_reflection>},
    {{"-Qstrip_rootsignature"}, "Leave its root signature out", set_for_dxil<&dxil::Options::strips_root_signature>},
    {{"-Fre", JoinedOrSeparate, "FILE"}, "Write a container for reflection to FILE", write_part<WordFormat::Reflection>},
    {{"-Frs", JoinedOrSeparate, "FILE"}, "Write the root signature to FILE", write_part<WordFormat::RootSignature>},
    {{"-Fsh", JoinedOrSeparate, "FILE"}, "Write the shader's hash to FILE", write_part<WordFormat::Hash>},
    {{"-rootsig-define", Separate, "NAME"}, "Take the root signature from that macro",
        [](DxcFlags& state, Text value) { state.options.hlsl.root_signature_macro = value; }},
    {{"-flegacy-resource-reservation"}, "Keep the registers of unused resources free",
        set_for_dxil<&dxil::Options::reserves_unused_registers>},
    {{"-res-may-alias"}, "Let two views share memory", set_for_dxil<&dxil::Options::resources_may_alias>},
    {{"-res_may_alias"}, "The same", set_for_dxil<&dxil::Options::resources_may_alias>},
    {{"-all-resources-bound"}, "Promise that every resource is bound", set_for_dxil<&dxil::Options::has_all_resources>},
    {{"-all_resources_bound"}, "The same", set_for_dxil<&dxil::Options::has_all_resources>},
    {{"-force-rootsig-ver", JoinedOrSeparate, "VERSION"}, "rootsig_1_0 or rootsig_1_1", set_root_signature_form},
    {{"-force_rootsig_ver", JoinedOrSeparate, "VERSION"}, "The same", set_root_signature_form},

    {{"-fspv-target-env=", Joined, "ENV"}, "vulkan1.0 (the default) to vulkan1.4", set_target_env},
    {{"-fspv-extension=", Joined, "NAME"}, "Allow an extension, or with KHR all of Khronos's, and forbid the rest",
     allow_extension},
    {{"-fspv-use-vulkan-memory-model"}, "Use the Vulkan memory model",
     [](DxcFlags& state, Text) { state.options.spirv_preferences.uses_vulkan_memory_model = true; }},
    {{"-fspv-entrypoint-name=", Joined, "NAME"}, "The entry point's name in the module",
        [](DxcFlags& state, Text value) { state.options.hlsl.entry_name = value; }},
    {{"-fspv-max-id", Separate, "HEX"}, "Refuse a module with more ids than this", set_max_id},
    {{"-fspv-print-all"}, "The same as --print-after=all", [](DxcFlags& state, Text) {
        apply_own_flag("--print-after=all", {state.arguments, state.options, state.invocation});
    }},
    {{"-fspv-preserve-bindings"}, "Keep unused resources",
        [](DxcFlags& state, Text) { state.options.optimisation.preserve_bindings = true; }},
    {{"-fspv-preserve-interface"}, "Keep unused inputs",
        [](DxcFlags& state, Text) { state.options.optimisation.preserve_interface = true; }},
    {{"-fspv-reflect"}, "Add semantics, the types of resources and the links to counters",
        [](DxcFlags& state, Text) { add_hlsl_reflection(state.options); }},
    {{"-pack-optimized"}, "Let small inputs and outputs share locations", place<&Placement::packs_locations>},
    {{"-pack_optimized"}, "The same", place<&Placement::packs_locations>},
    {{"-fspv-flatten-resource-arrays"}, "Give each element of an array of resources a binding",
        place<&Placement::binds_each_element>},
    {{"-fspv-use-unknown-image-format"}, "Infer no image format", set<&Options::unknown_image_formats>},
    {{"-fspv-use-legacy-buffer-matrix-order"}, "Store matrices in byte address buffers by rows",
        set<&Options::row_major_raw_buffers>},
    {{"-fspv-enable-maximal-reconvergence"}, "Ask for maximal reconvergence", set<&Options::maximal_reconvergence>},

    {{"-fvk-use-dx-layout"}, "Lay buffers out as Direct3D does", set_layout<hlsl::Layout::DirectX>},
    {{"-fvk-use-gl-layout"}, "Lay them out by strict std140 and std430", set_layout<hlsl::Layout::OpenGL>},
    {{"-fvk-use-scalar-layout"}, "Align everything as its scalars", set_layout<hlsl::Layout::Scalar>},
    {{"-fvk-b-shift", Separate, "N SPACE"}, "Add N to the b registers of a space, or of 'all'", add_shift<'b'>},
    {{"-fvk-t-shift", Separate, "N SPACE"}, "The same for t registers", add_shift<'t'>},
    {{"-fvk-s-shift", Separate, "N SPACE"}, "The same for s registers", add_shift<'s'>},
    {{"-fvk-u-shift", Separate, "N SPACE"}, "The same for u registers", add_shift<'u'>},
    {{"-fvk-auto-shift-bindings"}, "Shift resources without a register too",
        place<&Placement::shifts_automatic_bindings>},
    {{"-auto-binding-space", Separate, "N"}, "The set of resources that name none",
        [](DxcFlags& state, Text value) {
            state.options.dxil.default_space = state.options.hlsl.placement.default_space = state.arguments.number_in(value);
        }},
    {{"-fvk-bind-register", Separate, "REG SPACE N SET"}, "Bind one register; then all must be", bind_register},
    {{"-vkbr", Separate, "REG SPACE N SET"}, "The same", bind_register},
    {{"-fvk-bind-globals", Separate, "N SET"}, "Bind $Globals", set_binding<&Placement::globals>},
    {{"-fvk-bind-resource-heap", Separate, "N SET"}, "Bind ResourceDescriptorHeap",
        set_binding<&Placement::resource_heap>},
    {{"-fvk-bind-sampler-heap", Separate, "N SET"}, "Bind SamplerDescriptorHeap",
        set_binding<&Placement::sampler_heap>},
    {{"-fvk-bind-counter-heap", Separate, "N SET"}, "Bind the counters of the first",
        set_binding<&Placement::counter_heap>},
    {{"-fvk-invert-y"}, "Negate the y of SV_Position where it is written", set<&Options::invert_y>},
    {{"-fvk-use-dx-position-w"}, "Give pixel shaders w, not 1/w", set<&Options::invert_w>},
    {{"-fvk-support-nonzero-base-vertex"}, "Count SV_VertexID from 0", set<&Options::subtract_base_vertex>},
    {{"-fvk-support-nonzero-base-instance"}, "Count SV_InstanceID from 0", set<&Options::subtract_base_instance>},
    {{"-fvk-stage-io-order=", Joined, "ORDER"}, "Number locations by decl (the default) or alpha",
        [](DxcFlags& state, Text value) {
            choose<bool>(state, value, {{"decl", false}, {"alpha", true}},
                         state.options.hlsl.placement.orders_locations_by_name);
        }},

    {{"--help"}, "Show this text", show_help},
    {{"-help"}, "The same", show_help},
    {{"-?"}, "The same", show_help},
});

/// These change nothing in what a module does or in how it is used.
constexpr auto ignored_flags = std::to_array<FlagSyntax>({
    // About Direct3D's container, its validator and its debug files.
    {"-Vd"}, {"-Zs"}, {"-Zsb"}, {"-Zss"}, {"-Qembed_debug"}, {"-Qsource_in_debug_module"}, {"-Qpdb_in_private"},
    {"-Qstrip_debug"}, {"-Qstrip_priv"}, {"-Qkeep_reflect_in_dxil"},
    {"-Qstrip_reflect_from_dxil"}, {"-validator-version", Separate},

    // About how DXIL is made.
    {"-Ges"}, {"-Gfa"}, {"-Gfp"}, {"-pack-prefix-stable"}, {"-pack_prefix_stable"},
    {"-no-legacy-cbuf-layout"}, {"-not_use_legacy_cbuf_load"},
    {"-enable-lifetime-markers"}, {"-disable-lifetime-markers"}, {"-enable-payload-qualifiers"},
    {"-disable-payload-qualifiers"}, {"-export-shaders-only"}, {"-default-linkage", Separate},
    {"-opt-enable", Separate}, {"-opt-disable", Separate}, {"-memdep-block-scan-limit", Separate},
    {"-fnew-inlining-behavior"}, {"-fdisable-loc-tracking"},

    // About DXC's own way to SPIR-V.
    {"-fcgl"}, {"-fspv-reduce-load-size"}, {"-fspv-fix-func-call-arguments"}, {"-fspv-use-emulated-heap"},

    // About the look of messages and listings.
    {"-nologo"}, {"-Qunused-arguments"}, {"-fdiagnostics-color", Joined}, {"-fdiagnostics-format=", Joined},
    {"-fdiagnostics-show-option"}, {"-fno-diagnostics-show-option"}, {"-fdiagnostics-show-category=", Joined},
    {"-ferror-limit=", Joined}, {"-Cc"}, {"-Ni"}, {"-No"}, {"-Lx"},
});

/// These ask for files that sheen does not write, or change a module in ways that sheen lacks.
constexpr auto refused_flags = std::to_array<FlagSyntax>({
    {"-Fd", Joined}, {"-exports"}, {"-precise-output"}, {"-import-binding-table"},
    {"-binding-table-define"}, {"-setrootsignature"}, {"-extractrootsignature"}, {"-dumpbin"}, {"-link"},
    {"-recompile"}, {"-metal"}, {"-fspv-use-descriptor-heap"},
});
// clang-format on

void show_help(DxcFlags& state, Text /*value*/) {
    std::string& text = state.invocation.reply;
    text =
        "Usage: sheen dxc -T PROFILE [FLAGS] FILE -Fo OUTPUT\n\nCompiles HLSL to SPIR-V, with the flags of dxc "
        "-spirv.\n\n"
        "  sheen dxc -T ps_6_0 -E shade -fvk-use-dx-layout lit.hlsl -Fo lit.spv\n\nFlags:\n";
    append_help<DxcFlags>(text, dxc_flags);
    append_help_for_own_flags(text);
}

void read_flag(DxcFlags& state, Text word) {
    const std::string& flag = state.spellings.emplace_back("-" + std::string(word.substr(1)));
    if (apply_flag<DxcFlags>(dxc_flags, flag, state)) {
        return;
    }
    const auto matches = [&](const FlagSyntax& syntax) { return syntax.matches(flag); };
    if (const auto ignored = std::ranges::find_if(ignored_flags, matches); ignored != ignored_flags.end()) {
        ignored->take_value(flag, state.arguments);
    } else if (std::ranges::any_of(refused_flags, matches)) {
        state.arguments.fail(format_text("dxc's flag '{}' is not supported", word));
    } else if (!apply_own_flag(flag, {state.arguments, state.options, state.invocation})) {
        state.arguments.fail(describe_unknown_flag<DxcFlags>(dxc_flags, flag, guess_own_flag(flag)));
    }
}

Job job_for(DxcFlags& state) {
    Job job{.input = std::string(state.inputs[0]), .options = state.options};
    job.options.preserve_names = true;
    if (state.output) {
        job.outputs.push_back({std::string(*state.output)});
    }
    if (state.header) {
        const std::string name(state.array_name.value_or("g_" + state.options.hlsl.entry));
        job.outputs.push_back({std::string(*state.header), WordFormat::ByteArray, name});
    }
    if (state.listing) {
        job.outputs.push_back({std::string(*state.listing), WordFormat::Assembly});
    }
    if (state.options.product == driver::Product::Words) {
        job.outputs.insert(job.outputs.end(), state.parts.begin(), state.parts.end());
    }
    if (job.outputs.empty() && state.options.product != driver::Product::Words) {
        job.outputs.push_back({std::string(standard_stream)});
    }
    if (state.writes_depfile || state.depfile || state.writes_only_rule) {
        const bool has_output_file = !job.outputs.empty() && job.outputs[0].path != standard_stream;
        const std::string& target = has_output_file ? job.outputs[0].path : job.input;
        const std::string usual_path = state.writes_depfile ? target + ".d" : std::string(standard_stream);
        job.depfile = {std::string(state.depfile.value_or(usual_path)), escape_for_make(target)};
    }
    if (state.writes_only_rule) {
        job.outputs.clear();
    }
    return job;
}

}  // namespace

Invocation read_dxc(Words words) {
    DxcFlags state{.arguments = Arguments(words),
                   .invocation = {.includes = {.looks_beside_outer_includers = true}, .means_dxil = true}};
    while (state.arguments.has_more() && !state.invocation.is_question()) {
        if (const Text word = state.arguments.take_next(); is_dash_or_slash_flag(word)) {
            read_flag(state, word);
        } else {
            state.inputs.push_back(word);
        }
    }
    if (state.invocation.is_question()) {
        return std::move(state.invocation);
    }

    if (state.writes_only_rule) {
        state.options.product = driver::Product::PreprocessedText;
    }
    state.invocation.means_dxil &= state.options.product != driver::Product::PreprocessedText;
    if (state.inputs.size() != 1) {
        state.arguments.fail(state.inputs.empty() ? "no input file" : "dxc takes one input file");
    } else if (!state.has_profile && state.options.product != driver::Product::PreprocessedText) {
        state.arguments.fail("no profile; give one with -T, such as -T ps_6_0");
    } else if (state.listing && state.options.target == driver::Target::Nv50) {
        state.arguments.fail("-Fc does not apply to machine code; use --emit=asm");
    } else {
        state.invocation.jobs.push_back(job_for(state));
    }
    state.invocation.error = state.arguments.error();
    return std::move(state.invocation);
}

}  // namespace sheen::flags
