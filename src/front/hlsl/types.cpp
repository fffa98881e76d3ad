#include "front/hlsl/types.h"

#include <bit>

#include "front/hlsl/declarations.h"
#include "support/name_index.h"

namespace sheen::hlsl {
namespace {

using Category = ExtendedType::Category;

struct BaseInfo {
    std::string_view name;
    Scalar scalar;
};

// clang-format off
constexpr std::array<BaseInfo, base_count> bases = {{
    {"bool", Scalar::Bool}, {"int", Scalar::I64}, {"int", Scalar::I32}, {"min12int", Scalar::I32},
    {"min16int", Scalar::I32}, {"min16uint", Scalar::U32}, {"int16_t", Scalar::I16}, {"uint16_t", Scalar::U16},
    {"int", Scalar::I32}, {"uint", Scalar::U32}, {"int64_t", Scalar::I64}, {"uint64_t", Scalar::U64},
    {"float", Scalar::F64}, {"float", Scalar::F32}, {"min10float", Scalar::F32}, {"min16float", Scalar::F32},
    {"half", Scalar::F16}, {"half", Scalar::F32}, {"float", Scalar::F32}, {"double", Scalar::F64},
}};

using enum ObjectKind;
using enum ObjectTrait;
using enum spv::Dim;

constexpr ObjectClass object_classes[] = {
    {"Buffer", Texture, 't', Buffer},
    {"Texture1D", Texture, 't', Dim1D},
    {"Texture1DArray", Texture, 't', Dim1D, Arrayed},
    {"Texture2D", Texture, 't'},
    {"Texture2DArray", Texture, 't', Dim2D, Arrayed},
    {"Texture2DMS", Texture, 't', Dim2D, Multisampled},
    {"Texture2DMSArray", Texture, 't', Dim2D, {Arrayed, Multisampled}},
    {"Texture3D", Texture, 't', Dim3D},
    {"TextureCube", Texture, 't', Cube},
    {"TextureCubeArray", Texture, 't', Cube, Arrayed},
    {"SubpassInput", Texture, 't', SubpassData},
    {"SubpassInputMS", Texture, 't', SubpassData, Multisampled},
    {"RWBuffer", Texture, 'u', Buffer},
    {"RWTexture1D", Texture, 'u', Dim1D},
    {"RWTexture1DArray", Texture, 'u', Dim1D, Arrayed},
    {"RWTexture2D", Texture, 'u'},
    {"RWTexture2DArray", Texture, 'u', Dim2D, Arrayed},
    {"RWTexture3D", Texture, 'u', Dim3D},
    {"RasterizerOrderedBuffer", Texture, 'u', Buffer, Ordered},
    {"RasterizerOrderedTexture1D", Texture, 'u', Dim1D, Ordered},
    {"RasterizerOrderedTexture1DArray", Texture, 'u', Dim1D, {Arrayed, Ordered}},
    {"RasterizerOrderedTexture2D", Texture, 'u', Dim2D, Ordered},
    {"RasterizerOrderedTexture2DArray", Texture, 'u', Dim2D, {Arrayed, Ordered}},
    {"RasterizerOrderedTexture3D", Texture, 'u', Dim3D, Ordered},
    {"SamplerState", Sampler, 's'},
    {"SamplerComparisonState", Sampler, 's', Dim2D, Compares},
    {"sampler1D", Sampler, 's', Dim1D, Legacy},
    {"sampler2D", Sampler, 's', Dim2D, Legacy},
    {"sampler3D", Sampler, 's', Dim3D, Legacy},
    {"samplerCUBE", Sampler, 's', Cube, Legacy},
    {"StructuredBuffer", StructuredBuffer, 't'},
    {"RWStructuredBuffer", StructuredBuffer, 'u'},
    {"AppendStructuredBuffer", StructuredBuffer, 'u', {}, Appends},
    {"ConsumeStructuredBuffer", StructuredBuffer, 'u', {}, Consumes},
    {"RasterizerOrderedStructuredBuffer", StructuredBuffer, 'u', {}, Ordered},
    {"ByteAddressBuffer", ByteBuffer, 't'},
    {"RWByteAddressBuffer", ByteBuffer, 'u'},
    {"RasterizerOrderedByteAddressBuffer", ByteBuffer, 'u', {}, Ordered},
    {"ConstantBuffer", ConstantBuffer, 'b', {}, {}, spv::word(spv::StorageClass::Uniform)},
    {"TextureBuffer", ConstantBuffer, 't', {}, {}, spv::word(spv::StorageClass::StorageBuffer)},
    {"RaytracingAccelerationStructure", AccelerationStructure, 't'},
    {"RayQuery", RayQuery},
    {"PointStream", Stream, 0, {}, {}, spv::word(spv::ExecutionMode::OutputPoints)},
    {"LineStream", Stream, 0, {}, {}, spv::word(spv::ExecutionMode::OutputLineStrip)},
    {"TriangleStream", Stream, 0, {}, {}, spv::word(spv::ExecutionMode::OutputTriangleStrip)},
    {"InputPatch", Patch, 0, {}, {}, static_cast<uint32_t>(Modifier::InputPatch)},
    {"OutputPatch", Patch, 0, {}, {}, static_cast<uint32_t>(Modifier::OutputPatch)},
    {"vk::BufferPointer", Pointer},
    {"vk::SampledTexture1D", Texture, 't', Dim1D, Combined},
    {"vk::SampledTexture1DArray", Texture, 't', Dim1D, {Combined, Arrayed}},
    {"vk::SampledTexture2D", Texture, 't', Dim2D, Combined},
    {"vk::SampledTexture2DArray", Texture, 't', Dim2D, {Combined, Arrayed}},
    {"vk::SampledTexture2DMS", Texture, 't', Dim2D, {Combined, Multisampled}},
    {"vk::SampledTexture2DMSArray", Texture, 't', Dim2D, {Combined, Arrayed, Multisampled}},
    {"vk::SampledTexture3D", Texture, 't', Dim3D, Combined},
    {"vk::SampledTextureCUBE", Texture, 't', Cube, Combined},
    {"vk::SampledTextureCUBEArray", Texture, 't', Cube, {Combined, Arrayed}},

    // The source cannot spell these.
    {"vk::push_constant ConstantBuffer", ConstantBuffer, 0, {}, {}, spv::word(spv::StorageClass::PushConstant)},
    {"vk::push_constant", ConstantBuffer, 0, {}, {}, spv::word(spv::StorageClass::PushConstant)},
    {"vk::shader_record_ext", ConstantBuffer, 0, {}, {}, spv::word(spv::StorageClass::ShaderRecordBufferKHR)},
    {"array of resources", Range},
    {"descriptor heap", Heap},
    {"entry of a descriptor heap", HeapEntry},
};
// clang-format on

constexpr NameIndex object_class_index(object_classes);

}  // namespace

Scalar scalar_of(Base base) {
    return bases[static_cast<size_t>(base)].scalar;
}

Base base_for(Scalar scalar) {
    switch (scalar) {
    case Scalar::Bool:
        return Base::Bool;
    case Scalar::I16:
        return Base::Int16;
    case Scalar::U16:
        return Base::Uint16;
    case Scalar::I32:
        return Base::Int;
    case Scalar::U32:
        return Base::Uint;
    case Scalar::I64:
        return Base::Int64;
    case Scalar::U64:
        return Base::Uint64;
    case Scalar::F16:
        return Base::Float16;
    case Scalar::F64:
        return Base::Double;
    default:
        return Base::Float;
    }
}

const ObjectClass* find_object_class(std::string_view name) {
    return object_class_index.find(name);
}

const ObjectClass* find_vulkan_class(std::string_view name) {
    const ObjectClass* of = find_object_class(format_text("vk::{}", name));
    return of != nullptr && of->kind != ConstantBuffer ? of : nullptr;
}

const Type* innermost(const Type* type) {
    while (is_array(type)) {
        type = type->element;
    }
    return type;
}

const Object* object_of(const Type* type) {
    const ExtendedType* extension = extension_of(type);
    return extension != nullptr && extension->category == Category::Object ? &extension->object : nullptr;
}

const Object* object_of(const Type* type, ObjectKind kind) {
    const Object* object = object_of(type);
    return object != nullptr && object->of->kind == kind ? object : nullptr;
}

uint64_t component_count(const Type* type) {
    if (is_array(type)) {
        return std::min<uint64_t>(component_count(type->element) * type->count, UINT32_MAX);
    }
    return structure_of(type) != nullptr ? structure_of(type)->component_count : numeric_of(type).count();
}

uint64_t word_count(const Type* type) {
    if (is_array(type)) {
        return std::min<uint64_t>(word_count(type->element) * type->count, UINT32_MAX);
    }
    return structure_of(type) != nullptr ? structure_of(type)->word_count : component_count(type);
}

uint64_t part_count(const Type* type) {
    if (is_array(type)) {
        return std::min<uint64_t>(part_count(type->element) * type->count, UINT32_MAX);
    }
    if (const Object* range = object_of(type, Range)) {
        return std::min<uint64_t>(part_count(range->element) * std::max(range->count, 1U), UINT32_MAX);
    }
    return structure_of(type) != nullptr ? std::max<uint64_t>(structure_of(type)->part_count, 1)
                                         : numeric_of(type).count();
}

const Type* first_number_in(const Type* element) {
    while (!is_numeric(element)) {
        const Structure* structure = structure_of(element);
        element = structure != nullptr ? structure->members.front().type : element->element;
    }
    return element;
}

front::Precision precision_of(const Type* type) {
    type = innermost(type);
    return type->is_extended && is_minimum_precision(base_of(type)) ? front::Precision::Medium : front::Precision::None;
}

std::string_view name_of(Base base) {
    return bases[static_cast<size_t>(base)].name;
}

std::string name_of(const Type* type) {
    std::string dimensions;
    for (; is_array(type) || object_of(type, Range) != nullptr;
         type = is_array(type) ? type->element : object_of(type)->element) {
        const uint32_t count = is_array(type) ? type->count : object_of(type)->count;
        dimensions += count != 0 ? format_text("[{}]", count) : "[]";
    }

    if (const Object* object = object_of(type)) {
        const std::string argument = object->element != nullptr ? "<" + name_of(object->element) + ">" : "";
        return std::string(object->of->name) + argument + dimensions;
    }
    if (const Instance* instance = instance_of(type)) {
        return name_of(*instance) + dimensions;
    }
    if (type->is_extended && extension_of(type)->category != Category::Numeric) {
        const std::string_view name = extension_of(type)->name;
        return std::string(name.empty() ? "(unnamed)" : name) + dimensions;
    }
    if (!is_numeric(type)) {
        return (type->is(TypeKind::String) ? "string" : "void") + dimensions;
    }

    const Numeric numeric = numeric_of(type);
    std::string name(name_of(numeric.base));
    if (numeric.shape == Shape::Matrix) {
        name += {static_cast<char>('0' + numeric.rows), 'x'};
    }
    if (numeric.shape != Shape::Scalar) {
        name += static_cast<char>('0' + numeric.columns);
    }
    return name + dimensions;
}

std::string names_of_types(Exprs values) {
    std::string names;
    for (const Expr* value : values) {
        names += (names.empty() ? "" : ", ") + name_of(value->type);
    }
    return names;
}

const Type* TypeTable::first_numeric(Numeric numeric) {
    Shapes*& shapes = numerics_[static_cast<size_t>(numeric.base)];
    if (shapes == nullptr) {
        shapes = tree_.arena.make(Shapes());
    }
    return (*shapes)[slot_of(numeric)] = add_numeric(numeric);
}

const Type* TypeTable::add_numeric(Numeric numeric) {
    const Scalar scalar = scalar_of(numeric.base);
    const Type* representation = nullptr;
    if (!numeric.is_grid()) {
        representation = tree_.types.vector(scalar, numeric.count());
    } else if (is_float(numeric.base)) {
        representation = tree_.types.matrix(scalar, numeric.rows, numeric.columns);
    } else {
        representation = array(tree_.types.vector(scalar, numeric.columns), numeric.rows);
    }
    if (representation->is_numeric() && numeric_of(representation) == numeric) {
        return representation;
    }

    ExtendedType* type = extend(representation, Category::Numeric);
    type->numeric = numeric;
    type->scalar = scalar;
    if (numeric.count() > 1) {
        type->element = vector(numeric.base, numeric.is_grid() ? numeric.columns : 1);
    }
    return type;
}

const Type* TypeTable::array(const Type* element, uint32_t count) {
    return count != 0 ? tree_.types.array(element, tree_.module.u32(count), count) : tree_.types.unsized_array(element);
}

const Type* TypeTable::object(const Object& object) {
    // The table is never walked, so addresses decide nothing but its speed.
    const uint32_t hash = Hasher()
                              .add(std::bit_cast<uintptr_t>(object.of))
                              .add(std::bit_cast<uintptr_t>(object.element))
                              .add(object.count)
                              .finish();
    const auto create = [&] {
        ExtendedType* type = extend(representation_of(object), Category::Object);
        type->object = object;
        type->holds_resources = object.of->kind <= Range;
        return type;
    };
    return objects_.intern(
        hash, [&](const ExtendedType* known) { return known->object == object; }, create);
}

const Type* TypeTable::range(const Type* element, uint32_t count) {
    return object({find_object_class("array of resources"), element, count});
}

const Type* TypeTable::representation_of(const Object& object) {
    front::Types& types = tree_.types;
    const Type* word = types.scalar(Scalar::U32);
    if (object.of->kind == RayQuery) {
        return types.spirv_type(TypeKind::Handle, spv::Op::TypeRayQueryKHR, "RayQuery");
    }
    if (object.of->kind == Pointer) {
        const Type* block =
            block_around("pointee", {.name = symbols_.intern("value"), .type = object.element}, pointer_packing);
        block->record->reference_alignment = object.count;
        return types.reference(block);
    }
    if (object.of->kind > Range) {
        return word;
    }

    if (handle_ == nullptr) {
        Type* handle = types.add_record("resource", {});
        handle->record->fields = {{.name = symbols_.intern("number"), .type = word},
                                  {.name = symbols_.intern("index"), .type = word}};
        front::Types::complete(*handle);
        handle_ = handle;
    }
    return handle_;
}

ExtendedType* TypeTable::add_enum(std::string_view name, Base underlying) {
    ExtendedType* type = extend(scalar(underlying), Category::Enum);
    type->name = name;
    type->numeric = {underlying};
    return type;
}

ExtendedType* TypeTable::add_struct(std::string_view name, SourceLoc loc) {
    ExtendedType* type = extend(tree_.types.add_record(name, loc), Category::Struct);
    type->name = name;
    return type;
}

const Type* TypeTable::block_around(std::string_view name, front::Field field, front::Packing packing) {
    Type* block = tree_.types.add_record(name, {});
    block->record->is_block = true;
    block->record->packing = packing;
    block->record->fields.push_back(std::move(field));
    front::Types::complete(*block);
    return block;
}

ExtendedType* TypeTable::extend(const Type* representation, Category category) {
    ExtendedType& type = extended_.emplace_back(ExtendedType{*representation});
    type.is_extended = true;
    type.category = category;
    return &type;
}

}  // namespace sheen::hlsl
