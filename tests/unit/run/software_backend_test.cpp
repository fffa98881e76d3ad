#include "shader_fixture.h"

namespace sheen::interp {
namespace {

using front::Stage;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

/// Draws to a target of one float channel that starts as -1.
class SoftwareBackend : public testing::Test {
public:
    SoftwareBackend() {
        resize(4, 2);
        place({-1, -1, 0, 1, /**/ 1, -1, 0, 1, /**/ -1, 1, 0, 1, /**/ 1, 1, 0, 1});
        draw.topology = run::Topology::TriangleStrip;
    }

    void resize(uint32_t width, uint32_t height) {
        target = run::Image(run::r32f, {width, height});
        draw.targets = {&target};
        draw.rasteriser.viewport = {0, 0, static_cast<float>(width), static_cast<float>(height)};
    }

    void place(const std::vector<float>& positions) {
        draw.attributes = {{.format = run::rgba32f, .data = buffer_of(positions), .stride = 16}};
        draw.vertex_count = static_cast<uint32_t>(positions.size() / 4);
    }

    /// The vertex shader has the attribute `p`, and the fragment shader the output `colour`.
    std::vector<float> render(const std::string& fragment_code, const std::string& vertex_code = "void more() {}") {
        Shader vertex(Stage::Vertex,
                      "layout(location = 0) in vec4 p;" + vertex_code + "void main() { gl_Position = p; more(); }");
        Shader fragment(Stage::Fragment,
                        "#extension GL_EXT_demote_to_helper_invocation : enable\n"
                        "layout(location = 0) out float colour;\n" +
                            fragment_code);
        target.clear(run::texel_of({-1}));
        const std::unique_ptr<run::Backend> backend = run::make_interpreter({.report_undefined = true});
        const std::array modules = {&vertex.module, &fragment.module};
        EXPECT_EQ(backend->load(modules).message, "");
        EXPECT_EQ(backend->draw(draw).message, expected_fault);
        return numbers_in<float>(target.bytes);
    }

    run::Image target{run::r32f, {}};
    run::Draw draw;
    std::string expected_fault;
};

TEST_F(SoftwareBackend, APixelOnASharedEdgeIsDrawnOnce) {
    resize(64, 64);
    run::Buffer count(sizeof(int));
    draw.bindings = {{.buffer = &count}};
    EXPECT_THAT(render("layout(binding = 0) buffer B { int n; }; void main() { atomicAdd(n, 1); colour = 1; }"),
                testing::Each(1));
    EXPECT_THAT(numbers_in<int>(count), ElementsAre(64 * 64));
}

TEST_F(SoftwareBackend, TopAndLeftEdgesOwnTheirPixels) {
    place({-0.75, -0.5, 0, 1, /**/ 0.25, -0.5, 0, 1, /**/ -0.75, 0.5, 0, 1, /**/ 0.25, 0.5, 0, 1});
    EXPECT_THAT(render("void main() { colour = gl_FragCoord.x; }"), ElementsAre(0.5, 1.5, -1, -1, -1, -1, -1, -1));
}

TEST_F(SoftwareBackend, InterpolatesEachWay) {
    resize(2, 1);
    place({-1, -1, 0, 1, /**/ 3, -3, 0, 3, /**/ -1, 1, 0, 1, /**/ 3, 3, 0, 3});
    const auto interpolated = [&](const std::string& qualifier, const std::string& expression) {
        return render("layout(location = 0) " + qualifier + " in float v; void main() { colour = " + expression + "; }",
                      "layout(location = 0) out float v; void more() { v = p.w - 1; }");
    };
    EXPECT_THAT(interpolated("smooth", "v"), Pointwise(FloatNear(1e-6), {0.2, 1.0}));
    EXPECT_THAT(interpolated("noperspective", "v"), Pointwise(FloatNear(1e-6), {0.5, 1.5}));
    EXPECT_THAT(interpolated("noperspective", "interpolateAtOffset(v, vec2(0.25, 0))"),
                Pointwise(FloatNear(1e-6), {0.75, 1.75}));
    EXPECT_THAT(interpolated("flat", "v"), ElementsAre(0, 2));
    draw.rasteriser.last_vertex_provokes = true;
    EXPECT_THAT(interpolated("flat", "v + 5"), ElementsAre(5, 7));
}

TEST_F(SoftwareBackend, MatchesByLocationAndComponent) {
    EXPECT_THAT(render(R"(layout(location = 2) flat in dvec3 wide;
                          layout(location = 1, component = 1) in float y;
                          layout(location = 4) in float after;
                          void main() { colour = float(wide.z) + y + after; })",
                       R"(layout(location = 0) out Block { mat2 m; dvec3 wide; float after; };
                          void more() { m = mat2(1, 2, 3, 4); wide = dvec3(10, 20, 30); after = 100; })"),
                testing::Each(134));
}

TEST_F(SoftwareBackend, ClipsAndCulls) {
    const std::string white = "void main() { colour = 1; }";
    const std::string clipped = "out float gl_ClipDistance[2]; void more() { gl_ClipDistance = float[](1, p.x); }";
    EXPECT_THAT(render(white, clipped), ElementsAre(-1, -1, 1, 1, -1, -1, 1, 1));
    draw.rasteriser.clip_distances = 1;
    EXPECT_THAT(render(white, clipped), testing::Each(1));
    EXPECT_THAT(render(white, "void more() { gl_Position.z = -p.x; }"), ElementsAre(1, 1, -1, -1, 1, 1, -1, -1));
    EXPECT_THAT(render(white, "out float gl_CullDistance[1]; void more() { gl_CullDistance[0] = p.x + p.y - 1; }"),
                ElementsAre(-1, -1, -1, 1, -1, 1, 1, 1));
}

TEST_F(SoftwareBackend, KnowsWhichWayATriangleFaces) {
    const std::string code = "void main() { colour = float(gl_FrontFacing); }";
    EXPECT_THAT(render(code), testing::Each(0));
    draw.rasteriser.front_face = run::Winding::Clockwise;
    EXPECT_THAT(render(code), testing::Each(1));
}

TEST_F(SoftwareBackend, DerivativesUseHelpers) {
    const std::string start = "void main() { float v = gl_FragCoord.x * gl_FragCoord.y;";
    EXPECT_THAT(render(start + "colour = dFdxFine(v) + 10 * dFdyCoarse(v); }"),
                ElementsAre(5.5, 5.5, 25.5, 25.5, 6.5, 6.5, 26.5, 26.5));
    EXPECT_THAT(render(start + "if (gl_FragCoord.y < 1) { demote; } colour = dFdy(v); }"),
                ElementsAre(-1, -1, -1, -1, 0.5, 1.5, 2.5, 3.5));

    expected_fault = "an undefined value reaches an output";
    render(start + "if (gl_FragCoord.y < 1) { discard; } colour = dFdy(v); }");
}

TEST_F(SoftwareBackend, AQuadOfHelpersLeavesAnEndlessLoop) {
    EXPECT_THAT(render(R"(void main() {
                              int step = int(gl_FragCoord.x) / 2;
                              if (step == 0) { demote; }
                              colour = 0;
                              for (int n = 0; n < 3; n += step) { colour += 1; }
                          })"),
                ElementsAre(-1, -1, 3, 3, -1, -1, 3, 3));
}

TEST_F(SoftwareBackend, DerivativesChooseTheLevel) {
    run::Image image(run::r32f, {16, 16}, 3);
    image.clear(run::texel_of({7}), 2);
    draw.bindings = {{.image = &image, .sampler = {.between_levels = run::Filter::Nearest}}};
    EXPECT_THAT(render(R"(layout(binding = 0) uniform sampler2D t;
                          void main() {
                              vec2 at = gl_FragCoord.xy / 8;
                              colour = texture(t, at, 1).x + 10 * textureQueryLod(t, at).y;
                          })"),
                testing::Each(17));
}

TEST_F(SoftwareBackend, TestsDepth) {
    run::Image depth(run::r32f, target.extent);
    depth.clear(run::texel_of({0.5}));
    draw.depth.target = &depth;
    EXPECT_THAT(
        render("void main() { colour = 1; gl_FragDepth = gl_FragCoord.x / 4; if (gl_FragCoord.y > 1) discard; }"),
        ElementsAre(1, 1, -1, -1, -1, -1, -1, -1));
    EXPECT_THAT(numbers_in<float>(depth.bytes), ElementsAre(0.125, 0.375, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5));
}

TEST_F(SoftwareBackend, DrawsPointsAndLines) {
    draw.topology = run::Topology::Points;
    place({0.5, 0, 0, 1});
    EXPECT_THAT(render("void main() { colour = gl_PointCoord.x; }", "void more() { gl_PointSize = 2; }"),
                ElementsAre(-1, -1, 0.25, 0.75, -1, -1, 0.25, 0.75));

    draw.topology = run::Topology::Lines;
    place({-1, 0.5, 0, 1, /**/ 3, 0.5, 0, 1});
    EXPECT_THAT(render("layout(location = 0) in float v; void main() { colour = v; }",
                       "layout(location = 0) out float v; void more() { v = p.x; }"),
                ElementsAre(-1, -1, -1, -1, -0.75, -0.25, 0.25, 0.75));
}

TEST_F(SoftwareBackend, LacksGeometryShaders) {
    Shader geometry(Stage::Geometry, "layout(points) in; layout(points, max_vertices = 1) out; void main() {}");
    const run::Status status = run::make_interpreter({})->load(std::array{&geometry.module});
    EXPECT_EQ(status.kind, run::Status::Kind::Lacking);
    EXPECT_EQ(status.message, "the Geometry stage");
}

}  // namespace
}  // namespace sheen::interp
