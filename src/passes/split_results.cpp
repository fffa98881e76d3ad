// Splits a result or parameter that is an aggregate into one for each part, where every jump has the parts to hand.
//
//     %s = if %c {                          %x, %y = if %c {
//         exit (construct %a, %b)               exit %a, %b
//     } else {                        =>    } else {
//         exit (1, 2)                           exit 1, 2
//     }                                     }
//                                           %s = construct %x, %y
//
// That is what an inlined function leaves that returns a struct in several places. Once split, the parts that nothing
// uses are dead code, and so is all that went into them. Vectors stay whole.
//
// Inner constructs go first, so parts pass through a nest of them. It costs one walk, and a bounded number of new
// arguments for each jump.

#include <algorithm>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"
#include "support/compiler.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// No split takes a construct past this many results, or a region past this many parameters.
constexpr size_t max_receivers = 256;

/// The types of the parts, if a merge of these values should be split; else nothing.
SmallVector<TypeId> part_types(const Module& module, Values incoming, size_t receiver_count) {
    const auto is_constructed = [&](ValueId value) { return module[value].op == Op::Construct; };
    const auto has_parts = [&](ValueId value) {
        return is_constructed(value) || module.is_constant(value) || module[value].op == Op::Undef;
    };
    if (std::ranges::none_of(incoming, is_constructed) || !std::ranges::all_of(incoming, has_parts)) {
        return {};
    }

    const TypeId type = module[incoming[0]].type;
    const uint32_t count = module[type].kind == TypeKind::Vector ? 0 : module.part_count(type).value_or(0);
    SmallVector<TypeId> types;
    for (uint32_t index = 0; index < count && receiver_count + count <= max_receivers; ++index) {
        types.push_back(module.types.part(type, index));
    }
    return types;
}

ValueId part_of(Module& module, ValueId value, uint32_t index) {
    if (module[value].op == Op::Undef) {
        return module.undef(module.types.part(module[value].type, index));
    }
    return module.is_constant(value) ? module.constant_part(value, index) : module.operand(value, index);
}

/// Sets the arguments from `first` on to the parts of the one at `position`.
void pass_parts(Module& module, ValueId jump, size_t position, size_t first) {
    for (uint32_t index = 0; first + index < module[jump].operand_count; ++index) {
        module.set_operand(jump, first + index, part_of(module, module.operand(jump, position), index));
    }
}

void rebuild(Module& module, ValueId whole, Values parts, Cursor place) {
    Builder builder(module, place);
    builder.loc = module[whole].loc;
    substitute(module, whole, builder.construct(module[whole].type, parts));
}

SHEEN_NOINLINE void split_parameters(Module& module, RegionId region) {
    const ValueId jump = jump_into(module, region);
    const auto& parameters = module[region].parameters;
    for (size_t position = 0; jump && position < parameters.size(); ++position) {
        const size_t first = parameters.size();
        const ValueId initial_value = module.operand(parameters[position], 0);
        const size_t count = part_types(module, {initial_value, module.operand(jump, position)}, first).size();
        if (count == 0) {
            continue;
        }
        ValueList initial_parts;
        for (uint32_t index = 0; index < count; ++index) {
            initial_parts.push_back(part_of(module, initial_value, index));
        }
        add_parameters(module, region, initial_parts);
        pass_parts(module, jump, position, first);
        rebuild(module, parameters[position], std::span(parameters).subspan(first), Cursor::start(region));
    }
}

SHEEN_NOINLINE void split_results_of(Module& module, ValueId construct) {
    ValueList exits(module.jumps_to(construct));
    exits.erase_if([&](ValueId jump) { return module[jump].op != Op::Exit; });
    for (size_t position = 0; position < module.results(construct).size(); ++position) {
        ValueList incoming;
        for (const ValueId exit : exits) {
            incoming.push_back(module.operand(exit, position));
        }
        const size_t first = module.results(construct).size();
        const SmallVector<TypeId> types = part_types(module, incoming, first);
        if (types.empty()) {
            continue;
        }
        add_results(module, construct, types);
        for (const ValueId exit : exits) {
            pass_parts(module, exit, position, first);
        }
        const std::span<const ValueId> results = module.results(construct);
        rebuild(module, results[position], results.subspan(first), Cursor::after(construct));
    }
    drop_replaced(module, construct);
}

void visit(Module& module, RegionId region) {
    for (const ValueId inst : Instructions(module, region)) {
        if (module[inst].is(Trait::HasRegions)) {
            for (const RegionId nested : module.regions(inst)) {
                visit(module, nested);
                split_parameters(module, nested);
            }
            split_results_of(module, inst);
        }
    }
}

}  // namespace

void split_results(Module& module, const Options& /*options*/) {
    if (!module.may_branch() && !module.may_hold(Op::Loop)) {
        return;
    }
    for (const ValueId function : module.functions) {
        visit(module, module.body(function));
    }
}

}  // namespace sheen::passes
