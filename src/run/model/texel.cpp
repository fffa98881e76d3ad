#include "run/model/texel.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>

#include "ir/scalar.h"

namespace sheen::run {
namespace {

/// The stored value that stands for 1.0.
double full_scale(Format format) {
    const uint32_t magnitude_bits = format.encoding == Encoding::Snorm ? format.bits - 1 : format.bits;
    return static_cast<double>((uint64_t{1} << magnitude_bits) - 1);
}

uint32_t float_bits(double number) {
    return std::bit_cast<uint32_t>(static_cast<float>(number));
}

uint32_t decode_channel(Format format, uint32_t stored) {
    const int64_t with_sign = ir::sign_extend(ir::integer_scalar(format.bits, true), stored);
    switch (format.encoding) {
    case Encoding::Unorm:
        return float_bits(stored / full_scale(format));
    case Encoding::Snorm:
        return float_bits(std::max(static_cast<double>(with_sign) / full_scale(format), -1.0));
    case Encoding::Sint:
        return static_cast<uint32_t>(with_sign);
    case Encoding::Float:
        return format.bits == 16 ? float_bits(ir::decode_float(ir::Scalar::F16, stored)) : stored;
    case Encoding::Uint:
        break;
    }
    return stored;
}

uint32_t encode_channel(Format format, uint32_t channel) {
    const double number = std::bit_cast<float>(channel);
    if (format.encoding == Encoding::Unorm || format.encoding == Encoding::Snorm) {
        const double lowest = format.encoding == Encoding::Snorm ? -1.0 : 0.0;
        const double clamped = std::isnan(number) ? 0.0 : std::clamp(number, lowest, 1.0);
        return static_cast<uint32_t>(std::llrint(clamped * full_scale(format)));
    }
    if (format.encoding == Encoding::Float && format.bits == 16) {
        return static_cast<uint32_t>(ir::encode_float(ir::Scalar::F16, number));
    }
    return channel;
}

}  // namespace

std::optional<Format> format_of(spv::ImageFormat declared) {
    using enum spv::ImageFormat;
    struct Row {
        Encoding encoding;
        uint8_t bits;
        std::array<spv::ImageFormat, 3> with_1_2_and_4_channels;
    };
    static constexpr std::array<Row, 12> rows = {{
        {Encoding::Unorm, 8, {R8, Rg8, Rgba8}},
        {Encoding::Unorm, 16, {R16, Rg16, Rgba16}},
        {Encoding::Snorm, 8, {R8Snorm, Rg8Snorm, Rgba8Snorm}},
        {Encoding::Snorm, 16, {R16Snorm, Rg16Snorm, Rgba16Snorm}},
        {Encoding::Uint, 8, {R8ui, Rg8ui, Rgba8ui}},
        {Encoding::Uint, 16, {R16ui, Rg16ui, Rgba16ui}},
        {Encoding::Uint, 32, {R32ui, Rg32ui, Rgba32ui}},
        {Encoding::Sint, 8, {R8i, Rg8i, Rgba8i}},
        {Encoding::Sint, 16, {R16i, Rg16i, Rgba16i}},
        {Encoding::Sint, 32, {R32i, Rg32i, Rgba32i}},
        {Encoding::Float, 16, {R16f, Rg16f, Rgba16f}},
        {Encoding::Float, 32, {R32f, Rg32f, Rgba32f}},
    }};

    for (const Row& row : rows) {
        for (uint32_t column = 0; column < 3; ++column) {
            if (row.with_1_2_and_4_channels[column] == declared) {
                return Format{row.encoding, row.bits, static_cast<uint8_t>(1 << column)};
            }
        }
    }
    return std::nullopt;
}

Texel texel_of(const std::array<float, 4>& colour) {
    return std::bit_cast<Texel>(colour);
}

std::array<float, 4> colour_of(const Texel& texel) {
    return std::bit_cast<std::array<float, 4>>(texel);
}

Texel decode(Format format, const std::byte* memory) {
    assert(format.bits <= 32);
    const size_t width = format.bits / 8;

    Texel texel = {0, 0, 0, format.is_integer() ? 1 : float_bits(1.0)};
    for (size_t channel = 0; channel < format.channels; ++channel) {
        uint32_t stored = 0;
        std::memcpy(&stored, memory + channel * width, width);
        texel[channel] = decode_channel(format, stored);
    }
    return texel;
}

void encode(Format format, const Texel& texel, std::byte* memory) {
    assert(format.bits <= 32);
    const size_t width = format.bits / 8;

    for (size_t channel = 0; channel < format.channels; ++channel) {
        const uint32_t stored = encode_channel(format, texel[channel]);
        std::memcpy(memory + channel * width, &stored, width);
    }
}

}  // namespace sheen::run
