// What the source declares, as the parser found it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "front/hlsl/hlsl.h"
#include "front/hlsl/types.h"

namespace sheen::hlsl {

// clang-format off
enum class Modifier : uint8_t {
    Const, Static, Uniform, Extern, GroupShared, Shared, Volatile, Precise, Inline, Export, In, Out,
    RowMajor, ColumnMajor, Coherent, Unorm, Snorm, Auto,
    NoInterpolation, NoPerspective, Centroid, Sample, Linear,
    Point, Line, Triangle, LineAdjacency, TriangleAdjacency,
    Vertices, Indices, Primitives, Payload, InputPatch, OutputPatch,
    Reference,     // What `__decltype` gives for a place. It only tells template arguments apart.
    ImpliedOrder,  // The order of the matrix comes from a pragma, so the source may overrule it.
};
// clang-format on

using Modifiers = Flags<Modifier, uint64_t>;

inline constexpr Modifiers matrix_orders = {Modifier::RowMajor, Modifier::ColumnMajor};
inline constexpr Modifiers normalisations = {Modifier::Unorm, Modifier::Snorm};
inline constexpr Modifiers qualifiers = {Modifier::Const, Modifier::Reference};
inline constexpr Modifiers mesh_outputs = {Modifier::Vertices, Modifier::Indices, Modifier::Primitives};

/// A type, and what was said of it that is no part of its identity. A typedef keeps both.
struct TypeSpec {
    const Type* type = nullptr;
    Modifiers modifiers;
    std::string_view spelling;  ///< Of a resource's type, if reflection wants it.
};

struct Attribute {
    std::string_view name;  ///< In lower case, with any namespace, as in `vk::binding`.
    SourceLoc loc;
    Exprs arguments;
    bool has_capitals = false;
};

using Attributes = std::span<const Attribute>;

/// Null if there is none of that name.
inline const Attribute* find_attribute(Attributes attributes, std::string_view name) {
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found != attributes.end() ? &*found : nullptr;
}

/// The number in `register(banana)`.
inline constexpr uint32_t no_such_register = INT32_MAX;

/// A variable, member, parameter or result.
struct Declarator {
    Symbol name;
    SourceLoc loc;
    const Type* type = nullptr;
    Modifiers modifiers;
    Attributes attributes;
    Symbol semantic;
    std::span<const Register> registers;
    std::optional<uint32_t> pack_offset;  ///< In bytes.
    Expr* initialiser = nullptr;
    std::string_view spelling;  ///< As in `TypeSpec`.

    bool has(Modifiers any) const { return modifiers.has(any); }
    const Attribute* attribute(std::string_view attribute_name) const {
        return find_attribute(attributes, attribute_name);
    }

    /// SPIR-V sees the transpose of an HLSL matrix, so the orders change places.
    front::MatrixOrder stored_order() const {
        return has(Modifier::RowMajor) ? front::MatrixOrder::ColumnMajor : front::MatrixOrder::RowMajor;
    }
};

/// A base class is a member without a name, and the first.
struct Member : Declarator {
    uint32_t field = 0;
    uint32_t first_bit = 0;
    uint32_t bit_count = 0;  ///< 0 unless it is a bit-field. Neighbouring ones share a field.
};

struct Entity;
struct Template;

/// A type, a constant or a template.
struct TemplateArgument {
    TypeSpec type;
    Expr* value = nullptr;
    int64_t number = 0;  ///< Of a constant: an integer's value, or else a number that only equal constants have.
    Template* pattern = nullptr;

    bool is_set() const { return type.type != nullptr || value != nullptr || pattern != nullptr; }

    friend bool operator==(const TemplateArgument& left, const TemplateArgument& right);
};

using TemplateArguments = SmallVector<TemplateArgument, 3>;

enum class BuiltInTemplate : uint8_t { None, IntegralConstant, Literal, SpirvType, SpirvOpaqueType };

/// One declaration of a template or of a specialization, kept as places among the tokens:
///
///     template <class T>  struct  maths::Sum  <T, 2>  : Base<T> { ... };
///                         |       |           |       |                 |
///                         |       qualifier   |       content           end
///                         position            after_name
struct Template {
    enum class Kind : uint8_t { Struct, Function, Alias, Variable };

    struct Parameter {
        enum class Kind : uint8_t { Type, Value, Template };

        Kind kind;
        Symbol name;
        size_t type_position = 0;                 ///< Of a value.
        size_t default_position = 0;              ///< 0 if it has no default.
        const Template* default_owner = nullptr;  ///< The declaration that gave it.
    };

    Kind kind = Kind::Variable;
    BuiltInTemplate built_in = BuiltInTemplate::None;
    Symbol name;
    std::string_view spelling;
    SourceLoc loc;
    Scope* scope = nullptr;
    ExtendedType* owner = nullptr;  ///< Of a member.
    std::vector<Parameter> parameters;

    size_t position = 0;
    size_t qualifier = 0;  ///< The name itself if it has none.
    size_t after_name = 0;
    size_t content = 0;  ///< For an alias, its type. For a function, the type of its result.
    size_t end = 0;
    bool is_defined = false;
    mutable size_t patterns_index = 0;  ///< Kept by `Templates`.

    // The first declaration stands for the template, and knows the others.
    const Template* definition = nullptr;
    std::vector<const Template*> specializations;  ///< The partial ones.
    std::vector<const Template*> member_definitions;
    std::vector<Instance*> made;  ///< The instances whose text has been read.

    const Template& defined() const { return definition != nullptr ? *definition : *this; }
    std::optional<size_t> find_parameter(Symbol parameter_name) const;
};

struct Instance {
    Template* origin = nullptr;
    TemplateArguments arguments;
    const Entity* entity = nullptr;
    const Template* specialization = nullptr;  ///< A full one, of a struct or a variable.
    const Template* source = nullptr;          ///< What it is made from, once that has begun.
    bool is_specialized_function = false;
    bool is_broken = false;  ///< Making it met an error, so it may not be whole.
};

/// As the source would spell it.
std::string name_of(const Instance& instance);

struct Structure {
    ExtendedType* type = nullptr;
    std::vector<Member> members;
    const Type* base = nullptr;
    bool is_complete = false;
    uint32_t bits_taken = 0;  ///< Of the last field, if more bit-fields may share it.
    uint64_t component_count = 0;
    uint64_t word_count = 0;
    uint64_t part_count = 0;
};

/// False for `void`, and for a struct whose members are not all known.
bool is_complete(const Type* type);

struct Varying;

struct Parameter : Declarator {
    Variable* variable = nullptr;

    /// What the name stands for if it is used in place, as an entry point's mesh outputs and payloads are.
    Expr* alias = nullptr;
    Varying* input = nullptr;  ///< Of the stage, if it is known to be one.

    /// In a template, a default need only suit the instances that are called without it, so it is read at each such
    /// call.
    size_t default_position = 0;
    Scope* default_scope = nullptr;

    bool has_default() const { return initialiser != nullptr || default_position != 0; }
    bool is_passed() const { return alias == nullptr && !has(mesh_outputs); }
};

/// A static variable in a body. All copies of the function share it.
struct StaticLocal {
    size_t position;  ///< Of its token.
    Variable* variable = nullptr;
    Variable* is_initialised = nullptr;
};

struct Demand;

/// A function or a method. Its body is parsed when it is first needed.
struct Routine {
    Declarator result;  ///< With the function's own name and attributes.
    std::vector<Parameter> parameters;
    Scope* scope = nullptr;
    const Type* owner = nullptr;  ///< The type of `this`.
    size_t position = 0;          ///< Of its first declaration.
    size_t body_position = 0;     ///< 0 if it has no body.
    size_t horizon = 0;           ///< Its body cannot see what is declared after this token.
    bool is_instance = false;     ///< It is part of a template, or lacks the sizes of its array parameters.
    bool is_checked = false;
    Instance* instance = nullptr;  ///< If it was made from the template of a function.
    const Demand* demand = nullptr;

    // check/references.h says why a function is copied.
    Routine* original = nullptr;
    std::vector<Routine*> copies;
    std::vector<Expr*> places;  ///< Of a copy: for its object and each parameter, the place that it means, or null.
    std::vector<Variable*> indices;  ///< The parameters that those places are indexed by.
    std::vector<StaticLocal> statics;

    front::Function* function = nullptr;  ///< Made on first use.
    Variable* self = nullptr;             ///< A copy of the object. It is passed back only if the body changes it.

    /// Null unless it is a method that works on its object in place.
    Expr* object_place() const { return places.empty() ? nullptr : places[0]; }

    /// Takes the body and the names of a later declaration, and keeps its own defaults.
    void take_definition(const Routine& definition);
};

}  // namespace sheen::hlsl
