#include "run/script/commands.h"

namespace sheen::run::script {
namespace {

using ir::Scalar;

constexpr Named<Compare> comparisons[] = {
    {"==", Compare::Equal},       {"!=", Compare::NotEqual}, {"<", Compare::Less},
    {"<=", Compare::LessOrEqual}, {">", Compare::Greater},   {">=", Compare::GreaterOrEqual},
};

constexpr Named<Topology> topologies[] = {
    {"GL_POINTS", Topology::Points},
    {"GL_LINES", Topology::Lines},
    {"GL_LINE_STRIP", Topology::LineStrip},
    {"GL_TRIANGLES", Topology::Triangles},
    {"GL_TRIANGLE_STRIP", Topology::TriangleStrip},
    {"GL_TRIANGLE_FAN", Topology::TriangleFan},
    {"GL_LINES_ADJACENCY", Topology::LinesWithAdjacency},
    {"GL_LINE_STRIP_ADJACENCY", Topology::LineStripWithAdjacency},
    {"GL_TRIANGLES_ADJACENCY", Topology::TrianglesWithAdjacency},
    {"GL_TRIANGLE_STRIP_ADJACENCY", Topology::TriangleStripWithAdjacency},
    {"GL_PATCHES", Topology::Patches},
};

constexpr Named<Filter> filters[] = {{"nearest", Filter::Nearest}, {"linear", Filter::Linear}};

constexpr Named<SetTextureParameter::Minification> minifications[] = {
    {"nearest", {Filter::Nearest}},
    {"linear", {Filter::Linear}},
    {"nearest_mipmap_nearest", {Filter::Nearest, Filter::Nearest}},
    {"nearest_mipmap_linear", {Filter::Nearest, Filter::Linear}},
    {"linear_mipmap_nearest", {Filter::Linear, Filter::Nearest}},
    {"linear_mipmap_linear", {Filter::Linear, Filter::Linear}},
};

constexpr Named<Wrap> wraps[] = {
    {"repeat", Wrap::Repeat},
    {"mirrored_repeat", Wrap::MirroredRepeat},
    {"clamp_to_edge", Wrap::ClampToEdge},
    {"clamp_to_border", Wrap::ClampToBorder},
};

constexpr Named<uint32_t> channel_counts[] = {{"rgb", 3}, {"rgba", 4}};

constexpr uint32_t counter_size = sizeof(uint32_t);
constexpr uint32_t max_counters = max_buffer_size / counter_size;

// The operands of a braced list are read in order.

Colour read_colour(Line& line) {
    return {line.real(), line.real(), line.real(), line.real()};
}

Rectangle read_rectangle(Line& line) {
    return {line.real(), line.real(), line.real(), line.real()};
}

Extent read_extent(Line& line) {
    return {line.natural(1, max_image_side), line.natural(1, max_image_side)};
}

Shape read_shape(Line& line) {
    const std::optional<Shape> shape = shape_named(line.peek());
    if (!shape) {
        line.fail_expecting("a type");
    }
    line.word("a type");
    return shape.value_or(Shape{});
}

Scalar read_scalar_type(Line& line) {
    const SourceLoc loc = line.loc();
    const Shape shape = read_shape(line);
    if (shape.rows != 1) {
        line.fail(loc, "expected a scalar type");
    }
    return shape.scalar;
}

Action parse_uniform(Line& line) {
    SetUniform uniform;
    uniform.shape = read_shape(line);
    uniform.name = line.word("the uniform's name");
    const uint32_t count = uniform.shape.rows * uniform.shape.columns;
    do {
        uniform.bits.push_back(line.bits(uniform.shape.scalar));
    } while (uniform.bits.size() < count && !line.at_end());

    if (uniform.bits.size() < count) {
        line.warn("the missing numbers are taken to be zeros");
        uniform.bits.resize(count);
    }
    return uniform;
}

Action parse_ortho(Line& line) {
    if (line.at_end()) {
        return SetProjection{};
    }
    const auto [left, right, bottom, top] = read_colour(line);
    return SetProjection{Rectangle{left, bottom, right - left, top - bottom}};
}

Action parse_rgbw(Line& line) {
    return MakeQuarteredTexture{
        line.natural(), read_extent(line), {{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}}};
}

Action parse_checkerboard(Line& line) {
    const uint32_t unit = line.natural();
    line.expect("0");  // The level. With any other, the texture would be incomplete.
    const Extent extent = read_extent(line);
    const Colour first = read_colour(line);
    const Colour second = read_colour(line);
    return MakeQuarteredTexture{unit, extent, {first, second, second, first}, true};
}

Action parse_texture_parameter(Line& line) {
    line.expect("2D");
    SetTextureParameter set;
    if (line.take("min")) {
        set.minify = line.choose(minifications, "a filter");
    } else if (line.take("mag")) {
        set.magnify = line.choose(filters, "'nearest' or 'linear'");
    } else if (line.take("base_level")) {
        set.base_level = line.natural();
    } else if (line.take("max_level")) {
        set.max_level = line.natural();
    } else if (line.take("lod_bias")) {
        set.lod_bias = line.real();
    } else {
        static constexpr Named<size_t> axes[] = {{"wrap_s", 0}, {"wrap_t", 1}, {"wrap_r", 2}};
        const size_t axis = line.choose(axes, "a texture parameter");
        set.wrap[axis] = line.choose(wraps, "a way of wrapping");
    }
    return set;
}

Action parse_image_texture(Line& line) {
    const uint32_t unit = line.natural();
    line.expect("GL_RGBA8");
    return BindImage{unit};
}

Action parse_ssbo(Line& line) {
    const BufferName buffer = {BufferKind::Storage, line.natural()};
    if (!line.take("subdata")) {
        return MakeBuffer{buffer, line.natural(1, max_buffer_size)};
    }
    const Scalar scalar = read_scalar_type(line);
    return WriteBuffer{{buffer, line.natural(), scalar, line.bits(scalar)}};
}

Action parse_counter_buffer(Line& line, uint32_t binding) {
    return MakeBuffer{{BufferKind::AtomicCounters, binding}, line.natural(1, max_counters) * counter_size};
}

BufferValue read_counter(Line& line, uint32_t binding) {
    return {{BufferKind::AtomicCounters, binding}, line.natural(0, max_counters) * counter_size};
}

Action parse_counter(Line& line) {
    BufferValue value = read_counter(line, line.natural());
    value.bits = line.bits(value.scalar);
    return WriteBuffer{value};
}

Action parse_comparison(Line& line, BufferValue value) {
    const Compare compare = line.choose(comparisons, "a comparison");
    value.bits = line.bits(value.scalar);
    return ProbeBuffer{value, compare};
}

Action parse_ssbo_probe(Line& line) {
    const Scalar scalar = read_scalar_type(line);
    return parse_comparison(line, {{BufferKind::Storage, line.natural()}, line.natural(), scalar});
}

Action parse_counter_probe(Line& line) {
    const uint32_t binding = line.take("buffer") ? line.natural() : 0;
    return parse_comparison(line, read_counter(line, binding));
}

Action parse_draw_rectangle(Line& line, bool is_instanced) {
    DrawRectangle draw;
    const bool has_coordinates = line.take("tex");
    draw.in_pixels = line.take("ortho");
    draw.as_patch = line.take("patch");
    draw.instances = is_instanced ? line.natural() : 1;
    draw.corners = read_rectangle(line);
    if (has_coordinates) {
        draw.texture_coordinates = read_rectangle(line);
    }
    return draw;
}

Action parse_draw_arrays(Line& line) {
    const bool is_instanced = line.take("instanced");
    return DrawArrays{line.choose(topologies, "a kind of primitive"), line.natural(), line.natural(),
                      is_instanced ? line.natural() : 1};
}

Action parse_colour_probe(Line& line, bool is_relative) {
    const bool is_all = line.take("all");
    const bool is_rectangle = !is_all && line.take("rect");

    ProbeColour probe{.is_point = !is_all && !is_rectangle, .is_relative = is_relative || is_all};
    probe.channels = line.choose(channel_counts, "'rgb' or 'rgba'");
    if (is_all) {
        probe.place = {0, 0, 1, 1};
    } else {
        probe.place = is_rectangle ? read_rectangle(line) : Rectangle{line.real(), line.real()};
    }
    for (uint32_t channel = 0; channel < probe.channels; ++channel) {
        probe.expected[channel] = line.real();
    }
    return probe;
}

Action parse_depth_test(Line& line, bool enabled) {
    line.expect("GL_DEPTH_TEST");
    return SetDepthTest{enabled};
}

Action parse_memory_barrier(Line& line) {
    while (!line.at_end()) {
        line.word("a kind of barrier");
    }
    return MemoryBarrier{};
}

using Parse = Action (*)(Line& line);

/// The first whose words match is taken.
constexpr Named<Parse> commands[] = {
    {"atomic counter buffer", [](Line& line) { return parse_counter_buffer(line, line.natural()); }},
    {"atomic counter", parse_counter},
    {"atomic counters", [](Line& line) { return parse_counter_buffer(line, 0); }},
    {"clear color", [](Line& line) -> Action { return SetClearColour{read_colour(line)}; }},
    {"clear depth", [](Line& line) -> Action { return SetClearDepth{line.real()}; }},
    {"clear", [](Line&) -> Action { return Clear{}; }},
    {"compute",
     [](Line& line) -> Action {
         return Compute{{line.natural(), line.natural(), line.natural()}};
     }},
    {"disable", [](Line& line) { return parse_depth_test(line, false); }},
    {"draw arrays", parse_draw_arrays},
    {"draw instanced rect", [](Line& line) { return parse_draw_rectangle(line, true); }},
    {"draw rect", [](Line& line) { return parse_draw_rectangle(line, false); }},
    {"enable", [](Line& line) { return parse_depth_test(line, true); }},
    {"image texture", parse_image_texture},
    {"link error", [](Line&) -> Action { return ExpectLink{false}; }},
    {"link success", [](Line&) -> Action { return ExpectLink{true}; }},
    {"memory barrier", parse_memory_barrier},
    {"ortho", parse_ortho},
    {"patch parameter vertices", [](Line& line) -> Action { return SetPatchSize{line.natural(1, 32)}; }},
    {"probe atomic counter", parse_counter_probe},
    {"probe depth",
     [](Line& line) -> Action {
         return ProbeDepth{line.natural(), line.natural(), line.real()};
     }},
    {"probe ssbo", parse_ssbo_probe},
    {"probe", [](Line& line) { return parse_colour_probe(line, false); }},
    {"relative probe", [](Line& line) { return parse_colour_probe(line, true); }},
    {"ssbo", parse_ssbo},
    {"texparameter", parse_texture_parameter},
    {"texture checkerboard", parse_checkerboard},
    {"texture miptree", [](Line& line) -> Action { return MakeMipTree{line.natural()}; }},
    {"texture rgbw", parse_rgbw},
    {"tolerance", [](Line& line) -> Action { return SetTolerance{read_colour(line)}; }},
    {"ubo array index", [](Line& line) -> Action { return SelectBlockElement{line.natural()}; }},
    {"uniform", parse_uniform},
};

/// The shape that `vec3`, `mat2` or `mat2x4` gives to a scalar.
std::optional<Shape> shape_after_prefix(std::string_view name, Scalar scalar) {
    const auto count_at = [&](size_t index) {
        return name[index] >= '2' && name[index] <= '4' ? name[index] - '0' : 0U;
    };
    const bool is_short = name.size() == 4;
    const bool is_long = name.size() == 6 && name[4] == 'x' && count_at(5) != 0;
    if (!(is_short || is_long) || count_at(3) == 0) {
        return std::nullopt;
    }
    if (name.starts_with("vec") && is_short) {
        return Shape{scalar, count_at(3)};
    }
    if (name.starts_with("mat") && ir::is_float(scalar)) {
        return Shape{scalar, count_at(name.size() - 1), count_at(3)};
    }
    return std::nullopt;
}

}  // namespace

Action parse_command(Line& line) {
    return line.choose(commands, "a command")(line);
}

std::optional<Shape> shape_named(std::string_view name) {
    struct Row {
        Scalar scalar;
        std::string_view name;
        std::string_view prefix;
    };
    static constexpr Row rows[] = {
        {Scalar::F32, "float", ""}, {Scalar::F64, "double", "d"},    {Scalar::I32, "int", "i"},
        {Scalar::U32, "uint", "u"}, {Scalar::I64, "int64_t", "i64"}, {Scalar::U64, "uint64_t", "u64"},
    };

    for (const Row& row : rows) {
        if (name == row.name) {
            return Shape{row.scalar};
        }
        if (name.starts_with(row.prefix)) {
            if (const std::optional<Shape> shape = shape_after_prefix(name.substr(row.prefix.size()), row.scalar)) {
                return shape;
            }
        }
    }
    return std::nullopt;
}

std::string_view spelling_of(Compare compare) {
    for (const auto& [name, value] : comparisons) {
        if (value == compare) {
            return name;
        }
    }
    return {};
}

}  // namespace sheen::run::script
