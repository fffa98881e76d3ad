#include "back/nv50/program.h"

#include "support/format.h"
#include "support/json.h"

namespace sheen::nv50 {
namespace {

/// Raised when a field changes its meaning or goes.
constexpr int json_version = 1;

template <typename Items, typename Spell>
std::string joined(const Items& items, std::string_view separator, Spell spell) {
    std::string text;
    for (const auto& item : items) {
        append_format(text, "{}{}", text.empty() ? "" : separator, spell(item));
    }
    return text;
}

template <typename Numbers>
std::string numbers(const Numbers& items) {
    return "[" + joined(items, ", ", [](uint32_t number) { return number; }) + "]";
}

/// A list of objects, a line each.
std::string list(std::string_view key, const std::vector<std::string>& objects) {
    const std::string lines =
        joined(objects, ",", [](const std::string& fields) { return "\n      {" + fields + "}"; });
    return format_text("    \"{}\": [{}{}]", key, lines, objects.empty() ? "" : "\n    ");
}

std::string naming(std::string_view name, std::string_view type) {
    return format_text(R"("name": {}, "type": "{}")", json_text(name), type);
}

std::string fields_of(Descriptor descriptor, std::string_view prefix = "") {
    return format_text(R"(, "{0}set": {1}, "{0}binding": {2}, "{0}element": {3})", prefix, descriptor.set,
                       descriptor.binding, descriptor.element);
}

std::vector<std::string> describe(const std::vector<Signal>& signals, char space) {
    constexpr std::array<std::string_view, 4> interpolations = {"smooth", "centroid", "noperspective", "flat"};
    std::vector<std::string> objects;
    for (const Signal& signal : signals) {
        const std::string words = joined(signal.components, ", ", [](const Signal::Component& component) {
            return component.word ? format_text("{}", *component.word) : "null";
        });
        std::string& fields = objects.emplace_back(naming(signal.name, signal.type));
        append_format(fields, R"(, "space": "{}", "words": [{}])", space, words);
        if (!signal.built_in) {
            append_format(fields, R"(, "location": {}, "component": {})", signal.components[0].slot / 4,
                          signal.components[0].slot % 4);
        }
        if (space == 'v') {
            append_format(fields, R"(, "interpolation": "{}")",
                          interpolations[static_cast<size_t>(signal.interpolation)]);
        }
    }
    return objects;
}

std::vector<std::string> describe(const std::vector<MemoryBlock>& blocks, char space) {
    std::vector<std::string> objects;
    for (const MemoryBlock& block : blocks) {
        for (const MemoryBlock::Member& member : block.members) {
            std::string& fields = objects.emplace_back(naming(member.name, member.type));
            append_format(fields, R"(, "space": "{}{}", "word": {})", space, block.bank, member.word);
            if (member.array_stride != 0) {
                append_format(fields, R"(, "array_stride": {})", member.array_stride);
            }
            if (member.matrix_stride != 0) {
                append_format(fields, R"(, "matrix_stride": {}, "row_major": {})", member.matrix_stride,
                              member.row_major);
            }
            append_format(fields, R"(, "block": {}{})", json_text(block.name),
                          block.descriptor ? fields_of(*block.descriptor) : "");
        }
    }
    return objects;
}

std::vector<std::string> describe(const std::vector<DriverConstant>& constants) {
    constexpr std::array<std::string_view, 3> kinds = {"table", "grid_depth", "buffer_size"};
    std::vector<std::string> objects;
    for (const DriverConstant& constant : constants) {
        std::string& fields =
            objects.emplace_back(naming(constant.name, format_text("uvec4[{}]", constant.values.size() / 4)));
        append_format(fields, R"(, "space": "c0", "word": {}, "kind": "{}", "values": {})", constant.word,
                      kinds[static_cast<size_t>(constant.kind)], numbers(constant.values));
        if (constant.kind == DriverConstant::Kind::BufferSize) {
            append_format(fields, R"(, "buffer": "g{}")", constant.bank);
        }
    }
    return objects;
}

std::vector<std::string> describe(const std::vector<TextureUse>& uses) {
    std::vector<std::string> objects;
    for (const TextureUse& use : uses) {
        std::string& fields = objects.emplace_back(naming(use.name, use.type));
        append_format(fields, R"(, "texture": {}, "sampler": {}{}{})", use.texture, use.sampler, fields_of(use.image),
                      use.sampler_state ? fields_of(*use.sampler_state, "sampler_") : "");
    }
    return objects;
}

std::string describe_interface(const Program& program) {
    const Interface& interface = program.interface;
    const bool is_fragment = program.stage == Stage::Fragment;
    std::vector<std::string> entries = {
        list("inputs", describe(interface.inputs, is_fragment ? 'v' : 'a')),
        list("outputs", describe(interface.outputs, is_fragment ? 'r' : 'o')),
        list("uniforms", describe(interface.uniforms, 'c')),
        list("driver_constants", describe(interface.driver_constants)),
        list("samplers", describe(interface.textures)),
    };
    if (program.stage == Stage::Compute) {
        entries.push_back(list("buffers", describe(interface.buffers, 'g')));
        entries.push_back(R"(    "local_size": )" + numbers(interface.local_size));
    } else if (is_fragment) {
        entries.push_back(format_text(R"(    "early_tests": {})", interface.tests_early));
        entries.push_back(
            format_text(R"(    "origin": "{}")", interface.counts_rows_upwards ? "lower_left" : "upper_left"));
    }
    return joined(entries, ",\n", [](const std::string& entry) { return entry; });
}

}  // namespace

std::string to_json(const Program& program) {
    constexpr std::array<std::string_view, 3> stages = {"vertex", "fragment", "compute"};
    const Statistics& counts = program.statistics;
    return format_text(
        R"({{
  "version": {},
  "stage": "{}",
  "chipset": "0xa3",
  "stats": {{"instructions": {}, "short_instructions": {}, "bytes": {}, "gprs": {}, "spills": {},
            "local_bytes": {}, "shared_bytes": {}, "fmad_immediate": {}, "imad_immediate": {}}},
  "interface": {{
{}
  }},
  "code": "{}"
}}
)",
        json_version, stages[static_cast<size_t>(program.stage)], counts.instructions, counts.short_instructions,
        program.code.size() * word_bytes, counts.registers, counts.spills, counts.local_bytes, counts.shared_bytes,
        counts.float_mads_folded, counts.integer_mads_folded, describe_interface(program),
        joined(program.code, " ", [](uint32_t word) { return format_text("{:08x}", word); }));
}

std::string describe_statistics(const Program& program) {
    const Statistics& counts = program.statistics;
    return format_text("{} instructions, {} bytes, {} registers, {} spills", counts.instructions,
                       program.code.size() * word_bytes, counts.registers, counts.spills);
}

}  // namespace sheen::nv50
