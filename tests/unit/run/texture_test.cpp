#include "shader_fixture.h"

namespace sheen::interp {
namespace {

using run::Filter;
using run::Wrap;
using testing::ElementsAre;

/// Each texel's red is `1000 * level + 100 * z + 10 * y + x`.
run::Image numbered(run::Extent extent, uint32_t levels = 1, uint32_t layers = 1) {
    run::Image image(run::r32f, extent, levels, layers);
    for (uint32_t level = 0; level < levels; ++level) {
        const run::Extent size = image.extent_of(level);
        for (uint32_t z = 0; z < size.depth * layers; ++z) {
            for (uint32_t y = 0; y < size.height; ++y) {
                for (uint32_t x = 0; x < size.width; ++x) {
                    image.write(run::texel_of({static_cast<float>(1000 * level + 100 * z + 10 * y + x)}), x, y, z,
                                level);
                }
            }
        }
    }
    return image;
}

/// The value of a `vec4` expression in which `t` is the image.
std::vector<float> look(const std::string& type, run::Image image, const run::Sampler& sampler,
                        const std::string& expression) {
    return compute<float>("layout(binding = 0) buffer B { vec4 result; }; layout(binding = 1) uniform " + type +
                              " t; void main() { result = vec4(" + expression + "); }",
                          {0, 0, 0, 0}, {{.binding = 1, .image = &image, .sampler = sampler}});
}

TEST(InterpreterTextures, Wraps) {
    const auto around = [](Wrap wrap) {
        return look("sampler1D", numbered({4}), {.wrap = {wrap}, .border = {-1}},
                    "texture(t, -0.3).x, texture(t, 0.3).x, texture(t, 1.1).x, texture(t, 2.6).x");
    };
    EXPECT_THAT(around(Wrap::Repeat), ElementsAre(2, 1, 0, 2));
    EXPECT_THAT(around(Wrap::MirroredRepeat), ElementsAre(1, 1, 3, 2));
    EXPECT_THAT(around(Wrap::ClampToEdge), ElementsAre(0, 1, 3, 3));
    EXPECT_THAT(around(Wrap::ClampToBorder), ElementsAre(-1, 1, -1, -1));
}

TEST(InterpreterTextures, FiltersOffsetsAndProjects) {
    EXPECT_THAT(look("sampler3D", numbered({4, 4, 4}), {.magnify = Filter::Linear},
                     "texture(t, vec3(0.25, 0.125, 0.125)).x, texture(t, vec3(0.5)).x,"
                     "textureOffset(t, vec3(0.125), ivec3(1, 2, 3)).x, textureProj(t, vec4(0.75, 0.25, 1.25, 2)).x"),
                ElementsAre(0.5, 166.5, 321, 201));
}

TEST(InterpreterTextures, ChoosesAndMixesLevels) {
    const std::string levels =
        "textureLod(t, vec2(0), 0.5).x, textureLod(t, vec2(0), 1.75).x, textureLod(t, vec2(0), 9).x,"
        "textureGrad(t, vec2(0), vec2(0.125, 0), vec2(0, 0.5)).x";
    const run::Image image = numbered({8, 8}, 4);
    EXPECT_THAT(look("sampler2D", image, {}, levels), ElementsAre(0, 0, 0, 0));
    EXPECT_THAT(look("sampler2D", image, {.between_levels = Filter::Nearest}, levels),
                ElementsAre(0, 2000, 3000, 2000));
    EXPECT_THAT(look("sampler2D", image, {.between_levels = Filter::Linear, .max_lod = 2.5}, levels),
                ElementsAre(500, 1750, 2500, 2000));
}

TEST(InterpreterTextures, RoundsAndClampsTheLayer) {
    EXPECT_THAT(look("sampler1DArray", numbered({2}, 1, 3), {},
                     "texture(t, vec2(0.9, 0.6)).x, texture(t, vec2(0, 7)).x, texelFetch(t, ivec2(1, 2), 0).x,"
                     "textureSize(t, 0).y"),
                ElementsAre(101, 200, 201, 3));
}

TEST(InterpreterTextures, FindsTheFacesOfACube) {
    const run::Image cube = numbered({2, 2}, 1, 6);
    EXPECT_THAT(look("samplerCube", cube, {},
                     "texture(t, vec3(1, 0.5, -0.5)).x, texture(t, vec3(-1, -0.5, -0.5)).x,"
                     "texture(t, vec3(0.5, 1, 0.5)).x, texture(t, vec3(0.5, 0.5, -1)).x"),
                ElementsAre(1, 110, 211, 500));

    // The edge between +z and +x, where the upper right texel of one meets the upper left of the other.
    EXPECT_THAT(look("samplerCube", cube, {.magnify = Filter::Linear}, "texture(t, vec3(1, 0.5, 1)).x"),
                testing::Each(200.5));
}

TEST(InterpreterTextures, GathersAndCompares) {
    const run::Image image = numbered({4, 4});
    EXPECT_THAT(look("sampler2D", image, {}, "textureGather(t, vec2(0.5))"), ElementsAre(21, 22, 12, 11));
    EXPECT_THAT(look("sampler2D", image, {},
                     "textureGatherOffsets(t, vec2(0.5), ivec2[](ivec2(0), ivec2(2, 0), ivec2(0, -1), ivec2(1)))"),
                ElementsAre(11, 13, 1, 22));

    const run::Sampler shadow{.magnify = Filter::Linear, .compare = run::Compare::Less};
    EXPECT_THAT(look("sampler2DShadow", image, shadow, "textureGather(t, vec2(0.5), 21)"), ElementsAre(0, 1, 0, 0));
    EXPECT_THAT(look("sampler2DShadow", image, shadow, "texture(t, vec3(0.5, 0.5, 11.5))"), testing::Each(0.75));
}

TEST(InterpreterTextures, FetchesAndAnswersQueries) {
    EXPECT_THAT(look("sampler2D", numbered({8, 4}, 3), {},
                     "texelFetch(t, ivec2(3, 1), 1).x, texelFetch(t, ivec2(4, 1), 1).w, textureSize(t, 1).x,"
                     "textureQueryLevels(t)"),
                ElementsAre(1013, 0, 4, 3));
    EXPECT_THAT(look("samplerBuffer", numbered({5}), {}, "texelFetch(t, 4).xw, texelFetch(t, -1).x, textureSize(t)"),
                ElementsAre(4, 1, 0, 5));
}

TEST(InterpreterTextures, WritesStorageImages) {
    run::Image image({run::Encoding::Sint, 32, 1}, {2, 2});
    const Shader shader(front::Stage::Compute, R"(layout(local_size_x = 3) in;
        layout(binding = 0, r32i) uniform iimage2D image;
        void main() {
            int i = int(gl_LocalInvocationIndex);
            imageStore(image, ivec2(i, 0), ivec4(-5 - i));
            imageAtomicAdd(image, ivec2(1, 1), imageLoad(image, ivec2(i, 0)).x);
            imageAtomicAdd(image, ivec2(2, 0), 1);
        })");
    EXPECT_EQ(shader.dispatch({{.image = &image}}), "");
    EXPECT_THAT(numbers_in<int>(image.bytes), ElementsAre(-5, -6, 0, -11));
}

}  // namespace
}  // namespace sheen::interp
