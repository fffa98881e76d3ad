// The part that tells an application of a shader's resources and constants. Its enumerations have the values of the
// container, and of d3dcommon.h.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "direct3d/container.h"
#include "direct3d/profile.h"
#include "support/flags.h"

namespace sheen::direct3d {

enum class TypeClass : uint16_t { Scalar, Vector, RowMajorMatrix, ColumnMajorMatrix, Object, Struct, BitField = 8 };

enum class BaseType : uint16_t {
    Void,
    Bool,
    Int,
    Float,
    Uint = 19,
    Double = 39,
    Min10Float = 53,
    Min16Float,
    Min12Int,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Float16,
    Int64,
    Uint64,
};

struct Field;

struct VariableType {
    TypeClass type_class = TypeClass::Scalar;
    BaseType base = BaseType::Void;
    uint32_t rows = 1;
    uint32_t columns = 1;   ///< Of a struct, the count of its scalars.
    uint32_t elements = 0;  ///< Of all its levels of array; 0 if it is none.
    std::string name;
    std::vector<Field> fields;  ///< A word of bit-fields has no name and holds them, with bits for columns and offsets.
};

struct Field {
    std::string name;
    uint32_t offset = 0;
    VariableType type;
};

struct Variable : Field {
    uint32_t size = 0;
    bool is_used = false;
    bool is_placed = false;  ///< The source gave its offset. Only a container that was read may say so.
    std::vector<uint32_t> default_value;
};

enum class BufferKind : uint8_t { Constants, Texture, Interfaces, Element };

struct Buffer {
    std::string name;
    BufferKind kind = BufferKind::Constants;
    uint32_t size = 0;
    bool is_placed = false;  ///< Likewise for the offsets of all its variables.
    std::vector<Variable> variables;
};

enum class BindingKind : uint8_t {
    ConstantBuffer,
    TextureBuffer,
    Texture,
    Sampler,
    TypedUav,
    Structured,
    StructuredUav,
    Bytes,
    BytesUav,
    AppendUav,
    ConsumeUav,
    CountedUav,
    AccelerationStructure,
};

/// `b`, `s`, `t` or `u`.
char register_kind_of(BindingKind kind);

bool is_structured(BindingKind kind);

enum class ReturnType : uint8_t { None, Unorm, Snorm, Int, Uint, Float, Mixed, Double, Continued, Unused };

enum class Dimension : uint8_t {
    None,
    Buffer,
    Texture1D,
    Texture1DArray,
    Texture2D,
    Texture2DArray,
    Texture2DMS,
    Texture2DMSArray,
    Texture3D,
    TextureCube,
    TextureCubeArray,
};

struct Binding {
    std::string name;
    BindingKind kind = BindingKind::ConstantBuffer;
    ReturnType return_type = ReturnType::None;
    Dimension dimension = Dimension::None;
    uint32_t samples_or_stride = 0;  ///< All ones for a texture that has one sample.
    uint32_t components = 1;
    bool compares = false;
    bool is_placed = false;  ///< The source gave its register.

    uint32_t first = 0;
    uint32_t count = 1;  ///< 0 if it is unbounded.
    uint32_t space = 0;
    uint32_t id = 0;  ///< By which the code of model 5.1 names it.

    /// As the container and the reflection give them.
    uint32_t flags() const { return (is_placed ? 1 : 0) | (compares ? 2 : 0) | (components - 1) << 2; }
};

struct Definitions {
    Profile profile;
    uint32_t compile_flags = 0;  ///< Those of `D3DCompile`.
    std::string creator;
    std::vector<Binding> bindings;
    std::vector<Buffer> buffers;
};

inline constexpr std::string_view definitions_tag = "RDEF";

Part write_definitions(const Definitions& definitions);

/// Nothing if it is broken. The stage of the result is not filled in, since the code says that.
std::optional<Definitions> read_definitions(std::string_view bytes);

}  // namespace sheen::direct3d
