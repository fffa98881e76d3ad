#pragma once

#include <memory>

#include "back/nv50/options.h"
#include "run/model/backend.h"

namespace sheen::run {

/// The back end that compiles for Tesla, and simulates the code between the software vertex fetcher and rasteriser.
std::unique_ptr<Backend> make_nv50_backend(const nv50::Options& options = {});

}  // namespace sheen::run
