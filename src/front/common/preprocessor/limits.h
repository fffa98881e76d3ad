// How much preprocessing one compilation may ask for. Passing a limit ends it with one error.
#pragma once

#include <cstddef>

namespace sheen::front::pp {

inline constexpr size_t max_include_depth = 200;
inline constexpr size_t max_inclusions = 100'000;

/// A file counts each time that it is included.
inline constexpr size_t max_source_mebibytes = 64;

/// Tokens made by all expansions together, those that are expanded further included.
inline constexpr size_t max_expanded_tokens = 8'000'000;

/// The only two recursions: macro calls within arguments, and operators within an `#if`.
inline constexpr size_t max_nesting = 256;
inline constexpr size_t max_condition_nesting = 128;

}  // namespace sheen::front::pp
