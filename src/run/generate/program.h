// A generated program: text in a tree, which knows how each piece may be made simpler and still be well defined.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace sheen::generate {

/// Pieces of one sort can stand for each other. Each type of expression is a sort too.
enum class Sort : uint8_t { Fixed, Statement, Index, FirstType };

struct Piece {
    /// `$0` to `$9` stand for the parts. If it is empty, the parts follow one another.
    std::string pattern;
    std::vector<Piece> parts;

    Sort sort = Sort::Fixed;
    std::string simplest;   ///< The least text of its sort.
    bool is_guard = false;  ///< It keeps a part within bounds, so no part may take its place.
};

/// Indented by its braces.
std::string text_of(const Piece& program);

/// Simplifies `program` until no one step leaves a text for which `still_fails` holds. That must be false for a text
/// that does not compile, as a declaration may be dropped before its uses.
void shrink(Piece& program, const std::function<bool(const std::string&)>& still_fails);

}  // namespace sheen::generate
