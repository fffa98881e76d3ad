// Structured control flow under a mask.
//
// A region runs until no lane is active. An exit moves the active lanes to those that wait at the end of its target,
// and they all go on together from there. A step may leave anything in its result for an inactive lane: that lane can
// only get at the value through an exit's arguments, and those are merged lane by lane.

#include "run/interp/lane_loops.h"

namespace sheen::interp {
namespace {

/// Regions and calls together, which take room on the host's stack.
constexpr uint32_t max_depth = 4000;

}  // namespace

void Interpreter::execute(const Step& step) {
    switch (step.action) {
    case Action::Construct:
        return run_construct(step);
    case Action::Call:
        return run_call(step);
    case Action::Exit:
        return run_exit(step);
    case Action::Copy:
        return copy(step.result.cells, step.operands[0].cells);
    case Action::Kill:
        alive_ = alive_.without(active_);
        active_ = {};
        return;
    case Action::Demote:
        helpers_ |= active_;
        return;
    case Action::IsHelper:
        return produce(values_, step.result.cells[0], active_, true, [&](uint32_t lane) { return helpers_.has(lane); });
    case Action::Unreachable:
        return fail(step.inst, "control reaches a place that is marked as unreachable");

    case Action::Componentwise:
        return run_componentwise(step);
    case Action::Evaluate:
        return run_evaluate(step);
    case Action::Select:
        return run_select(step);
    case Action::ExtractDynamic:
        return run_extract_dynamic(step);
    case Action::InsertDynamic:
        return run_insert_dynamic(step);
    case Action::Derivative:
        return run_derivative(step);

    case Action::Declare:
        return make_undefined(step.result.cells, step.inst);
    case Action::Access:
        return run_access(step);
    case Action::Load:
        return run_load(step);
    case Action::Store:
        return run_store(step);
    case Action::Atomic:
        return run_atomic(step);
    case Action::ArrayLength:
        return run_array_length(step);
    case Action::InterpolateAtOffset:
        return run_interpolate_at_offset(step);

    case Action::Subgroup:
        return run_subgroup(step);
    case Action::Image:
        return run_image(step);
    }
}

/// Lanes are still active afterwards only if the region ended in a repeat or a fallthrough.
void Interpreter::run_region(const RegionPlan& region) {
    if (++depth_ > max_depth) {
        fail(region.region->owner, format_text("calls and constructs are nested more than {} deep", max_depth));
    }
    for (const Step& step : region.steps) {
        if (fault_ || active_.empty()) {
            break;
        }
        execute(step);
    }
    --depth_;
}

void Interpreter::run_construct(const Step& step) {
    const ConstructPlan& construct = plan_.constructs[step.construct];
    arrived_[step.construct] = {};
    if (!step.operands.empty()) {
        require_defined(step, step.operands[0].cells, active_.without(helpers_), "decides a branch");
    }
    if (fault_) {
        return;
    }

    if (step.op == ir::Op::If) {
        run_if(step, construct);
    } else if (step.op == ir::Op::Switch) {
        run_switch(step, construct);
    } else if (step.op == ir::Op::Loop) {
        run_loop(step, construct.regions[0]);
    } else {
        run_region(construct.regions[0]);
    }
    active_ = arrived_[step.construct];
}

void Interpreter::run_if(const Step& step, const ConstructPlan& construct) {
    const Cell condition = step.operands[0].cells[0];
    if (!values_.varies(condition)) {
        return run_region(construct.regions[values_.get(condition, 0) != 0 ? 0 : 1]);
    }

    LaneSet otherwise;
    for (const uint32_t lane : active_) {
        if (values_.get(condition, lane) == 0) {
            otherwise.add(lane);
        }
    }
    active_ = active_.without(otherwise);
    run_region(construct.regions[0]);
    active_ = otherwise;
    run_region(construct.regions[1]);
}

void Interpreter::run_loop(const Step& step, const RegionPlan& body) {
    copy(body.parameters, body.initial_values);
    run_region(body);
    retire_idle_helpers();
    while (!fault_ && !active_.empty()) {
        if (++repeats_ > options_.step_limit) {
            return fail(step.inst, format_text("loops have repeated more than {} times", options_.step_limit));
        }
        run_region(body);
        retire_idle_helpers();
    }
}

/// A quad of nothing but helpers has no effect, and shaders count on its leaving a loop that it would never end.
void Interpreter::retire_idle_helpers() {
    if (!helpers_.empty()) {
        const LaneSet idle = active_.without(survivors().whole_quads());
        alive_ = alive_.without(idle);
        active_ = active_.without(idle);
    }
}

void Interpreter::run_switch(const Step& step, const ConstructPlan& construct) {
    const Cell selector = step.operands[0].cells[0];
    const LaneSet all = active_;
    const auto lanes_listed_by = [&](const RegionPlan& region) {
        const auto is_listed = [&](uint32_t lane) {
            const std::span<const uint64_t> values = region.region->case_values;
            return std::ranges::find(values, values_.get(selector, lane)) != values.end();
        };
        if (!values_.varies(selector)) {
            return is_listed(0) ? all : LaneSet();
        }
        LaneSet listed;
        for (const uint32_t lane : all) {
            if (is_listed(lane)) {
                listed.add(lane);
            }
        }
        return listed;
    };

    active_ = {};
    for (const RegionPlan& region : construct.regions) {
        LaneSet entering = lanes_listed_by(region);
        if (region.region->is_default) {
            LaneSet listed;
            for (const RegionPlan& other : construct.regions) {
                listed |= lanes_listed_by(other);
            }
            entering |= all.without(listed);
        }

        if (active_.empty()) {
            copy(region.parameters, region.initial_values);
        } else {
            merge(region.parameters, region.initial_values, entering);
        }
        active_ |= entering;
        run_region(region);
    }
}

void Interpreter::run_call(const Step& step) {
    const ConstructPlan& function = plan_.constructs[step.construct];
    arrived_[step.construct] = {};
    copy(function.regions[0].parameters, step.operands[0].cells);
    run_region(function.regions[0]);

    active_ = arrived_[step.construct];
    if (!active_.empty()) {
        copy(step.result.cells, function.results);
    }
}

void Interpreter::run_exit(const Step& step) {
    const Cells results = plan_.constructs[step.construct].results;
    LaneSet& arrived = arrived_[step.construct];
    if (arrived.empty()) {
        copy(results, step.operands[0].cells);
    } else {
        merge(results, step.operands[0].cells, active_);
    }
    arrived |= active_;
    active_ = {};
}

void Interpreter::copy(Cells to, Cells from) {
    for (size_t index = 0; index < to.size(); ++index) {
        values_.copy(to[index], from[index]);
        if (options_.report_undefined) {
            origins_.copy(to[index], from[index]);
        }
    }
}

void Interpreter::merge(Cells to, Cells from, const LaneSet& lanes) {
    for (size_t index = 0; index < to.size(); ++index) {
        values_.merge(to[index], from[index], lanes);
        if (options_.report_undefined) {
            origins_.merge(to[index], from[index], lanes);
        }
    }
}

}  // namespace sheen::interp
