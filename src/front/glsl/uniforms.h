// What an application would have asked OpenGL about a shader that was ported to Vulkan.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/ids.h"

namespace sheen::glsl {

/// A uniform that the source declares outside any block, or one of OpenGL's own such as `gl_ModelViewMatrix`. It is the
/// member of this name in the std140 block `gl_DefaultUniformBlock`, where a bool is a word.
struct LooseUniform {
    std::string name;
    std::optional<uint32_t> location;  ///< As the source gives it. Each element or member takes the next one.
    ir::ValueId initial_value;         ///< A constant without layout; none for zero.
};

/// OpenGL numbers each kind of resource by itself, so in Vulkan each kind has a descriptor set of its own. A binding is
/// the one that the source gives, or else a free one that all stages of a program agree on.
enum class PortedSet : uint8_t {
    UniformBlocks,  ///< With `gl_DefaultUniformBlock`.
    Textures,
    StorageBlocks,
    Images,
    AtomicCounters,  ///< Each binding is a storage block, with the counters at their offsets.
};

struct PortedUniforms {
    std::vector<LooseUniform> loose;

    /// The resources that the source gives no binding. In OpenGL such a sampler or image starts on unit 0.
    std::vector<std::string> unbound;
};

}  // namespace sheen::glsl
