// How deep the IR may nest. Every front end holds to these, so that the code after it may recurse over constructs and
// types and still fit a stack of 512 KB. docs/limits.md lists all limits.
#pragma once

#include <cstdint>

namespace sheen::ir {

/// Of the constructs in a function. It leaves room below SPIR-V's 1023 for those that the writer adds.
inline constexpr uint32_t max_nesting = 512;

/// Of types, and so of constants. A pointer to physical storage starts again.
inline constexpr uint32_t max_type_depth = 128;

}  // namespace sheen::ir
