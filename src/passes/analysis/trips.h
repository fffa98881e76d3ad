// How often a loop runs, found by running just the part of it that decides.
//
// That part may be any pure computation on the loop's parameters, so counters that double, count down, are floats or
// sit in a vector need no rules of their own, and wrapping and rounding are those of the program itself.
#pragma once

#include <optional>
#include <vector>

#include "ir/module.h"
#include "passes/analysis/values.h"

namespace sheen::passes {

/// An if in a loop's own region with one branch that never comes back to it.
struct ExitTest {
    ir::ValueId branch;
    bool leaves_when = true;
};

/// The loop repeats at most `count` times, and on the trip after that it is sure to be left at `last_test`.
struct Trips {
    uint32_t count = 0;
    ExitTest last_test;
    ir::ValueList counters;  ///< The parameters that are constants on every one of those trips.
};

class TripCounter {
public:
    explicit TripCounter(ir::Module& module) : module_(module), foreign_floats_(has_foreign_floats(module)) {}

    /// Nothing if the loop may repeat more than `most` times. Each trip tried costs a bounded number of steps for each
    /// test and parameter.
    std::optional<Trips> count(ir::ValueId loop, uint32_t most);

    /// What `value` comes to, if it is a short computation on constants; otherwise itself.
    ir::ValueId folded(ir::ValueId value);

private:
    struct Known {
        ir::ValueId constant;
        uint32_t trip = 0;
    };

    ir::ValueId evaluate(ir::ValueId value, uint32_t depth = 0);
    ir::ValueId chosen_for(ir::ValueId result, uint32_t depth);

    ir::Module& module_;
    bool foreign_floats_;
    SideTable<ir::ValueId, Known> known_;
    uint32_t trip_ = 0;  ///< Numbers the trips of all loops, so that nothing has to be forgotten between them.
};

}  // namespace sheen::passes
