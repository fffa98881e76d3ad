#pragma once

#include <string>

#include "run/model/resources.h"

namespace sheen::run {

/// The bytes of a PNG file, for an image whose row 0 is at the bottom.
std::string encode_png(const Image& picture);

}  // namespace sheen::run
