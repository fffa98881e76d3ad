#pragma once

#include <cstddef>

namespace sheen::cli {

/// Has the kernel map, in one call, about as much of the heap as an input of this size will use. Taking a fault for
/// each page instead is a tenth of the cost of compiling a small shader.
void prepare_heap(size_t input_bytes);

}  // namespace sheen::cli
