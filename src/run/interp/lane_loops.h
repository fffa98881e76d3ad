// The interpreter's loops over lanes, for the files that define its steps.
#pragma once

#include <algorithm>

#include "run/interp/interpreter.h"

namespace sheen::interp {

/// One scalar from two, by `ir::evaluate`.
uint64_t combine(ir::Op op, ir::Scalar scalar, uint64_t left, uint64_t right);

inline bool any_varies(const Bank& bank, Cells cells) {
    return std::ranges::any_of(cells, [&](Cell cell) { return bank.varies(cell); });
}

inline bool any_varies(const Bank& bank, std::span<const Operand> operands) {
    return std::ranges::any_of(operands, [&](const Operand& operand) { return any_varies(bank, operand.cells); });
}

/// Sets `cell` to `bits(lane)` in each of `lanes`, which are all taken to agree unless `varies`.
template <typename Bits>
void produce(Bank& bank, Cell cell, const LaneSet& lanes, bool varies, Bits bits) {
    if (!varies) {
        bank.fill(cell, bits(lanes.front()));
        return;
    }
    uint64_t* column = bank.overwrite(cell);
    for (const uint32_t lane : lanes) {
        column[lane] = bits(lane);
    }
    bank.settle(cell, lanes);
}

template <typename Source>
void Interpreter::gather(const Step& step, Cell result, bool source_varies, Source source) {
    const auto gather_in = [&](Bank& bank, uint64_t otherwise) {
        const auto bits = [&](uint32_t lane) {
            const std::optional<Cell> cell = source(lane);
            return cell ? bank.get(*cell, lane) : otherwise;
        };
        const std::optional<Cell> first = source(active_.front());
        produce(bank, result, active_, source_varies || (first && bank.varies(*first)), bits);
    };
    gather_in(values_, 0);
    if (options_.report_undefined) {
        gather_in(origins_, step.inst.index());
    }
}

template <typename Compute>
void Interpreter::compute_lanes(const Step& step, Compute compute) {
    const Cells result = step.result.cells;
    scratch_.resize(result.size());
    if (!any_varies(values_, step.operands)) {
        compute(active_.front(), std::span(scratch_));
        for (size_t index = 0; index < result.size(); ++index) {
            values_.fill(result[index], scratch_[index]);
        }
    } else {
        SmallVector<uint64_t*, 16> columns;
        for (const Cell cell : result) {
            columns.push_back(values_.overwrite(cell));
        }
        for (const uint32_t lane : active_) {
            compute(lane, std::span(scratch_));
            for (size_t index = 0; index < result.size(); ++index) {
                columns[index][lane] = scratch_[index];
            }
        }
        for (const Cell cell : result) {
            values_.settle(cell, active_);
        }
    }
    inherit_undefined(step);
}

}  // namespace sheen::interp
