#include "support/arena.h"

#include <algorithm>

namespace sheen {

void Arena::add_block(size_t least_size) {
    constexpr size_t first_block_size = size_t{1} << 10;
    constexpr size_t largest_block_size = size_t{8} << 10;

    capacity_ = std::max(least_size, std::clamp(capacity_ * 2, first_block_size, largest_block_size));
    current_ = blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(capacity_)).get();
}

}  // namespace sheen
