// Inputs and outputs.

#include "back/nv50/select/selector.h"

namespace sheen::nv50 {

using spv::BuiltIn;

namespace {

constexpr uint32_t channels_in_colour = 4;
constexpr uint32_t most_colours = 8;

// clang-format off
constexpr BuiltIn vertex_inputs[] = {
    BuiltIn::VertexIndex, BuiltIn::VertexId, BuiltIn::InstanceIndex, BuiltIn::InstanceId,
};
constexpr BuiltIn vertex_outputs[] = {
    BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance,
};
constexpr BuiltIn fragment_inputs[] = {
    BuiltIn::FragCoord, BuiltIn::FrontFacing, BuiltIn::PointCoord, BuiltIn::ClipDistance, BuiltIn::CullDistance,
    BuiltIn::PrimitiveId, BuiltIn::Layer, BuiltIn::ViewportIndex,
};
constexpr BuiltIn fragment_outputs[] = {BuiltIn::FragDepth};
constexpr BuiltIn compute_inputs[] = {
    BuiltIn::LocalInvocationId, BuiltIn::LocalInvocationIndex, BuiltIn::GlobalInvocationId, BuiltIn::WorkgroupId,
    BuiltIn::NumWorkgroups,
};
// clang-format on

bool is_among(std::span<const BuiltIn> supported, const Signal& signal, Refusals& refusals) {
    if (signal.built_in && std::ranges::count(supported, *signal.built_in) == 0) {
        refusals.refuse(format_text("the built-in {}", signal.name));
        return false;
    }
    return true;
}

}  // namespace

Scalars Selector::load_input(const Pointer& pointer, bool at_centroid) {
    return choose_by(pointer.terms, pointer.place.offset, [&](uint32_t start) {
        Scalars scalars;
        shapes_.for_each_scalar({pointer.place.type, start}, [&](uint32_t offset, ir::Scalar) {
            scalars.push_back(read_input(resources_.signal_part(pointer.variable, offset / word_bytes), at_centroid));
        });
        return scalars;
    });
}

Operand Selector::read_input(Resources::SignalPart part, bool at_centroid) {
    const Signal& signal = part.signal;
    const uint32_t offset = *part.word() * word_bytes;
    if (program_.stage == Stage::Compute) {
        const bool is_known = is_among(compute_inputs, signal, refusals_) && signal.built_in;
        return is_known ? read_compute_built_in(*signal.built_in, part.component) : integer(0);
    }
    if (program_.stage == Stage::Vertex) {
        is_among(vertex_inputs, signal, refusals_);
        return memory(Space::Attribute, offset);
    }

    is_among(fragment_inputs, signal, refusals_);
    const Operand place = memory(Space::Varying, offset);
    if (signal.interpolation == Interpolation::Flat) {
        return out_.compute(Op::Interp, {place}, {{Attribute::Variant, Sampling::Flat}});
    }
    const bool is_centroid = at_centroid || signal.interpolation == Interpolation::Centroid;
    const Settings sampling = {{Attribute::Variant, is_centroid ? Sampling::Centroid : Sampling::Centre}};
    if (signal.interpolation == Interpolation::Linear) {
        return out_.compute(Op::Interp, {place}, sampling);
    }

    // The value was divided by w at the vertices, and w must be taken at the same point to undo that.
    const Operand inverse_w = memory(Space::Varying, resources_.inverse_w_word() * word_bytes);
    const Operand w =
        is_centroid ? out_.compute(Op::Rcp, {out_.compute(Op::Interp, {inverse_w}, sampling)}) : perspective_;
    return out_.compute(Op::Interp, {place, w}, sampling);
}

Operand Selector::read_launch_value(uint32_t offset, uint32_t axis) {
    if (axis == 2) {
        const uint32_t start = resources_.driver_constant(DriverConstant::Kind::GridDepth);
        return memory(Space::Constant, start + (offset == launch::grid_size ? word_bytes : 0));
    }
    Operand place = memory(Space::Shared, offset + axis * sizeof(uint16_t));
    place.part = Part::Low;
    return out_.bounded(out_.compute(Op::IConvert, {place}), UINT16_MAX);
}

Operand Selector::read_compute_built_in(BuiltIn built_in, uint32_t axis) {
    const std::array<uint32_t, 3>& size = program_.interface.local_size;
    const auto local_id = [&](uint32_t along) {
        if (size[along] == 1) {
            return integer(0);
        }
        Operand id = out_.shr(thread_id_, integer(launch::thread_id_bits[along]));
        if (std::any_of(size.begin() + along + 1, size.end(), [](uint32_t length) { return length > 1; })) {
            id = out_.logic(Bitwise::And, id, integer(std::bit_ceil(size[along]) - 1));
        }
        return out_.bounded(id, size[along] - 1);
    };
    const auto scaled_sum = [&](const Operand& major, uint32_t length, const Operand& minor) {
        return out_.iadd(out_.imul(major, integer(length)), minor);
    };

    switch (built_in) {
    case BuiltIn::LocalInvocationId:
        return local_id(axis);
    case BuiltIn::LocalInvocationIndex: {
        const std::array<Operand, 3> id = {local_id(0), local_id(1), local_id(2)};
        return scaled_sum(scaled_sum(id[2], size[1], id[1]), size[0], id[0]);
    }
    case BuiltIn::GlobalInvocationId: {
        const Operand group = read_launch_value(launch::block_id, axis);
        return scaled_sum(group, size[axis], local_id(axis));
    }
    default:
        return read_launch_value(built_in == BuiltIn::WorkgroupId ? launch::block_id : launch::grid_size, axis);
    }
}

void Selector::write_output(Resources::SignalPart part, const Operand& value) {
    if (program_.stage == Stage::Vertex) {
        is_among(vertex_outputs, part.signal, refusals_);
        out_.append(Instruction::copy(memory(Space::Output, *part.word() * word_bytes), out_.plain(value)));
        return;
    }
    if (is_among(fragment_outputs, part.signal, refusals_) && part.signal.built_in) {
        depth_.emplace(part, value);
        return;
    }

    const uint32_t slot = part.signal.components[part.component].slot;
    if (slot >= most_colours * channels_in_colour) {
        refusals_.refuse(format_text("over {} colour outputs", most_colours));
        return;
    }
    colours_.resize(std::max<size_t>(colours_.size(), (slot / channels_in_colour + 1) * channels_in_colour));
    colours_[slot] = value;
    part.word() = slot;
}

}  // namespace sheen::nv50
