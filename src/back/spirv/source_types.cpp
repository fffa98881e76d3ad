#include "back/spirv/source_types.h"

#include "ir/fold.h"
#include "support/format.h"

namespace sheen::spirv {
namespace {

using namespace ir;

struct ScalarSpelling {
    std::string_view name;
    std::string_view prefix;  ///< Of its vectors, matrices and images.
};

/// In the order of `Scalar`.
constexpr std::array<ScalarSpelling, scalar_table.size()> scalar_spellings = {{
    {"bool", "b"},
    {"int8_t", "i8"},
    {"int16_t", "i16"},
    {"int", "i"},
    {"int64_t", "i64"},
    {"uint8_t", "u8"},
    {"uint16_t", "u16"},
    {"uint", "u"},
    {"uint64_t", "u64"},
    {"float16_t", "f16"},
    {"float", ""},
    {"double", "d"},
    {"bfloat16_t", "bf16"},
    {"floate4m3_t", "fe4m3"},
    {"floate5m2_t", "fe5m2"},
}};

std::string name_of_image(const Module& module, const Type& image, bool has_sampler) {
    const ImageShape& shape = image.image;
    const std::string_view prefix = scalar_spellings[static_cast<size_t>(module[image.element].scalar)].prefix;
    const std::string_view samples = shape.multisampled ? "MS" : "";
    if (shape.dim == spv::Dim::SubpassData) {
        return format_text("{}subpassInput{}", prefix, samples);
    }
    const std::string_view noun = has_sampler ? "sampler" : (shape.storage ? "image" : "texture");
    const std::string_view dimensions = shape.dim == spv::Dim::Rect ? "2DRect" : spv::find(shape.dim)->name;
    return format_text("{}{}{}{}{}{}", prefix, noun, dimensions, samples, shape.arrayed ? "Array" : "",
                       has_sampler && shape.depth == 1 ? "Shadow" : "");
}

ValueId default_within(Module& module, ValueId value, uint32_t& steps_left) {
    value = module.resolve(value);
    if (module[value].op == Op::SpecConstant) {
        return module.operand(value, 0);
    }
    if (module[value].is(Trait::Interned)) {
        return value;
    }

    ValueList operands;
    for (const ValueId operand : module.operands(value)) {
        operands.push_back(steps_left > 0 ? default_within(module, operand, --steps_left) : ValueId());
        if (!operands.back()) {
            return {};
        }
    }
    return fold(module, module[value].op, module[value].type, operands);
}

}  // namespace

std::string glsl_name_of(const Module& module, TypeId type) {
    const Type& shape = module[type];
    const ScalarSpelling& scalar = scalar_spellings[static_cast<size_t>(shape.scalar)];
    switch (shape.kind) {
    case TypeKind::Scalar:
        return std::string(scalar.name);
    case TypeKind::Vector:
        return format_text("{}vec{}", scalar.prefix, shape.count);
    case TypeKind::Matrix: {
        const uint32_t rows = module[shape.element].count;
        return format_text("{}mat{}{}", scalar.prefix, shape.count,
                           rows != shape.count ? format_text("x{}", rows) : "");
    }
    case TypeKind::Image:
        return name_of_image(module, shape, false);
    case TypeKind::SampledImage:
        return name_of_image(module, module[shape.element], true);
    case TypeKind::Sampler:
        return "sampler";
    case TypeKind::Generic: {
        // OpTypeRayQueryKHR is rayQueryKHR.
        std::string name(spv::find(shape.opcode)->name);
        name.erase(0, name.starts_with("Type") ? 4 : 0);
        name[0] = static_cast<char>(name[0] | ' ');
        return shape.opcode == spv::Op::TypeAccelerationStructureKHR ? "accelerationStructureEXT" : name;
    }
    default:
        return "void";
    }
}

ValueId default_value(Module& module, ValueId value) {
    uint32_t steps_left = 256;
    return default_within(module, value, steps_left);
}

uint32_t default_length(Module& module, TypeId array) {
    const ValueId length = module[array].length ? default_value(module, module[array].length) : ValueId();
    return module[length].op == Op::Constant ? static_cast<uint32_t>(module[length].bits) : 0;
}

}  // namespace sheen::spirv
