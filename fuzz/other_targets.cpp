#include "other_targets.h"

#include "com/reflection_abi.h"
#include "dxbc/shader.h"
#include "dxbc/text.h"
#include "dxcompiler/bitcode/reader.h"
#include "dxcompiler/objects.h"
#include "findings.h"
#include "flags/tools.h"
#include "source.h"

namespace sheen::fuzz {
namespace {

using driver::Language;
using flags::Tool;
using Words = std::vector<std::string>;

/// Lists and reflects it, as the libraries would. Gives whether it holds a shader.
bool read_container(std::string_view bytes) {
    const std::optional<direct3d::Parts> parts = direct3d::read_container(bytes);
    if (!parts) {
        return false;
    }
    const std::unique_ptr<dxcompiler::DxilProgram> program = dxcompiler::read_dxil(*parts);
    if (program == nullptr) {
        return dxbc::list_container(*parts).has_value();
    }
    void* reflection = nullptr;
    if (dxcompiler::reflect_object(bytes, com::ShaderReflection12::id, &reflection) == com::Status::Ok) {
        static_cast<com::Unknown*>(reflection)->release();
    }
    return !dxil::list_module(program->module).empty();
}

/// The options come from flags, since each target's flags set several that belong together.
bool compile_with(Tool tool, const Words& words, Source& source) {
    std::string shown;
    std::vector<const char*> pointers;
    for (const std::string& word : words) {
        shown.append(shown.empty() ? "" : " ").append(word);
        pointers.push_back(word.c_str());
    }
    const flags::Invocation invocation = flags::read_flags_for("main", tool, std::move(pointers));
    if (!invocation.error.empty()) {
        report(invocation.error, shown);
    }

    const driver::Options& options = invocation.jobs[0].options;
    const passes::Level level = source.options.debug_info ? passes::Level::None : passes::Level::Speed;
    const driver::Result result = compile_at(level, source.input(), options, shown);
    const bool is_container = options.target == driver::Target::Dxbc || options.target == driver::Target::Dxil;
    if (result.succeeded() && is_container && !read_container(direct3d::bytes_of(result.words))) {
        report("the container does not read back", flags_at(level, shown));
    }
    return result.succeeded();
}

/// A source that does not even give SPIR-V is for the other fuzzers.
bool is_sound(Source& source) {
    return compile_at(passes::Level::None, source.input(), source.options, source.flags).succeeded();
}

}  // namespace

bool fuzz_glsl_targets(std::string_view bytes) {
    Source source(bytes, Language::Glsl);
    if (!is_sound(source)) {
        return false;
    }
    Words words = {"", format_text("-fshader-stage={}", front::info(*source.options.glsl.stage).suffix),
                   format_text("--target-env=vulkan1.{}", source.options.environment.vulkan_minor),
                   "-fauto-bind-uniforms", "-fauto-map-locations"};
    if (source.options.glsl.opengl_rules) {
        words.emplace_back("-R");
    }
    bool is_accepted = false;
    for (const char* target : {"glsl-450", "essl-310", "essl-300", "msl-2.3", "wgsl", "dxbc-5.0", "dxil-6.6", "nv50"}) {
        words[0] = format_text("--target={}", target);
        is_accepted |= compile_with(Tool::Glslc, words, source);
    }
    return is_accepted;
}

bool fuzz_hlsl_targets(std::string_view bytes) {
    Source source(bytes, Language::Hlsl);
    const hlsl::Options& chosen = source.options.hlsl;
    const auto profile_at = [&](uint32_t major, uint32_t minor) {
        return hlsl::name_of(hlsl::Profile{chosen.profile.stage, major, minor});
    };

    const auto model_5_minor = static_cast<uint32_t>(source.options.environment.vulkan_minor % 2);
    const bool fxc_has_stage = chosen.profile.stage && *chosen.profile.stage <= front::Stage::Compute;
    const bool is_accepted = fxc_has_stage && compile_with(Tool::Fxc, {"-T", profile_at(5, model_5_minor)}, source);
    Words words = {"--target=dxil-6.6", "-T", profile_at(6, 6), "-HV", std::to_string(chosen.version)};
    if (chosen.has_16_bit_types) {
        words.emplace_back("-enable-16bit-types");
    }
    if (!compile_with(Tool::Dxc, words, source)) {
        return is_accepted;
    }
    for (const char* target : {"glsl-450", "msl-2.3", "wgsl"}) {
        words[0] = format_text("--target={}", target);
        compile_with(Tool::Dxc, words, source);
    }
    return true;
}

/// No mutation would find the size and the checksum by chance, so they are put right.
bool fuzz_container(std::string_view bytes) {
    constexpr size_t checksum_word = 1;
    constexpr size_t version_word = 5;
    constexpr size_t size_word = 6;
    std::vector<uint32_t> words = direct3d::words_of(bytes);
    if (words.size() <= size_word) {
        return read_container(bytes);
    }
    words[size_word] = static_cast<uint32_t>(words.size() * sizeof(uint32_t));
    const auto checksum = direct3d::checksum_of(direct3d::bytes_of(std::span(words).subspan(version_word)));
    std::ranges::copy(checksum, words.begin() + checksum_word);
    return read_container(direct3d::bytes_of(words));
}

}  // namespace sheen::fuzz
