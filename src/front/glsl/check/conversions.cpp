#include "front/glsl/check/conversions.h"

namespace sheen::glsl {
namespace {

using ir::bit_width;
using ir::is_float;
using ir::is_integer;

bool has_conversions(const Language& language) {
    return language.has(feature::since(120).or_with(Extension::EXT_shader_implicit_conversions)) ||
           language.has_sized_types();
}

bool has_sign_conversion(const Language& language) {
    return language.has(feature::since(400).or_with(Extension::ARB_gpu_shader5,
                                                    Extension::MESA_shader_integer_functions,
                                                    Extension::EXT_shader_implicit_conversions)) ||
           language.has_sized_types();
}

/// A widening that the specification ranks above the other conversions.
bool is_promotion(Scalar from, Scalar to) {
    if (is_float(from)) {
        return to == (from == Scalar::F32 ? Scalar::F64 : Scalar::F32);
    }
    return to == Scalar::I32 && bit_width(from) < 32;
}

}  // namespace

bool converts_implicitly(const Language& language, Scalar from, Scalar to) {
    if (from == to) {
        return true;
    }
    if (from == Scalar::Bool || to == Scalar::Bool || !has_conversions(language)) {
        return false;
    }
    if (is_float(from)) {
        return is_float(to) && bit_width(to) > bit_width(from);
    }
    if (is_float(to)) {
        return bit_width(to) >= bit_width(from) && (to == Scalar::F16 || bit_width(to) >= 32);
    }
    if (bit_width(to) != bit_width(from)) {
        return bit_width(to) > bit_width(from);
    }
    return ir::is_signed(from) && (from != Scalar::I32 || has_sign_conversion(language));
}

bool converts_implicitly(const Language& language, const Type* from, const Type* to) {
    if (from == to) {
        return true;
    }
    if (from->is_long_vector() || to->is_long_vector()) {
        return from->opcode == to->opcode && from->length == to->length && !from->is_cooperative_vector &&
               !to->is_cooperative_vector && converts_implicitly(language, from->scalar, to->scalar);
    }
    const bool same_shape = from->is_numeric() && from->kind == to->kind && from->count == to->count &&
                            from->component_count() == to->component_count();
    return same_shape && converts_implicitly(language, from->scalar, to->scalar);
}

std::optional<Scalar> common_scalar(const Language& language, Scalar left, Scalar right) {
    if (converts_implicitly(language, right, left)) {
        return left;
    }
    if (converts_implicitly(language, left, right)) {
        return right;
    }
    return std::nullopt;
}

/// GLSL 4.60, section 6.1.
bool is_better_conversion(const Type* from, const Type* first, const Type* second) {
    if (first == second || from == second) {
        return false;
    }
    if (from == first) {
        return true;
    }
    const bool first_promotes = is_promotion(from->scalar, first->scalar);
    if (first_promotes != is_promotion(from->scalar, second->scalar)) {
        return first_promotes;
    }
    return is_integer(from->scalar) && first->scalar == Scalar::F32 && second->scalar == Scalar::F64;
}

Expr* convert_implicitly(Unit& unit, Expr* value, const Type* type) {
    if (value->is_error() || type->is_error()) {
        return unit.tree.error();
    }
    if (!converts_implicitly(unit.language, value->type, type)) {
        unit.error(value->loc, "cannot convert '{}' to '{}'", name_of(value->type), name_of(type));
        return unit.tree.error();
    }
    return unit.tree.convert(value, type);
}

}  // namespace sheen::glsl
