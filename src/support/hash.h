// Hashing, and the table that gives equal objects one id.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

#include "support/blank_array.h"
#include "support/compiler.h"

namespace sheen {

/// Mixes words into a 32-bit hash that is the same on every host.
class Hasher {
public:
    constexpr Hasher& add(uint64_t word) {
        state_ = (state_ ^ (state_ >> 29) ^ word) * 0x9E3779B97F4A7C15;
        return *this;
    }

    constexpr uint32_t finish() const { return static_cast<uint32_t>(state_ >> 32); }

    /// For telling things apart by their hashes alone.
    constexpr uint64_t finish_wide() const { return Hasher(*this).add(0).state_; }

private:
    uint64_t state_ = 1;
};

/// Four letters as a number. It becomes one load, but looks too large to inline before that.
SHEEN_ALWAYS_INLINE constexpr uint64_t four_at(const char* letters) {
    return uint32_t{uint8_t(letters[0])} | uint32_t{uint8_t(letters[1])} << 8 | uint32_t{uint8_t(letters[2])} << 16 |
           uint32_t{uint8_t(letters[3])} << 24;
}

/// Takes eight letters at a time. The last of them may overlap those before, so that there is no loop over a remainder.
constexpr Hasher hasher_of_text(std::string_view text) {
    const size_t size = text.size();
    Hasher hasher;
    if (size < 4) {
        const char letters[] = {size > 0 ? text[0] : '\0', size > 0 ? text[size / 2] : '\0',
                                size > 0 ? text[size - 1] : '\0', static_cast<char>(size)};
        return hasher.add(four_at(letters));
    }
    for (size_t start = 0; start + 8 < size; start += 8) {
        hasher.add(four_at(text.data() + start) | four_at(text.data() + start + 4) << 32);
    }
    const uint64_t last_eight = four_at(text.data() + (size > 8 ? size - 8 : 0)) | four_at(text.data() + size - 4)
                                                                                       << 32;
    return hasher.add(last_eight).add(size);
}

constexpr uint32_t hash_text(std::string_view text) {
    return hasher_of_text(text).finish();
}

/// An open-addressed set of ids. The objects live elsewhere, so the caller supplies hashes and comparisons.
template <typename IdType>
class InternTable {
public:
    InternTable() = default;
    explicit InternTable(uint32_t expected_count) : slots_(std::bit_ceil(2 * std::max(expected_count, 1U))) {}

    /// The id with this hash for which `matches(id)` holds, or none.
    template <typename Matches>
    SHEEN_INLINE_FOR_SPEED IdType find(uint32_t hash, Matches matches) const {
        if (count_ == 0) {
            return {};
        }
        for (uint32_t at = hash & mask(); slots_[at].id; at = (at + 1) & mask()) {
            if (slots_[at].hash == hash && matches(slots_[at].id)) {
                return slots_[at].id;
            }
        }
        return {};
    }

    void insert(uint32_t hash, IdType id) {
        if (++count_ * 2 > slots_.size()) {
            grow();
        }
        place({hash, id});
    }

    /// The id that `find` gives, or else a new one from `create()`.
    template <typename Matches, typename Create>
    IdType intern(uint32_t hash, Matches matches, Create create) {
        IdType id = find(hash, matches);
        if (!id) {
            id = create();
            insert(hash, id);
        }
        return id;
    }

private:
    struct Slot {
        uint32_t hash = 0;
        IdType id{};
    };

    uint32_t mask() const { return slots_.size() - 1; }

    void place(Slot slot) {
        uint32_t at = slot.hash & mask();
        while (slots_[at].id) {
            at = (at + 1) & mask();
        }
        slots_[at] = slot;
    }

    SHEEN_NOINLINE void grow() {
        constexpr uint32_t first_size = 64;
        const uint32_t size = std::max(first_size, slots_.size() * 2);
        for (const Slot& slot : std::exchange(slots_, BlankArray<Slot>(size))) {
            if (slot.id) {
                place(slot);
            }
        }
    }

    BlankArray<Slot> slots_;
    uint32_t count_ = 0;
};

}  // namespace sheen
