// A Vulkan device with one queue, and every feature that it has turned on.
#pragma once

#include "run/vulkan/features.h"

namespace sheen::run::vulkan {

class Device {
public:
    Device();

    /// Calls a `vkCreate` function, and has `lifetime` call the `vkDestroy` function.
    template <typename Info, typename Handle>
    Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                  void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info,
                  Lifetime& lifetime) const {
        Handle object = VK_NULL_HANDLE;
        check(make(handle, &info, nullptr, &object), "make an object");
        lifetime.at_end([=, this] { destroy(handle, object, nullptr); });
        return object;
    }

    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties,
                            Lifetime& lifetime) const;

    /// Refuses a format that the device cannot put to these uses, as an image or else in a buffer.
    VkFormat image_format(const Image& image, VkFormatFeatureFlags uses) const;
    VkFormat buffer_format(Format format, VkFormatFeatureFlags uses) const;

    /// Starts a command buffer, which `submit` ends, runs and waits for.
    VkCommandBuffer begin_commands(Lifetime& lifetime) const;
    void submit(VkCommandBuffer commands) const;

    Api api;

private:
    VkFormat supported(VkFormat format, VkFormatFeatureFlags VkFormatProperties::*kind, VkFormatFeatureFlags uses,
                       std::string_view what) const;

    Lifetime lifetime_;
    VkPhysicalDevice physical_;
    uint32_t queue_family_;

public:
    const Features features;
    VkDevice handle = nullptr;
};

}  // namespace sheen::run::vulkan
