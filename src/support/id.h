// Typed 32-bit indices, and the two kinds of array that they index.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <compare>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#include "support/blank_array.h"
#include "support/compiler.h"
#include "support/small_vector.h"

namespace sheen {

/// An index that only fits tables of its own kind. Index 0 means "none", so zeroed memory holds no ids.
template <typename Tag>
class Id {
public:
    constexpr Id() = default;
    constexpr explicit Id(uint32_t index) : index_(index) {}

    constexpr uint32_t index() const { return index_; }
    constexpr explicit operator bool() const { return index_ != 0; }

    friend constexpr bool operator==(Id, Id) = default;
    friend constexpr std::strong_ordering operator<=>(Id, Id) = default;

private:
    uint32_t index_ = 0;
};

/// Owns the objects that one kind of id names. It grows by whole chunks, so references stay valid across `add`.
/// The "none" id names a default-constructed object.
template <typename IdType, typename T>
class IdTable {
public:
    IdTable() { add(T{}); }
    IdTable(const IdTable&) = delete;
    IdTable& operator=(const IdTable&) = delete;

    ~IdTable() {
        if constexpr (!std::is_trivially_destructible_v<T>) {
            for (uint32_t index = 0; index < size_; ++index) {
                std::destroy_at(addresses_[index]);
            }
        }
        for (uint32_t first = 0; first < size_; first += chunk_size) {
            std::allocator<T>().deallocate(addresses_[first], chunk_size);
        }
    }

    IdType add(T&& object) {
        if (size_ % chunk_size == 0) [[unlikely]] {
            add_chunk();
        }
        std::construct_at(addresses_[size_], std::move(object));
        return IdType(size_++);
    }

    T& operator[](IdType id) {
        assert(id.index() < size_);
        return *addresses_[id.index()];
    }

    const T& operator[](IdType id) const {
        assert(id.index() < size_);
        return *addresses_[id.index()];
    }

    /// One more than the highest index in use.
    uint32_t size() const { return size_; }

private:
    /// A small shader fills few chunks, and every page that it touches costs microseconds.
    static constexpr uint32_t chunk_size = sizeof(T) <= 40 ? 64 : 16;

    SHEEN_NOINLINE void add_chunk() {
        addresses_.reserve(size_ + chunk_size);
        T* const chunk = std::allocator<T>().allocate(chunk_size);
        T** const added = addresses_.append_unset(chunk_size);
        for (uint32_t index = 0; index < chunk_size; ++index) {
            added[index] = chunk + index;
        }
    }

    /// Of every slot. Looking up an id is the commonest thing that the compiler does, and this makes it one load.
    SmallVector<T*, chunk_size> addresses_;
    uint32_t size_ = 0;
};

/// One note for each id, kept apart from the objects. Every id starts with `T{}`, however late it was made.
/// Writing may move the notes, so do not hold a reference to one while writing another.
template <typename IdType, typename T>
class SideTable {
public:
    SideTable() = default;
    explicit SideTable(uint32_t expected_size) : notes_(expected_size) {}

    T& operator[](IdType id) {
        if (id.index() >= notes_.size()) [[unlikely]] {
            constexpr uint32_t least_room = sizeof(T) <= 4 ? 128 : 32;
            notes_.grow_to(id.index() + std::max(least_room, notes_.size()));
        }
        return notes_[id.index()];
    }

    /// Reads a note without growing the table.
    T get(IdType id) const { return id.index() < notes_.size() ? notes_[id.index()] : T{}; }

private:
    BlankArray<T> notes_;
};

}  // namespace sheen
