#include "passes/analysis/trips.h"

#include <algorithm>

#include "ir/edit.h"
#include "ir/fold.h"
#include "ir/walk.h"

namespace sheen::passes {

using namespace ir;

namespace {

constexpr size_t max_tests = 4;
constexpr uint32_t max_depth = 8;

SmallVector<ExitTest, max_tests> find_exit_tests(Module& module, RegionId body) {
    SmallVector<ExitTest, max_tests> tests;
    for (const ValueId inst : Instructions(module, body)) {
        if (module[inst].op != Op::If || tests.size() == max_tests) {
            continue;
        }
        const std::span<const ValueId> exits = module.jumps_to(inst);
        if (exits.size() == 1 && module.enclosing(exits[0]) == inst) {
            tests.push_back({inst, module[module[exits[0]].parent].position == 1});
        }
    }
    return tests;
}

}  // namespace

std::optional<Trips> TripCounter::count(ValueId loop, uint32_t most) {
    const RegionId body = module_.body(loop);
    const ValueId repeat = jump_into(module_, body);
    const SmallVector<ExitTest, max_tests> tests = find_exit_tests(module_, body);
    const Values parameters = module_[body].parameters;

    ++trip_;
    ValueList values;
    for (const ValueId parameter : parameters) {
        values.push_back(evaluate(module_.operand(parameter, 0)));
    }

    for (uint32_t count = 0; count <= most && repeat; ++count) {
        Trips trips{.count = count};
        ++trip_;
        for (size_t index = 0; index < parameters.size(); ++index) {
            known_[parameters[index]] = {values[index], trip_};
            if (values[index]) {
                trips.counters.push_back(parameters[index]);
            }
        }

        bool is_any_decided = false;
        for (const ExitTest& test : tests) {
            const ValueId outcome = evaluate(module_.operand(test.branch, 0));
            if (outcome == module_.boolean(test.leaves_when)) {
                trips.last_test = test;
                return trips;
            }
            is_any_decided = is_any_decided || outcome;
        }
        // A test such as `i < 4 && more` is undecided until its last trip, so any counter is reason to go on.
        if (tests.empty() || (!is_any_decided && trips.counters.empty())) {
            break;
        }
        for (size_t index = 0; index < parameters.size(); ++index) {
            values[index] = values[index] ? evaluate(module_.operand(repeat, index)) : ValueId();
        }
    }
    return std::nullopt;
}

ValueId TripCounter::folded(ValueId value) {
    ++trip_;
    const ValueId constant = evaluate(value);
    return constant ? constant : value;
}

/// The constant that `value` is on this trip; none if that is not known.
ValueId TripCounter::evaluate(ValueId value, uint32_t depth) {
    const Inst& inst = module_[value];
    if (module_.is_constant(value) || inst.op == Op::Literal) {
        return value;
    }
    if (const Known known = known_.get(value); known.trip == trip_) {
        return known.constant;
    }
    if (inst.op == Op::Result && depth < max_depth) {
        const ValueId constant = evaluate(chosen_for(value, depth), depth + 1);
        known_[value] = {constant, trip_};
        return constant;
    }
    if (!inst.parent || depth == max_depth || inst.traits().has({Trait::Reads, Trait::Convergent, Trait::Distinct}) ||
        !module_.decorations_of(value).empty() || (foreign_floats_ && is_float(module_[inst.type].scalar))) {
        return {};
    }

    ValueList operands;
    for (const ValueId operand : module_.operands(value)) {
        operands.push_back(evaluate(operand, depth + 1));
    }
    ValueId constant = fold(module_, inst.op, inst.type, operands);
    if (inst.op == Op::And || inst.op == Op::Or) {
        const ValueId decisive = module_.boolean(inst.op == Op::Or);
        constant = std::ranges::count(operands, decisive) > 0 ? decisive : constant;
    }
    known_[value] = {constant, trip_};
    return constant;
}

/// What an if gives for one of its results on this trip, as for `i < 4 && ready()`; none if that is not known.
ValueId TripCounter::chosen_for(ValueId result, uint32_t depth) {
    const ValueId branch = module_[result].owner();
    const ValueId outcome = module_[branch].op == Op::If ? evaluate(module_.operand(branch, 0), depth + 1) : ValueId();
    const std::span<const ValueId> exits = outcome ? module_.jumps_to(branch) : Values();
    if (!outcome || !std::ranges::all_of(exits, [&](ValueId exit) { return module_.enclosing(exit) == branch; })) {
        return {};
    }

    const ValueId last = module_[module_.regions(branch)[module_[outcome].bits != 0 ? 0 : 1]].last;
    const std::span<const ValueId> results = module_.results(branch);
    const auto position = static_cast<size_t>(std::ranges::find(results, result) - results.begin());
    return std::ranges::count(exits, last) > 0 ? module_.operand(last, position) : ValueId();
}

}  // namespace sheen::passes
