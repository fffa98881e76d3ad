#include "cli/heap.h"

#include <algorithm>
#include <cstdlib>

#include <malloc.h>
#include <sys/mman.h>

namespace sheen::cli {

void prepare_heap(size_t input_bytes) {
    constexpr size_t page = 4096;
    constexpr size_t least = size_t{64} << 10;
    constexpr size_t most = size_t{4} << 20;
    constexpr size_t for_each_input_byte = 12;

    // What is freed must stay in the heap, and large blocks must come from there too.
    mallopt(M_TRIM_THRESHOLD, 2 * most);
    mallopt(M_MMAP_THRESHOLD, 2 * most);

    const size_t size = std::min(least + for_each_input_byte * input_bytes, most) / page * page;
    void* block = std::aligned_alloc(page, size);
    madvise(block, size, MADV_POPULATE_WRITE);
    std::free(block);
}

}  // namespace sheen::cli
