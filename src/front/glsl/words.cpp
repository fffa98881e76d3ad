#include "front/glsl/words.h"

#include "front/glsl/type_names.h"
#include "support/name_index.h"

namespace sheen::glsl {
namespace {

using namespace feature;
using front::Memory;
using front::Precision;

constexpr Keyword keyword_for(Storage) {
    return Keyword::Storage;
}

constexpr Keyword keyword_for(Qualifier) {
    return Keyword::Qualifier;
}

constexpr Keyword keyword_for(Memory) {
    return Keyword::Memory;
}

constexpr Keyword keyword_for(Precision) {
    return Keyword::Precision;
}

constexpr Keyword keyword_for(SpirvQualifier) {
    return Keyword::Spirv;
}

constexpr Keyword keyword_for(spv::Op) {
    return Keyword::Template;
}

constexpr Keyword keyword_for(ir::Op) {
    return Keyword::Instruction;
}

template <typename Value>
constexpr Word word(std::string_view name, Value value, Availability availability = always,
                    Availability reservation = {}) {
    return {name, keyword_for(value), static_cast<uint16_t>(value), availability, reservation};
}

constexpr Word word(std::string_view name, Keyword keyword, Availability availability = always,
                    Availability reservation = {}) {
    return {name, keyword, 0, availability, reservation};
}

constexpr Word reserved(std::string_view name, Availability where = always) {
    return word(name, Keyword::Reserved, where);
}

constexpr Availability precisions = since(130, 100);
constexpr Availability memory_qualifiers = images.or_with(ARB_shader_storage_buffer_object);
constexpr Availability reserved_in_es3 = since(never, 300);
constexpr Availability any_ray_tracing = ray_tracing.or_with(NV_ray_tracing);
constexpr Availability intrinsics = with(EXT_spirv_intrinsics);
constexpr Availability barycentrics = with(EXT_fragment_shader_barycentric);

// clang-format off
constexpr Word word_rows[] = {
    word("struct", Keyword::Struct),
    word("true", Keyword::True),
    word("false", Keyword::False),
    word("coopmat", spv::Op::TypeCooperativeMatrixKHR, cooperative_matrices),
    word("vector", spv::Op::TypeVector, with(EXT_long_vector)),
    word("coopvecNV", spv::Op::TypeVectorIdEXT, cooperative_vectors),
    word("tensorLayoutNV", spv::Op::TypeTensorLayoutNV, with(NV_cooperative_matrix2)),
    word("tensorViewNV", spv::Op::TypeTensorViewNV, with(NV_cooperative_matrix2)),
    word("tensorARM", spv::Op::TypeTensorARM, with(ARM_tensors)),
    word("layout", Keyword::Layout, uniform_blocks.or_with(ARB_explicit_attrib_location, ARB_separate_shader_objects,
                                                           ARB_shading_language_420pack,
                                                           ARB_fragment_coord_conventions)),
    word("precision", Keyword::DefaultPrecision, precisions, glsl120),

    word("if", Keyword::If),
    word("else", Keyword::Else),
    word("switch", Keyword::Switch, glsl130, always),
    word("case", Keyword::Case, glsl130),
    word("default", Keyword::Default, glsl130, always),
    word("while", Keyword::While),
    word("do", Keyword::Do),
    word("for", Keyword::For),
    word("break", Keyword::Break),
    word("continue", Keyword::Continue),
    word("return", Keyword::Return),
    word("discard", Keyword::Discard, always.in(Stage::Fragment), always),
    word("demote", ir::Op::Demote, with(EXT_demote_to_helper_invocation).in(Stage::Fragment)),
    word("terminateInvocation", ir::Op::Terminate, with(EXT_terminate_invocation).in(Stage::Fragment)),
    word("ignoreIntersectionEXT", ir::Op::IgnoreIntersection, ray_tracing.in(Stage::AnyHit), ray_tracing),
    word("terminateRayEXT", ir::Op::TerminateRay, ray_tracing.in(Stage::AnyHit), ray_tracing),

    word("in", Storage::In),
    word("out", Storage::Out),
    word("inout", Storage::InOut),
    word("attribute", Storage::Attribute, always.until(420, 300).in(Stage::Vertex), always),
    word("varying", Storage::Varying, always.until(420, 300).in({Stage::Vertex, Stage::Fragment}), always),
    word("uniform", Storage::Uniform),
    word("buffer", Storage::Buffer, storage_blocks),
    word("shared", Storage::Shared, compute.in(workgroup_stages), compute),
    word("taskPayloadSharedEXT", Storage::TaskPayload, mesh.in({Stage::Task, Stage::Mesh})),
    word("rayPayloadEXT", Storage::RayPayload, any_ray_tracing.in(tracing_stages | Stage::AnyHit)),
    word("rayPayloadNV", Storage::RayPayload, nv_ray_tracing.in(tracing_stages | Stage::AnyHit)),
    word("rayPayloadInEXT", Storage::IncomingRayPayload, any_ray_tracing.in(hit_stages | Stage::Miss)),
    word("rayPayloadInNV", Storage::IncomingRayPayload, nv_ray_tracing.in(hit_stages | Stage::Miss)),
    word("hitAttributeEXT", Storage::HitAttribute, any_ray_tracing.in(intersection_stages)),
    word("hitAttributeNV", Storage::HitAttribute, nv_ray_tracing.in(intersection_stages)),
    word("hitObjectAttributeEXT", Storage::HitObjectAttribute, with(EXT_shader_invocation_reorder).in(tracing_stages)),
    word("callableDataEXT", Storage::CallableData, any_ray_tracing.in(tracing_stages | Stage::Callable)),
    word("callableDataNV", Storage::CallableData, nv_ray_tracing.in(tracing_stages | Stage::Callable)),
    word("callableDataInEXT", Storage::IncomingCallableData, any_ray_tracing.in(Stage::Callable)),
    word("callableDataInNV", Storage::IncomingCallableData, nv_ray_tracing.in(Stage::Callable)),
    word("hitObjectAttributeNV", Storage::NvHitObjectAttribute, with(NV_shader_invocation_reorder).in(tracing_stages)),

    word("const", Qualifier::Const),
    word("invariant", Qualifier::Invariant, since(120, 100)),
    word("precise", Qualifier::Precise, gpu_shader5),
    word("nonuniformEXT", Qualifier::NonUniform, with(EXT_nonuniform_qualifier)),
    word("flat", Qualifier::Flat, glsl130, since(never, 100)),
    word("smooth", Qualifier::Smooth, glsl130),
    word("noperspective", Qualifier::NoPerspective, since(130).or_with(NV_shader_noperspective_interpolation),
         reserved_in_es3),
    word("pervertexEXT", Qualifier::PerVertex, barycentrics),
    word("pervertexNV", Qualifier::PerVertex, barycentrics),
    word("centroid", Qualifier::Centroid, glsl120),
    word("sample", Qualifier::Sample, sample_interpolation, reserved_in_es3),
    word("patch", Qualifier::Patch, tessellation, reserved_in_es3),
    word("perprimitiveEXT", Qualifier::PerPrimitive, mesh),
    word("perprimitiveNV", Qualifier::PerPrimitive, nv_mesh),
    word("perviewNV", Qualifier::PerView, nv_mesh),
    word("taskNV", Qualifier::PerTask, nv_mesh),

    word("readonly", Memory::ReadOnly, memory_qualifiers, reserved_in_es3),
    word("writeonly", Memory::WriteOnly, memory_qualifiers, reserved_in_es3),
    word("restrict", Memory::Restrict, memory_qualifiers, reserved_in_es3),
    word("volatile", Memory::Volatile, memory_qualifiers, always),
    word("coherent", Memory::QueueFamilyCoherent, memory_qualifiers, reserved_in_es3),
    word("devicecoherent", Memory::DeviceCoherent, memory_scopes),
    word("queuefamilycoherent", Memory::QueueFamilyCoherent, memory_scopes),
    word("shadercallcoherent", Memory::ShaderCallCoherent, ray_tracing),
    word("workgroupcoherent", Memory::WorkgroupCoherent, memory_scopes),
    word("subgroupcoherent", Memory::SubgroupCoherent, memory_scopes),
    word("nonprivate", Memory::NonPrivate, memory_scopes),
    word("nontemporal", Memory::NonTemporal, with(EXT_nontemporal_keyword)),

    word("spirv_type", Keyword::SpirvType, intrinsics),
    word("spirv_instruction", SpirvQualifier::Instruction, intrinsics),
    word("spirv_execution_mode", SpirvQualifier::Mode, intrinsics),
    word("spirv_execution_mode_id", SpirvQualifier::ModeId, intrinsics),
    word("spirv_storage_class", SpirvQualifier::StorageClass, intrinsics),
    word("spirv_decorate", SpirvQualifier::Decorate, intrinsics),
    word("spirv_decorate_string", SpirvQualifier::Decorate, intrinsics),
    word("spirv_decorate_id", SpirvQualifier::DecorateId, intrinsics),
    word("spirv_by_reference", Qualifier::ByReference, intrinsics),
    word("spirv_literal", Qualifier::Literal, intrinsics),

    word("lowp", Precision::Low, precisions, glsl120),
    word("mediump", Precision::Medium, precisions, glsl120),
    word("highp", Precision::High, precisions, glsl120),

    reserved("asm"),      reserved("class"),    reserved("union"),     reserved("enum"),      reserved("typedef"),
    reserved("template"), reserved("this"),     reserved("goto"),      reserved("inline"),    reserved("noinline"),
    reserved("public"),   reserved("static"),   reserved("extern"),    reserved("external"),  reserved("interface"),
    reserved("long"),     reserved("short"),    reserved("half"),      reserved("fixed"),     reserved("unsigned"),
    reserved("input"),    reserved("output"),   reserved("sizeof"),    reserved("cast"),      reserved("namespace"),
    reserved("hvec2"),    reserved("hvec3"),    reserved("hvec4"),     reserved("using"),     reserved("sampler3DRect"),
    reserved("fvec2"),    reserved("fvec3"),    reserved("fvec4"),
    reserved("common", glsl130),           reserved("partition", glsl130),        reserved("active", glsl130),
    reserved("filter", glsl130),           reserved("superp", precisions),        reserved("resource", since(420, 300)),
    reserved("subroutine", since(400, 300)),
    reserved("packed", always.until(140, 300)),
};
// clang-format on

constexpr NameIndex word_index(word_rows);

constexpr Word identifier;
constexpr Word reserved_word{.keyword = Keyword::Reserved};

template <typename Enum, typename Bits>
std::string_view spelling_of_any(Flags<Enum, Bits> values) {
    for (const Word& row : word_rows) {
        if (row.keyword == keyword_for(Enum()) && values.has(static_cast<Enum>(row.value))) {
            return row.name;
        }
    }
    return {};
}

}  // namespace

const Word& Words::judge(Symbol symbol) {
    const Word* word = &in_principle(symbol);
    if (word->keyword != Keyword::None && !language_.has(word->availability)) {
        word = language_.has(word->reservation) ? &reserved_word : &identifier;
    }
    Meaning& meaning = meanings_[symbol];
    meaning.revision = language_.revision();
    return *(meaning.here = word);
}

const Word* Words::look_up(std::string_view name) {
    if (const Word* row = word_index.find(name)) {
        return row;
    }
    const std::optional<NamedType> named = built_in_type(name, types_);
    if (!named) {
        return &identifier;
    }

    Word word{.name = name, .keyword = Keyword::Type, .availability = named->availability, .type = named->type};
    const front::Type* type = named->type;
    const bool is_plain_resource = type->holds.has(front::Holds::Opaque) && ir::bit_width(type->scalar) == 32 &&
                                   !type->image.multisampled && type->image.dim != spv::Dim::SubpassData &&
                                   !(type->image.dim == spv::Dim::Cube && type->image.arrayed);
    if (name == "double" || name.starts_with("dvec")) {
        word.reservation = always;
    } else if (is_plain_resource && (type->image.storage || type->is(front::TypeKind::SampledImage))) {
        word.reservation = glsl130;
    }
    return arena_.make(word);
}

std::string_view spelling_of(Storage storage) {
    return spelling_of_any(Flags<Storage>(storage));
}

std::string_view spelling_of(QualifierSet qualifiers) {
    return spelling_of_any(qualifiers);
}

std::string_view spelling_of(front::MemoryQualifiers qualifiers) {
    return spelling_of_any(qualifiers);
}

}  // namespace sheen::glsl
