// A bump allocator for objects that live as long as one compilation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace sheen {

/// Frees everything at once and runs no destructors, so it only takes types that need none.
class Arena {
public:
    Arena() = default;
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    template <typename T>
    T* make(T object) {
        return std::construct_at(allocate<T>(1), std::move(object));
    }

    /// `count` value-initialised elements.
    template <typename T>
    std::span<T> make_array(size_t count) {
        T* first = allocate<T>(count);
        std::uninitialized_value_construct_n(first, count);
        return {first, count};
    }

    template <std::ranges::contiguous_range Range>
    auto copy(const Range& elements) {
        using T = std::ranges::range_value_t<Range>;
        const size_t count = std::ranges::size(elements);
        T* first = allocate<T>(count);

        // Most lists are the operands of one operation, for which a call of `memcpy` would be most of the cost.
        const T* source = std::ranges::data(elements);
        if (count > 2) {
            std::uninitialized_copy_n(source, count, first);
        } else if (count > 0) {
            std::construct_at(first, source[0]);
            std::construct_at(first + count - 1, source[count - 1]);
        }
        return std::span<T>(first, count);
    }

    std::string_view copy_text(std::string_view text) { return {copy(text).data(), text.size()}; }

private:
    template <typename T>
    T* allocate(size_t count) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignof(std::max_align_t));
        const size_t size = count * sizeof(T);
        size_t start = (used_ + alignof(T) - 1) & ~(alignof(T) - 1);
        if (start + size > capacity_) [[unlikely]] {
            add_block(size);
            start = 0;
        }
        used_ = start + size;
        return reinterpret_cast<T*>(current_ + start);
    }

    void add_block(size_t least_size);

    /// It stands at the start of each block.
    struct alignas(std::max_align_t) Link {
        Link* earlier;
    };

    Link* newest_ = nullptr;
    std::byte* current_ = nullptr;
    size_t used_ = 0;
    size_t capacity_ = 0;
};

}  // namespace sheen
