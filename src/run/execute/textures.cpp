#include "run/execute/textures.h"

#include <algorithm>
#include <bit>

namespace sheen::run {
namespace {

constexpr script::Colour red = {1, 0, 0, 1};
constexpr std::array<script::Colour, 4> mip_tree_colours = {{red, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};

/// What OpenGL gives for a unit without a complete texture: opaque black from a sampler, and zeros from an image.
Image stand_in(const ir::ImageShape& shape, ir::Scalar sampled) {
    const Format format = ir::is_float(sampled) ? rgba8 : Format{encoding_of(sampled), 32, 4};
    const bool is_depth = shape.depth == 1;

    Image image(format_of(shape.format).value_or(is_depth ? r32f : format), {}, 1, shape.dim == spv::Dim::Cube ? 6 : 1);
    image.is_depth = is_depth;
    if (!shape.storage) {
        image.clear(format.is_integer() ? Texel{0, 0, 0, 1} : texel_of({0, 0, 0, 1}));
    }
    return image;
}

Status no_texture() {
    return Status::failed("no texture has been made yet");
}

}  // namespace

Textures::Texture& Textures::add(uint32_t unit, Image image) {
    texture_units_[unit] = &textures_.emplace_back(Texture{std::move(image)});
    return textures_.back();
}

void Textures::make(const script::MakeQuarteredTexture& command) {
    Texture& texture = add(command.unit, Image(rgba8, command.extent));
    const auto [width, height, depth] = command.extent;
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            texture.image.write(texel_of(command.colours[(y < height / 2 ? 0 : 2) + (x < width / 2 ? 0 : 1)]), x, y);
        }
    }
    if (command.has_border && has_borders_) {
        texture.sampler.wrap.fill(Wrap::ClampToBorder);
        texture.sampler.border = red;
    }
}

void Textures::make(const script::MakeMipTree& command) {
    Texture& texture = add(command.unit, Image(rgba8, {8, 8}, mip_tree_colours.size()));
    for (uint32_t level = 0; level < texture.image.levels; ++level) {
        texture.image.clear(texel_of(mip_tree_colours[level]), level);
    }
    texture.sampler.between_levels = Filter::Nearest;
}

Status Textures::set(const script::SetTextureParameter& command) {
    if (textures_.empty()) {
        return no_texture();
    }
    Texture& texture = textures_.back();
    Sampler& sampler = texture.sampler;
    if (command.minify) {
        sampler.minify = command.minify->within_level;
        sampler.between_levels = command.minify->between_levels;
    }
    for (size_t axis = 0; axis < sampler.wrap.size(); ++axis) {
        sampler.wrap[axis] = command.wrap[axis].value_or(sampler.wrap[axis]);
    }
    sampler.magnify = command.magnify.value_or(sampler.magnify);
    sampler.lod_bias = command.lod_bias.value_or(sampler.lod_bias);
    texture.base_level = command.base_level.value_or(texture.base_level);
    texture.max_level = command.max_level.value_or(texture.max_level);
    return {};
}

Status Textures::bind_image(uint32_t unit) {
    if (textures_.empty()) {
        return no_texture();
    }
    image_units_[unit] = &textures_.back();
    return {};
}

std::optional<Image> Textures::reachable_levels(const Texture& texture) {
    const Image& whole = texture.image;
    const uint32_t smallest = std::bit_width(std::max(whole.extent.width, whole.extent.height)) - 1;
    const uint32_t first = texture.base_level;
    const uint32_t last = texture.sampler.between_levels ? std::min(texture.max_level, smallest) : first;
    if (first > last || last >= whole.levels) {
        return std::nullopt;
    }

    Image part(whole.format, whole.extent_of(first), last - first + 1);
    std::copy_n(&whole.bytes[whole.offset_of(first)], part.bytes.size(), part.bytes.data());
    return part;
}

void Textures::bind(uint32_t unit, const ir::ImageShape& shape, ir::Scalar sampled, Binding& binding) {
    // A unit has a texture for each type of sampler, and scripts make only plain two-dimensional ones.
    const bool fits = shape.dim == spv::Dim::Dim2D && !shape.arrayed && !shape.multisampled && shape.depth != 1 &&
                      ir::is_float(sampled) && format_of(shape.format).value_or(rgba8) == rgba8;
    const std::map<uint32_t, Texture*>& units = shape.storage ? image_units_ : texture_units_;
    Texture* const texture = fits && units.contains(unit) ? units.at(unit) : nullptr;

    if (texture != nullptr && shape.storage) {
        binding.image = &texture->image;
        return;
    }
    std::optional<Image> image = texture != nullptr ? reachable_levels(*texture) : std::nullopt;
    if (image) {
        binding.sampler = texture->sampler;
    } else if (shape.depth == 1) {
        binding.sampler.compare = Compare::Never;
    }
    binding.image = &temporaries_.emplace_back(image ? std::move(*image) : stand_in(shape, sampled));
}

}  // namespace sheen::run
