// Storage for the scalars of many lanes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "run/interp/lanes.h"

namespace sheen::interp {

/// The place of one scalar, pointer or handle in every lane. A composite is its scalars in order, column after column.
using Cell = uint32_t;
using Cells = std::span<const Cell>;

/// A cell whose lanes all agree holds its bits once, and costs one step to compute with. Only a cell that has varied
/// has room for each lane.
class Bank {
public:
    explicit Bank(size_t cell_count = 0) : columns_(cell_count) {}

    /// Every cell that varies must be written again after this, before it is read.
    void set_width(uint32_t lane_count) { width_ = lane_count; }

    bool varies(Cell cell) const { return columns_[cell].varies; }

    uint64_t get(Cell cell, uint32_t lane) const {
        const Column& column = columns_[cell];
        return column.varies ? column.lanes[lane] : column.common;
    }

    /// Null unless the cell varies.
    const uint64_t* lanes_of(Cell cell) const { return varies(cell) ? columns_[cell].lanes.data() : nullptr; }

    /// Gives every lane these bits.
    void fill(Cell cell, uint64_t bits) {
        columns_[cell].varies = false;
        columns_[cell].common = bits;
    }

    /// Changes one lane, and keeps the others.
    void set(Cell cell, uint32_t lane, uint64_t bits) {
        if (get(cell, lane) != bits) {
            spread(cell)[lane] = bits;
        }
    }

    /// The bits of each lane, for the caller to write. What they hold now is arbitrary.
    uint64_t* overwrite(Cell cell);

    /// Holds the cell once if `lanes` agree on it. The other lanes lose their bits.
    void settle(Cell cell, const LaneSet& lanes);

    /// Copies every lane.
    void copy(Cell to, Cell from);

    /// Copies `lanes`, and keeps the others.
    void merge(Cell to, Cell from, const LaneSet& lanes);

private:
    struct Column {
        std::vector<uint64_t> lanes;
        uint64_t common = 0;
        bool varies = false;
    };

    /// As `overwrite`, but each lane keeps its bits.
    uint64_t* spread(Cell cell);

    std::vector<Column> columns_;
    uint32_t width_ = 0;
};

}  // namespace sheen::interp
