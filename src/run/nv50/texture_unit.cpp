// The texture instructions: from a run of registers to a lookup, and back.

#include <bit>
#include <cmath>

#include "run/interp/texture.h"
#include "run/nv50/warp.h"

namespace sheen::nv50 {
namespace {

constexpr uint32_t quad_size = 4;

/// One instruction's sources, which it may read in any lane of a quad.
class Request {
public:
    Request(const Instruction& inst, std::span<const Lanes> sources, const Bindings::Texture& bound,
            const run::Sampler& sampler)
        : inst_(inst),
          sources_(sources),
          shape_(bound.shape),
          sampler_(sampler),
          texture_(bound.source, sampler, bound.shape),
          axes_(interp::coordinate_count(bound.shape.dim)) {}

    bool has_right_count() const {
        const Op op = op_of(inst_);
        const bool has_level = op == Op::TexBias || op == Op::TexLod || op == Op::TexFetch;
        return op == Op::TexSize || sources_.size() == first_extra() + (compares() ? 1 : 0) + (has_level ? 1 : 0);
    }

    /// The bias or level is that of `leader` for the whole quad.
    interp::Colour answer(uint32_t lane, uint32_t leader, bool has_derivatives) const {
        switch (op_of(inst_)) {
        case Op::TexSize: {
            const interp::TexelIndex size = texture_.size(integer(0, lane));
            return {static_cast<double>(size[0]), static_cast<double>(size[1]), static_cast<double>(size[2]),
                    static_cast<double>(texture_.level_count())};
        }
        case Op::TexFetch: {
            interp::TexelIndex index = offset();
            for (uint32_t axis = 0; axis < std::min(first_extra(), 3U); ++axis) {
                index[axis] += integer(axis, lane);
            }
            return texture_.fetch(index, integer(sources_.size() - 1, lane));
        }
        case Op::TexGather: {
            const auto corner = [&](uint32_t which) { return texture_.gather(lookup(lane), which, 0); };
            return {corner(0), corner(1), corner(2), corner(3)};
        }
        default: {
            const double given = op_of(inst_) != Op::TexAuto ? real(sources_.size() - 1, leader) : 0;
            const double measured =
                op_of(inst_) != Op::TexLod && has_derivatives ? level_of_detail(lane / quad_size * quad_size) : 0;
            return texture_.sample(lookup(lane), measured + given + sampler_.lod_bias);
        }
        }
    }

private:
    uint32_t first_extra() const { return axes_ + (shape_.arrayed ? 1 : 0); }
    bool compares() const { return sampler_.compare && op_of(inst_) != Op::TexFetch; }
    double real(size_t source, uint32_t lane) const { return std::bit_cast<float>(sources_[source][lane]); }
    int64_t integer(size_t source, uint32_t lane) const { return static_cast<int32_t>(sources_[source][lane]); }

    interp::TexelIndex offset() const {
        const auto along = [&](Attribute axis) { return (get(inst_, axis) ^ 8) - 8; };
        return {along(Attribute::OffsetX), along(Attribute::OffsetY), along(Attribute::OffsetZ)};
    }

    interp::Point coordinate(uint32_t lane) const {
        interp::Point point{};
        for (uint32_t axis = 0; axis < axes_; ++axis) {
            point[axis] = real(axis, lane);
        }
        return point;
    }

    interp::Lookup lookup(uint32_t lane) const {
        return {coordinate(lane), shape_.arrayed ? static_cast<double>(sources_[axes_][lane]) : 0, offset(),
                compares() ? std::optional(real(first_extra(), lane)) : std::nullopt};
    }

    double level_of_detail(uint32_t first) const {
        const interp::Point origin = coordinate(first);
        const auto change_to = [&](uint32_t other) {
            interp::Point change = coordinate(other);
            std::ranges::transform(change, origin, change.begin(), std::minus());
            return change;
        };
        return texture_.level_of_detail(origin, change_to(first + 1), change_to(first + 2));
    }

    const Instruction& inst_;
    const std::span<const Lanes> sources_;
    const ir::ImageShape shape_;
    const run::Sampler& sampler_;
    const interp::Texture texture_;
    const uint32_t axes_;
};

}  // namespace

void Warp::sample(const Instruction& inst, LaneMask threads) {
    const uint32_t texture = get(inst, Attribute::Texture);
    const uint32_t sampler = get(inst, Attribute::Sampler);
    if (texture >= bindings_.textures.size() || bindings_.textures[texture].source.image == nullptr) {
        for (const Operand& result : inst.results) {
            for_each_lane(threads, [&](uint32_t lane) { write(result, lane, 0); });
        }
        return;
    }

    SmallVector<Lanes, 4> sources;
    for (const Operand& source : inst.sources) {
        sources.push_back(read(source));
    }
    const Bindings::Texture& bound = bindings_.textures[texture];
    const run::Sampler state = sampler < bindings_.samplers.size() ? bindings_.samplers[sampler] : run::Sampler();
    const Request request(inst, sources, bound, state);
    if (!request.has_right_count()) {
        fault_ = "the texture needs another number of coordinates";
        return;
    }

    const bool gives_integers = op_of(inst) == Op::TexSize || bound.source.image->format.is_integer();
    const bool has_derivatives = simulator_.configuration_.stage == Stage::Fragment;
    for_each_lane(threads, [&](uint32_t lane) {
        const uint32_t first = lane / quad_size * quad_size;
        const interp::Colour colour = request.answer(lane, first + std::countr_zero(threads >> first), has_derivatives);
        const Operand* result = inst.results.begin();
        for (size_t channel = 0; channel < colour.size(); ++channel) {
            if ((get(inst, Attribute::Mask) >> channel & 1) != 0) {
                const bool is_integer = gives_integers && std::fabs(colour[channel]) <= 0x1p32;
                write(*result++, lane,
                      is_integer ? static_cast<uint32_t>(static_cast<int64_t>(colour[channel]))
                                 : std::bit_cast<uint32_t>(static_cast<float>(colour[channel])));
            }
        }
    });
}

}  // namespace sheen::nv50
