#include "run/command/picture.h"

#include <cassert>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

namespace sheen::run {

std::string encode_png(const Image& image) {
    assert(image.format == rgba8);
    const auto append = [](void* file, void* bytes, int size) {
        static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
    };

    std::string file;
    stbi_flip_vertically_on_write(1);
    stbi_write_png_to_func(append, &file, static_cast<int>(image.extent.width), static_cast<int>(image.extent.height),
                           image.format.channels, image.bytes.data(), 0);
    return file;
}

}  // namespace sheen::run
