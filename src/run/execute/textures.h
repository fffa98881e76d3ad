// OpenGL's texture objects, and the units that hold them.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "ir/module.h"
#include "run/model/backend.h"
#include "run/script/script.h"

namespace sheen::run {

class Textures {
public:
    explicit Textures(bool has_borders) : has_borders_(has_borders) {}

    void make(const script::MakeQuarteredTexture& command);
    void make(const script::MakeMipTree& command);
    Status set(const script::SetTextureParameter& command);
    Status bind_image(uint32_t unit);

    /// Fills `binding` with what a sampler or image of this type finds on a unit. It holds until `release`.
    void bind(uint32_t unit, const ir::ImageShape& shape, ir::Scalar sampled, Binding& binding);
    void release() { temporaries_.clear(); }

private:
    struct Texture {
        Image image;
        Sampler sampler;
        uint32_t base_level = 0;
        uint32_t max_level = UINT32_MAX;
    };

    /// The levels that a shader can reach; nothing if the texture lacks one that its filter needs.
    static std::optional<Image> reachable_levels(const Texture& texture);

    Texture& add(uint32_t unit, Image image);

    bool has_borders_;
    std::deque<Texture> textures_;
    std::map<uint32_t, Texture*> texture_units_;
    std::map<uint32_t, Texture*> image_units_;
    std::deque<Image> temporaries_;
};

}  // namespace sheen::run
