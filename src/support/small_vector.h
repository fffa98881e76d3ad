// A vector of plain data that needs no heap while it is short.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "support/compiler.h"

namespace sheen {

template <typename T, uint32_t InlineCapacity = 8>
class SmallVector {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    using value_type = T;

    SmallVector() {}  // NOLINT(modernize-use-equals-default): the default would zero the inline storage.
    SmallVector(std::initializer_list<T> elements) { append({elements.begin(), elements.size()}); }
    explicit SmallVector(std::span<const T> elements) { append(elements); }
    SmallVector(size_t count, T element) { resize(count, element); }
    SmallVector(const SmallVector& other) { append(other); }
    SmallVector(SmallVector&& other) noexcept { take(other); }
    ~SmallVector() { release(); }

    SmallVector& operator=(const SmallVector& other) {
        if (this != &other) {
            clear();
            append(other);
        }
        return *this;
    }

    SmallVector& operator=(SmallVector&& other) noexcept {
        if (this != &other) {
            release();
            take(other);
        }
        return *this;
    }

    T* data() { return data_; }
    const T* data() const { return data_; }
    T* begin() { return data_; }
    const T* begin() const { return data_; }
    T* end() { return data_ + size_; }
    const T* end() const { return data_ + size_; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }

    T& operator[](size_t index) {
        assert(index < size_);
        return data_[index];
    }

    const T& operator[](size_t index) const {
        assert(index < size_);
        return data_[index];
    }

    T& front() { return (*this)[0]; }
    const T& front() const { return (*this)[0]; }
    T& back() { return (*this)[size_ - 1]; }
    const T& back() const { return (*this)[size_ - 1]; }

    void push_back(T element) {
        if (size_ == capacity_) [[unlikely]] {
            grow(size_t{capacity_} * 2);
        }
        std::construct_at(data_ + size_++, element);
    }

    void pop_back() {
        assert(size_ > 0);
        --size_;
    }

    /// `elements` must not lie in this vector.
    void append(std::span<const T> elements) {
        reserve(size_ + elements.size());
        std::uninitialized_copy(elements.begin(), elements.end(), end());
        size_ += static_cast<uint32_t>(elements.size());
    }

    /// Gives the first of `count` new elements, which the caller must set.
    T* append_unset(uint32_t count) {
        reserve(size_ + count);
        return data_ + std::exchange(size_, size_ + count);
    }

    void resize(size_t count, T filler = T{}) {
        if (count > size_) {
            reserve(count);
            std::uninitialized_fill(end(), data_ + count, filler);
        }
        size_ = static_cast<uint32_t>(count);
    }

    void clear() { size_ = 0; }

    template <typename Predicate>
    void erase_if(Predicate predicate) {
        size_ = static_cast<uint32_t>(std::remove_if(begin(), end(), predicate) - begin());
    }

    void reserve(size_t count) {
        if (count > capacity_) [[unlikely]] {
            grow(std::max(count, size_t{capacity_} * 2));
        }
    }

    friend bool operator==(const SmallVector& left, const SmallVector& right) {
        return std::equal(left.begin(), left.end(), right.begin(), right.end());
    }

private:
    T* inline_data() { return reinterpret_cast<T*>(inline_storage_); }

    SHEEN_NOINLINE void grow(size_t capacity) {
        T* larger = std::allocator<T>().allocate(capacity);
        std::uninitialized_copy(begin(), end(), larger);
        release();
        data_ = larger;
        capacity_ = static_cast<uint32_t>(capacity);
    }

    void release() {
        if (data_ != inline_data()) {
            std::allocator<T>().deallocate(data_, capacity_);
        }
    }

    void take(SmallVector& other) {
        size_ = other.size_;
        capacity_ = other.capacity_;
        if (capacity_ > InlineCapacity) {
            data_ = other.data_;
        } else {
            data_ = inline_data();
            std::uninitialized_copy(other.begin(), other.end(), data_);
        }
        other.data_ = other.inline_data();
        other.size_ = 0;
        other.capacity_ = InlineCapacity;
    }

    T* data_ = inline_data();
    uint32_t size_ = 0;
    uint32_t capacity_ = InlineCapacity;
    alignas(T) std::byte inline_storage_[InlineCapacity * sizeof(T)];  // NOLINT(bugprone-sizeof-expression)
};

}  // namespace sheen
