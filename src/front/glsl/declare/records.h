// Declarations of structs and of interface blocks: GLSL 4.60 sections 4.1.8 and 4.3.9.
#pragma once

#include <optional>
#include <span>

#include "front/glsl/unit.h"

namespace sheen::glsl {

struct MemberDeclaration {
    Qualifiers qualifiers;
    const Type* type;
    Name name;
};

/// The name's symbol is none for a struct without one.
const Type* declare_struct(Unit& unit, Name name, std::span<const MemberDeclaration> members);

/// Begins a block, before its members are read: those of a `buffer_reference` block may refer to it.
Type* begin_block(Unit& unit, const Qualifiers& qualifiers, Name name);

/// `layout(buffer_reference) buffer Name;`
void declare_reference(Unit& unit, Name name);

struct BlockInstance {
    Name name;         ///< Its symbol is none if the members go into the global scope.
    const Type* type;  ///< The block, or arrays of it.
};

void finish_block(Unit& unit, const Qualifiers& qualifiers, Type* block, std::span<const MemberDeclaration> members,
                  BlockInstance instance);

}  // namespace sheen::glsl
