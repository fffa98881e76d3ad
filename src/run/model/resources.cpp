#include "run/model/resources.h"

#include <algorithm>
#include <cassert>

namespace sheen::run {

Image::Image(Format texel_format, Extent base_extent, uint32_t level_count, uint32_t layer_count)
    : format(texel_format), extent(base_extent), levels(level_count), layers(layer_count) {
    bytes.resize(offset_of(levels));
}

Extent Image::extent_of(uint32_t level) const {
    const auto halved = [&](uint32_t size) { return std::max(size >> level, 1U); };
    return {halved(extent.width), halved(extent.height), halved(extent.depth)};
}

size_t Image::offset_of(uint32_t level) const {
    size_t texels = 0;
    for (uint32_t above = 0; above < level; ++above) {
        texels += extent_of(above).volume() * layers;
    }
    return texels * format.size();
}

size_t Image::offset_of(uint32_t x, uint32_t y, uint32_t z, uint32_t level) const {
    const Extent size = level == 0 ? extent : extent_of(level);
    assert(level < levels && x < size.width && y < size.height && z < size.depth * layers);
    return offset_of(level) + ((size_t{z} * size.height + y) * size.width + x) * format.size();
}

void Image::clear(const Texel& texel, uint32_t level) {
    std::byte* const first = bytes.data() + offset_of(level);
    std::byte* const end = bytes.data() + offset_of(level + 1);
    const size_t size = format.size();

    encode(format, texel, first);
    for (std::byte* next = first + size; next < end; next += size) {
        std::copy_n(first, size, next);
    }
}

}  // namespace sheen::run
