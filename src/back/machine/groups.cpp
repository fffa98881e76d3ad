#include "back/machine/groups.h"

#include <bitset>

namespace sheen::machine {
namespace {

/// Runs that feed each other at an angle would otherwise climb through the whole file.
constexpr int widest_group = 6;

using Taken = std::bitset<128>;

}  // namespace

Point Groups::Group::start() const {
    Point first = UINT32_MAX;
    for (const Ranges& lane : lanes) {
        first = lane.empty() ? first : std::min(first, lane[0].start);
    }
    return first;
}

Groups::Groups(const Liveness& liveness, uint32_t register_count)
    : origin_(register_count), end_(liveness.end()), groups_(register_count + 1), memberships_(register_count + 1) {
    for (uint32_t number = 0; number <= register_count; ++number) {
        memberships_[number].group = number;
        groups_[number].members = {number};
        if (number != origin_ && !liveness.of({File::General, number}).empty()) {
            groups_[number].lanes = {liveness.of({File::General, number})};
        }
    }
}

bool Groups::join(Register first, Register second, int distance) {
    uint32_t kept = memberships_[first.number].group;
    uint32_t absorbed = memberships_[second.number].group;
    int shift = memberships_[first.number].offset + distance - memberships_[second.number].offset;
    if (kept == absorbed) {
        return shift == 0;
    }
    if (absorbed == origin_ || (kept != origin_ && groups_[kept].members.size() < groups_[absorbed].members.size())) {
        std::swap(kept, absorbed);
        shift = -shift;
    }
    if (!can_absorb(kept, groups_[absorbed], shift)) {
        return false;
    }
    absorb(kept, groups_[absorbed], shift);
    return true;
}

bool Groups::can_absorb(uint32_t kept, const Group& other, int shift) const {
    const Group& group = groups_[kept];
    const int lowest = std::min(group.lowest, other.lowest + shift);
    const int end = std::max(group.end(), other.end() + shift);
    if (kept == origin_ ? lowest < 0 : end - lowest > widest_group) {
        return false;
    }
    for (int offset = std::max(group.lowest, other.lowest + shift); offset < std::min(group.end(), other.end() + shift);
         ++offset) {
        if (overlap(group.lanes[offset - group.lowest], other.lanes[offset - shift - other.lowest])) {
            return false;
        }
    }
    return true;
}

void Groups::absorb(uint32_t kept, Group& other, int shift) {
    Group& group = groups_[kept];
    const int lowest = std::min(group.lowest, other.lowest + shift);
    const int end = std::max(group.end(), other.end() + shift);
    group.lanes.insert(group.lanes.begin(), group.lowest - lowest, {});
    group.lanes.resize(end - lowest);
    group.lowest = lowest;

    for (int offset = other.lowest; offset < other.end(); ++offset) {
        add_ranges(group.lanes[offset + shift - lowest], other.lanes[offset - other.lowest]);
    }
    for (const uint32_t member : other.members) {
        memberships_[member] = {kept, memberships_[member].offset + shift};
    }
    group.members.append(other.members);
    other = {};
}

/// Taking plain intervals by their starts needs the fewest registers. Runs and holes spoil that, so the order with the
/// runs first is tried too.
std::optional<Groups::Colouring> Groups::colour(uint32_t limit) const {
    std::vector<uint64_t> keyed;
    for (uint32_t index = 0; index < origin_; ++index) {
        if (!groups_[index].lanes.empty()) {
            keyed.push_back(uint64_t{groups_[index].start()} << 32 | index);
        }
    }
    std::sort(keyed.begin(), keyed.end());
    std::vector<uint32_t> order = {origin_};
    order.insert(order.end(), keyed.begin(), keyed.end());

    std::optional<Colouring> by_start = colour_in_order(order, limit);
    std::stable_partition(order.begin() + 1, order.end(), [&](uint32_t index) {
        return groups_[index].lanes.size() > 1 || groups_[index].lanes[0].size() > 1;
    });
    std::optional<Colouring> runs_first =
        colour_in_order(order, by_start ? by_start->count - (by_start->count > 0) : limit);
    return runs_first ? runs_first : by_start;
}

std::optional<Groups::Colouring> Groups::colour_in_order(std::span<const uint32_t> order, uint32_t limit) const {
    Colouring colouring{.numbers = std::vector<uint32_t>(memberships_.size())};
    std::vector<Taken> taken(end_);
    const auto for_each_point = [&](const Group& group, auto visit) {
        for (uint32_t lane = 0; lane < group.lanes.size(); ++lane) {
            for (const Range range : group.lanes[lane]) {
                for (Point point = range.start; point < range.end; ++point) {
                    visit(taken[point], lane);
                }
            }
        }
    };

    for (const uint32_t index : order) {
        const Group& group = groups_[index];
        Taken bad_bases;
        for_each_point(group, [&](const Taken& here, uint32_t lane) { bad_bases |= lane == 0 ? here : here >> lane; });

        uint32_t base = 0;
        while (base < limit && bad_bases[base]) {
            ++base;
        }
        colouring.count = std::max(colouring.count, base + static_cast<uint32_t>(group.lanes.size()));
        if (colouring.count > limit) {
            return std::nullopt;
        }

        for_each_point(group, [&](Taken& here, uint32_t lane) { here.set(base + lane); });
        for (const uint32_t member : group.members) {
            colouring.numbers[member] = base + memberships_[member].offset - group.lowest;
        }
    }
    return colouring;
}

}  // namespace sheen::machine
