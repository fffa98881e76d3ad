// Vulkan's functions, found at run time so that the program starts on a machine without a loader.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "run/model/backend.h"

// clang-format off
#define SHEEN_VULKAN_FUNCTIONS(X)                                                                                     \
    X(vkDestroyInstance) X(vkEnumeratePhysicalDevices) X(vkEnumerateDeviceExtensionProperties)                        \
    X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceFeatures2)                \
    X(vkGetPhysicalDeviceFormatProperties) X(vkGetPhysicalDeviceMemoryProperties)                                     \
    X(vkGetPhysicalDeviceQueueFamilyProperties)                                                                       \
    X(vkCreateDevice) X(vkDestroyDevice) X(vkGetDeviceQueue) X(vkQueueSubmit) X(vkQueueWaitIdle)                      \
    X(vkAllocateMemory) X(vkFreeMemory) X(vkMapMemory)                                                                \
    X(vkCreateBuffer) X(vkDestroyBuffer) X(vkGetBufferMemoryRequirements) X(vkBindBufferMemory)                       \
    X(vkCreateImage) X(vkDestroyImage) X(vkGetImageMemoryRequirements) X(vkBindImageMemory)                           \
    X(vkCreateBufferView) X(vkDestroyBufferView) X(vkCreateImageView) X(vkDestroyImageView)                           \
    X(vkCreateSampler) X(vkDestroySampler) X(vkCreateShaderModule) X(vkDestroyShaderModule)                           \
    X(vkCreateDescriptorSetLayout) X(vkDestroyDescriptorSetLayout) X(vkCreatePipelineLayout)                          \
    X(vkDestroyPipelineLayout) X(vkCreateDescriptorPool) X(vkDestroyDescriptorPool) X(vkAllocateDescriptorSets)       \
    X(vkUpdateDescriptorSets) X(vkCreateGraphicsPipelines) X(vkCreateComputePipelines) X(vkDestroyPipeline)           \
    X(vkCreateCommandPool) X(vkDestroyCommandPool) X(vkAllocateCommandBuffers) X(vkBeginCommandBuffer)                \
    X(vkEndCommandBuffer) X(vkCmdPipelineBarrier) X(vkCmdCopyBufferToImage) X(vkCmdCopyImageToBuffer)                 \
    X(vkCmdBindPipeline) X(vkCmdBindDescriptorSets) X(vkCmdBindVertexBuffers) X(vkCmdSetViewport) X(vkCmdSetScissor)  \
    X(vkCmdBeginRendering) X(vkCmdEndRendering) X(vkCmdDraw) X(vkCmdDispatch)
// clang-format on

namespace sheen::run::vulkan {

struct Api {
#define SHEEN_DECLARE(name) PFN_##name name = nullptr;
    SHEEN_VULKAN_FUNCTIONS(SHEEN_DECLARE)
#undef SHEEN_DECLARE
};

/// Thrown when the driver fails or lacks something. Any of some fifty calls may, and each ends the draw in the same
/// way. It never leaves this back end.
struct Refusal {
    Status status;
};

void check(VkResult result, std::string_view doing);

/// `what` is a noun, as in `Status::lacking`.
void require(bool is_there, std::string_view what);

/// Destroys objects when it ends, in the reverse of the order of their making.
class Lifetime {
public:
    Lifetime() = default;
    Lifetime(const Lifetime&) = delete;
    Lifetime& operator=(const Lifetime&) = delete;
    ~Lifetime();

    void at_end(std::function<void()> action) { actions_.push_back(std::move(action)); }

private:
    std::vector<std::function<void()>> actions_;
};

/// Opens the loader, and fills `api` for a new instance.
VkInstance create_instance(Api& api, Lifetime& lifetime);

/// Calls one of the functions that give first a count and then that many items.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
    uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    function(arguments..., &count, items.data());
    return items;
}

template <typename Container>
uint32_t count_of(const Container& container) {
    return static_cast<uint32_t>(container.size());
}

}  // namespace sheen::run::vulkan
