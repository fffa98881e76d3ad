#include "targets.h"

#include <array>
#include <cstring>

#include "assembly/assembly.h"
#include "findings.h"
#include "other_targets.h"
#include "run/script/direct3d.h"
#include "run/script/script.h"
#include "run/script/text.h"
#include "source.h"
#include "validator.h"

namespace sheen::fuzz {
namespace {

using driver::Language;
using passes::Level;

/// Compiles at both levels. `is_excused(fault)` says whether the input is to blame for an invalid module. It cannot be
/// for one that was valid before the passes. Gives whether the input led to a valid module.
template <typename Excuse>
bool check_modules(const driver::Input& input, const driver::Options& options, std::string_view flags,
                   Excuse is_excused) {
    bool is_blameless = false;
    for (const Level level : {Level::None, Level::Speed}) {
        const driver::Result result = compile_at(level, input, options, flags);
        if (!result.succeeded()) {
            return false;
        }
        const std::optional<std::string> fault = fault_in(result.words, options.environment.client);
        if (fault && (is_blameless || !is_excused(*fault))) {
            report("invalid module: " + *fault, flags_at(level, flags));
        }
        is_blameless = !fault;
    }
    return is_blameless;
}

bool fuzz_preprocessor(std::string_view bytes) {
    bool is_accepted = false;
    for (const Language language : {Language::Glsl, Language::Hlsl}) {
        Source source(bytes, language);
        source.options.product = driver::Product::PreprocessedText;
        const driver::Result result = compile_at(Level::None, source.input(), source.options, source.flags);
        check_sharing(result, Level::None, source.input(), source.options, source.flags);
        is_accepted |= result.succeeded();
    }
    return is_accepted;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

// A shader that spells out SPIR-V's instructions, decorations or modes answers for them itself.

bool fuzz_glsl(std::string_view bytes) {
    Source source(bytes, Language::Glsl);
    return check_modules(source.input(), source.options, source.flags, [&](std::string_view fault) {
        // The extension asks for a feature of the device, which only recent validators can be told to allow.
        return contains(bytes, "spirv_") ||
               (contains(bytes, "GL_EXT_texture_offset_non_const") && contains(fault, "Operand Offset can only be"));
    });
}

bool fuzz_hlsl(std::string_view bytes) {
    Source source(bytes, Language::Hlsl);
    const driver::Result alone = compile_at(Level::Speed, source.input(), source.options, source.flags);
    check_sharing(alone, Level::Speed, source.input(), source.options, source.flags);
    return alone.succeeded() && check_modules(source.input(), source.options, source.flags, [&](std::string_view) {
               return contains(bytes, "vk::ext_") || contains(bytes, "vk::spvexecutionmode");
           });
}

bool fuzz_spirv(std::string_view bytes) {
    return check_modules({"main", std::string(bytes)}, {.language = Language::Spirv}, "opt", [&](std::string_view) {
        std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
        std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
        return fault_in(words, spv::Client::Vulkan).has_value();
    });
}

bool fuzz_ir(std::string_view bytes) {
    driver::Options options{.language = Language::Ir, .product = driver::Product::Ir};
    options.passes.emplace();
    const driver::Result printed = compile_at(Level::None, {"main", std::string(bytes)}, options, "--emit=ir");
    if (!printed.succeeded()) {
        return false;
    }
    if (compile_at(Level::None, {"main", printed.text}, options, "--emit=ir").text != printed.text) {
        report("what was printed does not read back the same", "--emit=ir --passes=");
    }

    // The IR knows nothing of a client's rules, so only what the passes break is a finding.
    options = {.language = Language::Ir, .environment = {.vulkan_minor = 2, .spirv_minor = 5}};
    return check_modules({"main", std::string(bytes)}, options, "--target-env=vulkan1.2",
                         [](std::string_view) { return true; });
}

std::optional<std::vector<uint32_t>> assembled(std::string_view text) {
    Sources sources;
    Diagnostics diagnostics;
    std::vector<uint32_t> words =
        assembly::assemble(sources.add("main", sources.keep(std::string(text))), 0, diagnostics);
    check_diagnostics(diagnostics.all(), sources, "");
    return diagnostics.has_errors() ? std::nullopt : std::optional(std::move(words));
}

bool fuzz_assembly(std::string_view bytes) {
    const std::optional<std::vector<uint32_t>> words = assembled(bytes);
    if (!words) {
        return false;
    }
    const std::string text = assembly::disassemble(*words);
    if (!fault_in(*words, spv::Client::Vulkan) && assembled(text) != words) {
        report("the disassembly of a valid module does not assemble to that module", "");
    }
    return true;
}

bool fuzz_script(std::string_view bytes) {
    Sources sources;
    Diagnostics diagnostics;
    const SourceFile& file = sources.add("main", sources.keep(run::script::text_of(std::string(bytes))));
    if (run::direct3d::is_dialect_of(file.text)) {
        run::direct3d::parse(file, diagnostics);
    } else {
        run::script::parse_piglit(file, diagnostics);
    }
    check_diagnostics(diagnostics.all(), sources, "run");
    return !diagnostics.has_errors();
}

constexpr std::array<Target, 10> targets = {{
    {"preprocessor", Form::Source, fuzz_preprocessor},
    {"glsl", Form::Source, fuzz_glsl},
    {"hlsl", Form::Source, fuzz_hlsl},
    {"glsl-targets", Form::Source, fuzz_glsl_targets},
    {"hlsl-targets", Form::Source, fuzz_hlsl_targets},
    {"container", Form::Words, fuzz_container},
    {"spirv", Form::Words, fuzz_spirv},
    {"ir", Form::Text, fuzz_ir},
    {"assembly", Form::Text, fuzz_assembly},
    {"script", Form::Text, fuzz_script},
}};

}  // namespace

std::span<const Target> all_targets() {
    return targets;
}

}  // namespace sheen::fuzz
