// Packing and unpacking. The first component takes the lowest bits.

uint join_bytes(uvec4 bytes) {
    uvec4 placed = (bytes & 0xffu) << uvec4(0, 8, 16, 24);
    return placed.x | placed.y | placed.z | placed.w;
}

uint join_halves(uvec2 halves) {
    return halves.x & 0xffffu | halves.y << 16;
}

uint sheen_pack_unorm4x8(vec4 v) {
    return join_bytes(uvec4(roundEven(clamp(v, 0.0, 1.0) * 255.0)));
}

uint sheen_pack_snorm4x8(vec4 v) {
    return join_bytes(uvec4(ivec4(roundEven(clamp(v, -1.0, 1.0) * 127.0))));
}

uint sheen_pack_unorm2x16(vec2 v) {
    return join_halves(uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0)));
}

uint sheen_pack_snorm2x16(vec2 v) {
    return join_halves(uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0))));
}

vec4 sheen_unpack_unorm4x8(uint word) {
    return vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 0xffu) / 255.0;
}

vec4 sheen_unpack_snorm4x8(uint word) {
    return max(vec4(ivec4(word) << ivec4(24, 16, 8, 0) >> 24) / 127.0, -1.0);
}

vec2 sheen_unpack_unorm2x16(uint word) {
    return vec2(word & 0xffffu, word >> 16) / 65535.0;
}

vec2 sheen_unpack_snorm2x16(uint word) {
    return max(vec2(ivec2(word << 16, word) >> 16) / 32767.0, -1.0);
}

// A half has 13 bits of fraction fewer than a float, and its exponent's bias is less by 112.
const uint dropped_bits = 13u;
const uint bias_difference = 112u << 23;
const uint half_infinity = 0x7c00u;
const uint float_infinity = 0x7f800000u;
const float least_half = 1.0 / 16777216.0;
const float least_normal_half = 1024.0 * least_half;

// Rounds to nearest even. A carry out of the fraction steps into the exponent, up to infinity.
uint half_from(float x) {
    uint magnitude = floatBitsToUint(x) & 0x7fffffffu;
    uint rounding = 0xfffu + (magnitude >> dropped_bits & 1u);
    uint bits = min((magnitude - bias_difference + rounding) >> dropped_bits, half_infinity);
    if (magnitude < floatBitsToUint(least_normal_half)) {
        bits = uint(roundEven(abs(x) * (1.0 / least_half)));
    } else if (magnitude > float_infinity) {
        bits = half_infinity | 0x200u;
    }
    return floatBitsToUint(x) >> 16 & 0x8000u | bits;
}

float from_half(uint bits) {
    uint magnitude = bits & 0x7fffu;
    uint widened = (magnitude << dropped_bits) + bias_difference;
    if (magnitude < 0x400u) {
        widened = floatBitsToUint(float(magnitude) * least_half);
    } else if (magnitude >= half_infinity) {
        widened |= float_infinity;
    }
    return uintBitsToFloat((bits & 0x8000u) << 16 | widened);
}

uint sheen_pack_half2x16(vec2 v) {
    return join_halves(uvec2(half_from(v.x), half_from(v.y)));
}

vec2 sheen_unpack_half2x16(uint word) {
    return vec2(from_half(word), from_half(word >> 16));
}
