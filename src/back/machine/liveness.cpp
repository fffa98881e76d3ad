#include "back/machine/liveness.h"

namespace sheen::machine {
namespace {

struct Touch {
    BlockIndex block;
    Point point;
};

/// For each register, in rising order.
struct Touches {
    SmallVector<Touch, 2> reads;
    SmallVector<Touch, 1> writes;
};

/// The last write before `end` in `block`, or null.
const Touch* last_write(const Touches& touches, BlockIndex block, Point end) {
    const Touch* after = std::ranges::lower_bound(touches.writes, end, {}, &Touch::point);
    return after != touches.writes.begin() && after[-1].block == block ? after - 1 : nullptr;
}

Ranges joined(std::vector<Range>& pieces) {
    std::sort(pieces.begin(), pieces.end(), [](Range left, Range right) { return left.start < right.start; });
    Ranges ranges;
    for (const Range piece : pieces) {
        if (!ranges.empty() && piece.start <= ranges.back().end) {
            ranges.back().end = std::max(ranges.back().end, piece.end);
        } else {
            ranges.push_back(piece);
        }
    }
    return ranges;
}

}  // namespace

bool overlap(const Ranges& left, const Ranges& right) {
    const Ranges& fewer = left.size() < right.size() ? left : right;
    const Ranges& more = left.size() < right.size() ? right : left;
    return std::ranges::any_of(fewer, [&](Range range) {
        const Range* next = std::ranges::upper_bound(more, range.start, {}, &Range::end);
        return next != more.end() && next->start < range.end;
    });
}

void add_ranges(Ranges& ranges, const Ranges& further) {
    for (const Range range : further) {
        const ptrdiff_t place = std::ranges::upper_bound(ranges, range.start, {}, &Range::start) - ranges.begin();
        if (place > 0 && ranges[place - 1].end == range.start) {
            ranges[place - 1].end = range.end;
        } else if (ranges.begin() + place != ranges.end() && ranges[place].start == range.end) {
            ranges[place].start = range.start;
        } else {
            ranges.push_back(range);
            std::rotate(ranges.begin() + place, ranges.end() - 1, ranges.end());
        }
    }
}

Liveness::Liveness(const Function& function) : ranges_(function.register_count), live_out_(function.register_count) {
    std::vector<Touches> all_touches(function.register_count);
    Point point = 0;
    for (BlockIndex block = 0; block < function.blocks.size(); ++block) {
        block_starts_.push_back(point);
        for (const Register parameter : function.blocks[block].parameters) {
            all_touches[parameter.number].writes.push_back({block, point});
        }
        for (const Instruction& inst : function.blocks[block].instructions) {
            for_each_read(inst, [&](Register reg) {
                if (reg.is_general()) {
                    all_touches[reg.number].reads.push_back({block, point});
                }
            });
            for_each_write(inst, [&](Register reg) {
                if (reg.is_general()) {
                    all_touches[reg.number].writes.push_back({block, point + 1});
                }
            });
            point += 2;
        }
    }
    block_starts_.push_back(point);

    // From each read, walk back along every path until a write is met.
    const std::vector<BlockList> predecessors = function.predecessors();
    std::vector<uint32_t> last_visitor(function.blocks.size(), UINT32_MAX);
    std::vector<Range> pieces;
    std::vector<Touch> pending;
    for (uint32_t number = 0; number < function.register_count; ++number) {
        const Touches& touches = all_touches[number];
        pieces.clear();
        for (const Touch write : touches.writes) {
            pieces.push_back({write.point, write.point + 1});
        }
        pending.assign(touches.reads.begin(), touches.reads.end());

        while (!pending.empty()) {
            const auto [block, last] = pending.back();
            pending.pop_back();
            const Touch* write = last_write(touches, block, last + 1);
            pieces.push_back({write != nullptr ? write->point : block_starts_[block], last + 1});
            for (const BlockIndex before : predecessors[block]) {
                if (write == nullptr && last_visitor[before] != number) {
                    last_visitor[before] = number;
                    live_out_[number].push_back(before);
                    pending.push_back({before, block_starts_[before + 1] - 1});
                }
            }
        }
        ranges_[number] = joined(pieces);
        std::sort(live_out_[number].begin(), live_out_[number].end());
    }
}

bool Liveness::is_live_out(Register reg, BlockIndex block) const {
    return std::ranges::binary_search(live_out_[reg.number], block);
}

}  // namespace sheen::machine
