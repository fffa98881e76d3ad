// Buffers, images and samplers. They live in the host's memory, where a script fills, clears and probes them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "run/model/texel.h"

namespace sheen::run {

using Buffer = std::vector<std::byte>;

struct Extent {
    uint32_t width = 1;
    uint32_t height = 1;
    uint32_t depth = 1;

    size_t volume() const { return size_t{width} * height * depth; }
};

/// A texture, storage image, texel buffer or render target. The variable that it is bound to says how it is addressed.
struct Image {
    /// All zeros.
    Image(Format texel_format, Extent base_extent, uint32_t level_count = 1, uint32_t layer_count = 1);

    Format format;
    Extent extent;  ///< Of level 0.
    uint32_t levels;
    uint32_t layers;        ///< Six for each cube, in the order +x, -x, +y, -y, +z, -z.
    bool is_depth = false;  ///< Then the format is `r32f`.

    /// Level by level, then layer by layer, slice by slice and row by row, without padding.
    Buffer bytes;

    Extent extent_of(uint32_t level) const;

    /// Where a level starts in `bytes`.
    size_t offset_of(uint32_t level) const;

    /// Where a texel starts in `bytes`. `z` is a slice of a 3D image, else a layer. All must be in range.
    size_t offset_of(uint32_t x, uint32_t y, uint32_t z, uint32_t level) const;

    Texel read(uint32_t x, uint32_t y, uint32_t z = 0, uint32_t level = 0) const {
        return decode(format, &bytes[offset_of(x, y, z, level)]);
    }

    void write(const Texel& texel, uint32_t x, uint32_t y, uint32_t z = 0, uint32_t level = 0) {
        encode(format, texel, &bytes[offset_of(x, y, z, level)]);
    }

    /// Fills every layer of one level.
    void clear(const Texel& texel, uint32_t level = 0);
};

// The next three are numbered as in Vulkan.
enum class Filter : uint8_t { Nearest, Linear };
enum class Wrap : uint8_t { Repeat, MirroredRepeat, ClampToEdge, ClampToBorder };
enum class Compare : uint8_t { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always };

struct Sampler {
    Filter magnify = Filter::Nearest;
    Filter minify = Filter::Nearest;
    std::optional<Filter> between_levels;  ///< Without one, only level 0 is sampled.

    std::array<Wrap, 3> wrap = {Wrap::ClampToEdge, Wrap::ClampToEdge, Wrap::ClampToEdge};
    std::array<float, 4> border{};

    float lod_bias = 0;
    float min_lod = -1000;
    float max_lod = 1000;

    /// `reference COMPARE texel`, for the operations that take a reference.
    std::optional<Compare> compare;
};

/// What fills one descriptor.
struct Binding {
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t element = 0;  ///< Of an array of resources; the last index runs fastest in an array of arrays.

    Buffer* buffer = nullptr;  ///< For a uniform or storage block.
    Image* image = nullptr;
    Sampler sampler;  ///< For a sampler or a sampled image.
};

}  // namespace sheen::run
