// The shader stages, and what each is called.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "grammar/grammar.h"
#include "support/flags.h"

namespace sheen::front {

enum class Stage : uint8_t {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
};

using Stages = Flags<Stage, uint16_t>;

struct StageInfo {
    std::string_view suffix;  ///< Of a file's name.
    std::string_view name;    ///< As in `#pragma shader_stage`.
    spv::ExecutionModel model;
};

inline constexpr std::array<StageInfo, 14> stage_table = {{
    {"vert", "vertex", spv::ExecutionModel::Vertex},
    {"tesc", "tesscontrol", spv::ExecutionModel::TessellationControl},
    {"tese", "tesseval", spv::ExecutionModel::TessellationEvaluation},
    {"geom", "geometry", spv::ExecutionModel::Geometry},
    {"frag", "fragment", spv::ExecutionModel::Fragment},
    {"comp", "compute", spv::ExecutionModel::GLCompute},
    {"task", "task", spv::ExecutionModel::TaskEXT},
    {"mesh", "mesh", spv::ExecutionModel::MeshEXT},
    {"rgen", "raygen", spv::ExecutionModel::RayGenerationKHR},
    {"rint", "intersect", spv::ExecutionModel::IntersectionKHR},
    {"rahit", "anyhit", spv::ExecutionModel::AnyHitKHR},
    {"rchit", "closest", spv::ExecutionModel::ClosestHitKHR},
    {"rmiss", "miss", spv::ExecutionModel::MissKHR},
    {"rcall", "callable", spv::ExecutionModel::CallableKHR},
}};

inline constexpr size_t stage_count = stage_table.size();

constexpr const StageInfo& info(Stage stage) {
    return stage_table[static_cast<size_t>(stage)];
}

/// By either of its names.
constexpr std::optional<Stage> stage_named(std::string_view name) {
    for (size_t index = 0; index < stage_count; ++index) {
        if (stage_table[index].suffix == name || stage_table[index].name == name) {
            return static_cast<Stage>(index);
        }
    }
    return std::nullopt;
}

}  // namespace sheen::front
