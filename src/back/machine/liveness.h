// Where each virtual general register holds a value that may yet be read.
#pragma once

#include <span>
#include <vector>

#include "back/machine/ir.h"

namespace sheen::machine {

/// Instructions are counted through all blocks. The Nth reads at point 2N, and writes at point 2N + 1.
using Point = uint32_t;

struct Range {
    Point start;
    Point end;  ///< The first point that is not in it.
};

/// In rising order, and apart from each other.
using Ranges = SmallVector<Range, 2>;

bool overlap(const Ranges& left, const Ranges& right);

/// Adds ranges that do not overlap those that are there.
void add_ranges(Ranges& ranges, const Ranges& further);

/// A register may have several writers. It costs in proportion to the blocks that each register is live in.
class Liveness {
public:
    explicit Liveness(const Function& function);

    const Ranges& of(Register reg) const { return ranges_[reg.number]; }
    Point end() const { return block_starts_.back(); }
    bool is_live_out(Register reg, BlockIndex block) const;

private:
    std::vector<Point> block_starts_;  ///< And where the last block ends.
    std::vector<Ranges> ranges_;
    std::vector<BlockList> live_out_;  ///< For each register, in rising order.
};

}  // namespace sheen::machine
