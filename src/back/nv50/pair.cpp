// Chooses the 4-byte forms. A long instruction must start at a multiple of 8, so short ones only save room in pairs.
// One without a short neighbour looks ahead for a partner, and the two are brought together if the instructions between
// them can each pass one or the other. Any that is still alone is encoded long.

#include "back/nv50/encoding.h"
#include "back/nv50/passes.h"

namespace sheen::nv50 {
namespace {

constexpr size_t farthest_partner = 12;

struct Entry {
    Instruction inst;
    bool can_be_short;
};

/// Rearranges the entries so that the first and the last are neighbours, if it can. Gives where the pair then starts.
std::optional<size_t> bring_together(std::span<Entry> entries) {
    // What cannot pass the first, directly or through another, must be passed by the last.
    SmallVector<size_t, farthest_partner> before;
    SmallVector<size_t, farthest_partner> after;
    const size_t last = entries.size() - 1;
    for (size_t index = 1; index < last; ++index) {
        const auto passes = [&](size_t earlier) {
            return machine::commute(entries[earlier].inst, entries[index].inst);
        };
        if (passes(0) && std::ranges::all_of(after, passes)) {
            before.push_back(index);
        } else if (machine::commute(entries[index].inst, entries[last].inst)) {
            after.push_back(index);
        } else {
            return std::nullopt;
        }
    }

    const size_t start = before.size();
    before.push_back(0);
    before.push_back(last);
    before.append(after);
    std::vector<Entry> arranged;
    for (const size_t index : before) {
        arranged.push_back(std::move(entries[index]));
    }
    std::move(arranged.begin(), arranged.end(), entries.begin());
    return start;
}

}  // namespace

std::vector<bool> pair_short_forms(machine::Block& block) {
    std::vector<Entry> entries;
    for (Instruction& inst : block.instructions) {
        const bool is_candidate = can_be_short(inst);
        entries.push_back({std::move(inst), is_candidate});
    }

    std::vector<bool> is_short(entries.size());
    for (size_t first = 0; first < entries.size(); ++first) {
        const size_t end = entries[first].can_be_short ? std::min(first + farthest_partner, entries.size()) : first;
        for (size_t second = first + 1; second < end; ++second) {
            if (const auto start = entries[second].can_be_short
                                       ? bring_together(std::span(entries).subspan(first, second - first + 1))
                                       : std::nullopt) {
                first += *start + 1;
                is_short[first - 1] = true;
                is_short[first] = true;
                break;
            }
        }
    }

    for (size_t index = 0; index < entries.size(); ++index) {
        block.instructions[index] = std::move(entries[index].inst);
    }
    return is_short;
}

}  // namespace sheen::nv50
