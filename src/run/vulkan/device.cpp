#include "run/vulkan/device.h"

#include <algorithm>

#include "support/format.h"

namespace sheen::run::vulkan {
namespace {

VkPhysicalDevice choose_device(const Api& api, VkInstance instance) {
    const auto devices = enumerate<VkPhysicalDevice>(api.vkEnumeratePhysicalDevices, instance);
    const auto found = std::ranges::find_if(devices, [&](VkPhysicalDevice device) {
        VkPhysicalDeviceProperties properties;
        api.vkGetPhysicalDeviceProperties(device, &properties);
        return VK_API_VERSION_MINOR(properties.apiVersion) >= shader_target.vulkan_minor;
    });
    require(found != devices.end(), "a device with Vulkan 1.3");
    return *found;
}

uint32_t choose_queue_family(const Api& api, VkPhysicalDevice device) {
    constexpr VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const auto families = enumerate<VkQueueFamilyProperties>(api.vkGetPhysicalDeviceQueueFamilyProperties, device);
    const auto found = std::ranges::find_if(
        families, [](const VkQueueFamilyProperties& family) { return (family.queueFlags & wanted) == wanted; });
    require(found != families.end(), "a queue for graphics and compute");
    return static_cast<uint32_t>(found - families.begin());
}

VkFormat vulkan_format(Format format) {
    struct Row {
        Encoding encoding;
        uint8_t bits;
        std::array<VkFormat, 4> by_channels;
    };
    // clang-format off
#define ROW(encoding, bits, suffix)                                                                                   \
    {Encoding::encoding, bits, {VK_FORMAT_R##bits##_##suffix, VK_FORMAT_R##bits##G##bits##_##suffix,                  \
                                VK_FORMAT_R##bits##G##bits##B##bits##_##suffix,                                       \
                                VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##suffix}}
    static constexpr Row rows[] = {
        ROW(Unorm, 8, UNORM), ROW(Unorm, 16, UNORM), ROW(Snorm, 8, SNORM), ROW(Snorm, 16, SNORM),
        ROW(Uint, 8, UINT), ROW(Uint, 16, UINT), ROW(Uint, 32, UINT), ROW(Uint, 64, UINT),
        ROW(Sint, 8, SINT), ROW(Sint, 16, SINT), ROW(Sint, 32, SINT), ROW(Sint, 64, SINT),
        ROW(Float, 16, SFLOAT), ROW(Float, 32, SFLOAT), ROW(Float, 64, SFLOAT),
    };
#undef ROW
    // clang-format on

    for (const Row& row : rows) {
        if (row.encoding == format.encoding && row.bits == format.bits) {
            return row.by_channels[format.channels - 1];
        }
    }
    return VK_FORMAT_UNDEFINED;
}

std::string describe(Format format) {
    constexpr std::string_view encodings[] = {"unorm", "snorm", "uint", "int", "float"};
    return format_text("{} x {}{}", format.channels, encodings[static_cast<size_t>(format.encoding)], format.bits);
}

}  // namespace

Device::Device()
    : physical_(choose_device(api, create_instance(api, lifetime_))),
      queue_family_(choose_queue_family(api, physical_)),
      features(api, physical_) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = queue_family_,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = count_of(features.extensions),
        .ppEnabledExtensionNames = features.extensions.data(),
    };
    check(api.vkCreateDevice(physical_, &info, nullptr, &handle), "open the device");
    lifetime_.at_end([this, device = handle] { api.vkDestroyDevice(device, nullptr); });
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties,
                                Lifetime& lifetime) const {
    VkPhysicalDeviceMemoryProperties memory;
    api.vkGetPhysicalDeviceMemoryProperties(physical_, &memory);

    // Vulkan promises a type that is coherent with the host for every buffer, and some type for every image.
    uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           (memory.memoryTypes[type].propertyFlags & properties) != properties) {
        ++type;
    }
    return create(api.vkAllocateMemory, api.vkFreeMemory,
                  {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type}, lifetime);
}

VkFormat Device::supported(VkFormat format, VkFormatFeatureFlags VkFormatProperties::*kind, VkFormatFeatureFlags uses,
                           std::string_view what) const {
    VkFormatProperties properties;
    api.vkGetPhysicalDeviceFormatProperties(physical_, format, &properties);
    require((properties.*kind & uses) == uses, what);
    return format;
}

VkFormat Device::image_format(const Image& image, VkFormatFeatureFlags uses) const {
    return supported(image.is_depth ? VK_FORMAT_D32_SFLOAT : vulkan_format(image.format),
                     &VkFormatProperties::optimalTilingFeatures, uses,
                     format_text("such images of {}", describe(image.format)));
}

VkFormat Device::buffer_format(Format format, VkFormatFeatureFlags uses) const {
    return supported(vulkan_format(format), &VkFormatProperties::bufferFeatures, uses,
                     format_text("vertex inputs or texel buffers of {}", describe(format)));
}

VkCommandBuffer Device::begin_commands(Lifetime& lifetime) const {
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool =
            create(api.vkCreateCommandPool, api.vkDestroyCommandPool,
                   {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queue_family_}, lifetime),
        .commandBufferCount = 1,
    };
    VkCommandBuffer commands = nullptr;
    check(api.vkAllocateCommandBuffers(handle, &info, &commands), "make a command buffer");

    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(api.vkBeginCommandBuffer(commands, &begin), "record commands");
    return commands;
}

void Device::submit(VkCommandBuffer commands) const {
    check(api.vkEndCommandBuffer(commands), "record commands");

    VkQueue queue = nullptr;
    api.vkGetDeviceQueue(handle, queue_family_, 0, &queue);
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(api.vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE), "start the work");
    check(api.vkQueueWaitIdle(queue), "finish the work");
}

}  // namespace sheen::run::vulkan
