// What the statically linked program has in place of parts of its libraries, so as to start sooner.

#include <new>

#include "cli/heap.h"

namespace {

constexpr size_t page_size = 4096;

// These are the only variables outside functions that sheen changes. A huge page costs as much as this many small ones.
alignas(page_size) std::array<std::byte, 112 * page_size> first_region;
constinit sheen::cli::Heap heap(first_region);

}  // namespace

void* operator new(size_t size) {
    void* const block = heap.allocate(size);
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    return block;
}

void operator delete(void* block) noexcept {
    heap.release(block);
}

void operator delete(void* block, size_t /*size*/) noexcept {
    heap.release(block);
}

/// glibc finds the program's folder before `main`, in case of a `dlopen`, and looking in /proc takes as long as parsing
/// a small shader. The linker sends its call here, and -1 is its own answer for a folder that is not known.
extern "C" intptr_t __wrap__dl_get_origin() {  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
    return -1;
}
