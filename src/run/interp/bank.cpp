#include "run/interp/bank.h"

#include <algorithm>

namespace sheen::interp {

uint64_t* Bank::overwrite(Cell cell) {
    Column& column = columns_[cell];
    if (column.lanes.size() < width_) {
        column.lanes.resize(width_);
    }
    column.varies = true;
    return column.lanes.data();
}

uint64_t* Bank::spread(Cell cell) {
    Column& column = columns_[cell];
    if (!column.varies) {
        std::fill_n(overwrite(cell), width_, column.common);
    }
    return column.lanes.data();
}

void Bank::settle(Cell cell, const LaneSet& lanes) {
    const Column& column = columns_[cell];
    if (!column.varies) {
        return;
    }
    const uint64_t first = column.lanes[lanes.front()];
    for (const uint32_t lane : lanes) {
        if (column.lanes[lane] != first) {
            return;
        }
    }
    fill(cell, first);
}

void Bank::copy(Cell to, Cell from) {
    const Column& source = columns_[from];
    if (!source.varies) {
        fill(to, source.common);
    } else if (to != from) {
        std::copy_n(source.lanes.data(), width_, overwrite(to));
    }
}

void Bank::merge(Cell to, Cell from, const LaneSet& lanes) {
    if (!varies(to) && !varies(from) && columns_[to].common == columns_[from].common) {
        return;
    }
    uint64_t* bits = spread(to);
    for (const uint32_t lane : lanes) {
        bits[lane] = get(from, lane);
    }
}

}  // namespace sheen::interp
