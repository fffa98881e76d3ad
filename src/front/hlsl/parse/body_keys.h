// Keys by which two compiles can tell that checking a body would go alike in both.
//
// A body sees what is declared before it, so its key is a hash of all the tokens and pragmas up to the end of its
// outermost declaration. Shaders that begin with the same headers therefore share the keys of those, whatever follows.
//
// Some declarations reach back, though: the definition of a function or struct that was declared earlier, a template or
// its specialization, a `using`, an operator, and a function whose name a template has mentioned. The keys of all the
// bodies that such a one may affect take in the text up to its end.
#pragma once

#include <span>
#include <vector>

#include "front/hlsl/sound_bodies.h"
#include "front/hlsl/templates/templates.h"

namespace sheen::hlsl {

/// One for each of `routines`. `declaration_ends` has the position after each outermost declaration.
std::vector<BodyKey> keys_for(std::span<Routine* const> routines, uint64_t setup, const front::Preprocessed& source,
                              std::span<const size_t> declaration_ends, const Unit& unit, const Templates& templates);

}  // namespace sheen::hlsl
