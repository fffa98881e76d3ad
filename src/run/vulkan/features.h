// What a device can do beyond the least that Vulkan 1.3 demands.
#pragma once

#include <span>
#include <vector>

#include "run/vulkan/api.h"

namespace sheen::run::vulkan {

/// The structures are chained to each other, so this never moves. Those of absent extensions hold zeros.
struct Features {
    Features(const Api& api, VkPhysicalDevice device);
    Features(const Features&) = delete;
    Features& operator=(const Features&) = delete;

    /// Refuses a module that declares a capability which the device lacks, or which is not known here.
    void require_capabilities(std::span<const uint32_t> module) const;

    std::vector<const char*> extensions;  ///< Those of the device that are of use.

    VkPhysicalDeviceFeatures2 core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceDepthClipControlFeaturesEXT clip = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT};
    VkPhysicalDeviceProvokingVertexFeaturesEXT provoking = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT};
    VkPhysicalDeviceCustomBorderColorFeaturesEXT border = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT};
    VkPhysicalDeviceSubgroupProperties subgroups = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceLimits limits = {};

private:
    bool has(spv::Capability capability) const;
    bool has_extension(std::string_view name) const;
};

}  // namespace sheen::run::vulkan
