// HLSL tells apart more types than the IR does: `float1` from `float`, `half` from `float`, `float1x4` from `float4`.
// Each such type is a copy of the common type that represents it, with the difference added. So the tree builder and
// lowering see only the representation, and the checks here see all.
#pragma once

#include <array>
#include <deque>
#include <span>
#include <string>

#include "front/common/tree_builder.h"

namespace sheen::hlsl {

using front::Expr;
using front::ExprKind;
using front::ExprList;
using front::Exprs;
using front::Type;
using front::TypeKind;
using front::Variable;
using ir::Scalar;

/// In the order of rank: two operands convert to the later of their types. A literal is a constant of 64 bits that
/// takes the type of whatever it meets. A weak value does so too, but has been computed in 32 bits, as `c ? 1 : 0` is.
enum class Base : uint8_t {
    Bool,
    LiteralInt,
    WeakInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    WeakFloat,
    Min10Float,
    Min16Float,
    Float16,
    Half,
    Float,
    Double,
};

inline constexpr size_t base_count = static_cast<size_t>(Base::Double) + 1;

Scalar scalar_of(Base base);

/// The ordinary type that a scalar represents.
Base base_for(Scalar scalar);

constexpr bool is_float(Base base) {
    return base >= Base::LiteralFloat;
}
constexpr bool is_literal(Base base) {
    return base == Base::LiteralInt || base == Base::LiteralFloat;
}
constexpr bool is_adaptable(Base base) {
    return is_literal(base) || base == Base::WeakInt || base == Base::WeakFloat;
}

constexpr bool is_minimum_precision(Base base) {
    return (base >= Base::Min12Int && base <= Base::Min16Uint) || base == Base::Min10Float || base == Base::Min16Float;
}

enum class Shape : uint8_t { Scalar, Vector, Matrix };

/// A vector is one row. A matrix is represented by its rows: as a vector if it has one row or one column, else as an IR
/// matrix with a column for each row, or as an array of rows if it does not hold floats.
struct Numeric {
    Base base = Base::Float;
    Shape shape = Shape::Scalar;
    uint32_t rows = 1;
    uint32_t columns = 1;

    uint32_t count() const { return rows * columns; }
    bool is_grid() const { return rows > 1 && columns > 1; }
    Numeric with(Base other) const { return {other, shape, rows, columns}; }

    friend bool operator==(const Numeric&, const Numeric&) = default;
};

enum class ObjectKind : uint8_t {
    // Resources. A value of one is a handle: see declare/resources.h.
    Texture,
    Sampler,
    StructuredBuffer,
    ByteBuffer,
    ConstantBuffer,
    AccelerationStructure,
    Range,  ///< A global array of resources, or a part of one.

    HeapEntry,  ///< What a descriptor heap holds, until it is converted to a resource.
    Heap,
    RayQuery,
    Stream,
    Patch,
    Pointer,
};

enum class ObjectTrait : uint8_t { Arrayed, Multisampled, Ordered, Appends, Consumes, Compares, Legacy, Combined };

/// A built-in class or class template.
struct ObjectClass {
    std::string_view name;
    ObjectKind kind;
    char register_kind = 0;
    spv::Dim dim = spv::Dim::Dim2D;
    Flags<ObjectTrait, uint8_t> traits;
    uint32_t detail = 0;  ///< A stream's execution mode, a constant buffer's storage class, a patch's modifier.

    bool is_writable() const { return register_kind == 'u'; }
    bool always_counts() const { return traits.has({ObjectTrait::Appends, ObjectTrait::Consumes}); }
};

/// Null if there is none of that name.
const ObjectClass* find_object_class(std::string_view name);

/// The class that `vk::NAME` spells. Null if there is none.
const ObjectClass* find_vulkan_class(std::string_view name);

/// What `unorm` and `snorm` say of a texel.
enum class Normalised : uint8_t { No, Unsigned, Signed };

struct Object {
    const ObjectClass* of = nullptr;
    const Type* element = nullptr;
    uint32_t count = 0;  ///< A range's length, a ray query's flags or a pointer's alignment.
    bool row_major = false;
    Normalised normalised =
        Normalised::No;  ///< This, and as its `count` the samples of a texture, only for Direct3D itself.

    friend bool operator==(const Object&, const Object&) = default;
};

struct Attribute;
struct Instance;
struct Resource;
struct Scope;
struct Structure;

struct ExtendedType : Type {
    enum class Category : uint8_t { Numeric, Enum, Struct, Object, Spirv };

    Category category = Category::Numeric;
    bool holds_resources = false;
    std::string_view name;
    Numeric numeric;
    Object object;
    Structure* structure = nullptr;
    Scope* scope = nullptr;  ///< Of a struct or an enum.
    std::span<const ir::ValueId> enumerators;
    Instance* instance = nullptr;  ///< If it was made from a template.

    /// Of a type of SPIR-V: the attributes of its alias, which say what using it asks of the device.
    mutable const Attribute* requirements = nullptr;
    mutable size_t requirement_count = 0;

    /// Of a struct: its forms in buffers. See declare/stored.h.
    mutable std::array<const Type*, 3> stored{};
    mutable bool has_stated_requirements = false;  ///< Those of its members have been taken up.

    // Of a resource, made on first use.
    mutable const Type* descriptor = nullptr;
    mutable std::array<Variable*, 4> pools{};  ///< For each `View` of the resources.
    mutable Resource* heap = nullptr;          ///< The descriptor heap, seen as an array of this type.
    mutable bool has_stated_format = false;    ///< Some image of this type has a `vk::image_format`.
    mutable bool is_used_atomically = false;   ///< An atomic operation works on some image of this type.
    mutable bool is_wanted_coherent = false;   ///< Something that holds one is `globallycoherent`.
};

/// Null for a type that is no more than its representation.
inline const ExtendedType* extension_of(const Type* type) {
    return type->is_extended ? static_cast<const ExtendedType*>(type) : nullptr;
}

/// An enum counts as its underlying type.
inline bool is_numeric(const Type* type) {
    return type->is_extended ? extension_of(type)->category <= ExtendedType::Category::Enum : type->is_numeric();
}

inline Numeric numeric_of(const Type* type) {
    if (type->is_extended) {
        return extension_of(type)->numeric;
    }
    const Base base = base_for(type->scalar);
    if (type->is(TypeKind::Matrix)) {
        return {base, Shape::Matrix, type->count, type->rows()};
    }
    return type->is(TypeKind::Vector) ? Numeric{base, Shape::Vector, 1, type->count} : Numeric{base};
}

inline Base base_of(const Type* type) {
    return numeric_of(type).base;
}

inline bool is_array(const Type* type) {
    return type->is(TypeKind::Array) && !type->is_extended;
}
inline bool is_matrix(const Type* type) {
    return is_numeric(type) && numeric_of(type).shape == Shape::Matrix;
}

/// What is left when the source's array dimensions are taken off.
const Type* innermost(const Type* type);

// These give null for any other type.
inline Structure* structure_of(const Type* type) {
    return type->is_extended ? extension_of(type)->structure : nullptr;
}
inline Instance* instance_of(const Type* type) {
    return type->is_extended ? extension_of(type)->instance : nullptr;
}
const Object* object_of(const Type* type);
const Object* object_of(const Type* type, ObjectKind kind);

inline bool holds_resources(const Type* type) {
    const ExtendedType* extension = extension_of(innermost(type));
    return extension != nullptr && extension->holds_resources;
}

inline bool is_resource(const Type* type) {
    return object_of(type) != nullptr && holds_resources(type);
}

/// How many scalars and objects a type holds. It saturates.
uint64_t component_count(const Type* type);

/// The same, but bit-fields that share a word are one.
uint64_t word_count(const Type* type);

/// As `component_count`, but an empty struct counts too: the measure of a walk through the type.
uint64_t part_count(const Type* type);

/// SPIR-V can construct no longer array.
inline constexpr uint64_t max_parts = 65532;

const Type* first_number_in(const Type* element);
front::Precision precision_of(const Type* type);

/// As the source would spell it.
std::string name_of(const Type* type);
std::string_view name_of(Base base);
std::string names_of_types(Exprs values);

class TypeTable {
public:
    TypeTable(front::TreeBuilder& tree, SymbolTable& symbols) : tree_(tree), symbols_(symbols) {}

    const Type* numeric(const Numeric& numeric) {
        const Shapes* shapes = numerics_[static_cast<size_t>(numeric.base)];
        const Type* known = shapes != nullptr ? (*shapes)[slot_of(numeric)] : nullptr;
        return known != nullptr ? known : first_numeric(numeric);
    }

    const Type* scalar(Base base) { return numeric({base}); }

    /// A count of 1 gives the scalar.
    const Type* vector(Base base, uint32_t count) {
        return numeric({base, count > 1 ? Shape::Vector : Shape::Scalar, 1, count});
    }

    const Type* array(const Type* element, uint32_t count);
    const Type* object(const Object& object);
    const Type* range(const Type* element, uint32_t count);

    ExtendedType* add_enum(std::string_view name, Base underlying);
    ExtendedType* add_struct(std::string_view name, SourceLoc loc);

    ExtendedType* add_spirv_type(const Type& representation) {
        return extend(&representation, ExtendedType::Category::Spirv);
    }

    /// A block with one member.
    const Type* block_around(std::string_view name, front::Field field, front::Packing packing);

    /// The rules for memory behind a device address.
    front::Packing pointer_packing = front::Packing::Scalar;

private:
    using Shapes = std::array<const Type*, 21>;  ///< A scalar, 4 vectors and 16 matrices.

    ExtendedType* extend(const Type* representation, ExtendedType::Category category);
    static uint32_t slot_of(const Numeric& numeric) {
        const uint32_t row_of_slots = numeric.shape == Shape::Matrix ? numeric.rows : 0;
        return numeric.shape == Shape::Scalar ? 0 : 4 * row_of_slots + numeric.columns;
    }

    const Type* first_numeric(Numeric numeric);
    const Type* add_numeric(Numeric numeric);
    const Type* representation_of(const Object& object);

    front::TreeBuilder& tree_;
    SymbolTable& symbols_;
    std::deque<ExtendedType> extended_;
    std::array<Shapes*, base_count> numerics_{};  ///< Null for a base that has not been used.
    InternTable<const ExtendedType*> objects_;
    const Type* handle_ = nullptr;
};

}  // namespace sheen::hlsl
