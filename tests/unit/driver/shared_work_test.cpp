// Compiles that share their work give what each would give by itself.

#include "driver/shared_work.h"

#include <thread>

#include <gmock/gmock.h>

#include "driver/compile.h"
#include "driver/render.h"
#include "front/common/preprocessor/lexed_text.h"

namespace sheen::driver {
namespace {

using testing::HasSubstr;

struct Permutation : front::IncludeResolver {
    Permutation(std::string main_text, std::string header_text, Options chosen)
        : source(std::move(main_text)), header(std::move(header_text)), options(std::move(chosen)) {}

    Answer resolve(const Request& /*request*/) override { return {"header", header}; }

    /// Its messages, and then its product.
    std::string outcome(SharedWork* shared) {
        const Result result = compile({"main", source, this, shared}, options);
        std::string text;
        for (const Diagnostic& diagnostic : result.diagnostics) {
            text += render_diagnostic(diagnostic, *result.sources, "main", Colour::Plain);
        }
        return text + result.text;
    }

    std::string source;
    std::string header;
    Options options;
};

Permutation preprocessed(std::string header, std::vector<std::string> definitions = {}) {
    return {"#include \"header\"\nmiddle\n#include \"header\"\nend",
            std::move(header),
            {.language = Language::Hlsl, .product = Product::PreprocessedText, .definitions = std::move(definitions)}};
}

Permutation pixel_shader(std::string header, const std::string& after_header = "") {
    return {"#include \"header\"\n" + after_header + "\nfloat4 main() : SV_Target { return 1; }",
            std::move(header),
            {.language = Language::Hlsl,
             .product = Product::Assembly,
             .hlsl = {.profile = {front::Stage::Fragment}},
             .optimisation = {.level = passes::Level::Speed}}};
}

/// A file is kept when it is met for the second time, and used from then on.
void expect_same_when_shared(std::vector<Permutation> permutations) {
    SharedWork shared;
    for (int round = 0; round < 3; ++round) {
        for (Permutation& each : permutations) {
            EXPECT_EQ(each.outcome(&shared), each.outcome(nullptr)) << each.header << "\n" << each.source;
        }
    }
}

TEST(SharedWork, LexedFilesFollowEachCompilesMacros) {
    const std::string header = R"(a b
#if A == 1
one F(x,
      y) /* # */ F
#  ifdef B
   both
#  endif
#elif A
  two "#" \
  #else
#else
  no\
ne F
(1, 2) # z
#endif
last F)";
    expect_same_when_shared({preprocessed(header), preprocessed(header, {"A=1", "F(p, q)=q p"}),
                             preprocessed(header, {"A=1", "B=", "b=a", "last=first"}),
                             preprocessed(header, {"A=2", "F=G"}), preprocessed(header, {"F(p, q)=p ## q"})});
}

TEST(SharedWork, LexedFilesDoNotMisleadWhereLexingDependsOnItsPlace) {
    for (const char* header : {
             "a b /* never closed\n",
             "#if 0\na\n/* never closed\n#endif\n",
             "#pragma once\n#include <x/*y>\na b c\n#if 0\nd\n#endif\n/**/ e f\n",
             "#pragma once\n#include \"x\\\" /*\n#error no\n*/\na b c\n",
             "#if A\n'\"' /*\n#else\n*/ a b\n#endif\nc d\n",
         }) {
        expect_same_when_shared({preprocessed(header), preprocessed(header, {"A=1"})});
    }
}

TEST(SharedWork, AChangedFileIsNoticed) {
    expect_same_when_shared({preprocessed("a b c d"), preprocessed("a b x d"), preprocessed("a b c")});
}

TEST(SharedWork, LexedFilesAreKeptFromTheirSecondUseAndWithinTheirBound) {
    constexpr size_t bound = 1 << 16;
    front::LexedFiles files(bound);
    EXPECT_EQ(files.find("a b c"), nullptr);
    const auto lexed = files.find("a b c");
    ASSERT_NE(lexed, nullptr);
    EXPECT_EQ(files.find("a b c"), lexed);

    for (int number = 0; number < 2000; ++number) {
        const std::string text = std::string(500, ';') + std::to_string(number / 2);
        files.find(text);
        ASSERT_LE(files.size_in_memory(), bound);
    }
    EXPECT_EQ(lexed->text(), "a b c");
}

TEST(SharedWork, ShadersThatBeginAlikeShareTheirUnusedBodies) {
    const std::string header = "float f(float x) { return x; }\nstruct S { float g() { return f(2); } };";
    SharedWork shared;
    pixel_shader(header, "float own() { return 1; }").outcome(&shared);
    EXPECT_EQ(shared.sound_bodies.size(), 3U);
    pixel_shader(header, "float later();\nfloat later() { return 2; }").outcome(&shared);
    EXPECT_EQ(shared.sound_bodies.size(), 4U);
}

/// `sound` gives no message, and `faulty`, which has the same unused bodies, gives `message`.
void expect_fault_to_be_found(Permutation sound, Permutation faulty, std::string_view message) {
    SharedWork shared;
    EXPECT_THAT(sound.outcome(&shared), testing::StartsWith("; SPIR-V"));
    EXPECT_GT(shared.sound_bodies.size(), 0U);
    EXPECT_THAT(faulty.outcome(nullptr), HasSubstr(message));
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(faulty.outcome(&shared), faulty.outcome(nullptr));
    }
}

TEST(SharedWork, ABodyIsCheckedAgainAfterOtherDeclarations) {
    const std::string body = "float unused(S s) { return s.x; }";
    expect_fault_to_be_found(pixel_shader("struct S { float x; };" + body),
                             pixel_shader("struct S { float y; };" + body), "'x'");
}

TEST(SharedWork, ABodyIsCheckedAgainUnderOtherWarnings) {
    const std::string body = "float2 unused(float4 v) { return v; }";
    Permutation quiet = pixel_shader(body);
    quiet.options.hlsl.warning_flags = {"no-conversion"};
    expect_fault_to_be_found(quiet, pixel_shader(body), "[-Wconversion]");
    expect_fault_to_be_found(pixel_shader("#pragma dxc diagnostic ignored \"-Wconversion\"\n" + body),
                             pixel_shader("#pragma dxc diagnostic ignored \"-Wswitch\"\n" + body), "[-Wconversion]");
}

TEST(SharedWork, ABodyIsCheckedAgainIfItIsSpeltDifferently) {
    const Permutation plain = pixel_shader("void unused(bool b) { if (b); }");
    expect_fault_to_be_found(pixel_shader("#define NOTHING ;\nvoid unused(bool b) { if (b) NOTHING }"), plain,
                             "[-Wempty-body]");
    expect_fault_to_be_found(pixel_shader("void unused(bool b) { if (b)\n    ; }"), plain, "[-Wempty-body]");
}

TEST(SharedWork, ABodyIsCheckedAgainIfALaterDeclarationReachesBack) {
    struct Case {
        const char* header;
        const char* harmless;
        const char* harmful;
        const char* message;
    };
    const Case cases[] = {
        {"template <class T> struct S { static const int n = 1; };\nint unused() { return S<int>::n; }", "",
         "template <> struct S<int> {};", "'n'"},
        {"struct S;\nint unused() { S s; s.x = 1; return s.x; }", "struct S { int x; };", "struct S { int y; };",
         "'x'"},
        {"struct S { int unused() { return x; }", "int x; };", "int y; };", "'x'"},
        {"struct B { int x; };\nstruct A : B {};\nint h(B b) { return 1; }\n"
         "template <class T> int g(T t) { return h(t); }\nint unused(A a) { return g(a); }",
         "", "void h(A a) {}", "'void'"},
        {"namespace n { void f(int x) {} }\nint f(float x) { return 1; }\nint unused() { return f(int(1)); }", "",
         "using namespace n;", "'void'"},
    };
    for (const Case& each : cases) {
        SCOPED_TRACE(each.header);
        expect_fault_to_be_found(pixel_shader(each.header, each.harmless), pixel_shader(each.header, each.harmful),
                                 each.message);
    }
}

TEST(SharedWork, ThreadsGetWhatEachWouldByItself) {
    const std::string header = "float f(float x) { return x * SCALE; }\nfloat g() { return f(2); }";
    SharedWork shared;
    std::vector<std::thread> threads(4);
    for (size_t number = 0; number < threads.size(); ++number) {
        threads[number] = std::thread([&, number] {
            for (int round = 0; round < 20; ++round) {
                Permutation each = pixel_shader(header);
                each.options.definitions = {(number + round) % 3 == 0 ? "SCALE=missing" : "SCALE=2"};
                EXPECT_EQ(each.outcome(&shared), each.outcome(nullptr));
            }
        });
    }
    std::ranges::for_each(threads, &std::thread::join);
}

}  // namespace
}  // namespace sheen::driver
