// Memory for a process that has one thread and a short life.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

namespace sheen::platform {

/// What costs such a process is the pages that it touches, about 3 microseconds each, and the code that it runs for
/// the first time. So blocks are cut one after another from a region, a freed one waits in a list by size to be cut up
/// again, and nothing is ever joined. Once the first region is full, the others have huge pages.
class Heap {
public:
    /// The region must be aligned to a page.
    constexpr explicit Heap(std::span<std::byte> first_region)
        : next_(first_region.data()), ready_end_(next_), end_(next_ + first_region.size()) {}

    /// Null if the system has no more memory.
    void* allocate(size_t size) {
        if (size >= least_large - granule - sizeof(Header)) {
            return allocate_slowly(size);
        }
        const size_t granules = (size + sizeof(Header) + granule - 1) / granule;
        if (Header* const header = lists_[granules]) {
            lists_[granules] = header->next_free;
            return header + 1;
        }
        if (next_ + granules * granule > ready_end_) {
            return allocate_slowly(size);
        }
        return new (std::exchange(next_, next_ + granules * granule)) Header{granules * granule} + 1;
    }

    void release(void* block) {
        if (block == nullptr) {
            return;
        }
        Header* const header = static_cast<Header*>(block) - 1;
        if (header->size >= least_large) {
            return release_large(header);
        }
        header->next_free = std::exchange(lists_[header->size / granule], header);
    }

private:
    /// It stands before every block, and keeps it aligned.
    struct alignas(std::max_align_t) Header {
        size_t size;  ///< With the header.
        Header* next_free;
    };

    static constexpr size_t granule = alignof(std::max_align_t);
    static constexpr size_t list_count = 64;

    /// Each smaller size has a list to itself, and such a block is never cut up.
    static constexpr size_t least_large = 16 * granule;

    static constexpr size_t list_for(size_t size);

    void* allocate_slowly(size_t size);
    void release_large(Header* header);
    Header* take_free(size_t size);
    Header* take_new(size_t size);
    void put_free(std::byte* start, size_t size);

    std::byte* next_;
    std::byte* ready_end_;  ///< The pages up to here are mapped.
    std::byte* end_;
    uint64_t filled_lists_ = 0;  ///< A bit for each list of large blocks.
    std::array<Header*, list_count> lists_{};
};

}  // namespace sheen::platform
