// Brings the IR to what selection expects. These steps run at every level of optimisation: the chip has no use for a
// pointer to a variable or a resource, and calls are not compiled.

#include "back/nv50/passes.h"
#include "back/nv50/steps.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "library/library.h"
#include "passes/analysis/values.h"
#include "passes/lower/lower.h"
#include "passes/passes.h"

namespace sheen::nv50 {
namespace {

using ir::ValueId;

// clang-format off
constexpr ir::Op from_library[] = {
    ir::Op::Radians, ir::Op::Degrees, ir::Op::Tan, ir::Op::Asin, ir::Op::Acos, ir::Op::Atan, ir::Op::Atan2,
    ir::Op::Exp, ir::Op::Log, ir::Op::Pow, ir::Op::Sinh, ir::Op::Cosh, ir::Op::Tanh,
    ir::Op::Asinh, ir::Op::Acosh, ir::Op::Atanh,
    ir::Op::Fract, ir::Op::FMod, ir::Op::FRem, ir::Op::Step, ir::Op::SmoothStep, ir::Op::Ldexp,
    ir::Op::Length, ir::Op::Distance, ir::Op::Normalize, ir::Op::Cross,
    ir::Op::FaceForward, ir::Op::Reflect, ir::Op::Refract, ir::Op::Determinant, ir::Op::Inverse,
    ir::Op::PackUnorm4x8, ir::Op::PackSnorm4x8, ir::Op::PackUnorm2x16, ir::Op::PackSnorm2x16, ir::Op::PackHalf2x16,
    ir::Op::UnpackUnorm4x8, ir::Op::UnpackSnorm4x8, ir::Op::UnpackUnorm2x16, ir::Op::UnpackSnorm2x16,
    ir::Op::UnpackHalf2x16,
    ir::Op::BitCount, ir::Op::BitReverse, ir::Op::FindLsb, ir::Op::FindUMsb, ir::Op::FindSMsb,
};

constexpr auto clean_up = passes::sequence(
    "localise", "promote", "split-results", "simplify", "dead-code", "tables", "split-variables", "promote",
    "early-exits", "share-differences", "selects", "simplify", "dead-code", "narrow-loads");
// clang-format on

bool link_bodies(ir::Module& module, std::span<const ir::Op> lacking, Diagnostics& diagnostics) {
    Diagnostics missing;
    const bool is_complete = library::link_bodies(module, lacking, missing);
    if (!is_complete) {
        diagnostics.error(missing.all()[0].loc, "{}this built-in function for this type", refusal_prefix);
    }
    return is_complete;
}

/// Selection takes vectors and matrices apart as it goes, and follows any exit.
constexpr passes::TargetInfo target_info = {
    .has_specialization = false,
    .has_calls = false,
    .reads_outputs = false,
    .lacking = from_library,
    .link_bodies = link_bodies,
};

/// A discarded thread runs on unless it is made to exit.
struct Discards {
    ir::ValueList kills;
    ir::ValueList idle_demotes;  ///< Those that no derivative can follow.
    bool has_loops = false;
};

Discards find_discards(const ir::Module& module, ValueId function) {
    Discards found;
    for (const ValueId outermost : ir::Instructions(module, module.body(function))) {
        // A loop may bring a derivative round again, so each outermost construct is judged as a whole.
        bool is_convergent = false;
        const auto note = [&](ValueId value) {
            const ir::Op op = module[value].op;
            found.has_loops = found.has_loops || op == ir::Op::Loop;
            if (op == ir::Op::Kill || op == ir::Op::Terminate) {
                found.kills.push_back(value);
            } else if (op == ir::Op::Demote) {
                found.idle_demotes.push_back(value);
            } else {
                is_convergent = is_convergent || module[value].traits().has(ir::Trait::Convergent);
            }
        };
        note(outermost);
        if (module[outermost].is(ir::Trait::HasRegions)) {
            for (const ir::RegionId region : module.regions(outermost)) {
                ir::walk(module, region, note);
            }
        }
        if (is_convergent) {
            found.idle_demotes.clear();
        }
    }
    return found;
}

void run_on_after(ir::Module& module, ValueId kill) {
    const ValueId construct = module.enclosing(kill);
    if (module[construct].op != ir::Op::If || module.jumps_to(construct).empty()) {
        return;
    }
    ir::ValueList arguments;
    for (const ValueId result : module.results(construct)) {
        arguments.push_back(module.undef(module[result].type));
    }
    ir::Builder builder(module, ir::Cursor::end(module[kill].parent));
    builder.loc = module[kill].loc;
    ir::erase(module, kill);
    builder.emit(ir::Op::Demote, {}, {});
    builder.exit(construct, arguments);
}

void stop_at(ir::Module& module, ValueId demote) {
    const ir::RegionId region = module[demote].parent;
    ir::extract(module, ir::Cursor::before(demote), ir::Cursor::end(region));
    ir::Builder(module, ir::Cursor::end(region)).emit(ir::Op::Terminate, {}, {});
}

/// Running on needs no branch. But a loop might never let the thread go, so there it exits unless its quad needs it.
void settle_discards(ir::Module& module, ValueId function) {
    const Discards discards = find_discards(module, function);
    if (!discards.has_loops) {
        for (const ValueId kill : discards.kills) {
            run_on_after(module, kill);
        }
        return;
    }

    // From the last, since each deletes what follows it.
    for (size_t index = discards.idle_demotes.size(); index-- > 0;) {
        stop_at(module, discards.idle_demotes[index]);
    }
}

/// Each becomes a move, and N variables that are live across N cases make N squared of them.
void limit_values_passed(const ir::Module& module, Refusals& refusals) {
    constexpr size_t most = 100'000;
    size_t passed = 0;
    ir::walk(module, module.body(module.entry_points[0].function), [&](ValueId inst) {
        for (const ValueId operand : module[inst].is(ir::Trait::Jump) ? module.operands(inst) : ir::Values()) {
            passed += std::max(passes::component_count(module, operand), 1U);
        }
    });
    if (passed > most) {
        refusals.refuse(format_text("room for more than {} values that branches pass on", most));
    }
}

}  // namespace

Defaults prepare(passes::Runner& runner, const Options& options, Refusals& refusals) {
    const passes::Options pass_options{.strict_floats = options.strict_floats,
                                       .subtraction_sets_flags = !options.disabled.has(Optimisation::ComparisonPre),
                                       .lacking = from_library};
    ir::Module& module = runner.module;

    Defaults defaults = passes::lower_data(runner, target_info, pass_options);
    if (!runner.has_failed() && module.functions.size() > 1) {
        refusals.refuse("calls, and this shader is too large to inline");
    }
    runner.run(clean_up, pass_options);
    if (!runner.has_failed()) {
        limit_values_passed(module, refusals);
    }
    runner.run(steps::discards, [&] { settle_discards(module, module.entry_points[0].function); });
    return defaults;
}

}  // namespace sheen::nv50
