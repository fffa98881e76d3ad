// The front of the pipeline: attributes in, primitives out.
#pragma once

#include <optional>
#include <vector>

#include "run/interp/executor.h"
#include "run/interp/raster.h"

namespace sheen::interp {

struct ShadedVertex : ClipVertex {
    std::vector<uint64_t> outputs;  ///< For each varying among the shader's outputs.
};

/// Runs the vertex shader for one instance, and adds each vertex of the draw to `vertices`. Gives any fault.
[[nodiscard]] std::optional<Diagnostic> shade_vertices(Executor& shader, const run::Draw& draw, uint32_t instance,
                                                       std::vector<ShadedVertex>& vertices);

/// The vertices of one primitive, by their places in the draw.
struct Assembled {
    SmallVector<uint32_t, 3> vertices;
    uint32_t provoking;
};

/// Vertices of adjacency are passed over. Patches give nothing.
std::vector<Assembled> assemble(const run::Draw& draw);

}  // namespace sheen::interp
