// The scalar types, and their values as bit patterns.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/flags.h"

namespace sheen::ir {

enum class Scalar : uint8_t { Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64, BF16, F8E4M3, F8E5M2 };
enum class ScalarClass : uint8_t { Bool, Signed, Unsigned, Float };

using ScalarSet = Flags<Scalar, uint16_t>;

struct ScalarInfo {
    std::string_view name;
    ScalarClass scalar_class;
    uint8_t bits;
    uint8_t fraction_bits;  ///< Floats only.
};

inline constexpr std::array<ScalarInfo, 15> scalar_table = {{
    {"bool", ScalarClass::Bool, 1},
    {"i8", ScalarClass::Signed, 8},
    {"i16", ScalarClass::Signed, 16},
    {"i32", ScalarClass::Signed, 32},
    {"i64", ScalarClass::Signed, 64},
    {"u8", ScalarClass::Unsigned, 8},
    {"u16", ScalarClass::Unsigned, 16},
    {"u32", ScalarClass::Unsigned, 32},
    {"u64", ScalarClass::Unsigned, 64},
    {"f16", ScalarClass::Float, 16, 10},
    {"f32", ScalarClass::Float, 32, 23},
    {"f64", ScalarClass::Float, 64, 52},
    {"bf16", ScalarClass::Float, 16, 7},
    {"e4m3", ScalarClass::Float, 8, 3},
    {"e5m2", ScalarClass::Float, 8, 2},
}};

constexpr const ScalarInfo& info(Scalar scalar) {
    return scalar_table[static_cast<size_t>(scalar)];
}

constexpr uint32_t bit_width(Scalar scalar) {
    return info(scalar).bits;
}

constexpr bool is_float(Scalar scalar) {
    return info(scalar).scalar_class == ScalarClass::Float;
}

constexpr bool is_signed(Scalar scalar) {
    return info(scalar).scalar_class == ScalarClass::Signed;
}

constexpr bool is_unsigned(Scalar scalar) {
    return info(scalar).scalar_class == ScalarClass::Unsigned;
}

constexpr bool is_integer(Scalar scalar) {
    return is_signed(scalar) || is_unsigned(scalar);
}

/// The integer type of 8, 16, 32 or 64 bits.
constexpr Scalar integer_scalar(uint32_t bits, bool with_sign) {
    switch (bits) {
    case 8:
        return with_sign ? Scalar::I8 : Scalar::U8;
    case 16:
        return with_sign ? Scalar::I16 : Scalar::U16;
    case 64:
        return with_sign ? Scalar::I64 : Scalar::U64;
    default:
        return with_sign ? Scalar::I32 : Scalar::U32;
    }
}

/// A scalar's value is held in the low bits of 64, with zeros above. This clears the bits above.
constexpr uint64_t truncate_to(Scalar scalar, uint64_t bits) {
    return bits & (~uint64_t{0} >> (64 - bit_width(scalar)));
}

/// The bits read as a two's-complement number, whatever the sign of the type.
constexpr int64_t sign_extend(Scalar scalar, uint64_t bits) {
    const uint32_t unused = 64 - bit_width(scalar);
    return static_cast<int64_t>(bits << unused) >> unused;
}

/// Appends a value as SPIR-V holds it: one or two words, with a narrow signed integer extended to fill its word.
template <typename Words>
void append_words(Words& words, Scalar scalar, uint64_t bits) {
    words.push_back(static_cast<uint32_t>(is_signed(scalar) ? static_cast<uint64_t>(sign_extend(scalar, bits)) : bits));
    if (bit_width(scalar) == 64) {
        words.push_back(static_cast<uint32_t>(bits >> 32));
    }
}

/// The number that a float's bits stand for. Every one is exact as a double.
double decode_float(Scalar scalar, uint64_t bits);

/// The bits of the float nearest to `number`; ties go to even.
uint64_t encode_float(Scalar scalar, double number);

}  // namespace sheen::ir
