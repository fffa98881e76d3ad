#include "run/vulkan/vulkan.h"

#include <optional>

#include "run/vulkan/clip_distances.h"
#include "run/vulkan/pipelines.h"

namespace sheen::run {
namespace vulkan {
namespace {

template <typename Work>
Status attempt(Work work) {
    try {
        work();
        return {};
    } catch (const Refusal& refusal) {
        return refusal.status;
    }
}

VkRenderingAttachmentInfo attachment_for(Job& job, Image& image) {
    return {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = job.target(image),
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
}

void record_draw(Job& job, const Draw& draw) {
    const Api& api = job.device.api;
    for (uint32_t index = 0; index < draw.attributes.size(); ++index) {
        VkBuffer buffer = job.buffer(draw.attributes[index].data);
        const VkDeviceSize offset = 0;
        api.vkCmdBindVertexBuffers(job.commands, index, 1, &buffer, &offset);
    }

    std::vector<VkRenderingAttachmentInfo> colours;
    colours.reserve(draw.targets.size());
    for (Image* target : draw.targets) {
        colours.push_back(attachment_for(job, *target));
    }
    const bool has_depth = draw.depth.target != nullptr;
    const VkRenderingAttachmentInfo depth =
        has_depth ? attachment_for(job, *draw.depth.target) : VkRenderingAttachmentInfo{};

    const Extent size = draw.targets.front()->extent;
    const VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = {{0, 0}, {size.width, size.height}},
        .layerCount = 1,
        .colorAttachmentCount = count_of(colours),
        .pColorAttachments = colours.data(),
        .pDepthAttachment = has_depth ? &depth : nullptr,
    };
    const auto [x, y, width, height, min_depth, max_depth] = draw.rasteriser.viewport;
    const VkViewport viewport = {x, y, width, height, min_depth, max_depth};

    job.barrier();
    api.vkCmdBeginRendering(job.commands, &rendering);
    api.vkCmdSetViewport(job.commands, 0, 1, &viewport);
    api.vkCmdSetScissor(job.commands, 0, 1, &rendering.renderArea);
    api.vkCmdDraw(job.commands, draw.vertex_count, draw.instance_count, draw.first_vertex, 0);
    api.vkCmdEndRendering(job.commands);
}

class VulkanBackend final : public Backend {
public:
    Status load(std::span<ir::Module* const> stages) override {
        pipelines_.reset();
        stages_.assign(stages.begin(), stages.end());
        return attempt([&] {
            if (!device_) {
                device_.emplace();
            }
        });
    }

    Status draw(const Draw& draw) override {
        return attempt([&] {
            prepare_for(draw.rasteriser.clip_distances);
            Job job(*device_);
            bind(job, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_->for_draw(draw), draw.bindings);
            record_draw(job, draw);
            job.finish();
        });
    }

    Status dispatch(const Dispatch& dispatch) override {
        return attempt([&] {
            for (size_t axis = 0; axis < dispatch.groups.size(); ++axis) {
                require(dispatch.groups[axis] <= device_->features.limits.maxComputeWorkGroupCount[axis],
                        "this many workgroups");
            }
            if (!pipelines_) {
                pipelines_.emplace(*device_, stages_);
            }
            Job job(*device_);
            bind(job, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_->for_dispatch(), dispatch.bindings);
            job.barrier();
            device_->api.vkCmdDispatch(job.commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
            job.finish();
        });
    }

private:
    /// Whether distances clip is compiled into the shaders, so the first draw settles it.
    void prepare_for(uint32_t clip_distances) {
        if (!pipelines_) {
            clip_distances_ = clip_distances == 0 ? 0 : ~0U;
            if (clip_distances == 0) {
                disarm_clip_distances(stages_);
            }
            pipelines_.emplace(*device_, stages_);
        }
        require(clip_distances == clip_distances_, "switches for single clip distances");
    }

    void bind(Job& job, VkPipelineBindPoint point, VkPipeline pipeline, std::span<const Binding> bindings) {
        device_->api.vkCmdBindPipeline(job.commands, point, pipeline);
        pipelines_->layout().bind(job, point, bindings);
    }

    std::optional<Device> device_;
    std::optional<Pipelines> pipelines_;
    std::vector<ir::Module*> stages_;
    uint32_t clip_distances_ = 0;
};

}  // namespace
}  // namespace vulkan

std::unique_ptr<Backend> make_vulkan_backend() {
    return std::make_unique<vulkan::VulkanBackend>();
}

}  // namespace sheen::run
