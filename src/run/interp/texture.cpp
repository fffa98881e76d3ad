#include "run/interp/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sheen::interp {
namespace {

constexpr uint32_t faces_in_cube = 6;

/// Which axis of a direction gives each coordinate on a face of a cube, and with what sign.
struct Face {
    std::array<uint32_t, 3> axes;  ///< For s, t and the major axis.
    Point signs;

    Point project(const Point& direction) const {
        return {direction[axes[0]] * signs[0], direction[axes[1]] * signs[1], direction[axes[2]] * signs[2]};
    }
};

constexpr Face faces[faces_in_cube] = {
    {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
    {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

/// A tie goes to z, then to y.
uint32_t face_towards(const Point& direction) {
    uint32_t major = 2;
    for (const uint32_t axis : {1, 0}) {
        major = std::fabs(direction[axis]) > std::fabs(direction[major]) ? axis : major;
    }
    return 2 * major + (direction[major] < 0 ? 1 : 0);
}

/// From 0 to 1 across the face.
Point position_on(const Face& face, const Point& direction) {
    const Point projected = face.project(direction);
    return {(projected[0] / projected[2] + 1) / 2, (projected[1] / projected[2] + 1) / 2, 0};
}

/// Takes NaN as the lower limit.
double within(double number, double low, double high) {
    return number >= low ? std::min(number, high) : low;
}

int64_t floor_of(double number) {
    return static_cast<int64_t>(std::floor(within(number, -0x1p52, 0x1p52)));
}

/// Nothing for the border.
std::optional<int64_t> wrap(run::Wrap mode, int64_t index, int64_t size) {
    const auto modulo = [&](int64_t period) { return (index % period + period) % period; };
    switch (mode) {
    case run::Wrap::Repeat:
        return modulo(size);
    case run::Wrap::MirroredRepeat:
        return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case run::Wrap::ClampToEdge:
        return std::clamp<int64_t>(index, 0, size - 1);
    case run::Wrap::ClampToBorder:
        break;
    }
    return index >= 0 && index < size ? std::optional(index) : std::nullopt;
}

void add_weighted(Colour& total, const Colour& colour, double weight) {
    for (size_t channel = 0; channel < total.size(); ++channel) {
        total[channel] += colour[channel] * weight;
    }
}

}  // namespace

bool passes(run::Compare compare, double left, double right) {
    // clang-format off
    switch (compare) {
    case run::Compare::Never:          return false;
    case run::Compare::Less:           return left < right;
    case run::Compare::Equal:          return left == right;
    case run::Compare::LessOrEqual:    return left <= right;
    case run::Compare::Greater:        return left > right;
    case run::Compare::NotEqual:       return left != right;
    case run::Compare::GreaterOrEqual: return left >= right;
    case run::Compare::Always:         break;
    }
    // clang-format on
    return true;
}

uint32_t coordinate_count(spv::Dim dim) {
    if (dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer) {
        return 1;
    }
    return dim == spv::Dim::Dim3D || dim == spv::Dim::Cube ? 3 : 2;
}

TexelIndex Texture::extent_of(uint32_t level) const {
    const run::Extent extent = image_.extent_of(level);
    return {extent.width, extent.height, extent.depth};
}

TexelIndex Texture::size(int64_t level) const {
    TexelIndex size{};
    if (level >= 0 && level < image_.levels) {
        size = extent_of(static_cast<uint32_t>(level));
        if (axis_count() < size.size()) {
            size[axis_count()] = image_.layers / (shape_.dim == spv::Dim::Cube ? faces_in_cube : 1);
        }
    }
    return size;
}

std::optional<size_t> Texture::offset_of(TexelIndex index, int64_t level) const {
    if (level < 0 || level >= image_.levels) {
        return std::nullopt;
    }
    if (axis_count() == 1) {
        std::swap(index[1], index[2]);
    }
    TexelIndex limits = extent_of(static_cast<uint32_t>(level));
    limits[2] = shape_.dim == spv::Dim::Dim3D ? limits[2] : image_.layers;
    for (size_t axis = 0; axis < index.size(); ++axis) {
        if (index[axis] < 0 || index[axis] >= limits[axis]) {
            return std::nullopt;
        }
    }
    return image_.offset_of(index[0], index[1], index[2], level);
}

Colour Texture::read(size_t offset) const {
    const run::Texel texel = run::decode(image_.format, &image_.bytes[offset]);
    Colour colour{};
    for (size_t channel = 0; channel < colour.size(); ++channel) {
        if (image_.format.encoding == run::Encoding::Uint) {
            colour[channel] = texel[channel];
        } else if (image_.format.encoding == run::Encoding::Sint) {
            colour[channel] = static_cast<int32_t>(texel[channel]);
        } else {
            colour[channel] = std::bit_cast<float>(texel[channel]);
        }
    }
    return colour;
}

Colour Texture::fetch(const TexelIndex& index, int64_t level) const {
    const std::optional<size_t> offset = offset_of(index, level);
    if (!offset) {
        return {};
    }
    return read(*offset);
}

double Texture::level_of_detail(const Point& coordinate, const Point& along_x, const Point& along_y) const {
    const TexelIndex extent = extent_of(0);
    const auto squared_length = [&](Point change) {
        if (shape_.dim == spv::Dim::Cube) {
            const Face& face = faces[face_towards(coordinate)];
            const Point at = face.project(coordinate);
            const Point by = face.project(change);
            for (size_t axis = 0; axis < 2; ++axis) {
                change[axis] = (by[axis] * at[2] - at[axis] * by[2]) / (2 * at[2] * at[2]);
            }
        }
        double total = 0;
        for (size_t axis = 0; axis < axis_count(); ++axis) {
            const double texels = change[axis] * (shape_.dim == spv::Dim::Rect ? 1 : static_cast<double>(extent[axis]));
            total += texels * texels;
        }
        return total;
    };
    return std::log2(std::max(squared_length(along_x), squared_length(along_y))) / 2;
}

double Texture::clamped(double lod) const {
    return within(lod, sampler_.min_lod, sampler_.max_lod);
}

double Texture::level_for(double lod) const {
    if (!sampler_.between_levels) {
        return 0;
    }
    const double level = within(clamped(lod), 0, image_.levels - 1);
    return sampler_.between_levels == run::Filter::Linear ? level : std::ceil(level + 0.5) - 1;
}

Colour Texture::sample(const Lookup& lookup, double lod) const {
    const run::Filter kind = clamped(lod) <= 0 ? sampler_.magnify : sampler_.minify;
    const double level = level_for(lod);
    const auto finer = static_cast<uint32_t>(level);
    const double fraction = level - finer;
    if (fraction == 0) {
        return filter(lookup, finer, kind);
    }
    Colour total{};
    add_weighted(total, filter(lookup, finer, kind), 1 - fraction);
    add_weighted(total, filter(lookup, finer + 1, kind), fraction);
    return total;
}

double Texture::gather(const Lookup& lookup, uint32_t corner, uint32_t channel) const {
    const Place place = place_of(lookup, 0);
    const TexelIndex index = {floor_of(place.position[0] - 0.5) + (corner == 1 || corner == 2 ? 1 : 0),
                              floor_of(place.position[1] - 0.5) + (corner < 2 ? 1 : 0), 0};
    return compared_texel(lookup, place, index)[channel % 4];
}

Texture::Place Texture::place_of(const Lookup& lookup, uint32_t level) const {
    const bool is_cube = shape_.dim == spv::Dim::Cube;
    const uint32_t layers_each = is_cube ? faces_in_cube : 1;
    const uint32_t last_layer = std::max(image_.layers / layers_each, 1U) - 1;

    Place place{.position = lookup.coordinate, .level = level};
    place.layer = static_cast<uint32_t>(std::nearbyint(within(lookup.layer, 0, last_layer))) * layers_each;
    if (is_cube) {
        const uint32_t face = face_towards(lookup.coordinate);
        place.position = position_on(faces[face], lookup.coordinate);
        place.layer += face;
    }

    const TexelIndex extent = extent_of(level);
    for (size_t axis = 0; axis < axis_count(); ++axis) {
        const auto size = static_cast<double>(extent[axis]);
        double& position = place.position[axis];
        position = position * (shape_.dim == spv::Dim::Rect ? 1 : size) + static_cast<double>(lookup.offset[axis]);
        if (is_cube) {
            position = within(position, 0, std::nextafter(size, 0));
        }
    }
    return place;
}

Colour Texture::filter(const Lookup& lookup, uint32_t level, run::Filter kind) const {
    const Place place = place_of(lookup, level);
    const bool is_linear = kind == run::Filter::Linear && !image_.format.is_integer();

    TexelIndex first{};
    Point fractions{};
    for (size_t axis = 0; axis < axis_count(); ++axis) {
        const double position = place.position[axis] - (is_linear ? 0.5 : 0);
        first[axis] = floor_of(position);
        fractions[axis] = within(position - std::floor(position), 0, 1);
    }
    if (!is_linear) {
        return compared_texel(lookup, place, first);
    }

    Colour total{};
    for (uint32_t corner = 0; corner < 1U << axis_count(); ++corner) {
        TexelIndex index = first;
        double weight = 1;
        for (size_t axis = 0; axis < axis_count(); ++axis) {
            const bool is_far = (corner >> axis & 1) != 0;
            index[axis] += is_far ? 1 : 0;
            weight *= is_far ? fractions[axis] : 1 - fractions[axis];
        }
        if (weight != 0) {
            add_weighted(total, compared_texel(lookup, place, index), weight);
        }
    }
    return total;
}

Colour Texture::compared_texel(const Lookup& lookup, const Place& place, const TexelIndex& index) const {
    const Colour colour = shape_.dim == spv::Dim::Cube ? cube_texel(place, index) : wrapped_texel(place, index);
    if (!lookup.reference || !sampler_.compare) {
        return colour;
    }
    return {passes(*sampler_.compare, *lookup.reference, colour[0]) ? 1.0 : 0.0, 0, 0, 1};
}

Colour Texture::wrapped_texel(const Place& place, TexelIndex index) const {
    const TexelIndex extent = extent_of(place.level);
    for (size_t axis = 0; axis < axis_count(); ++axis) {
        const std::optional<int64_t> wrapped = wrap(sampler_.wrap[axis], index[axis], extent[axis]);
        if (!wrapped) {
            return {sampler_.border[0], sampler_.border[1], sampler_.border[2], sampler_.border[3]};
        }
        index[axis] = *wrapped;
    }
    const int64_t z = shape_.dim == spv::Dim::Dim3D ? index[2] : place.layer;
    return read(image_.offset_of(index[0], index[1], z, place.level));
}

/// A texel beyond an edge is on the next face. One beyond a corner is the mean of the three that meet there.
Colour Texture::cube_texel(const Place& place, const TexelIndex& index) const {
    const int64_t size = extent_of(place.level)[0];
    const auto inside = [&](int64_t position) { return std::clamp<int64_t>(position, 0, size - 1); };
    const int64_t x = inside(index[0]);
    const int64_t y = inside(index[1]);

    if (x == index[0] && y == index[1]) {
        const std::optional<size_t> offset = offset_of({x, y, place.layer}, place.level);
        return offset ? read(*offset) : Colour{};
    }
    if (x != index[0] && y != index[1]) {
        Colour total{};
        for (const TexelIndex& neighbour : {TexelIndex{x, y}, TexelIndex{index[0], y}, TexelIndex{x, index[1]}}) {
            add_weighted(total, cube_texel(place, neighbour), 1.0 / 3);
        }
        return total;
    }

    const uint32_t own_face = place.layer % faces_in_cube;
    const auto width = static_cast<double>(size);
    Point direction{};
    for (size_t axis = 0; axis < direction.size(); ++axis) {
        const double on_face = axis == 2 ? 1 : (2 * static_cast<double>(index[axis]) + 1) / width - 1;
        direction[faces[own_face].axes[axis]] = on_face * faces[own_face].signs[axis];
    }
    const uint32_t next_face = face_towards(direction);
    const Point position = position_on(faces[next_face], direction);
    return cube_texel({.layer = place.layer - own_face + next_face, .level = place.level},
                      {inside(floor_of(position[0] * width)), inside(floor_of(position[1] * width)), 0});
}

}  // namespace sheen::interp
