// The texture and image functions. Their overloads follow from the type of the first argument, so they are worked out
// rather than listed.
#pragma once

#include "front/glsl/builtins/functions.h"

namespace sheen::glsl {

/// The parts of a texture function's name. A row's detail is a mask of them.
namespace lookup {
inline constexpr uint32_t proj = 1U << 0;
inline constexpr uint32_t lod = 1U << 1;
inline constexpr uint32_t grad = 1U << 2;
inline constexpr uint32_t offset = 1U << 3;
inline constexpr uint32_t offsets = 1U << 4;
inline constexpr uint32_t fetch = 1U << 5;
inline constexpr uint32_t gather = 1U << 6;
inline constexpr uint32_t clamp = 1U << 7;
inline constexpr uint32_t sparse = 1U << 8;
// An old function names its sampler: `texture2D`, `shadow1DArray`. The old shadow lookups give a vec4.
inline constexpr uint32_t named = 1U << 9;
inline constexpr uint32_t shadow = 1U << 10;
inline constexpr uint32_t array = 1U << 11;

constexpr uint32_t of(spv::Dim dim) {
    return named | spv::word(dim) << 12;
}

}  // namespace lookup

void lookup_signatures(Unit& unit, uint32_t parts, Exprs arguments, std::vector<Signature>& signatures);
Expr* expand_lookup(BuiltInCall& call);

enum class Query : uint8_t { TextureSize, TextureLod, TextureLevels, TextureSamples, ImageSize, ImageSamples };

void query_signatures(Unit& unit, uint32_t query, Exprs arguments, std::vector<Signature>& signatures);
Expr* expand_query(BuiltInCall& call);

/// The detail is 1 for a colour fragment, and 0 for the mask that says which fragment each sample has.
void fragment_fetch_signatures(Unit& unit, uint32_t is_colour, Exprs arguments, std::vector<Signature>& signatures);
Expr* expand_fragment_fetch(BuiltInCall& call);

enum class ImageAccess : uint8_t {
    Load,
    SparseLoad,
    Store,
    SubpassLoad,
    AtomicLoad,
    AtomicStore,
    AtomicExchange,
    AtomicAdd,
    AtomicMinMax,
    AtomicBits,
    AtomicCompare,
};

/// Added to an `ImageAccess` in a row's detail: a mip level follows the coordinates.
inline constexpr uint32_t at_level = 1U << 8;

void image_signatures(Unit& unit, uint32_t access, Exprs arguments, std::vector<Signature>& signatures);
Expr* expand_image_access(BuiltInCall& call);

/// How many coordinates name a point in one layer.
uint32_t spatial_coordinates(spv::Dim dim);

/// Runs an instruction that gives a residency code and a texel. The texel goes to `target`; the code is the result.
Expr* emit_sparse(front::TreeBuilder& tree, spv::Op opcode, Exprs operands, const Type* texel, Expr* target);

}  // namespace sheen::glsl
