// The types of one module. Equal types have one id, except that every struct is a type of its own.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "grammar/grammar.h"
#include "ir/ids.h"
#include "ir/scalar.h"
#include "support/arena.h"
#include "support/hash.h"

namespace sheen::ir {

enum class TypeKind : uint8_t {
    Void,
    Scalar,
    Vector,
    Matrix,
    Array,
    Struct,
    Pointer,
    Image,
    Sampler,
    SampledImage,
    Generic,  ///< Any other SPIR-V type, such as a ray query or a cooperative matrix. Passes never look inside one.
};

struct Decoration {
    spv::Decoration kind;
    std::span<const ValueId> operands;  ///< Literals, strings or constants, in the module's arena.
};

using Decorations = SmallVector<Decoration, 3>;

const Decoration* find_decoration(std::span<const Decoration> decorations, spv::Decoration kind);

struct Member {
    std::string_view name;
    TypeId type;
    std::optional<uint32_t> offset;  ///< In bytes, for a struct with an explicit layout.
    uint32_t matrix_stride = 0;      ///< For a matrix, or arrays of them, in an explicit layout.
    bool row_major = false;
    Decorations decorations;  ///< All but the three above.
};

struct Struct {
    std::string_view name;
    std::vector<Member> members;
    bool is_block = false;  ///< An interface block. Its storage class tells a uniform block from a buffer.
};

using StructId = Id<struct StructTag>;

/// The operands of `OpTypeImage` after the sampled type.
struct ImageShape {
    spv::Dim dim = spv::Dim::Dim2D;
    spv::ImageFormat format = spv::ImageFormat::Unknown;
    uint8_t depth = 0;  ///< 0 no, 1 yes, 2 not known.
    bool arrayed = false;
    bool multisampled = false;
    bool storage = false;  ///< Read and written without a sampler.

    friend bool operator==(const ImageShape&, const ImageShape&) = default;
};

struct Type {
    TypeKind kind = TypeKind::Void;
    Scalar scalar = Scalar::Bool;  ///< Of a scalar, vector or matrix.
    uint32_t count = 0;            ///< 1 for a scalar; a vector's components; a matrix's columns.

    /// A vector's component, a matrix's column, an array's element, what a pointer points to, an image's sampled type,
    /// a sampled image's image, or what indexing a generic type gives (none if it cannot be indexed).
    TypeId element;

    ValueId length;              ///< Of an array: a constant or a specialization expression. None for a run-time array.
    uint32_t stride = 0;         ///< Of an array or pointer in an explicit layout, in bytes.
    ValueId specialized_stride;  ///< Of an array whose stride only the driver knows: a specialization expression.
    spv::StorageClass storage = spv::StorageClass::Function;  ///< Of a pointer.
    std::span<const Decoration> decorations;  ///< Of an array or struct, beyond those that have a field.
    StructId definition;
    ImageShape image;

    spv::Op opcode = spv::Op::Nop;      ///< Of a generic type, which is declared by this opcode
    std::span<const ValueId> operands;  ///< with these operands.

    bool is_scalar_or_vector() const { return kind == TypeKind::Scalar || kind == TypeKind::Vector; }
    bool is_numeric() const { return is_scalar_or_vector() || kind == TypeKind::Matrix; }
    bool is_aggregate() const { return kind == TypeKind::Array || kind == TypeKind::Struct; }
    bool is_untyped_pointer() const { return opcode == spv::Op::TypeUntypedPointerKHR; }
};

class Types {
public:
    static constexpr uint32_t max_components = 4;

    const Type& operator[](TypeId type) const { return types_[type]; }
    uint32_t size() const { return types_.size(); }

    /// Those that some type is made of.
    ScalarSet scalars() const { return scalars_; }

    TypeId scalar(Scalar scalar) { return vector(scalar, 1); }
    TypeId boolean() { return scalar(Scalar::Bool); }

    /// A count of 1 gives the scalar.
    TypeId vector(Scalar scalar, uint32_t count) {
        assert(count >= 1 && count <= max_components);
        const TypeId known = vectors_[static_cast<size_t>(scalar)][count - 1];
        return known ? known : add_vector(scalar, count);
    }

    /// The scalar or vector with as many components as `shape` has.
    TypeId with_scalar(TypeId shape, Scalar scalar) { return vector(scalar, types_[shape].count); }

    TypeId matrix(Scalar scalar, uint32_t columns, uint32_t rows);
    TypeId array(TypeId element, ValueId length, uint32_t stride = 0);
    TypeId pointer(spv::StorageClass storage, TypeId pointee, uint32_t stride = 0);
    TypeId array_with_specialized_stride(TypeId element, ValueId length, ValueId stride);
    TypeId image(TypeId sampled_type, ImageShape shape);
    TypeId sampler();
    TypeId sampled_image(TypeId image);
    TypeId generic(spv::Op opcode, Values operands = {}, TypeId element = {});

    /// An array that is like this one but for its decorations. A struct gets them itself.
    TypeId decorated(TypeId type, std::span<const Decoration> decorations);

    /// A new struct. Its members may be filled in afterwards, so that one can point to it.
    TypeId add_struct(Struct definition);
    Struct& definition(TypeId type) { return structs_[types_[type].definition]; }
    const Struct& definition(TypeId type) const { return structs_[types_[type].definition]; }

    /// The type of one member, element, column or component.
    TypeId part(TypeId composite, uint32_t index) const {
        const Type& type = types_[composite];
        return type.kind == TypeKind::Struct ? structs_[type.definition].members[index].type : type.element;
    }

    /// What is left when all array levels are taken off.
    TypeId without_arrays(TypeId type) const;

private:
    TypeId add_vector(Scalar scalar, uint32_t count);
    TypeId intern(Type type);

    IdTable<TypeId, Type> types_;
    IdTable<StructId, Struct> structs_;
    InternTable<TypeId> index_;
    SideTable<TypeId, TypeId> latest_pointers_;  ///< To each type. Every access asks for one.
    Arena arena_;
    std::array<std::array<TypeId, max_components>, scalar_table.size()> vectors_{};
    ScalarSet scalars_;
};

}  // namespace sheen::ir
