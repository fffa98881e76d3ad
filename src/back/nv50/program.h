// A compiled shader, with all that a driver must know to run it. docs/nv50.md gives the conventions.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "back/nv50/isa.h"
#include "ir/types.h"

namespace sheen::nv50 {

enum class Interpolation : uint8_t { Smooth, Centroid, Linear, Flat };

/// An input or output variable, or a member of a block of them.
struct Signal {
    struct Component {
        ir::Scalar scalar;
        uint32_t slot;  ///< Counts components through all locations. Of no meaning in a built-in.

        /// In `a[]`, `v[]` or `o[]`, or a fragment's register. Nothing if the code does not touch it.
        std::optional<uint32_t> word;
    };

    std::string name;
    std::string type;
    std::optional<spv::BuiltIn> built_in;
    Interpolation interpolation = Interpolation::Smooth;
    std::vector<Component> components;
};

struct Descriptor {
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t element = 0;

    friend bool operator==(Descriptor, Descriptor) = default;
};

/// A uniform block in a constant space, or a buffer in a global one.
struct MemoryBlock {
    /// A scalar, vector or matrix, or arrays of one.
    struct Member {
        std::string name;
        std::string type;
        uint32_t word = 0;
        uint32_t array_stride = 0;  ///< In bytes, of the innermost array.
        uint32_t matrix_stride = 0;
        bool row_major = false;
    };

    std::string name;
    std::optional<Descriptor> descriptor;  ///< Nothing for push constants.
    uint32_t bank = 0;
    uint32_t size = 0;  ///< In bytes, without a run-time array.
    std::vector<Member> members;
};

/// Words that the driver puts in `c0`, after any uniforms there.
struct DriverConstant {
    enum class Kind : uint8_t {
        Table,       ///< Always `values`.
        GridDepth,   ///< The z of the workgroup, then how many there are: the chip's grid has only x and y.
        BufferSize,  ///< In bytes, of the buffer in `bank`.
    };

    Kind kind = Kind::Table;
    std::string name;
    uint32_t word = 0;
    std::vector<uint32_t> values;
    uint32_t bank = 0;
};

/// A texture and a sampler that are used together.
struct TextureUse {
    std::string name;
    std::string type;
    uint32_t texture = 0;
    uint32_t sampler = 0;
    Descriptor image;
    std::optional<Descriptor> sampler_state;  ///< Nothing where texels are only fetched or counted.
    ir::ImageShape shape;
    bool compares = false;  ///< The chip takes this from the sampler, and expects a reference among the coordinates.
};

struct Interface {
    std::vector<Signal> inputs;
    std::vector<Signal> outputs;
    std::vector<MemoryBlock> uniforms;
    std::vector<MemoryBlock> buffers;
    std::vector<DriverConstant> driver_constants;
    std::vector<TextureUse> textures;

    std::array<uint32_t, 3> local_size = {1, 1, 1};
    bool tests_early = false;
    bool counts_rows_upwards = false;  ///< The driver must then flip the y that it gives as `gl_FragCoord`.
};

struct Statistics {
    uint32_t instructions = 0;
    uint32_t short_instructions = 0;
    uint32_t registers = 0;
    uint32_t spills = 0;
    uint32_t local_bytes = 0;
    uint32_t shared_bytes = 0;  ///< With the launch's own numbers.
    uint32_t float_mads_folded = 0;
    uint32_t integer_mads_folded = 0;
};

struct Program {
    Stage stage = Stage::Vertex;
    std::vector<uint32_t> code;
    Interface interface;
    Statistics statistics;
};

/// The code, the statistics and the interface.
std::string to_json(const Program& program);

/// One line.
std::string describe_statistics(const Program& program);

}  // namespace sheen::nv50
