// Sampling, by the equations of Vulkan's chapter on image operations, in double precision.
#pragma once

#include <array>
#include <optional>

#include "ir/types.h"
#include "run/model/resources.h"

namespace sheen::interp {

using Point = std::array<double, 3>;
using TexelIndex = std::array<int64_t, 3>;

/// Four channels. A double holds any float or 32-bit integer exactly.
using Colour = std::array<double, 4>;

/// What a shader asks of a texture, apart from the level.
struct Lookup {
    Point coordinate{};  ///< For a cube, a direction.
    double layer = 0;
    TexelIndex offset{};
    std::optional<double> reference;
};

bool passes(run::Compare compare, double left, double right);

/// How many coordinates address an image, less the layer.
uint32_t coordinate_count(spv::Dim dim);

/// An image as a variable of some shape sees it.
class Texture {
public:
    /// `binding` must have an image.
    Texture(const run::Binding& binding, const run::Sampler& sampler, ir::ImageShape shape)
        : image_(*binding.image), sampler_(sampler), shape_(shape) {}

    /// The level of detail for these derivatives of the coordinate, before any bias or clamp.
    double level_of_detail(const Point& coordinate, const Point& along_x, const Point& along_y) const;

    /// The level that is read at a level of detail that has its bias. A fraction mixes two.
    double level_for(double lod) const;

    Colour sample(const Lookup& lookup, double lod) const;

    /// One channel of one of the four texels that a linear filter would mix, in the order that a gather gives them.
    double gather(const Lookup& lookup, uint32_t corner, uint32_t channel) const;

    /// Where a texel is in the image's bytes, if it is there. The layer follows the coordinates, as in a shader.
    std::optional<size_t> offset_of(TexelIndex index, int64_t level) const;

    /// Zeros if out of range.
    Colour fetch(const TexelIndex& index, int64_t level) const;

    uint32_t level_count() const { return image_.levels; }

    /// What a query of the size gives.
    TexelIndex size(int64_t level) const;

private:
    /// A place in one layer or face of one level, in texels.
    struct Place {
        Point position{};
        uint32_t layer = 0;
        uint32_t level = 0;
    };

    uint32_t axis_count() const { return shape_.dim == spv::Dim::Cube ? 2 : coordinate_count(shape_.dim); }
    TexelIndex extent_of(uint32_t level) const;
    double clamped(double lod) const;

    Place place_of(const Lookup& lookup, uint32_t level) const;
    Colour filter(const Lookup& lookup, uint32_t level, run::Filter kind) const;
    Colour compared_texel(const Lookup& lookup, const Place& place, const TexelIndex& index) const;
    Colour wrapped_texel(const Place& place, TexelIndex index) const;
    Colour cube_texel(const Place& place, const TexelIndex& index) const;
    Colour read(size_t offset) const;

    const run::Image& image_;
    const run::Sampler& sampler_;
    ir::ImageShape shape_;
};

}  // namespace sheen::interp
