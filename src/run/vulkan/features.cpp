#include "run/vulkan/features.h"

#include <algorithm>

#include "support/format.h"

namespace sheen::run::vulkan {
namespace {

constexpr size_t header_words = 5;

constexpr const char* useful_extensions[] = {
    VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME,     VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME,
    VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME,    VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME,
    VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME, VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME,
};

}  // namespace

Features::Features(const Api& api, VkPhysicalDevice device) {
    const auto offered = enumerate<VkExtensionProperties>(api.vkEnumerateDeviceExtensionProperties, device, nullptr);
    for (const char* const name : useful_extensions) {
        const auto is_it = [&](const VkExtensionProperties& each) {
            return std::string_view(each.extensionName) == name;
        };
        if (std::ranges::any_of(offered, is_it)) {
            extensions.push_back(name);
        }
    }

    const auto chain = [&](auto& structure, bool is_known) {
        if (is_known) {
            structure.pNext = std::exchange(core.pNext, &structure);
        }
    };
    chain(v11, true);
    chain(v12, true);
    chain(v13, true);
    chain(clip, has_extension(VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME));
    chain(provoking, has_extension(VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME));
    chain(border, has_extension(VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME));
    api.vkGetPhysicalDeviceFeatures2(device, &core);

    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
    api.vkGetPhysicalDeviceProperties2(device, &properties);
    limits = properties.properties.limits;
}

bool Features::has_extension(std::string_view name) const {
    return std::find(extensions.begin(), extensions.end(), name) != extensions.end();
}

bool Features::has(spv::Capability capability) const {
    using enum spv::Capability;
    const VkPhysicalDeviceFeatures& v10 = core.features;
    const VkSubgroupFeatureFlags operations = subgroups.supportedOperations;

    struct Row {
        std::vector<spv::Capability> capabilities;
        uint32_t is_supported;
    };
    const Row rows[] = {
        {{Matrix, Shader, Sampled1D, Image1D, SampledBuffer, ImageBuffer, ImageQuery, DerivativeControl,
          StorageImageExtendedFormats, DeviceGroup, GroupNonUniform, ShaderNonUniform},
         VK_TRUE},
        {{Geometry}, v10.geometryShader},
        {{Tessellation}, v10.tessellationShader},
        {{GeometryPointSize, TessellationPointSize}, v10.shaderTessellationAndGeometryPointSize},
        {{Float64}, v10.shaderFloat64},
        {{Float16}, v12.shaderFloat16},
        {{Int64}, v10.shaderInt64},
        {{Int64Atomics}, v12.shaderBufferInt64Atomics},
        {{Int16}, v10.shaderInt16},
        {{Int8}, v12.shaderInt8},
        {{ClipDistance}, v10.shaderClipDistance},
        {{CullDistance}, v10.shaderCullDistance},
        {{ImageGatherExtended}, v10.shaderImageGatherExtended},
        {{ImageCubeArray, SampledCubeArray}, v10.imageCubeArray},
        {{SampleRateShading, InterpolationFunction}, v10.sampleRateShading},
        {{MinLod}, v10.shaderResourceMinLod},
        {{MultiViewport}, v10.multiViewport},
        {{ShaderLayer}, v12.shaderOutputLayer},
        {{ShaderViewportIndex}, v12.shaderOutputViewportIndex},
        {{StorageImageReadWithoutFormat}, v10.shaderStorageImageReadWithoutFormat},
        {{StorageImageWriteWithoutFormat}, v10.shaderStorageImageWriteWithoutFormat},
        {{UniformBufferArrayDynamicIndexing}, v10.shaderUniformBufferArrayDynamicIndexing},
        {{SampledImageArrayDynamicIndexing}, v10.shaderSampledImageArrayDynamicIndexing},
        {{StorageBufferArrayDynamicIndexing}, v10.shaderStorageBufferArrayDynamicIndexing},
        {{StorageImageArrayDynamicIndexing}, v10.shaderStorageImageArrayDynamicIndexing},
        {{UniformBufferArrayNonUniformIndexing}, v12.shaderUniformBufferArrayNonUniformIndexing},
        {{SampledImageArrayNonUniformIndexing}, v12.shaderSampledImageArrayNonUniformIndexing},
        {{StorageBufferArrayNonUniformIndexing}, v12.shaderStorageBufferArrayNonUniformIndexing},
        {{StorageImageArrayNonUniformIndexing}, v12.shaderStorageImageArrayNonUniformIndexing},
        {{StorageBuffer16BitAccess}, v11.storageBuffer16BitAccess},
        {{UniformAndStorageBuffer16BitAccess}, v11.uniformAndStorageBuffer16BitAccess},
        {{StorageInputOutput16}, v11.storageInputOutput16},
        {{StorageBuffer8BitAccess}, v12.storageBuffer8BitAccess},
        {{UniformAndStorageBuffer8BitAccess}, v12.uniformAndStorageBuffer8BitAccess},
        {{DrawParameters}, v11.shaderDrawParameters},
        {{MultiView}, v11.multiview},
        {{VulkanMemoryModel}, v12.vulkanMemoryModel},
        {{VulkanMemoryModelDeviceScope}, v12.vulkanMemoryModelDeviceScope},
        {{DemoteToHelperInvocation}, v13.shaderDemoteToHelperInvocation},
        {{DotProduct, DotProductInputAll, DotProductInput4x8Bit, DotProductInput4x8BitPacked},
         v13.shaderIntegerDotProduct},
        {{GroupNonUniformVote}, operations & VK_SUBGROUP_FEATURE_VOTE_BIT},
        {{GroupNonUniformArithmetic}, operations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT},
        {{GroupNonUniformBallot}, operations & VK_SUBGROUP_FEATURE_BALLOT_BIT},
        {{GroupNonUniformShuffle}, operations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT},
        {{GroupNonUniformShuffleRelative}, operations & VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT},
        {{GroupNonUniformClustered}, operations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT},
        {{GroupNonUniformQuad}, operations & VK_SUBGROUP_FEATURE_QUAD_BIT},
        {{SubgroupVoteKHR}, has_extension(VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME)},
        {{SubgroupBallotKHR}, has_extension(VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME)},
        {{StencilExportEXT}, has_extension(VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME)},
    };
    return std::ranges::any_of(rows, [&](const Row& row) {
        return row.is_supported != 0 && std::ranges::count(row.capabilities, capability) != 0;
    });
}

void Features::require_capabilities(std::span<const uint32_t> module) const {
    // Capabilities come first, and each is an instruction of two words.
    constexpr uint32_t declaration = 2U << 16 | spv::word(spv::Op::Capability);
    for (size_t index = header_words; module[index] == declaration; index += 2) {
        const auto capability = static_cast<spv::Capability>(module[index + 1]);
        const spv::Enumerant* const known = spv::find(capability);
        require(has(capability), known != nullptr ? format_text("the SPIR-V capability {}", known->name)
                                                  : format_text("SPIR-V capability {}", module[index + 1]));
    }
}

}  // namespace sheen::run::vulkan
