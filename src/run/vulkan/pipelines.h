// A program's shaders on the device, and a pipeline for each state that they are drawn in.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "run/vulkan/layout.h"

namespace sheen::run::vulkan {

class Pipelines {
public:
    /// Legalises the modules.
    Pipelines(const Device& device, std::span<ir::Module* const> stages);

    const Layout& layout() const { return layout_; }

    VkPipeline for_dispatch();

    /// Its viewport and scissor are dynamic. Attribute N comes from vertex buffer N.
    VkPipeline for_draw(const Draw& draw);

private:
    /// All of a draw that goes into its pipeline.
    using State = std::vector<uint32_t>;

    static State state_of(const Draw& draw);
    void add_stage(ir::Module& module);
    VkPipeline create_graphics(const Draw& draw);
    VkPipeline keep(VkPipeline pipeline);

    const Device& device_;
    Layout layout_;
    Lifetime lifetime_;
    std::vector<VkPipelineShaderStageCreateInfo> stages_;
    std::map<State, VkPipeline> pipelines_;
};

}  // namespace sheen::run::vulkan
