#include "front/glsl/check/literals.h"

#include "front/common/escapes.h"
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
    constexpr size_t max_hex_digits = 2;
    const std::string text = front::unquote(spelling, max_hex_digits).text;
    return unit.tree.constant(unit.types.string(), unit.module.string(text));
}

}  // namespace sheen::glsl
