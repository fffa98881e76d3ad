// The back of the pipeline: primitives in, pixels out.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "run/interp/vertices.h"

namespace sheen::interp {

/// Draws the primitives of one draw, one after another. A batch is quads of one primitive.
class FragmentStage : private Interpolator {
public:
    /// Without a shader, only depth is written.
    FragmentStage(Executor* shader, bool tests_early, const Interface& vertex_outputs, const run::Draw& draw)
        : shader_(shader), tests_early_(tests_early), vertex_outputs_(vertex_outputs), draw_(draw) {}

    /// Gives the shader's fault, if any.
    [[nodiscard]] std::optional<Diagnostic> draw(std::span<const ShadedVertex> vertices, const Assembled& assembled,
                                                 uint32_t primitive_id);

private:
    /// An input that is interpolated, with its value at each vertex.
    struct Gradient {
        Cell cell;
        ir::Scalar scalar;
        bool is_linear;
        Weights values;

        double at(const Sample& sample) const;
    };

    /// An input that is the same over the whole primitive.
    struct Level {
        Cell cell;
        uint64_t bits;
    };

    uint32_t x_of(uint32_t lane) const { return quads_[lane / quad_size].x + lane % 2; }
    uint32_t y_of(uint32_t lane) const { return quads_[lane / quad_size].y + lane / 2 % 2; }
    Sample sample_of(uint32_t lane) const { return primitive_->sample(x_of(lane) + 0.5, y_of(lane) + 0.5); }
    std::optional<double> at_offset(Cell input, uint32_t lane, double x, double y) const override;

    void plan_inputs(std::span<const ShadedVertex> vertices, const Assembled& assembled);
    std::optional<Diagnostic> draw_batch();
    void set_inputs(uint32_t lane_count, const LaneSet& covered);
    LaneSet test_depth(const LaneSet& lanes, Cells shader_depth);
    void write_colour(uint32_t location, run::Image& target, const LaneSet& lanes);

    Executor* shader_;
    bool tests_early_;
    const Interface& vertex_outputs_;
    const run::Draw& draw_;

    // Of the primitive in hand.
    std::optional<Primitive> primitive_;
    uint32_t primitive_id_ = 0;
    std::vector<Gradient> gradients_;
    std::vector<Level> levels_;

    // Of the batch in hand.
    std::span<const Quad> quads_;
    std::vector<Sample> samples_;
};

}  // namespace sheen::interp
