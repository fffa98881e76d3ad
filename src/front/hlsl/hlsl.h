// The HLSL front end. docs/hlsl.md describes the language and its mapping to Vulkan.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "direct3d/description.h"
#include "front/common/preprocessor.h"
#include "front/common/stage.h"
#include "ir/faults.h"
#include "ir/module.h"
#include "ir/placement.h"
#include "ir/resource_pools.h"

namespace sheen::hlsl {

struct Profile {
    std::optional<front::Stage> stage;  ///< None for a library.
    uint32_t major = 6;
    uint32_t minor = 0;

    bool is_before(uint32_t other_major, uint32_t other_minor) const {
        return major != other_major ? major < other_major : minor < other_minor;
    }

    friend bool operator==(const Profile&, const Profile&) = default;
};

/// From a name such as `ps_6_0`.
std::optional<Profile> profile_named(std::string_view name);
std::string name_of(const Profile& profile);

/// Whose reading of HLSL is wanted. Microsoft's is FXC's below shader model 6, and DXC's from there on.
enum class Tool : uint8_t { Microsoft, Glslang };

/// Whose results are wanted, where DXC's DXIL and its SPIR-V differ.
enum class Api : uint8_t { Vulkan, Direct3D };

enum class Layout : uint8_t { Vulkan, DirectX, OpenGL, Scalar };

/// What becomes of 32-bit floats that are too small to be normal.
enum class Denormals : uint8_t { Any, Preserve, FlushToZero };

struct Register {
    char kind = 0;  ///< In lower case; 0 if only a space is given.
    uint32_t number = 0;
    std::optional<uint32_t> space;
};

struct Options {
    Profile profile;
    Tool tool = Tool::Microsoft;
    Api api = Api::Vulkan;
    bool describes_for_direct3d = false;  ///< The module is for Direct3D itself, so nothing is mapped to Vulkan.
    bool has_range_flags = true;          ///< A root signature has version 1.1, and not 1.0.
    bool allows_unbounded_arrays = true;
    std::string root_signature_macro;  ///< If it is defined, it takes the place of the attribute.
    std::string entry = "main";
    std::string entry_name;  ///< In the module, if it differs.
    uint32_t version = 2021;
    bool has_16_bit_types = false;
    bool row_major = false;
    bool backward_compatible = false;  ///< As FXC's `/Gec`.
    bool finite_math = false;
    bool legacy_macro_expansion = false;
    std::vector<std::string> warning_flags;  ///< Each as after `-W`, such as `no-conversion`.

    Layout layout = Layout::Vulkan;
    ir::Placement placement;  ///< `compile` completes it.
    bool unknown_image_formats = false;
    bool row_major_raw_buffers = false;

    bool invert_y = false;
    bool invert_w = false;
    bool subtract_base_vertex = false;
    bool subtract_base_instance = false;
    bool maximal_reconvergence = false;
    bool ieee_strict = false;  ///< The driver may not fuse operations, nor ignore signed zeros, infinities and NaN.
    Denormals denormals = Denormals::Any;

    bool keep_semantics = false;      ///< Decorate each input and output with its semantic, as a `UserSemantic`.
    bool reflects_resources = false;  ///< Link each buffer to its counter, and give each resource its type in HLSL.

    /// glslang defines the macros of GLSL's extensions in HLSL too. If set, this says whether a name is one of them.
    bool (*is_glsl_extension)(std::string_view name) = nullptr;

    friend bool operator==(const Options&, const Options&) = default;
};

/// A module is legal once `passes::place_interface` and `passes::legalise_resources` have been given these.
struct Unfinished {
    ir::Placement placement;
    ir::ResourcePools pools;
    std::optional<direct3d::Description> description;  ///< If it was asked for. It then takes the place of placing.
    std::optional<ir::LateChecks>
        late_checks;  ///< Whether the source is sound is then for `passes::run_late_checks` to say.
};

class SoundBodies;

/// Checks a shader and adds it to `module`, which is of no use if an error was reported.
Unfinished compile(front::PreprocessorInput input, const Options& options, front::Context& context, ir::Module& module,
                   SoundBodies* sound_bodies = nullptr);

std::string preprocess_only(front::PreprocessorInput input, const Options& options, front::Context& context);

}  // namespace sheen::hlsl
