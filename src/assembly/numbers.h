// Literal numbers. An infinity or a NaN is a hexadecimal float whose exponent is one more than any finite value's.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/scalar.h"

namespace sheen::assembly {

/// Text that gives exactly these bits again.
std::string spell_number(ir::Scalar scalar, uint64_t bits);

/// Nothing if it is not a number that the type can hold.
std::optional<uint64_t> parse_number(ir::Scalar scalar, std::string_view text);

}  // namespace sheen::assembly
