// One draw or dispatch on the device: its commands, and its copies of the host's resources.
#pragma once

#include <map>
#include <vector>

#include "run/vulkan/device.h"

namespace sheen::run::vulkan {

/// A resource is copied once however often it is asked for, so shaders see aliases as the host does. Images are always
/// in the general layout.
class Job {
public:
    explicit Job(const Device& owner) : device(owner), commands(owner.begin_commands(lifetime)) {}

    /// `is_written` has `finish` copy it back.
    VkBuffer buffer(Buffer& contents, bool is_written);
    VkBuffer buffer(const Buffer& contents) { return copy_of(contents).handle; }

    VkBufferView texel_buffer(Image& image, bool is_written);
    VkImageView texture(const Binding& binding, const ir::ImageShape& shape);
    VkImageView target(Image& image);
    VkSampler sampler(const Sampler& sampler, bool has_integer_border);

    /// Has all that is recorded so far end before what follows: it must stand between asking for images and using them.
    void barrier();

    /// Runs the commands, and brings their results to the host.
    void finish();

    const Device& device;
    Lifetime lifetime;
    VkCommandBuffer commands;

private:
    struct BufferCopy {
        VkBuffer handle = VK_NULL_HANDLE;
        void* memory = nullptr;
        Buffer* destination = nullptr;
    };

    struct ImageCopy {
        VkImage handle = VK_NULL_HANDLE;
        bool is_written = false;
    };

    BufferCopy& copy_of(const Buffer& contents);
    VkImageView view_of(Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage);
    VkImage create_image(const Image& image, spv::Dim dim, VkImageUsageFlags usage);

    std::map<const Buffer*, BufferCopy> buffers_;
    std::map<std::tuple<Image*, spv::Dim, VkImageUsageFlags>, ImageCopy> images_;
};

}  // namespace sheen::run::vulkan
