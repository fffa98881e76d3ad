#include "flags/own_flags.h"

namespace sheen::flags {
namespace {

using Text = std::string_view;

void set_product(OwnFlags& state, Text value) {
    using enum driver::Product;
    choose<driver::Product>(state, value, {{"spirv", Words}, {"ir", Ir}, {"asm", Assembly}, {"json", Json}},
                            state.options.product);
}

void set_target(OwnFlags& state, Text value) {
    using enum driver::Target;
    choose<driver::Target>(state, value, {{"spirv", Spirv}, {"nv50", Nv50}}, state.options.target);
}

void disable(OwnFlags& state, Text value) {
    using enum nv50::Optimisation;
    nv50::Optimisation chosen{};
    choose<nv50::Optimisation>(
        state, value, {{"comparison-pre", ComparisonPre}, {"flattening", Flattening}, {"mad-fold", MadFold}}, chosen);
    state.options.nv50.disabled |= chosen;
}

void set_float_mode(OwnFlags& state, Text value) {
    choose<bool>(state, value, {{"relaxed", false}, {"strict", true}}, state.options.optimisation.strict_floats);
}

/// Names with commas between them.
std::vector<const passes::Pass*> passes_named(OwnFlags& state, Text list) {
    std::vector<const passes::Pass*> named;
    while (!list.empty()) {
        const Text name = list.substr(0, list.find(','));
        list.remove_prefix(std::min(name.size() + 1, list.size()));
        if (const passes::Pass* pass = passes::find_pass(name)) {
            named.push_back(pass);
        } else {
            state.arguments.reject(name, "; --list-passes shows the names");
        }
    }
    return named;
}

void add_print_after(OwnFlags& state, Text value) {
    std::vector<const passes::Pass*>& chosen = state.options.print_after;
    if (value == "all") {
        for (const passes::Pass& pass : passes::all_passes()) {
            chosen.push_back(&pass);
        }
    } else {
        std::ranges::copy(passes_named(state, value), std::back_inserter(chosen));
    }
}

void add_path_mapping(OwnFlags& state, Text value) {
    const size_t equals = value.find('=');
    if (equals == Text::npos) {
        return state.arguments.reject(value, "; it has the form OLD=NEW");
    }
    state.options.path_mappings.push_back(
        {std::string(value.substr(0, equals)), std::string(value.substr(equals + 1))});
}

void reflect(OwnFlags& state, Text path) {
    state.options.reflect = true;
    state.invocation.reflection_path = path;
}

void list_passes(OwnFlags& state, Text /*value*/) {
    state.invocation.reply = "Passes:\n";
    for (const passes::Pass& pass : passes::all_passes()) {
        FlagSyntax{pass.name}.append_help(state.invocation.reply, pass.summary);
    }
}

using enum FlagForm;

// clang-format off
constexpr auto own_flags = std::to_array<Flag<OwnFlags>>({
    {{"-gV"}, "Add NonSemantic debug information, for RenderDoc and the like",
        [](OwnFlags& state, Text) { state.options.debug_info = spirv::DebugForm::NonSemantic; }},
    {{"-gVS"}, "The same, with the source text",
        [](OwnFlags& state, Text) { state.options.debug_info = spirv::DebugForm::NonSemanticWithSource; }},
    {{"-fdebug-prefix-map=", Joined, "OLD=NEW"}, "In debug information, begin paths with NEW instead of OLD",
        add_path_mapping},
    {{"--reflect"}, "Describe the interface in OUTPUT.json", reflect},
    {{"--reflect=", Joined, "FILE"}, "The same, in FILE", reflect},
    {{"--version"}, "Show the version", [](OwnFlags& state, Text) { state.invocation.asks_for_version = true; }},
    {{"-ffloat=", Joined, "MODE"}, "relaxed (the default), or strict: only exact rewrites", set_float_mode},
    {{"--target=", Joined, "TARGET"}, "spirv (the default), or nv50 for Tesla's machine code", set_target},
    {{"--emit=", Joined, "WHAT"}, "ir, asm, or for nv50 json: to standard output by default", set_product},
    {{"--stats"}, "nv50: show instructions, bytes, registers and spills",
        [](OwnFlags& state, Text) { state.options.statistics = true; }},
    {{"--disable=", Joined, "WHAT"}, "nv50: do without comparison-pre, flattening or mad-fold", disable},
    {{"--passes=", Joined, "A,B"}, "Run these passes in place of the level's",
        [](OwnFlags& state, Text value) { state.options.passes = passes_named(state, value); }},
    {{"--print-after=", Joined, "A,B"}, "Show the IR after these passes, or after 'all'", add_print_after},
    {{"--time-passes"}, "Show how long each stage took",
        [](OwnFlags& state, Text) { state.options.time_stages = true; }},
    {{"--validate"}, "Check the IR after the front end and every pass",
        [](OwnFlags& state, Text) { state.options.validate = true; }},
    {{"--list-passes"}, "Show the passes", list_passes},
});
// clang-format on

}  // namespace

bool apply_own_flag(std::string_view word, OwnFlags state) {
    return apply_flag<OwnFlags>(own_flags, word, state);
}

SpellingGuess guess_own_flag(std::string_view word) {
    return consider_flags<OwnFlags>(own_flags, SpellingGuess(flag_name_in(word)));
}

void append_help_for_own_flags(std::string& text) {
    append_help<OwnFlags>(text, own_flags);
}

}  // namespace sheen::flags
