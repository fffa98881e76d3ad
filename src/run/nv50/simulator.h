// Runs Tesla's machine code, as words, a warp at a time. It models what a program can see, and nothing of timing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "back/nv50/encoding.h"
#include "ir/types.h"
#include "run/model/resources.h"

namespace sheen::nv50 {

inline constexpr uint32_t warp_size = 32;

/// A word for each thread of a warp, and a bit for each.
using Lanes = std::array<uint32_t, warp_size>;
using LaneMask = uint32_t;

/// What a driver tells the chip about a program.
struct Configuration {
    Stage stage = Stage::Vertex;
    uint32_t registers = 0;
    uint32_t local_bytes = 0;
    uint32_t shared_bytes = 0;
};

/// What is bound. Beyond the end of a space, or where there is none, a read gives zero and a write does nothing.
struct Bindings {
    struct Texture {
        run::Binding source;
        ir::ImageShape shape;
    };

    std::array<std::span<const std::byte>, bank_count> constants;
    std::array<std::span<std::byte>, bank_count> globals;
    std::vector<Texture> textures;

    /// A lookup has a reference if its sampler has a comparison.
    std::vector<run::Sampler> samplers;
};

/// What goes into a warp of vertices or fragments, and what comes out.
struct WarpSignals {
    LaneMask threads = 0;
    std::vector<Lanes> inputs;  ///< By word of `a[]` or `v[]`, the latter as they are at the pixel.

    std::vector<Lanes> outputs;  ///< By word of `o[]`, or by a fragment's register.
    LaneMask discarded = 0;
};

/// What went wrong, as a sentence.
using Fault = std::optional<std::string>;

class Simulator {
public:
    Simulator(std::span<const uint32_t> code, Configuration configuration);

    [[nodiscard]] Fault run(WarpSignals& signals, const Bindings& bindings) const;

    /// Runs each block of a compute grid in turn, and its warps in turn from one barrier to the next.
    [[nodiscard]] Fault launch(std::array<uint32_t, 2> grid, std::array<uint32_t, 3> block,
                               const Bindings& bindings) const;

private:
    friend class Warp;

    Configuration configuration_;
    std::vector<Decoded> program_;
    std::vector<const Decoded*> by_word_;  ///< Null within a long instruction.
};

}  // namespace sheen::nv50
