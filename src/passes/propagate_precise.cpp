// Marks every computation that feeds a precise or invariant value.
//
//     %p = variable precise                 %p = variable precise
//     %m = fmul %a, %b                      %m = fmul precise %a, %b
//     store %t, %m                    =>    store %t, %m
//     %s = fadd (load %t), %c               %s = fadd precise (load %t), %c
//     store %p, %s                          store %p, %s
//
// It runs before anything rewrites floats or removes the variables that carry the flag. From then on an instruction's
// own flag says all.
//
// The marks are a superset of what is needed, and a flag only restricts. A variable is one place, whatever part of it
// is accessed and whenever; a function is marked for all of its callers; a pointer parameter is the same place as every
// argument for it. Conditions count, since another branch would give another result.
//
// A module with nothing precise costs one scan of its flags. Otherwise the cost is linear.

#include <algorithm>

#include "ir/walk.h"
#include "passes/analysis/marker.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

bool is_invariant(const Module& module, ValueId global) {
    const auto says_invariant = [](const Decorations& decorations) {
        return find_decoration(decorations, spv::Decoration::Invariant) != nullptr;
    };

    const Type& pointer = module.type_of(global);
    if (pointer.kind != TypeKind::Pointer || pointer.storage != spv::StorageClass::Output) {
        return false;
    }
    const TypeId block = module.types.without_arrays(pointer.element);
    return says_invariant(module.decorations_of(global)) ||
           (module[block].kind == TypeKind::Struct &&
            std::ranges::any_of(module.types.definition(block).members, says_invariant, &Member::decorations));
}

std::vector<ValueId> find_seeds(const Module& module) {
    std::vector<ValueId> seeds;
    for (uint32_t index = 1; index < module.value_count(); ++index) {
        const Inst& inst = module[ValueId(index)];
        if (inst.flags.has(Flag::Precise) && inst.op != Op::Replaced) {
            seeds.emplace_back(index);
        }
    }
    std::ranges::copy_if(module.globals, std::back_inserter(seeds),
                         [&](ValueId global) { return is_invariant(module, global); });
    return seeds;
}

void link_call(const Module& module, ValueId call, Marker& marker) {
    const std::span<const ValueId> operands = module.operands(call);
    const auto& parameters = module[module.body(operands[0])].parameters;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const ValueId argument = operands[index + 1];
        marker.add_dependence(parameters[index], argument);
        if (module.type_of(argument).kind == TypeKind::Pointer) {
            marker.add_dependence(root_of(module, argument), parameters[index]);
        }
    }
}

/// Gives each function a token that stands for all the values that it returns. The function's own mark cannot serve:
/// anything marked inside it sets that.
SideTable<ValueId, ValueId> link_returns(Module& module, Marker& marker) {
    SideTable<ValueId, ValueId> tokens;
    for (const ValueId function : module.functions) {
        if (!module[function].type) {
            continue;
        }
        const ValueId token = tokens[function] = module.create(Op::Undef, {}, {});
        for (const ValueId jump : module.jumps_to(function)) {
            marker.add_dependence(token, module.operand(jump, 0));
        }
        if (module[function].flags.has(Flag::Precise)) {
            marker.mark(token);
        }
    }
    return tokens;
}

}  // namespace

void propagate_precise(Module& module, const Options& /*options*/) {
    const std::vector<ValueId> seeds = find_seeds(module);
    if (seeds.empty()) {
        return;
    }

    Marker marker(module);
    const SideTable<ValueId, ValueId> returned = link_returns(module, marker);
    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            if (module[inst].op == Op::Store) {
                marker.add_dependence(root_of(module, module.operand(inst, 0)), inst);
            } else if (module[inst].op == Op::Call) {
                marker.add_dependence(inst, returned.get(module.operand(inst, 0)));
                link_call(module, inst, marker);
            }
        });
    }

    for (const ValueId seed : seeds) {
        if (module[seed].op == Op::Store) {
            marker.mark(module.operand(seed, 1));  // Not the place stored to, which may hold other things as well.
        } else {
            marker.mark(seed);
        }
    }
    marker.propagate();

    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            const Op op = module[inst].op;
            if (marker.is_marked(inst) && module.type_of(inst).is_numeric() && op != Op::Load && op != Op::Call) {
                module[inst].flags |= Flag::Precise;
            }
        });
    }
}

}  // namespace sheen::passes
