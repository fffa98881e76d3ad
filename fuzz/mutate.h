// Mutations that respect an input's grain. Changing single bytes rarely gets past a parser; changing whole words does.
#pragma once

#include <string>
#include <string_view>

#include "pieces.h"
#include "stock.h"

namespace sheen::fuzz {

/// A mutant of `input`, which is from the corpus; or, if that was refused, mostly of one that was not.
std::string mutate(std::string_view input, Form form, Stock& stock, Random& random);

}  // namespace sheen::fuzz
