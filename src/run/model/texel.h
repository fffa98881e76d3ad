// How texels and vertex attributes lie in memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "grammar/grammar.h"
#include "ir/scalar.h"

namespace sheen::run {

enum class Encoding : uint8_t { Unorm, Snorm, Uint, Sint, Float };

/// The encoding that holds a scalar as it is.
constexpr Encoding encoding_of(ir::Scalar scalar) {
    return ir::is_float(scalar) ? Encoding::Float : ir::is_signed(scalar) ? Encoding::Sint : Encoding::Uint;
}

/// Channels of equal width, in the order red, green, blue, alpha.
struct Format {
    Encoding encoding = Encoding::Unorm;
    uint8_t bits = 8;  ///< Of one channel: 8, 16 or 32, or 64 for a vertex attribute.
    uint8_t channels = 4;

    constexpr uint32_t size() const { return bits / 8 * channels; }
    constexpr bool is_integer() const { return encoding == Encoding::Uint || encoding == Encoding::Sint; }

    friend bool operator==(Format, Format) = default;
};

inline constexpr Format rgba8{Encoding::Unorm, 8, 4};
inline constexpr Format rgba32f{Encoding::Float, 32, 4};
inline constexpr Format r32f{Encoding::Float, 32, 1};

/// The format that a storage image declares. Nothing for `Unknown`, and for the packed and the 64-bit formats.
std::optional<Format> format_of(spv::ImageFormat declared);

/// A texel as a shader sees it: four 32-bit integers for an integer format, else the bits of four floats.
using Texel = std::array<uint32_t, 4>;

Texel texel_of(const std::array<float, 4>& colour);
std::array<float, 4> colour_of(const Texel& texel);

/// Channels that the format lacks are 0, or 1 for alpha. Channels have at most 32 bits.
Texel decode(Format format, const std::byte* memory);

/// Normalised channels are clamped and rounded to nearest; integers lose their high bits.
void encode(Format format, const Texel& texel, std::byte* memory);

}  // namespace sheen::run
