#include <stdexcept>
#include <thread>

#include <gmock/gmock.h>
#include <sheen/sheen.hpp>

namespace sheen {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view tinted = R"(#version 450
#include "tint.h"
#include <tint.h>
layout(binding = 3) uniform sampler2D picture;
layout(location = 0) out vec4 colour;
void main() {
    colour = texture(picture, gl_FragCoord.xy);
    for (int i = 0; i < STEPS; ++i) colour = sin(colour) * tint;
})";

std::optional<IncludedFile> find_tint(const sheen_include& include) {
    if (std::string_view(include.name) == "tint.h") {
        return IncludedFile{"lib/tint.h", "#pragma once\n#include \"half.h\"\nconst vec4 tint = vec4(HALF);"};
    }
    const bool is_nested =
        include.depth == 2 && std::string_view(include.includer) == "lib/tint.h" && include.is_quoted;
    return is_nested ? std::optional(IncludedFile{"lib/half.h", "#define HALF 0.5"}) : std::nullopt;
}

TEST(Library, GivesModuleDependenciesAndReflection) {
    const Result result =
        Compiler(SHEEN_GLSLC, {"-O", "--reflect"}, find_tint).compile("a.frag", tinted, {"-DSTEPS=2"});
    ASSERT_TRUE(result) << result.messages();
    EXPECT_EQ(result.words().at(0), 0x07230203U);
    EXPECT_THAT(result.dependencies(), ElementsAre("lib/tint.h", "lib/half.h"));
    EXPECT_THAT(std::string(result.reflection()), HasSubstr(R"("name": "picture", "set": 0, "binding": 3)"));
}

TEST(Library, WritesSourceTextWithChosenSlots) {
    const Result result = Compiler(SHEEN_GLSLC, {"-O", "--reflect", "--target=msl-2.3"}, find_tint)
                              .compile("a.frag", tinted, {"-DSTEPS=2", "--slot=0:3=5,1"});
    ASSERT_TRUE(result) << result.messages();
    EXPECT_THAT(std::string(result.output()), HasSubstr("picture [[texture(5)]]"));
    EXPECT_THAT(std::string(result.output()), HasSubstr("pictureSmplr [[sampler(1)]]"));
    EXPECT_THAT(std::string(result.reflection()), HasSubstr(R"("final_name": "pictureSmplr", "kind": "sampler")"));
}

TEST(Library, PlacesErrorsAndTheirNotes) {
    const Result result = Compiler().compile("-odd name.vert", "#version 450\n#define A 1\n  #define A 2\n");
    EXPECT_EQ(result.status(), SHEEN_BAD_SHADER);
    EXPECT_TRUE(result.output().empty());
    EXPECT_THAT(std::string(result.messages()), StartsWith("-odd name.vert:3: error: macro 'A'"));

    const std::vector<sheen_diagnostic> diagnostics = result.diagnostics();
    ASSERT_EQ(diagnostics.size(), 2U);
    EXPECT_STREQ(diagnostics[0].file, "-odd name.vert");
    EXPECT_EQ(std::tuple(diagnostics[0].severity, diagnostics[0].line, diagnostics[0].column),
              std::tuple(SHEEN_ERROR, 3U, 11U));
    EXPECT_EQ(std::tuple(diagnostics[1].severity, diagnostics[1].line), std::tuple(SHEEN_NOTE, 2U));
}

TEST(Library, ACompilerOutlivesTheOneWhoseWorkItShares) {
    constexpr std::string_view source = "#version 450\nlayout(location = 0) out float f;\nvoid main() { f = VALUE; }";
    const char* const one[] = {"-DVALUE=1.0", nullptr};
    const char* const two[] = {"-DVALUE=2.0", nullptr};
    sheen_compiler* const first = sheen_compiler_create(SHEEN_GLSLC, one, nullptr, nullptr);
    sheen_compiler* const second = sheen_compiler_create_beside(first, SHEEN_GLSLC, two, nullptr, nullptr);
    for (int use = 0; use < 2; ++use) {
        EXPECT_TRUE(Result(sheen_compile(first, "a.frag", source.data(), source.size(), nullptr)));
    }
    sheen_compiler_destroy(first);

    const Result shared(sheen_compile(second, "a.frag", source.data(), source.size(), nullptr));
    sheen_compiler_destroy(second);
    ASSERT_TRUE(shared) << shared.messages();
    EXPECT_EQ(shared.output(), Compiler(SHEEN_GLSLC, {"-DVALUE=2.0"}).compile("a.frag", source).output());
}

TEST(Library, TellsBadFlagsFromBadShaders) {
    for (const char* flag : {"--no-such-flag", "--help", "other.vert", "-I"}) {
        const Result result = Compiler(SHEEN_GLSLC, {flag}).compile("a.vert", "#version 450\nvoid main() {}");
        EXPECT_EQ(result.status(), SHEEN_BAD_FLAGS) << flag;
    }
}

TEST(Library, OptimisesWhatItCompiled) {
    const Result plain = Compiler(SHEEN_GLSLANG, {"-V", "-DSTEPS=1"}, find_tint).compile("a.frag", tinted);
    const Result optimised = Compiler(SHEEN_SPIRV_OPT, {"-O"}).compile("a.spv", plain.output());
    ASSERT_TRUE(optimised) << plain.messages() << optimised.messages();
    EXPECT_LT(optimised.output().size(), plain.output().size());
}

TEST(Library, ReportsAnIncludersException) {
    const auto fail = [](const sheen_include&) -> std::optional<IncludedFile> {
        throw std::runtime_error("no archive");
    };
    EXPECT_THAT(std::string(Compiler(SHEEN_GLSLC, {}, fail).compile("a.frag", tinted).messages()),
                HasSubstr("cannot include 'tint.h': no archive"));
}

TEST(Library, TakesANullResultForLackOfMemory) {
    const Result result(nullptr);
    EXPECT_EQ(result.status(), SHEEN_OUT_OF_MEMORY);
    EXPECT_TRUE(result.words().empty() && result.diagnostics().empty() && result.dependencies().empty());
}

TEST(Library, GivesEightThreadsTheBytesThatItGivesOne) {
    const Compiler glslc(SHEEN_GLSLC, {"-O"}, find_tint);
    const auto compile_all = [&] {
        std::string all;
        for (const char* variant : {"-gVS", "-S", "--reflect", "-Os"}) {
            all += glslc.compile("a.frag", tinted, {"-DSTEPS=3", variant}).output();
        }
        all += glslc.compile("a.frag", tinted).messages();
        all += glslc.compile("a.frag", tinted, {"-DSTEPS=3", "--target=nv50"}).output();
        all += glslc.compile("a.frag.hlsl", "float4 main(float2 p : P) : SV_Target { return length(p); }").output();
        return all;
    };

    std::vector<std::string> results(8);
    {
        std::vector<std::jthread> threads;
        threads.reserve(results.size());
        for (std::string& result : results) {
            threads.emplace_back([&] { result = compile_all(); });
        }
    }
    EXPECT_GT(results[0].size(), 5000U);
    EXPECT_THAT(results, testing::Each(compile_all()));
}

}  // namespace
}  // namespace sheen
