#include "front/glsl/type_names.h"

#include "support/compiler.h"
#include "support/format.h"
#include "support/name_index.h"

namespace sheen::glsl {
namespace {

using namespace feature;
using front::Type;
using front::TypeKind;
using ir::Scalar;

struct ScalarName {
    std::string_view name;
    std::string_view prefix;  ///< Of its vectors and matrices.
    Scalar scalar;
    Availability availability;
};

constexpr ScalarName scalar_names[] = {
    {"float", "", Scalar::F32, always},
    {"int", "i", Scalar::I32, always},
    {"uint", "u", Scalar::U32, glsl130},
    {"bool", "b", Scalar::Bool, always},
    {"double", "d", Scalar::F64, float64},
    {"float16_t", "f16", Scalar::F16, float16.or_with(EXT_shader_16bit_storage)},
    {"float32_t", "f32", Scalar::F32, with(EXT_shader_explicit_arithmetic_types_float32)},
    {"float64_t", "f64", Scalar::F64, with(EXT_shader_explicit_arithmetic_types_float64)},
    {"int8_t", "i8", Scalar::I8, int8.or_with(EXT_shader_8bit_storage)},
    {"uint8_t", "u8", Scalar::U8, int8.or_with(EXT_shader_8bit_storage)},
    {"int16_t", "i16", Scalar::I16, int16.or_with(EXT_shader_16bit_storage)},
    {"uint16_t", "u16", Scalar::U16, int16.or_with(EXT_shader_16bit_storage)},
    {"int32_t", "i32", Scalar::I32, with(EXT_shader_explicit_arithmetic_types_int32)},
    {"uint32_t", "u32", Scalar::U32, with(EXT_shader_explicit_arithmetic_types_int32)},
    {"int64_t", "i64", Scalar::I64, int64},
    {"uint64_t", "u64", Scalar::U64, int64},
    {"bfloat16_t", "bf16", Scalar::BF16, with(EXT_bfloat16)},
    {"floate4m3_t", "fe4m3", Scalar::F8E4M3, with(EXT_float_e4m3)},
    {"floate5m2_t", "fe5m2", Scalar::F8E5M2, with(EXT_float_e5m2)},
};

constexpr NameIndex scalar_index(scalar_names);

/// What follows `sampler`, `texture` or `image`.
struct ShapeName {
    std::string_view name;
    spv::Dim dim;
    bool arrayed;
    bool multisampled;
    bool has_shadow;
    Availability availability;
};

constexpr ShapeName shape_names[] = {
    {"1D", spv::Dim::Dim1D, false, false, true, desktop},
    {"2D", spv::Dim::Dim2D, false, false, true, always},
    {"3D", spv::Dim::Dim3D, false, false, false, since(110, 300).or_with(OES_texture_3D)},
    {"Cube", spv::Dim::Cube, false, false, true, always},
    {"2DRect", spv::Dim::Rect, false, false, true, since(140).or_with(ARB_texture_rectangle)},
    {"Buffer", spv::Dim::Buffer, false, false, false, since(140, 320).or_with(EXT_texture_buffer)},
    {"1DArray", spv::Dim::Dim1D, true, false, true, since(130).or_with(EXT_texture_array)},
    {"2DArray", spv::Dim::Dim2D, true, false, true, glsl130.or_with(EXT_texture_array)},
    {"CubeArray", spv::Dim::Cube, true, false, true,
     since(400, 320).or_with(ARB_texture_cube_map_array, EXT_texture_cube_map_array)},
    {"2DMS", spv::Dim::Dim2D, false, true, false, since(150, 310).or_with(ARB_texture_multisample)},
    {"2DMSArray", spv::Dim::Dim2D, true, true, false,
     since(150, 320).or_with(ARB_texture_multisample, OES_texture_storage_multisample_2d_array)},
};

struct HandleName {
    std::string_view name;
    spv::Op opcode;
    Availability availability;
};

constexpr HandleName handle_names[] = {
    {"accelerationStructureEXT", spv::Op::TypeAccelerationStructureKHR, rays},
    {"rayQueryEXT", spv::Op::TypeRayQueryKHR, with(EXT_ray_query)},
    {"accelerationStructureNV", spv::Op::TypeAccelerationStructureKHR, nv_ray_tracing},
    {"hitObjectNV", spv::Op::TypeHitObjectNV, with(NV_shader_invocation_reorder)},
    {"hitObjectEXT", spv::Op::TypeHitObjectEXT, with(EXT_shader_invocation_reorder)},
};

// Every name in a shader comes through these. Inlined, each compares a word or two.

SHEEN_ALWAYS_INLINE inline bool remove_prefix(std::string_view& text, std::string_view prefix) {
    const bool is_there = text.starts_with(prefix);
    text.remove_prefix(is_there ? prefix.size() : 0);
    return is_there;
}

SHEEN_ALWAYS_INLINE inline bool remove_suffix(std::string_view& text, std::string_view suffix) {
    const bool is_there = text.ends_with(suffix);
    text.remove_suffix(is_there ? suffix.size() : 0);
    return is_there;
}

/// Takes 2, 3 or 4 off the end; gives 0 if none is there.
uint32_t remove_size(std::string_view& text) {
    const char digit = text.empty() ? '0' : text.back();
    if (digit < '2' || digit > '4') {
        return 0;
    }
    text.remove_suffix(1);
    return static_cast<uint32_t>(digit - '0');
}

const ScalarName* row_with_prefix(std::string_view prefix) {
    const ScalarName* const row = std::ranges::find(scalar_names, prefix, &ScalarName::prefix);
    return row != std::end(scalar_names) ? row : nullptr;
}

std::optional<NamedType> numeric_type(std::string_view name, front::Types& types) {
    const uint32_t rows = remove_size(name);
    const bool has_columns = rows != 0 && remove_suffix(name, "x");
    const uint32_t columns = has_columns ? remove_size(name) : rows;
    const bool is_matrix = columns != 0 && remove_suffix(name, "mat");
    if (rows != 0 && !is_matrix && (has_columns || !remove_suffix(name, "vec"))) {
        return std::nullopt;
    }

    const ScalarName* const row = rows == 0 ? scalar_index.find(name) : row_with_prefix(name);
    if (row == nullptr) {
        return std::nullopt;
    }
    if (!is_matrix) {
        return NamedType{types.vector(row->scalar, std::max(rows, 1U)), row->availability};
    }
    if (row->scalar == Scalar::F16 || row->scalar == Scalar::F32 || row->scalar == Scalar::F64) {
        return NamedType{types.matrix(row->scalar, columns, rows),
                         has_columns && name.empty() ? glsl120 : row->availability};
    }
    return std::nullopt;
}

Scalar remove_texel_prefix(std::string_view& name) {
    if (remove_prefix(name, "i64")) {
        return Scalar::I64;
    }
    if (remove_prefix(name, "u64")) {
        return Scalar::U64;
    }
    if (!name.starts_with("image") && remove_prefix(name, "i")) {
        return Scalar::I32;
    }
    return remove_prefix(name, "u") ? Scalar::U32 : Scalar::F32;
}

/// The later of two sets of versions, with the extensions of the one that decides.
Availability both(const Availability& first, const Availability& second) {
    Availability result = second.desktop > first.desktop ? second : first;
    result.es = std::max(first.es, second.es);
    return first.es >= second.es || second.desktop > first.desktop
               ? result
               : result.or_with(second.extensions[0], second.extensions[1]);
}

std::optional<NamedType> resource_type(std::string_view name, front::Types& types) {
    const Scalar texel = remove_texel_prefix(name);
    const bool is_wide = ir::bit_width(texel) == 64;
    ir::ImageShape shape;

    if (!is_wide && remove_prefix(name, "subpassInput")) {
        shape = {.dim = spv::Dim::SubpassData, .multisampled = remove_prefix(name, "MS"), .storage = true};
        return name.empty() ? std::optional(NamedType{types.resource(TypeKind::Image, texel, shape), vulkan})
                            : std::nullopt;
    }

    const bool is_sampler = remove_prefix(name, "sampler");
    shape.storage = !is_sampler && remove_prefix(name, "image");
    if ((!is_sampler && !shape.storage && !remove_prefix(name, "texture")) || (is_wide && !shape.storage)) {
        return std::nullopt;
    }
    shape.depth = is_sampler && texel == Scalar::F32 && remove_suffix(name, "Shadow") ? 1 : 0;
    if (is_sampler && texel == Scalar::F32 && name.empty()) {
        return NamedType{types.resource(TypeKind::Sampler, texel, shape), vulkan};
    }

    for (const ShapeName& row : shape_names) {
        if (row.name != name || (shape.depth != 0 && !row.has_shadow)) {
            continue;
        }
        shape.dim = row.dim;
        shape.arrayed = row.arrayed;
        shape.multisampled = row.multisampled;

        Availability availability = row.availability;
        if (shape.storage) {
            availability = is_wide ? with(EXT_shader_image_int64) : both(images, availability);
        } else if (!is_sampler) {
            availability = availability.only_for(Availability::Api::Vulkan);
        } else if (texel != Scalar::F32 || (shape.depth != 0 && shape.dim == spv::Dim::Cube)) {
            availability = both(glsl130, availability);
        } else if (shape.depth != 0) {
            availability = both(since(110, 300), availability);
        }
        return NamedType{types.resource(is_sampler ? TypeKind::SampledImage : TypeKind::Image, texel, shape),
                         availability};
    }
    return std::nullopt;
}

const ScalarName& row_of(Scalar scalar) {
    return *std::ranges::find(scalar_names, scalar, &ScalarName::scalar);
}

std::string resource_name(const Type* type) {
    const ir::ImageShape& shape = type->image;
    std::string name(row_of(type->scalar).prefix);
    if (shape.dim == spv::Dim::SubpassData) {
        return name + (shape.multisampled ? "subpassInputMS" : "subpassInput");
    }
    name += !type->is(TypeKind::Image) ? "sampler" : (shape.storage ? "image" : "texture");
    for (const ShapeName& row : shape_names) {
        if (!type->is(TypeKind::Sampler) && row.dim == shape.dim && row.arrayed == shape.arrayed &&
            row.multisampled == shape.multisampled) {
            name += row.name;
        }
    }
    return shape.depth != 0 ? name + "Shadow" : name;
}

}  // namespace

std::optional<NamedType> built_in_type(std::string_view name, front::Types& types) {
    if (name == "void") {
        return NamedType{types.void_type(), always};
    }
    if (name == "atomic_uint") {
        return NamedType{types.atomic_counter(), atomic_counters};
    }
    for (const HandleName& row : handle_names) {
        if (row.name == name) {
            return NamedType{types.spirv_type(TypeKind::Handle, row.opcode, row.name), row.availability};
        }
    }
    const std::optional<NamedType> numeric = numeric_type(name, types);
    return numeric ? numeric : resource_type(name, types);
}

std::string name_of(const Type* type) {
    switch (type->kind) {
    case TypeKind::Error:
        return "<error>";
    case TypeKind::Void:
        return "void";
    case TypeKind::String:
        return "string";
    case TypeKind::Scalar:
        return std::string(row_of(type->scalar).name);
    case TypeKind::Vector:
        return format_text("{}vec{}", row_of(type->scalar).prefix, type->count);
    case TypeKind::Matrix:
        return format_text("{}mat{}", row_of(type->scalar).prefix, type->count) +
               (type->count == type->rows() ? "" : format_text("x{}", type->rows()));
    case TypeKind::Array: {
        std::string name = name_of(type->without_arrays());
        for (; type->is(TypeKind::Array); type = type->element) {
            name += type->length ? format_text("[{}]", type->count) : "[]";
        }
        return name;
    }
    case TypeKind::Struct:
    case TypeKind::Reference:
        return type->record->name.empty() ? "struct" : std::string(type->record->name);
    case TypeKind::Image:
    case TypeKind::Sampler:
    case TypeKind::SampledImage:
        return resource_name(type);
    case TypeKind::AtomicCounter:
        return "atomic_uint";
    case TypeKind::Handle:
    case TypeKind::Generic:
        if (type->is_long_vector()) {
            return format_text("{}<{}, {}>", type->is_cooperative_vector ? "coopvecNV" : "vector",
                               name_of(type->element), type->count);
        }
        return std::string(type->spelling);
    }
    return {};
}

}  // namespace sheen::glsl
