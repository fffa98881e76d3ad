// The steps that compute from values alone. `ir::evaluate` does all the arithmetic.

#include "ir/evaluate.h"
#include "run/interp/lane_loops.h"

namespace sheen::interp {

using ir::Numeric;
using ir::Op;

namespace {

constexpr size_t max_operands = 4;

}  // namespace

uint64_t combine(Op op, ir::Scalar scalar, uint64_t left, uint64_t right) {
    const std::array<Numeric, 2> operands = {{{.scalar = scalar, .bits = {left}}, {.scalar = scalar, .bits = {right}}}};
    Numeric result{.scalar = scalar};
    ir::evaluate(op, operands, {&result, 1});
    return result.bits[0];
}

/// Each component is a problem of its own, so one that is the same in all lanes is worked out once. For one that is
/// not, several lanes at a time pose as the components of one long vector.
void Interpreter::run_componentwise(const Step& step) {
    std::array<Numeric, max_operands> storage;
    const std::span<Numeric> operands(storage.data(), step.operands.size());
    Numeric result{.scalar = step.result.scalar};

    for (size_t component = 0; component < step.result.cells.size(); ++component) {
        std::array<const uint64_t*, max_operands> sources{};
        bool varies = false;
        for (size_t index = 0; index < operands.size(); ++index) {
            const Cell cell = step.operands[index].component(component);
            sources[index] = values_.lanes_of(cell);
            varies = varies || values_.varies(cell);
            operands[index].scalar = step.operands[index].scalar;
            operands[index].rows = values_.varies(cell) ? Numeric::max_size : 1;
            operands[index].bits[0] = values_.get(cell, 0);
        }

        const Cell target = step.result.cells[component];
        if (varies) {
            uint64_t* column = values_.overwrite(target);
            std::array<uint32_t, Numeric::max_size> lanes{};
            for (LaneSet::Iterator lane = active_.begin(); lane != LaneSet::end();) {
                for (result.rows = 0; result.rows < lanes.size() && lane != LaneSet::end(); ++lane) {
                    lanes[result.rows++] = *lane;
                }
                for (size_t index = 0; index < operands.size(); ++index) {
                    for (uint32_t row = 0; sources[index] != nullptr && row < result.rows; ++row) {
                        operands[index].bits[row] = sources[index][lanes[row]];
                    }
                }
                ir::evaluate(step.op, operands, {&result, 1});
                for (uint32_t row = 0; row < result.rows; ++row) {
                    column[lanes[row]] = result.bits[row];
                }
            }
            values_.settle(target, active_);
        } else {
            result.rows = 1;
            ir::evaluate(step.op, operands, {&result, 1});
            values_.fill(target, result.bits[0]);
        }

        if (options_.report_undefined) {
            inherit_undefined_component(step, component);
        }
    }
}

/// One defined operand can settle an `and` or an `or`, which passes rely on when they flatten branches.
void Interpreter::inherit_undefined_component(const Step& step, size_t component) {
    const bool is_logical = step.op == Op::And || step.op == Op::Or;
    const uint64_t settling = step.op == Op::Or ? 1 : 0;
    const bool varies = is_logical || any_varies(origins_, step.operands);

    produce(origins_, step.result.cells[component], active_, varies, [&](uint32_t lane) {
        uint64_t origin = 0;
        for (const Operand& operand : step.operands) {
            const Cell cell = operand.component(component);
            if (origins_.get(cell, lane) != 0) {
                origin = origins_.get(cell, lane);
            } else if (is_logical && values_.get(cell, lane) == settling) {
                return uint64_t{0};
            }
        }
        return origin;
    });
}

void Interpreter::run_evaluate(const Step& step) {
    std::array<Numeric, max_operands> storage;
    const std::span<Numeric> operands(storage.data(), step.operands.size());
    for (size_t index = 0; index < operands.size(); ++index) {
        operands[index] = {step.operands[index].scalar, step.operands[index].rows, step.operands[index].columns};
    }

    const Numeric shape{step.result.scalar, step.result.rows, step.result.columns};
    std::array<Numeric, 2> pair = {shape, shape};
    const std::span<Numeric> results(pair.data(), step.result.cells.size() / shape.size());
    if (results.size() == 2) {
        pair[1].scalar = module_[module_.types.part(module_[step.inst].type, 1)].scalar;
    }

    compute_lanes(step, [&](uint32_t lane, std::span<uint64_t> bits) {
        for (size_t index = 0; index < operands.size(); ++index) {
            const Cells cells = step.operands[index].cells;
            for (size_t component = 0; component < cells.size(); ++component) {
                operands[index].bits[component] = values_.get(cells[component], lane);
            }
        }
        ir::evaluate(step.op, operands, results);
        for (size_t index = 0; index < results.size(); ++index) {
            std::copy_n(results[index].bits.begin(), shape.size(), &bits[index * shape.size()]);
        }
    });
}

void Interpreter::inherit_undefined(Cell result, Cell cause) {
    if (!options_.report_undefined || (!origins_.varies(cause) && origins_.get(cause, 0) == 0)) {
        return;
    }
    for (const uint32_t lane : active_) {
        if (const uint64_t origin = origins_.get(cause, lane)) {
            origins_.set(result, lane, origin);
        }
    }
}

void Interpreter::run_select(const Step& step) {
    for (size_t index = 0; index < step.result.cells.size(); ++index) {
        const Cell condition = step.operands[0].component(index);
        gather(step, step.result.cells[index], values_.varies(condition), [&](uint32_t lane) {
            return std::optional(step.operands[values_.get(condition, lane) != 0 ? 1 : 2].cells[index]);
        });
        inherit_undefined(step.result.cells[index], condition);
    }
}

void Interpreter::run_extract_dynamic(const Step& step) {
    const Cells vector = step.operands[0].cells;
    const Cell index = step.operands[1].cells[0];
    gather(step, step.result.cells[0], values_.varies(index), [&](uint32_t lane) {
        const uint64_t component = values_.get(index, lane);
        return component < vector.size() ? std::optional(vector[component]) : std::nullopt;
    });
    inherit_undefined(step.result.cells[0], index);
}

void Interpreter::run_insert_dynamic(const Step& step) {
    const Cells vector = step.operands[0].cells;
    const Cell inserted = step.operands[1].cells[0];
    const Cell index = step.operands[2].cells[0];
    for (size_t component = 0; component < vector.size(); ++component) {
        gather(step, step.result.cells[component], values_.varies(index), [&](uint32_t lane) {
            return std::optional(values_.get(index, lane) == component ? inserted : vector[component]);
        });
        inherit_undefined(step.result.cells[component], index);
    }
}

/// A derivative that names no precision is a fine one.
void Interpreter::run_derivative(const Step& step) {
    const Op op = step.op;
    const bool is_coarse = op == Op::DdxCoarse || op == Op::DdyCoarse || op == Op::FwidthCoarse;
    const bool along_x = op != Op::Ddy && op != Op::DdyFine && op != Op::DdyCoarse;
    const bool along_y = op != Op::Ddx && op != Op::DdxFine && op != Op::DdxCoarse;
    const ir::Scalar scalar = step.result.scalar;

    // The lane at the low end of the pair that is subtracted. `axis` is the bit that leads to the other.
    const auto low_lane = [&](uint32_t lane, uint32_t axis) { return lane & ~(is_coarse ? quad_size - 1 : axis); };

    for (size_t component = 0; component < step.result.cells.size(); ++component) {
        const Cell source = step.operands[0].cells[component];
        const auto difference = [&](uint32_t lane, uint32_t axis) {
            const uint32_t low = low_lane(lane, axis);
            return combine(Op::FSub, scalar, values_.get(source, low | axis), values_.get(source, low));
        };
        const auto magnitude = [&](uint32_t lane, uint32_t axis) {
            return combine(Op::FAbs, scalar, difference(lane, axis), 0);
        };
        produce(values_, step.result.cells[component], active_, values_.varies(source), [&](uint32_t lane) {
            return along_x && along_y ? combine(Op::FAdd, scalar, magnitude(lane, 1), magnitude(lane, 2))
                                      : difference(lane, along_x ? 1 : 2);
        });

        if (options_.report_undefined) {
            const auto origin_in = [&](uint32_t lane) {
                return active_.has(lane) ? origins_.get(source, lane) : step.inst.index();
            };
            const auto origin_along = [&](uint32_t lane, uint32_t axis) {
                return std::max(origin_in(low_lane(lane, axis)), origin_in(low_lane(lane, axis) | axis));
            };
            produce(origins_, step.result.cells[component], active_, true, [&](uint32_t lane) {
                return std::max(along_x ? origin_along(lane, 1) : 0, along_y ? origin_along(lane, 2) : 0);
            });
        }
    }
}

}  // namespace sheen::interp
