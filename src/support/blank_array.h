// An array that grows by appending blank elements, as the side tables and hash tables do.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include "support/compiler.h"

namespace sheen {

/// `std::vector` would fill and move small structs a field at a time, which is most of the cost of a short pass.
template <typename T>
class BlankArray {
public:
    BlankArray() = default;
    explicit BlankArray(uint32_t size) { grow_to(size); }

    BlankArray(const BlankArray& other) : elements_(std::allocator<T>().allocate(other.size_)), size_(other.size_) {
        std::uninitialized_copy_n(other.elements_, size_, elements_);
    }

    BlankArray(BlankArray&& other) noexcept
        : elements_(std::exchange(other.elements_, nullptr)), size_(std::exchange(other.size_, 0)) {}

    BlankArray& operator=(BlankArray other) noexcept {
        std::swap(elements_, other.elements_);
        std::swap(size_, other.size_);
        return *this;
    }

    ~BlankArray() { release(); }

    uint32_t size() const { return size_; }
    T& operator[](uint32_t index) { return elements_[index]; }
    const T& operator[](uint32_t index) const { return elements_[index]; }
    const T* begin() const { return elements_; }
    const T* end() const { return elements_ + size_; }

    /// The new elements are `T{}`.
    SHEEN_NOINLINE void grow_to(uint32_t size) {
        T* const larger = std::allocator<T>().allocate(size);
        if constexpr (std::is_trivially_copyable_v<T>) {
            static constexpr T blank{};
            for (T* element = larger + size_; element != larger + size; ++element) {
                std::memcpy(static_cast<void*>(element), &blank, sizeof blank);
            }
            if (size_ > 0) {
                std::memcpy(static_cast<void*>(larger), elements_, size_ * sizeof blank);
            }
        } else {
            std::uninitialized_value_construct(larger + size_, larger + size);
            std::uninitialized_move_n(elements_, size_, larger);
        }
        release();
        elements_ = larger;
        size_ = size;
    }

private:
    void release() {
        if (elements_ != nullptr) {
            std::destroy_n(elements_, size_);
            std::allocator<T>().deallocate(elements_, size_);
        }
    }

    T* elements_ = nullptr;
    uint32_t size_ = 0;
};

}  // namespace sheen
