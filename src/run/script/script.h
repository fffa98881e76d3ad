// A script in piglit's `.shader_test` dialect, as data. docs/running.md describes the text.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "front/common/stage.h"
#include "ir/scalar.h"
#include "run/model/draw.h"
#include "support/diagnostics.h"

namespace sheen::run::script {

using Colour = std::array<float, 4>;

/// No buffer or texture of a script is larger, so that a slip of the keyboard cannot exhaust memory.
inline constexpr uint32_t max_buffer_size = 1U << 28;
inline constexpr uint32_t max_image_side = 8192;

/// A GLSL scalar, vector or matrix type.
struct Shape {
    ir::Scalar scalar = ir::Scalar::F32;
    uint32_t rows = 1;
    uint32_t columns = 1;
};

struct Rectangle {
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;
};

// State.

struct SetClearColour {
    Colour colour;
};

struct SetClearDepth {
    float depth;
};

struct SetDepthTest {
    bool enabled;
};

struct SetTolerance {
    Colour tolerance;
};

struct SetPatchSize {
    uint32_t vertices;
};

struct SetProjection {
    std::optional<Rectangle> view;  ///< By default the target, in pixels.
};

struct SetUniform {
    std::string_view name;  ///< A path, or the digits of a location.
    Shape shape;
    std::vector<uint64_t> bits;  ///< Column by column.
};

struct SelectBlockElement {
    uint32_t element;
};

// Textures.

/// Four quarters of one colour each.
struct MakeQuarteredTexture {
    uint32_t unit = 0;
    Extent extent;
    std::array<Colour, 4> colours;  ///< Bottom left, bottom right, top left, top right.
    bool has_border = false;
};

struct MakeMipTree {
    uint32_t unit;
};

/// Changes what it has a value for, in the texture that was made last.
struct SetTextureParameter {
    struct Minification {
        Filter within_level;
        std::optional<Filter> between_levels;
    };

    std::optional<Minification> minify;
    std::optional<Filter> magnify;
    std::array<std::optional<Wrap>, 3> wrap;
    std::optional<uint32_t> base_level;
    std::optional<uint32_t> max_level;
    std::optional<float> lod_bias;
};

/// Puts the texture that was made last on an image unit.
struct BindImage {
    uint32_t unit;
};

// Buffers.

enum class BufferKind : uint8_t { Storage, AtomicCounters };

struct BufferName {
    BufferKind kind;
    uint32_t binding;

    friend auto operator<=>(BufferName, BufferName) = default;
};

struct MakeBuffer {
    BufferName buffer;
    uint32_t size;
};

/// One scalar at a byte offset.
struct BufferValue {
    BufferName buffer;
    uint32_t offset = 0;
    ir::Scalar scalar = ir::Scalar::U32;
    uint64_t bits = 0;
};

struct WriteBuffer {
    BufferValue value;
};

// Work.

struct Clear {};

struct DrawRectangle {
    Rectangle corners;
    bool in_pixels = false;
    bool as_patch = false;
    std::optional<Rectangle> texture_coordinates;
    uint32_t instances = 1;
};

struct DrawArrays {
    Topology topology = Topology::Triangles;
    uint32_t first = 0;
    uint32_t count = 0;
    uint32_t instances = 1;
};

struct Compute {
    std::array<uint32_t, 3> groups;
};

// Probes.

struct ProbeColour {
    Rectangle place;  ///< A point has no width or height.
    bool is_point = false;
    bool is_relative = false;  ///< In fractions of the target's size.
    uint32_t channels = 4;
    Colour expected{};
};

struct ProbeDepth {
    uint32_t x;
    uint32_t y;
    float expected;
};

/// Passes if `observed COMPARE expected`.
struct ProbeBuffer {
    BufferValue expected;
    Compare compare;
};

struct ExpectLink {
    bool succeeds;
};

/// Every command ends before the next starts, so there is nothing to do for this.
struct MemoryBarrier {};

using Action = std::variant<SetClearColour, SetClearDepth, SetDepthTest, SetTolerance, SetPatchSize, SetProjection,
                            SetUniform, SelectBlockElement, MakeQuarteredTexture, MakeMipTree, SetTextureParameter,
                            BindImage, MakeBuffer, WriteBuffer, Clear, DrawRectangle, DrawArrays, Compute, ProbeColour,
                            ProbeDepth, ProbeBuffer, ExpectLink, MemoryBarrier>;

struct Command {
    SourceLoc loc;
    Action action;
};

/// One translation unit: `preamble`, which the script implies, and then `text`, which stands in it at `loc`.
struct Shader {
    front::Stage stage;
    std::string preamble;
    std::string_view text;
    SourceLoc loc;
};

struct VertexColumn {
    std::string_view name;
    uint32_t element = 0;        ///< Of an array.
    uint32_t matrix_column = 0;  ///< Of a matrix.
    ir::Scalar scalar = ir::Scalar::F32;
    uint32_t components = 1;
    std::vector<uint64_t> bits;  ///< Vertex by vertex.
    SourceLoc loc;
};

struct Script {
    Extent size = {250, 250};
    bool is_es = false;

    std::vector<Shader> shaders;
    std::vector<VertexColumn> vertex_data;
    uint32_t vertex_count = 0;
    std::vector<Command> commands;
};

/// The script refers to the file's text, and is of no use if an error was reported.
Script parse_piglit(const SourceFile& file, Diagnostics& diagnostics);

/// As a script spells it: `==`, `<` and so on.
std::string_view spelling_of(Compare compare);

}  // namespace sheen::run::script
