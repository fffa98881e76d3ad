// Hashing, and the table that gives equal objects one id.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace sheen {

/// Mixes words into a 32-bit hash that is the same on every host.
class Hasher {
public:
    constexpr Hasher& add(uint64_t word) {
        state_ = (state_ ^ (state_ >> 29) ^ word) * 0x9E3779B97F4A7C15;
        return *this;
    }

    constexpr uint32_t finish() const { return static_cast<uint32_t>(state_ >> 32); }

private:
    uint64_t state_ = 1;
};

constexpr uint32_t hash_text(std::string_view text) {
    uint64_t folded = text.size();
    for (const char letter : text) {
        folded = folded * 33 + static_cast<unsigned char>(letter);
    }
    return Hasher().add(folded).finish();
}

/// An open-addressed set of ids. The objects live elsewhere, so the caller supplies hashes and comparisons.
template <typename IdType>
class InternTable {
public:
    /// The id with this hash for which `matches(id)` holds, or none.
    template <typename Matches>
    IdType find(uint32_t hash, Matches matches) const {
        if (slots_.empty()) {
            return {};
        }
        for (size_t at = hash & mask(); slots_[at].id; at = (at + 1) & mask()) {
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

    size_t mask() const { return slots_.size() - 1; }

    void place(Slot slot) {
        size_t at = slot.hash & mask();
        while (slots_[at].id) {
            at = (at + 1) & mask();
        }
        slots_[at] = slot;
    }

    void grow() {
        constexpr size_t first_size = 128;
        const size_t size = slots_.empty() ? first_size : slots_.size() * 2;
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
            if (slot.id) {
                place(slot);
            }
        }
    }

    std::vector<Slot> slots_;
    size_t count_ = 0;
};

}  // namespace sheen
