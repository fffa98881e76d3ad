// Sets of virtual registers whose physical registers lie at fixed distances from each other.
#pragma once

#include <optional>
#include <vector>

#include "back/machine/liveness.h"

namespace sheen::machine {

/// Registers at one offset of a group are coalesced. Each starts in a group of its own.
class Groups {
public:
    Groups(const Liveness& liveness, uint32_t register_count);

    /// Puts `second` that far above `first`, unless two values would then be in one register at once.
    bool join(Register first, Register second, int distance = 0);

    /// Puts a register in that physical one, with the same proviso.
    bool pin(Register reg, int number) { return join({File::General, origin_}, reg, number); }

    struct Colouring {
        std::vector<uint32_t> numbers;  ///< For each virtual register.
        uint32_t count = 0;
    };

    /// Nothing if `limit` registers do not suffice.
    std::optional<Colouring> colour(uint32_t limit) const;

private:
    struct Group {
        SmallVector<uint32_t, 2> members;
        int lowest = 0;             ///< The offset of the first lane.
        std::vector<Ranges> lanes;  ///< Where each offset is taken.

        int end() const { return lowest + static_cast<int>(lanes.size()); }
        Point start() const;
    };

    struct Membership {
        uint32_t group = 0;
        int offset = 0;
    };

    bool can_absorb(uint32_t kept, const Group& other, int shift) const;
    void absorb(uint32_t kept, Group& other, int shift);
    std::optional<Colouring> colour_in_order(std::span<const uint32_t> order, uint32_t limit) const;

    const uint32_t origin_;  ///< A register without ranges that stands for physical register 0, and its group.
    const Point end_;
    std::vector<Group> groups_;
    std::vector<Membership> memberships_;
};

}  // namespace sheen::machine
