// Finds the rows of a constant table by name. The index is built by the compiler, so it costs nothing at start-up.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "support/hash.h"

namespace sheen {

/// A row has a member `name`. Rows of one name must be neighbours.
template <typename Row, size_t Size>
class NameIndex {
public:
    consteval explicit NameIndex(const Row (&rows)[Size]) : rows_(rows) {
        for (size_t index = 0; index < Size; ++index) {
            if (index > 0 && rows[index].name == rows[index - 1].name) {
                continue;
            }
            const size_t slot = slot_of(rows[index].name);
            if (slots_[slot] != 0) {
                rows_of_one_name_are_apart();
            }
            slots_[slot] = static_cast<uint16_t>(index + 1);
        }
    }

    std::span<const Row> find_all(std::string_view name) const {
        const uint16_t found = slots_[slot_of(name)];
        if (found == 0) {
            return {};
        }
        const Row* first = rows_ + found - 1;
        return {first, std::find_if(first + 1, rows_ + Size, [&](const Row& row) { return row.name != name; })};
    }

    /// Null if there is none.
    const Row* find(std::string_view name) const {
        const uint16_t found = slots_[slot_of(name)];
        return found != 0 ? rows_ + found - 1 : nullptr;
    }

private:
    static constexpr size_t slot_count = std::bit_ceil(Size * 3);

    /// It is not `constexpr`, so calling it is the compile-time error.
    static void rows_of_one_name_are_apart() {}

    constexpr size_t slot_of(std::string_view name) const {
        size_t slot = hash_text(name) % slot_count;
        while (slots_[slot] != 0 && rows_[slots_[slot] - 1].name != name) {
            slot = (slot + 1) % slot_count;
        }
        return slot;
    }

    const Row* rows_;
    std::array<uint16_t, slot_count> slots_{};  ///< One more than a row's index; 0 is empty.
};

}  // namespace sheen
