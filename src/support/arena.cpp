#include "support/arena.h"

#include <algorithm>

namespace sheen {

Arena::~Arena() {
    while (newest_ != nullptr) {
        operator delete(std::exchange(newest_, newest_->earlier));
    }
}

void Arena::add_block(size_t least_size) {
    constexpr size_t first_block_size = size_t{1} << 10;
    constexpr size_t largest_block_size = size_t{8} << 10;

    capacity_ = std::max(least_size, std::clamp(capacity_ * 2, first_block_size, largest_block_size));
    newest_ = new (operator new(sizeof(Link) + capacity_)) Link{newest_};
    current_ = reinterpret_cast<std::byte*>(newest_ + 1);
}

}  // namespace sheen
