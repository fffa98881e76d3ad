#include "front/glsl/check/literals.h"

#include <charconv>

#include "front/common/number.h"

namespace sheen::glsl {
namespace {

struct Suffix {
    std::string_view lower;
    std::string_view upper;
    Scalar scalar;
    Availability availability;
};

constexpr Suffix suffixes[] = {
    {"", "", Scalar::F32, feature::always},      {"", "", Scalar::I32, feature::always},
    {"f", "F", Scalar::F32, feature::glsl120},   {"u", "U", Scalar::U32, feature::glsl130},
    {"lf", "LF", Scalar::F64, feature::float64}, {"lF", "Lf", Scalar::F64, feature::float64},
    {"hf", "HF", Scalar::F16, feature::float16}, {"hF", "Hf", Scalar::F16, feature::float16},
    {"l", "L", Scalar::I64, feature::int64},     {"ul", "UL", Scalar::U64, feature::int64},
    {"uL", "Ul", Scalar::U64, feature::int64},   {"s", "S", Scalar::I16, feature::int16},
    {"us", "US", Scalar::U16, feature::int16},
};

/// Reads the escape that `text` begins with, after its backslash, and moves past it.
char read_escape(std::string_view& text) {
    constexpr std::string_view letters = "abfnrtv";
    constexpr std::string_view controls = "\a\b\f\n\r\t\v";

    const bool is_hex = text[0] == 'x';
    const std::string_view digits = is_hex ? text.substr(1, 2) : text.substr(0, 3);
    uint32_t code = 0;
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 8);
    if (error == std::errc()) {
        text.remove_prefix(static_cast<size_t>(stop - text.data()));
        return static_cast<char>(code);
    }

    const char letter = text[0];
    text.remove_prefix(1);
    const size_t known = letters.find(letter);
    return known != std::string_view::npos ? controls[known] : letter;
}

}  // namespace

Expr* number_literal(Unit& unit, std::string_view spelling) {
    const std::optional<front::Number> number = front::read_number(spelling);
    for (const Suffix& suffix : suffixes) {
        if (!number || ir::is_float(suffix.scalar) != number->is_float ||
            (number->suffix != suffix.lower && number->suffix != suffix.upper)) {
            continue;
        }
        if (!unit.language.has(suffix.availability)) {
            return unit.refuse("the suffix of '{}' {}", spelling, unit.language.explain(suffix.availability));
        }
        const Type* type = unit.types.scalar(suffix.scalar);
        if (number->overflows || number->integer != ir::truncate_to(suffix.scalar, number->integer)) {
            return unit.refuse("'{}' is too large for '{}'", spelling, name_of(type));
        }
        const uint64_t bits = number->is_float ? ir::encode_float(suffix.scalar, number->real) : number->integer;
        return unit.tree.constant(type, unit.module.constant(suffix.scalar, bits));
    }
    return unit.refuse("'{}' is not a valid number", spelling);
}

Expr* string_literal(Unit& unit, std::string_view spelling) {
    std::string text;
    for (spelling = spelling.substr(1, spelling.size() - 2); !spelling.empty();) {
        const char letter = spelling[0];
        spelling.remove_prefix(1);
        text += letter == '\\' && !spelling.empty() ? read_escape(spelling) : letter;
    }
    return unit.tree.constant(unit.types.string(), unit.module.string(text));
}

}  // namespace sheen::glsl
