// Every primitive becomes a convex outline: a point a square, and a line a parallelogram one pixel wide. Clipping only
// shapes that outline. Values are always weighted from the original vertices, so it cannot change them.

#include "run/interp/raster.h"

#include <algorithm>
#include <cmath>

namespace sheen::interp {
namespace {

constexpr int64_t subpixels = 256;

/// Far beyond any framebuffer, yet the product of two distances in subpixels fits an integer.
constexpr double farthest = 1 << 20;

struct FixedPosition {
    int64_t x;
    int64_t y;
};

/// Positive on one side of the line from `from` to `to`, and negative on the other.
int64_t side_of(FixedPosition from, FixedPosition to, FixedPosition position) {
    return (to.x - from.x) * (position.y - from.y) - (to.y - from.y) * (position.x - from.x);
}

/// The columns of one row whose centres are in a triangle: from `first` up to `last`, which is not.
struct Run {
    int64_t first;
    int64_t last;
};

int64_t floor_divide(int64_t dividend, int64_t positive_divisor) {
    return dividend / positive_divisor - (dividend % positive_divisor < 0 ? 1 : 0);
}

/// A centre that lies on an edge belongs to the triangle if that is a top or a left edge.
Run run_of(std::array<FixedPosition, 3> corners, int64_t row, int64_t width) {
    const int64_t area = side_of(corners[0], corners[1], corners[2]);
    if (area < 0) {
        std::swap(corners[1], corners[2]);
    }
    Run run{0, area != 0 ? width : 0};
    for (size_t edge = 0; edge < corners.size(); ++edge) {
        const FixedPosition from = corners[edge];
        const FixedPosition to = corners[(edge + 1) % corners.size()];
        const bool is_top_or_left = to.y < from.y || (to.y == from.y && to.x > from.x);

        // A column is inside if `start + column * step` is not negative.
        const int64_t start =
            side_of(from, to, {subpixels / 2, row * subpixels + subpixels / 2}) - (is_top_or_left ? 0 : 1);
        const int64_t step = (from.y - to.y) * subpixels;
        if (step > 0) {
            run.first = std::max(run.first, -floor_divide(start, step));
        } else if (step < 0) {
            run.last = std::min(run.last, floor_divide(start, -step) + 1);
        } else if (start < 0) {
            run.last = 0;
        }
    }
    return run;
}

bool is_culled(std::span<const ClipVertex* const> vertices) {
    for (size_t plane = 0; plane < vertices[0]->cull_distances.size(); ++plane) {
        if (std::ranges::all_of(vertices,
                                [&](const ClipVertex* vertex) { return vertex->cull_distances[plane] < 0; })) {
            return true;
        }
    }
    return std::ranges::any_of(vertices, [](const ClipVertex* vertex) {
        return !std::ranges::all_of(vertex->position, [](double number) { return std::isfinite(number); });
    });
}

}  // namespace

struct Primitive::Corner {
    std::array<double, 4> position;
    Weights weights;

    Corner towards(const Corner& other, double fraction) const {
        Corner between = *this;
        for (size_t axis = 0; axis < position.size(); ++axis) {
            between.position[axis] += (other.position[axis] - position[axis]) * fraction;
        }
        for (size_t vertex = 0; vertex < weights.size(); ++vertex) {
            between.weights[vertex] += (other.weights[vertex] - weights[vertex]) * fraction;
        }
        return between;
    }
};

std::vector<Primitive::Corner> Primitive::clip(std::span<const ClipVertex* const> vertices,
                                               const run::Rasteriser& state) {
    std::vector<Corner> corners;
    for (size_t index = 0; index < vertices.size(); ++index) {
        corners.push_back({vertices[index]->position, {}});
        corners.back().weights[index] = 1;
    }

    // An edge is always cut from its inner end, so that two triangles that share it get the same corner.
    const auto keep_inside = [&](auto distance_of) {
        std::vector<Corner> kept;
        for (size_t index = 0; index < corners.size(); ++index) {
            const Corner& here = corners[index];
            const Corner& next = corners[(index + 1) % corners.size()];
            const double from = distance_of(here);
            const double to = distance_of(next);
            if (from >= 0) {
                kept.push_back(here);
            }
            const bool has_edge = vertices.size() == 3 || index + 1 < corners.size();
            if (has_edge && from > 0 && to < 0) {
                kept.push_back(here.towards(next, from / (from - to)));
            } else if (has_edge && from < 0 && to > 0) {
                kept.push_back(next.towards(here, to / (to - from)));
            }
        }
        corners = std::move(kept);
    };

    for (size_t axis = 0; axis < 3; ++axis) {
        const double least = axis < 2 || state.clip_z_from_minus_one ? -1 : 0;
        keep_inside([&](const Corner& corner) { return corner.position[axis] - least * corner.position[3]; });
        keep_inside([&](const Corner& corner) { return corner.position[3] - corner.position[axis]; });
    }
    for (size_t plane = 0; plane < std::min<size_t>(vertices[0]->clip_distances.size(), 32); ++plane) {
        if ((state.clip_distances >> plane & 1) != 0) {
            keep_inside([&](const Corner& corner) {
                double distance = 0;
                for (size_t index = 0; index < vertices.size(); ++index) {
                    distance += corner.weights[index] * vertices[index]->clip_distances[plane];
                }
                return distance;
            });
        }
    }
    std::erase_if(corners, [](const Corner& corner) { return !(corner.position[3] > 0); });
    return corners;
}

std::optional<Primitive> Primitive::set_up(std::span<const ClipVertex* const> vertices, const run::Rasteriser& state) {
    if (is_culled(vertices)) {
        return std::nullopt;
    }
    const std::vector<Corner> corners = clip(vertices, state);
    if (corners.size() < vertices.size()) {
        return std::nullopt;
    }

    Primitive primitive;
    primitive.state_ = state;
    for (size_t index = 0; index < vertices.size(); ++index) {
        primitive.z_[index] = vertices[index]->position[2];
        primitive.w_[index] = vertices[index]->position[3];
    }
    if (vertices.size() == 1) {
        primitive.set_up_point(corners[0], vertices[0]->point_size);
    } else if (vertices.size() == 2 ? !primitive.set_up_line(corners[0], corners[1])
                                    : !primitive.set_up_triangle(vertices, corners)) {
        return std::nullopt;
    }
    return primitive;
}

Primitive::Position Primitive::place(const Corner& corner) const {
    const run::Viewport& viewport = state_.viewport;
    return {viewport.x + (corner.position[0] / corner.position[3] + 1) / 2 * viewport.width,
            viewport.y + (corner.position[1] / corner.position[3] + 1) / 2 * viewport.height};
}

void Primitive::set_up_point(const Corner& corner, double size) {
    centre_ = place(corner);
    size_ = size > 1 ? size : 1;
    const auto [x, y] = centre_;
    const double half = size_ / 2;
    outline_ = {{x - half, y - half}, {x + half, y - half}, {x + half, y + half}, {x - half, y + half}};
    planes_[0] = {0, 0, 1 / corner.position[3]};
}

bool Primitive::set_up_line(const Corner& from, const Corner& to) {
    const Position start = place(from);
    const Position end = place(to);
    const double dx = end[0] - start[0];
    const double dy = end[1] - start[1];
    const double squared_length = dx * dx + dy * dy;
    if (squared_length == 0) {
        return false;
    }

    const double half_x = std::fabs(dx) >= std::fabs(dy) ? 0 : 0.5;
    const double half_y = 0.5 - half_x;
    outline_ = {{start[0] - half_x, start[1] - half_y},
                {end[0] - half_x, end[1] - half_y},
                {end[0] + half_x, end[1] + half_y},
                {start[0] + half_x, start[1] + half_y}};

    // How far along the line a place is, from 0 to 1.
    const std::array<double, 3> progress = {dx / squared_length, dy / squared_length,
                                            -(start[0] * dx + start[1] * dy) / squared_length};
    for (size_t vertex = 0; vertex < 2; ++vertex) {
        const double at_start = from.weights[vertex] / from.position[3];
        const double change = to.weights[vertex] / to.position[3] - at_start;
        planes_[vertex] = {change * progress[0], change * progress[1], change * progress[2] + at_start};
    }
    return true;
}

/// The planes are the inverse of the matrix whose columns are the vertices in homogeneous framebuffer coordinates,
/// which exists even if a vertex is behind the eye.
bool Primitive::set_up_triangle(std::span<const ClipVertex* const> vertices, std::span<const Corner> corners) {
    const run::Viewport& viewport = state_.viewport;
    std::array<std::array<double, 3>, 3> columns{};
    for (size_t vertex = 0; vertex < 3; ++vertex) {
        const auto [x, y, z, w] = vertices[vertex]->position;
        columns[vertex] = {viewport.x * w + (x + w) / 2 * viewport.width,
                           viewport.y * w + (y + w) / 2 * viewport.height, w};
    }
    for (size_t vertex = 0; vertex < 3; ++vertex) {
        const std::array<double, 3>& a = columns[(vertex + 1) % 3];
        const std::array<double, 3>& b = columns[(vertex + 2) % 3];
        planes_[vertex] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    }
    const double determinant =
        planes_[0][0] * columns[0][0] + planes_[0][1] * columns[0][1] + planes_[0][2] * columns[0][2];
    if (determinant == 0) {
        return false;
    }
    for (std::array<double, 3>& plane : planes_) {
        for (double& factor : plane) {
            factor /= determinant;
        }
    }

    is_front_facing_ = (determinant < 0) == (state_.front_face == run::Winding::CounterClockwise);
    for (const Corner& corner : corners) {
        outline_.push_back(place(corner));
    }
    return true;
}

std::vector<Quad> Primitive::quads(run::Extent size) const {
    const auto snap = [](double position) {
        return std::llrint(std::clamp(position, -farthest, farthest) * subpixels);
    };
    std::vector<FixedPosition> corners;
    int64_t top = INT64_MAX;
    int64_t bottom = 0;
    for (const Position& position : outline_) {
        corners.push_back({snap(position[0]), snap(position[1])});
        top = std::min(top, corners.back().y / subpixels);
        bottom = std::max(bottom, corners.back().y / subpixels + 1);
    }
    top = std::max<int64_t>(top, 0);
    bottom = std::min<int64_t>(bottom, size.height);

    std::vector<Quad> quads;
    std::vector<uint8_t> coverage((size.width + 1) / 2);
    for (int64_t y = top - top % 2; y < bottom; y += 2) {
        for (int64_t row = y; row < std::min(y + 2, bottom); ++row) {
            for (size_t last = 2; last < corners.size(); ++last) {
                const Run run = run_of({corners[0], corners[last - 1], corners[last]}, row, size.width);
                for (int64_t column = run.first; column < run.last; ++column) {
                    coverage[column / 2] |= 1 << (row % 2 * 2 + column % 2);
                }
            }
        }
        for (uint32_t index = 0; index < coverage.size(); ++index) {
            if (coverage[index] != 0) {
                quads.push_back({2 * index, static_cast<uint32_t>(y), coverage[index]});
                coverage[index] = 0;
            }
        }
    }
    return quads;
}

Sample Primitive::sample(double x, double y) const {
    Sample sample{};
    Weights over_w{};
    for (size_t vertex = 0; vertex < over_w.size(); ++vertex) {
        over_w[vertex] = planes_[vertex][0] * x + planes_[vertex][1] * y + planes_[vertex][2];
        sample.inverse_w += over_w[vertex];
        sample.depth += over_w[vertex] * z_[vertex];
    }
    const double w = 1 / sample.inverse_w;
    for (size_t vertex = 0; vertex < over_w.size(); ++vertex) {
        sample.perspective[vertex] = over_w[vertex] * w;
        sample.linear[vertex] = over_w[vertex] * w_[vertex];
    }

    const run::Viewport& viewport = state_.viewport;
    const double depth = state_.clip_z_from_minus_one ? (sample.depth + 1) / 2 : sample.depth;
    sample.depth = viewport.min_depth + depth * (viewport.max_depth - viewport.min_depth);
    return sample;
}

}  // namespace sheen::interp
