// The verifier must find a fault where there is one, which only a faulty pass or back end can show.

#include <algorithm>

#include <gmock/gmock.h>

#include "ir/walk.h"
#include "run/verify/campaign.h"

namespace sheen::verify {
namespace {

using testing::HasSubstr;

template <ir::Op From, ir::Op To>
void confuse(ir::Module& module, const passes::Options& /*options*/) {
    for (const ir::ValueId function : module.functions) {
        ir::walk(module, module.body(function),
                 [&](ir::ValueId inst) { module[inst].op = module[inst].op == From ? To : module[inst].op; });
    }
    module.note_opcode(To);
}

constexpr passes::Pass confuse_floats = {"confuse", "", confuse<ir::Op::FSub, ir::Op::FAdd>};
constexpr passes::Pass confuse_integers = {"confuse", "", confuse<ir::Op::BitXor, ir::Op::BitOr>};

driver::Options with_fault(const passes::Pass& faulty) {
    driver::Options options;
    options.environment = run::shader_target;
    options.passes = {passes::find_pass("promote"), &faulty, passes::find_pass("simplify")};
    return options;
}

Verdict check_with_fault(front::Stage stage, const std::string& text) {
    Shader shader{.name = "a.glsl", .bytes = "#version 450\n" + text, .options = with_fault(confuse_floats)};
    shader.options.glsl.stage = stage;
    return check(shader, {.trials = 2});
}

TEST(Verify, NamesThePassAndTheOutputOfAVertexShader) {
    const Verdict verdict = check_with_fault(front::Stage::Vertex, R"(
        layout(location = 0) in vec4 place;
        layout(location = 0) out vec3 kept;
        layout(location = 1) out vec2 changed[2];
        void main() { gl_Position = place; kept = place.xyz; changed[1].y = place.x - 4.0; })");
    EXPECT_EQ(verdict.kind, Verdict::Kind::Differs);
    EXPECT_EQ(verdict.culprit, "the pass 'confuse' (step 2)");
    EXPECT_THAT(verdict.message, HasSubstr("scalar 3 of 'changed' at vertex"));
}

TEST(Verify, SeesThePositionThatItsHarnessOverwrites) {
    const Verdict verdict =
        check_with_fault(front::Stage::Vertex, "void main() { gl_Position = vec4(0, 0, gl_VertexIndex - 2.0, 1); }");
    EXPECT_EQ(verdict.message, "scalar 2 of 'gl_Position' at vertex 0 is 2, and should be -2\n");
}

TEST(Verify, SeesColoursDepthsAndDiscards) {
    for (const std::string body : {"colours[1].w = shade - push.bias;", "gl_FragDepth = 0.5 - 0.1 * fract(shade);",
                                   "colours[0] = vec4(5); if (shade - 9.0 < 0.0) { discard; }"}) {
        const Verdict verdict = check_with_fault(front::Stage::Fragment, R"(
            layout(location = 2) in float shade;
            layout(location = 0) out vec4 colours[2];
            layout(push_constant) uniform Push { float bias; } push;
            void main() {)" + body + "}");
        EXPECT_EQ(verdict.kind, Verdict::Kind::Differs) << body;
    }
}

TEST(Verify, SeesStorageImages) {
    const Verdict verdict = check_with_fault(front::Stage::Compute, R"(
        layout(binding = 0) uniform sampler2D source;
        layout(binding = 1, rgba16f) uniform image2D target;
        void main() { imageStore(target, ivec2(3, 5), 1.0 - textureLod(source, vec2(0.3), 1)); })");
    EXPECT_THAT(verdict.message, HasSubstr("'target' at (3, 5)"));
}

TEST(Verify, ShrinksTheFirstProgramThatFails) {
    const Campaign campaign{.count = 200, .threads = 2, .options = with_fault(confuse_integers)};
    Tally tally = run_campaign(campaign);
    ASSERT_TRUE(tally.failure);
    const std::string program = shrink(campaign, *tally.failure);
    EXPECT_EQ(tally.failure->verdict.culprit, "the pass 'confuse' (step 2)");
    EXPECT_THAT(program, HasSubstr("^"));
    EXPECT_LT(std::ranges::count(program, '\n'), 20) << program;
}

/// Leaves all memory as it was.
class IdleBackend final : public run::Backend {
public:
    run::Status load(std::span<ir::Module* const> /*stages*/) override { return {}; }
    run::Status draw(const run::Draw& /*draw*/) override { return {}; }
    run::Status dispatch(const run::Dispatch& /*dispatch*/) override { return {}; }
};

TEST(Verify, BlamesABackEnd) {
    IdleBackend backend;
    const Target target{"idle", &backend};
    Shader shader{.name = "a.comp",
                  .bytes = "#version 450\nlayout(binding = 0) buffer B { int x; };\nvoid main() { ++x; }"};
    shader.options.glsl.stage = front::Stage::Compute;
    EXPECT_EQ(check(shader, {.targets = {&target, 1}}).culprit, "the back end 'idle'");
}

}  // namespace
}  // namespace sheen::verify
