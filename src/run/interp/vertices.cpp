#include "run/interp/vertices.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace sheen::interp {

using spv::BuiltIn;

namespace {

/// One channel as the input's type has it. A vertex beyond the data gives zero.
uint64_t fetch(const run::Attribute& attribute, uint64_t element, uint32_t channel, ir::Scalar scalar) {
    const uint64_t offset = element * attribute.stride;
    if (offset + attribute.format.size() > attribute.data.size()) {
        return 0;
    }
    if (attribute.format.bits == 64) {
        uint64_t bits = 0;
        std::memcpy(&bits, &attribute.data[offset + channel * sizeof bits], sizeof bits);
        return ir::truncate_to(scalar, bits);
    }
    const uint32_t word = run::decode(attribute.format, &attribute.data[offset])[channel];
    if (ir::is_float(scalar) && scalar != ir::Scalar::F32) {
        return ir::encode_float(scalar, std::bit_cast<float>(word));
    }
    return ir::truncate_to(scalar, word);
}

void fetch_attributes(Executor& shader, const run::Draw& draw, uint32_t first, uint32_t count) {
    for (const run::Attribute& attribute : draw.attributes) {
        const bool is_wide = attribute.format.bits == 64;
        for (uint32_t channel = 0; channel < (is_wide ? attribute.format.channels : components_in_location);
             ++channel) {
            const Varying* input =
                shader.inputs().at(attribute.location * components_in_location + channel * (is_wide ? 2 : 1));
            if (input == nullptr) {
                continue;
            }
            uint64_t* lanes = shader.values().overwrite(input->cell);
            for (uint32_t lane = 0; lane < count; ++lane) {
                lanes[lane] = fetch(attribute, first + lane, channel, input->scalar);
            }
        }
    }
}

ShadedVertex vertex_in(Executor& shader, uint32_t lane) {
    const auto numbers = [&](BuiltIn kind) {
        std::vector<double> found;
        for (const Cell cell : shader.outputs().built_in(kind)) {
            found.push_back(ir::decode_float(ir::Scalar::F32, shader.values().get(cell, lane)));
        }
        return found;
    };

    ShadedVertex vertex;
    const std::vector<double> position = numbers(BuiltIn::Position);
    std::copy_n(position.begin(), std::min(position.size(), vertex.position.size()), vertex.position.begin());
    for (const double size : numbers(BuiltIn::PointSize)) {
        vertex.point_size = size;
    }
    vertex.clip_distances = numbers(BuiltIn::ClipDistance);
    vertex.cull_distances = numbers(BuiltIn::CullDistance);
    for (const Varying& output : shader.outputs().varyings) {
        vertex.outputs.push_back(shader.values().get(output.cell, lane));
    }
    return vertex;
}

/// How a topology takes its vertices.
struct Pattern {
    uint32_t corners;  ///< Of a primitive.
    uint32_t needed;   ///< For the first primitive.
    uint32_t advance;  ///< From one primitive to the next.
    uint32_t first;    ///< The first corner.
    uint32_t spacing;  ///< Between corners.
};

Pattern pattern_of(run::Topology topology) {
    using enum run::Topology;

    // clang-format off
    switch (topology) {
    case Points:                     return {1, 1, 1, 0, 1};
    case Lines:                      return {2, 2, 2, 0, 1};
    case LineStrip:                  return {2, 2, 1, 0, 1};
    case Triangles:                  return {3, 3, 3, 0, 1};
    case TriangleStrip:
    case TriangleFan:                return {3, 3, 1, 0, 1};
    case LinesWithAdjacency:         return {2, 4, 4, 1, 1};
    case LineStripWithAdjacency:     return {2, 4, 1, 1, 1};
    case TrianglesWithAdjacency:     return {3, 6, 6, 0, 2};
    case TriangleStripWithAdjacency: return {3, 6, 2, 0, 2};
    case Patches:                    break;
    }
    // clang-format on
    return {};
}

}  // namespace

std::optional<Diagnostic> shade_vertices(Executor& shader, const run::Draw& draw, uint32_t instance,
                                         std::vector<ShadedVertex>& vertices) {
    for (uint32_t done = 0; done < draw.vertex_count;) {
        const uint32_t count = std::min(draw.vertex_count - done, shader.batch_size());
        const uint32_t first = draw.first_vertex + done;
        shader.start(count);
        fetch_attributes(shader, draw, first, count);
        for (const BuiltIn kind : {BuiltIn::VertexIndex, BuiltIn::VertexId}) {
            shader.set_built_in(kind, [&](uint32_t lane, uint32_t) { return first + lane; });
        }
        for (const BuiltIn kind : {BuiltIn::InstanceIndex, BuiltIn::InstanceId}) {
            shader.set_built_in(kind, [&](uint32_t, uint32_t) { return instance; });
        }
        shader.set_built_in(BuiltIn::BaseVertex, [&](uint32_t, uint32_t) { return draw.first_vertex; });

        if (std::optional<Diagnostic> fault = shader.run({}, nullptr)) {
            return fault;
        }
        for (uint32_t lane = 0; lane < count; ++lane) {
            vertices.push_back(vertex_in(shader, lane));
        }
        done += count;
    }
    return std::nullopt;
}

std::vector<Assembled> assemble(const run::Draw& draw) {
    using enum run::Topology;

    const Pattern pattern = pattern_of(draw.topology);
    std::vector<Assembled> primitives;
    for (uint64_t start = 0; pattern.corners > 0 && start + pattern.needed <= draw.vertex_count;
         start += pattern.advance) {
        Assembled primitive{};
        for (uint32_t corner = 0; corner < pattern.corners; ++corner) {
            primitive.vertices.push_back(static_cast<uint32_t>(start) + pattern.first + corner * pattern.spacing);
        }
        const bool is_fan = draw.topology == TriangleFan;
        primitive.provoking =
            draw.rasteriser.last_vertex_provokes ? primitive.vertices.back() : primitive.vertices[is_fan ? 1 : 0];

        const bool is_strip = draw.topology == TriangleStrip || draw.topology == TriangleStripWithAdjacency;
        if (is_fan) {
            primitive.vertices[0] = 0;
        } else if (is_strip && primitives.size() % 2 == 1) {
            std::swap(primitive.vertices[1], primitive.vertices[2]);
        }
        primitives.push_back(std::move(primitive));
    }
    return primitives;
}

}  // namespace sheen::interp
