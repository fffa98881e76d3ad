// The descriptor sets of a program.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "run/vulkan/job.h"

namespace sheen::run::vulkan {

VkShaderStageFlagBits stage_of(const ir::Module& module);

class Layout {
public:
    Layout(const Device& device, std::span<ir::Module* const> stages);

    VkPipelineLayout handle() const { return handle_; }

    /// Fills a new group of descriptor sets, and records their binding.
    void bind(Job& job, VkPipelineBindPoint point, std::span<const Binding> bindings) const;

private:
    struct Entry {
        VkDescriptorSetLayoutBinding binding;
        ir::ImageShape shape;
    };

    void add_entries(const ir::Module& module, const VkPhysicalDeviceLimits& limits);
    std::vector<VkDescriptorSet> allocate_sets(Job& job) const;
    static void write(Job& job, VkDescriptorSet set, const Entry& entry, const Binding& binding);

    Lifetime lifetime_;
    std::vector<std::map<uint32_t, Entry>> sets_;
    std::vector<VkDescriptorSetLayout> set_layouts_;
    VkPipelineLayout handle_ = VK_NULL_HANDLE;
};

}  // namespace sheen::run::vulkan
