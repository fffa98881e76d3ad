// The SPIR-V back end.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "grammar/target.h"
#include "passes/runner.h"

namespace sheen::spirv {

/// How a module with sources speaks of them.
enum class DebugForm : uint8_t {
    Lines,                  ///< `OpSource` with the text, and `OpLine`.
    NonSemantic,            ///< NonSemantic.Shader.DebugInfo.100, which adds scopes, variables and types.
    NonSemanticWithSource,  ///< The same, with the text.
};

/// Replaces the start of a path.
struct PrefixMapping {
    std::string from;
    std::string to;
};

/// What a module should and should not ask of a device, beyond what the target settles.
struct Preferences {
    std::vector<std::string> preferred_extensions;       ///< Where any of several would do.
    std::vector<std::string_view> forbidden_extensions;  ///< To need one is an error, unless the module states it.
    bool uses_vulkan_memory_model = false;
    bool trims_capabilities = false;  ///< Leave out those that the module states and provably does not need.
};

struct WriterOptions {
    spv::Target target;
    bool keep_names = true;

    /// With these, the module tells where each instruction came from.
    const Sources* debug_sources = nullptr;
    DebugForm debug_form = DebugForm::Lines;
    std::span<const PrefixMapping> path_mappings;  ///< The last that applies counts.

    /// If set, it receives JSON that describes the module's interface: docs/reflection.md.
    std::string* reflection = nullptr;

    Preferences preferences;
};

/// Legalises the runner's module for the target, which changes it, and encodes it. The words are of no use if an error
/// was reported: the target lacks something that the module needs, or a limit of SPIR-V was passed.
std::vector<uint32_t> write(passes::Runner& runner, const WriterOptions& options);

}  // namespace sheen::spirv
