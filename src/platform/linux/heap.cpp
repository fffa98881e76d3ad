#include "platform/linux/heap.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include <sys/mman.h>

namespace sheen::platform {
namespace {

constexpr size_t huge_page = size_t{2} << 20;
constexpr size_t region_size = 8 * huge_page;

/// A larger block is mapped by itself, and goes back to the system when it is freed.
constexpr size_t largest_in_region = 2 * huge_page;

constexpr size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

std::byte* map_huge_pages(size_t size) {
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return nullptr;
    }
    madvise(start, size, MADV_HUGEPAGE);
    return static_cast<std::byte*>(start);
}

}  // namespace

/// There is a list for each size up to 16 granules, and then three for each doubling.
constexpr size_t Heap::list_for(size_t size) {
    const size_t granules = size / granule;
    if (granules < 16) {
        return granules;
    }
    const auto doublings = static_cast<size_t>(std::bit_width(granules)) - 5;
    return 16 + 3 * doublings + (3 * granules >> (doublings + 4)) - 3;
}

void* Heap::allocate_slowly(size_t size) {
    static_assert(list_for(largest_in_region) + 1 < list_count);
    if (size > SIZE_MAX / 2) {
        return nullptr;
    }
    size = round_up(size + sizeof(Header), granule);

    Header* header = nullptr;
    if (size > largest_in_region) {
        size = round_up(size, huge_page);
        std::byte* const start = map_huge_pages(size);
        header = start != nullptr ? new (start) Header{size} : nullptr;
    } else {
        header = take_free(size);
        header = header != nullptr ? header : take_new(size);
    }
    return header != nullptr ? header + 1 : nullptr;
}

void Heap::release_large(Header* header) {
    auto* const start = reinterpret_cast<std::byte*>(header);
    if (header->size > largest_in_region) {
        munmap(start, header->size);
    } else if (start + header->size == next_) {
        next_ = start;
    } else {
        put_free(start, header->size);
    }
}

void Heap::put_free(std::byte* start, size_t size) {
    const size_t list = list_for(size);
    lists_[list] = new (start) Header{size, lists_[list]};
    filled_lists_ |= uint64_t{size >= least_large} << list;
}

/// The first block of its own list may be too small. Any block of a later list is large enough.
Heap::Header* Heap::take_free(size_t size) {
    size_t list = list_for(size);
    if (lists_[list] == nullptr || lists_[list]->size < size) {
        const uint64_t later = filled_lists_ >> (list + 1);
        if (later == 0) {
            return nullptr;
        }
        list += 1 + static_cast<size_t>(std::countr_zero(later));
    }

    Header* const header = lists_[list];
    lists_[list] = header->next_free;
    filled_lists_ &= ~(uint64_t{lists_[list] == nullptr} << list);

    constexpr size_t least_worth_keeping = 4 * granule;
    if (header->size - size >= least_worth_keeping) {
        put_free(reinterpret_cast<std::byte*>(header) + size, header->size - size);
        header->size = size;
    }
    return header;
}

Heap::Header* Heap::take_new(size_t size) {
    if (size > static_cast<size_t>(end_ - next_)) {
        std::byte* const region = map_huge_pages(region_size);
        if (region == nullptr) {
            return nullptr;
        }
        next_ = region;
        ready_end_ = end_ = region + region_size;
    }

    // Asking for several pages at once is cheaper than a fault for each.
    if (next_ + size > ready_end_) {
        constexpr size_t step = size_t{32} << 10;
        const size_t more = std::min(round_up(static_cast<size_t>(next_ + size - ready_end_), step),
                                     static_cast<size_t>(end_ - ready_end_));
        madvise(std::exchange(ready_end_, ready_end_ + more), more, MADV_POPULATE_WRITE);
    }
    return new (std::exchange(next_, next_ + size)) Header{size};
}

}  // namespace sheen::platform
