// One draw or dispatch, in Vulkan's terms and in no script dialect's.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "run/model/resources.h"

namespace sheen::run {

/// Numbered as in Vulkan.
enum class Topology : uint8_t {
    Points,
    Lines,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
    LinesWithAdjacency,
    LineStripWithAdjacency,
    TrianglesWithAdjacency,
    TriangleStripWithAdjacency,
    Patches,
};

/// The values of one scalar or vector input, or of one column or element of a larger one.
struct Attribute {
    uint32_t location = 0;  ///< Three or four 64-bit channels also take the next one.
    Format format;          ///< Has 64-bit channels exactly where the input has; those are then all present.
    Buffer data;
    uint32_t stride = 0;  ///< 0 gives every vertex the same value.
};

/// Clip-space y = -1 maps to row `y`, and +1 to row `y + height`; a negative height turns the picture over.
struct Viewport {
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;
    float min_depth = 0;
    float max_depth = 1;
};

/// As seen with row 0 at the top.
enum class Winding : uint8_t { CounterClockwise, Clockwise };

struct Rasteriser {
    Viewport viewport;
    Winding front_face = Winding::CounterClockwise;  ///< Neither face is culled.
    bool clip_z_from_minus_one = false;              ///< Clip-space z runs from -w to w, and not from 0.
    bool last_vertex_provokes = false;               ///< Flat inputs come from the last vertex, and not the first.

    /// Bit N says whether `ClipDistance[N]` clips. The fragment shader can read it either way.
    uint32_t clip_distances = ~0U;
};

struct DepthTest {
    Image* target = nullptr;  ///< Without one, there is no test.
    Compare compare = Compare::Less;
};

struct Draw {
    Topology topology = Topology::Triangles;
    uint32_t patch_size = 3;
    uint32_t first_vertex = 0;
    uint32_t vertex_count = 0;
    uint32_t instance_count = 1;

    std::vector<Attribute> attributes;  ///< One for every location that the vertex shader declares.
    std::vector<Binding> bindings;      ///< One for every descriptor that any stage declares.

    Rasteriser rasteriser;
    DepthTest depth;

    /// By location: at least one, all of one size. Outputs replace what is there, and one without a target is dropped.
    std::vector<Image*> targets;
};

struct Dispatch {
    std::array<uint32_t, 3> groups = {1, 1, 1};
    std::vector<Binding> bindings;  ///< One for every descriptor that the shader declares.
};

}  // namespace sheen::run
