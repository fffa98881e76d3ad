// Which qualifiers suit which declarations, and what those of inputs and outputs become.
#pragma once

#include <vector>

#include "front/glsl/unit.h"

namespace sheen::glsl {

struct Allowed {
    QualifierSet flags;
    LayoutSet layouts;
    bool memory = false;
};

/// Reports a qualifier that `what`, such as "a local variable", cannot have. Storage and precision are not looked at.
void check_qualifiers(Unit& unit, const Qualifiers& qualifiers, Allowed allowed, std::string_view what);

/// What an input or output, a block of them or a member of one may have in this stage.
Allowed allowed_on_varying(const Language& language, Storage direction);

/// Checks that a value of this type can pass between stages with these qualifiers.
void check_varying(Unit& unit, const Qualifiers& qualifiers, const Type* type, SourceLoc loc);

/// Reports a type that memory outside the invocation cannot hold. `check_varying` does so for inputs and outputs.
void check_stored_type(Unit& unit, Storage storage, const Type* type, bool is_in_block, SourceLoc loc);

/// All but the location, which may yet be chosen, and transform feedback.
void add_varying_decorations(Unit& unit, const Qualifiers& qualifiers, std::vector<ir::Decoration>& decorations);

/// Gives an output the stream and feedback buffer that are in force.
void inherit_output_defaults(Unit& unit, Qualifiers& qualifiers);

}  // namespace sheen::glsl
