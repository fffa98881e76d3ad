// The built-in variables and constants. Each is declared when a shader first names it.
#pragma once

#include <array>
#include <span>

#include "front/glsl/unit.h"
#include "support/spelling.h"

namespace sheen::glsl {

inline constexpr int32_t max_patch_vertices = 32;
inline constexpr int32_t max_draw_buffers = 8;
inline constexpr int32_t max_mesh_views = 4;

struct BuiltInVariable {
    enum class Role : uint8_t {
        In,
        Out,
        PerVertex,     ///< A member of the blocks named `gl_PerVertex` and `gl_MeshPerVertexEXT`.
        PerPrimitive,  ///< A member of `gl_MeshPerPrimitiveEXT`.
        Transposed,    ///< Not a variable, but an input turned over.
        WideMask,      ///< Not a variable, but the first 64 bits of an input.
    };

    std::string_view name;
    std::string_view type;
    Role role;
    spv::BuiltIn built_in;
    Availability availability;
};

struct BuiltInConstant {
    std::string_view name;
    std::string_view type;
    std::array<int32_t, 3> components;
    Availability availability;
};

/// A block of built-in members, as it is unless the shader redeclares it.
struct BuiltInBlock {
    std::string_view name;
    std::string_view instance;  ///< Empty if the members are in the global scope.
    spv::StorageClass storage;
    BuiltInVariable::Role members;
    Availability availability;
};

/// All rows of one name, whether they are available or not.
std::span<const BuiltInVariable> built_in_variables(std::string_view name);
std::span<const BuiltInVariable> all_built_in_variables();
const BuiltInConstant* built_in_constant(std::string_view name);

/// Reports an amount that is more than the built-in constant `limit` allows. A module for SPIR-V is held to no limit,
/// since only the device knows it.
void check_limit(Unit& unit, uint64_t amount, std::string_view limit, SourceLoc loc);

/// The block of this name and storage class in the shader's stage. Null if there is none.
const BuiltInBlock* built_in_block(const Language& language, std::string_view name, spv::StorageClass storage);

/// A field for one member of such a block. Nothing if it has none of that name.
std::optional<Field> built_in_field(Unit& unit, const BuiltInBlock& block, Symbol name);

/// Declares the block with these fields.
Variable* declare_built_in_block(Unit& unit, const BuiltInBlock& block, std::vector<Field> fields);

/// Null if the name is not that of a built-in variable or constant here.
Entity* declare_built_in_variable(Unit& unit, Symbol name);

/// The value of a built-in that is computed rather than stored. Null if the name is not one.
Expr* computed_built_in(Unit& unit, std::string_view name);

/// What a built-in that is missing here would need. Null if the name is not one.
const Availability* availability_of_built_in_variable(const Language& language, std::string_view name);

void offer_built_in_variables(const Language& language, SpellingGuess& guess);

/// For a block that is an array.
StageSize size_of_built_in_block(const Language& language, const BuiltInBlock& block);

}  // namespace sheen::glsl
