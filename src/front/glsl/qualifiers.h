// Everything that may stand before the type in a declaration.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "front/common/tree.h"
#include "front/glsl/availability.h"

namespace sheen::glsl {

enum class Storage : uint8_t {
    None,
    In,
    Out,
    InOut,
    Attribute,
    Varying,
    Uniform,
    Buffer,
    Shared,
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    HitAttribute,
    HitObjectAttribute,
    CallableData,
    IncomingCallableData,
    NvHitObjectAttribute,
    Spirv,  ///< `Qualifiers::storage_class` says which.
};

enum class SpirvQualifier : uint8_t { Instruction, Mode, ModeId, StorageClass, Decorate, DecorateId };

enum class Qualifier : uint8_t {
    Const,
    Invariant,
    Precise,
    NonUniform,
    Flat,
    Smooth,
    NoPerspective,
    PerVertex,
    Centroid,
    Sample,
    Patch,
    PerPrimitive,
    PerView,
    PerTask,
    ByReference,
    Literal,
};

using QualifierSet = Flags<Qualifier, uint16_t>;

inline constexpr QualifierSet interpolation_qualifiers = {Qualifier::Flat, Qualifier::Smooth, Qualifier::NoPerspective,
                                                          Qualifier::PerVertex};
inline constexpr QualifierSet auxiliary_qualifiers = {Qualifier::Centroid, Qualifier::Sample, Qualifier::Patch};

/// What a layout qualifier sets. Names that exclude one another, such as `std140` and `std430`, set the same thing.
enum class Layout : uint8_t {
    Location,
    Component,
    Index,
    Set,
    Binding,
    Offset,
    Align,
    InputAttachmentIndex,
    ConstantId,
    Packing,  ///< A `front::Packing`.
    Order,    ///< A `front::MatrixOrder`.
    Format,   ///< An `spv::ImageFormat`.
    PushConstant,
    ShaderRecord,
    BufferReference,
    BufferReferenceAlign,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    Stream,
    TileAttachment,
    DescriptorHeap,
    DescriptorStride,
    Bank,
    MemberOffset,
    ViewportRelative,
    SecondaryViewOffset,
    OverrideCoverage,

    // The rest describe the stage as a whole.
    LocalSizeX,
    LocalSizeY,
    LocalSizeZ,
    LocalSizeXId,
    LocalSizeYId,
    LocalSizeZId,
    Vertices,
    MaxVertices,
    MaxPrimitives,
    Invocations,
    Primitive,  ///< A `Primitive`.
    OriginUpperLeft,
    ShadingRateX,
    ShadingRateY,
    ShadingRateZ,
    NumViews,
    PrimitiveCulling,

    // From here on the value is an `spv::ExecutionMode`.
    Spacing,
    Winding,
    PointMode,
    PixelCenterInteger,
    Depth,
    EarlyFragmentTests,
    PostDepthCoverage,
    Interlock,
    DerivativeGroup,
    QuadDerivatives,
    FullQuads,
    StencilFront,
    StencilBack,
    NonCoherentTile,

    Count,
};

using LayoutSet = Flags<Layout, uint64_t>;

/// The two packings that leave the offsets to the driver. A module must state them, so both become std140.
inline constexpr uint32_t shared_packing = 0x100;
inline constexpr uint32_t packed_packing = 0x101;

enum class Primitive : uint8_t {
    Points,
    Lines,
    LinesAdjacency,
    Triangles,
    TrianglesAdjacency,
    Quads,
    Isolines,
    LineStrip,
    TriangleStrip
};

class LayoutQualifiers {
public:
    LayoutSet present() const { return present_; }
    bool has(LayoutSet any) const { return present_.has(any); }

    std::optional<uint32_t> operator[](Layout id) const {
        return has(id) ? std::optional(values_[static_cast<size_t>(id)]) : std::nullopt;
    }

    template <typename Enum>
    Enum get_or(Layout id, Enum otherwise) const {
        return has(id) ? static_cast<Enum>(values_[static_cast<size_t>(id)]) : otherwise;
    }

    void set(Layout id, uint32_t value) {
        present_ |= id;
        values_[static_cast<size_t>(id)] = value;
    }

    /// Takes over those of `which` that `outer` has and this does not.
    void inherit(const LayoutQualifiers& outer, LayoutSet which);

private:
    LayoutSet present_;
    std::array<uint32_t, static_cast<size_t>(Layout::Count)> values_{};
};

struct Qualifiers {
    SourceLoc loc;
    Storage storage = Storage::None;
    QualifierSet flags;
    front::MemoryQualifiers memory;
    front::Precision precision = front::Precision::None;
    LayoutQualifiers layout;

    // From GL_EXT_spirv_intrinsics.
    spv::StorageClass storage_class{};
    bool declares_mode = false;
    const front::Intrinsic* intrinsic = nullptr;
    std::span<const ir::Decoration> decorations;

    bool has(QualifierSet any) const { return flags.has(any); }

    bool is_empty() const {
        return storage == Storage::None && flags.empty() && memory.empty() && precision == front::Precision::None &&
               layout.present().empty() && !declares_mode;
    }
};

/// One name that may stand in `layout(...)`.
struct LayoutName {
    static constexpr uint32_t takes_value = 0xFFFFFFFF;

    std::string_view name;
    Layout id;
    uint32_t value;
    Availability availability;
};

/// Null if there is none. Desktop GLSL ignores the case of these names, so `name` must be in lower case.
const LayoutName* find_layout_name(std::string_view name);
std::span<const LayoutName> layout_names();

/// How the source spelt a qualifier that `layout` has.
std::string_view spelling_of(const LayoutQualifiers& layout, Layout id);

/// What kind of texel an image of this format holds: `F32`, `I32`, `U32`, `I64` or `U64`.
ir::Scalar texel_scalar(spv::ImageFormat format);

}  // namespace sheen::glsl
