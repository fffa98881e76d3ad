// From vertices in clip space to quads of pixels, by Vulkan's rules. Nothing here knows of shaders.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "run/model/draw.h"

namespace sheen::interp {

struct ClipVertex {
    std::array<double, 4> position{};
    double point_size = 1;
    std::vector<double> clip_distances;
    std::vector<double> cull_distances;
};

/// A number for each vertex of a primitive. Those beyond a point's or a line's are zero.
using Weights = std::array<double, 3>;

/// Two by two pixels from an even corner, which has the first bit of `coverage`. The next bit is a step in x.
struct Quad {
    uint32_t x;
    uint32_t y;
    uint32_t coverage;
};

/// What a primitive is at one place in the framebuffer.
struct Sample {
    Weights perspective;
    Weights linear;
    double depth;
    double inverse_w;
};

/// A point, line or triangle, clipped and placed in the framebuffer.
class Primitive {
public:
    /// Nothing if it is culled, clipped away or without area.
    static std::optional<Primitive> set_up(std::span<const ClipVertex* const> vertices, const run::Rasteriser& state);

    bool is_front_facing() const { return is_front_facing_; }

    /// Each quad that has a covered pixel within `size`, once.
    std::vector<Quad> quads(run::Extent size) const;

    /// Holds outside the primitive too, as helper invocations need.
    Sample sample(double x, double y) const;

    /// From 0 to 1 across a point.
    double point_coordinate(uint32_t axis, double position) const { return 0.5 + (position - centre_[axis]) / size_; }

private:
    using Position = std::array<double, 2>;

    /// A vertex that clipping has left or made.
    struct Corner;

    static std::vector<Corner> clip(std::span<const ClipVertex* const> vertices, const run::Rasteriser& state);
    Position place(const Corner& corner) const;
    void set_up_point(const Corner& corner, double size);
    bool set_up_line(const Corner& from, const Corner& to);
    bool set_up_triangle(std::span<const ClipVertex* const> vertices, std::span<const Corner> corners);

    run::Rasteriser state_;
    std::vector<Position> outline_;  ///< Convex.
    bool is_front_facing_ = true;
    Position centre_{};
    double size_ = 1;

    /// A vertex's weight over w is linear in the framebuffer: these are its factors of x, y and 1.
    std::array<std::array<double, 3>, 3> planes_{};
    Weights z_{};
    Weights w_{};
};

}  // namespace sheen::interp
