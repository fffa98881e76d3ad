// One forward walk that folds, rewrites and numbers values, forwards loads, and drops control flow that decides
// nothing.
//
//     %a = iadd %x, 0
//     %b = imul %a, %y                      %b = imul %x, %y
//     if (ieq 1, 1) {                 =>    store %out, %b
//         store %out, (imul %y, %x)
//     }
//
// Operands come before their users, so each instruction is seen once, with its operands already at their simplest.
// rewriter.h has the steps for a value, rule.h the algebra and loads.h the rules for memory. This file has the walk and
// the control flow.
//
// No work moves. An instruction is only ever replaced by a value that is in scope, and so has been computed on every
// path here, or by new instructions in its own place. A convergent one is only merged with another in the same stretch
// of straight code, which the same invocations run.
//
// The cost is linear: rewrites go to a bounded depth, and nothing is walked twice. What is left unused is for
// `dead-code` to remove.

#include <algorithm>

#include "ir/edit.h"
#include "passes/passes.h"
#include "passes/simplify/loads.h"
#include "passes/simplify/rewriter.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// The value that a condition has for as long as the walk is inside a region.
struct Fact {
    RegionId region;
    bool truth = false;
};

class Simplifier {
public:
    Simplifier(Module& module, const Options& options)
        : module_(module), rewriter_(module, options), memory_(rewriter_) {}

    void run(ValueId function) {
        rewriter_.function_body = module_.body(function);
        visit(rewriter_.function_body);
    }

private:
    void visit(RegionId region) {
        rewriter_.scope.enter(region);
        rewriter_.cross_control_flow();

        ValueId inst = module_[region].first;
        while (inst) {
            if (!module_[inst].is(Trait::HasRegions)) {
                visit_instruction(std::exchange(inst, module_[inst].next));
                continue;
            }
            const ValueId previous = module_[inst].previous;
            if (open_up(inst)) {
                inst = previous ? module_[previous].next : module_[region].first;
                continue;
            }
            visit_construct(inst);
            inst = close(inst);
        }

        rewriter_.cross_control_flow();
        rewriter_.scope.leave(region);
    }

    [[gnu::noinline]] void visit_instruction(ValueId inst) {
        const Op op = module_[inst].op;
        const Traits traits = module_[inst].traits();
        apply_facts(inst);

        if (op == Op::Load) {
            memory_.visit_load(inst);
        } else if (op == Op::Store) {
            memory_.visit_store(inst);
        } else if (traits.has({Trait::Reads, Trait::Writes})) {
            memory_.visit_effect(inst);
            if (traits.has_all({Trait::Writes, Trait::Convergent})) {
                rewriter_.cross_control_flow();
            }
        } else if (!traits.has({Trait::Distinct, Trait::Terminator}) && !module_[inst].flags.has(Flag::Volatile)) {
            rewriter_.simplify(inst);
        }
    }

    // Conditions that are known.

    void learn(ValueId condition, bool truth, RegionId region) {
        if (!rewriter_.scope.is_open(facts_.get(condition).region)) {
            facts_[condition] = {region, truth};
        }
    }

    void apply_facts(ValueId inst) {
        const Op op = module_[inst].op;
        const size_t count =
            op == Op::And || op == Op::Or ? 2 : (op == Op::If || op == Op::Select || op == Op::Not ? 1 : 0);
        for (size_t position = 0; position < count; ++position) {
            const Fact fact = facts_.get(module_.operand(inst, position));
            if (rewriter_.scope.is_open(fact.region)) {
                rewriter_.set_operand(inst, position, module_.boolean(fact.truth));
            }
        }
    }

    // Before a construct is walked.

    /// Drops the regions that cannot run. Gives true if the rest could then take the construct's place.
    [[gnu::noinline]] bool open_up(ValueId construct) {
        apply_facts(construct);
        const Op op = module_[construct].op;
        if (op == Op::If) {
            while (module_[module_.operand(construct, 0)].op == Op::Not) {
                rewriter_.set_operand(construct, 0, module_.operand(module_.operand(construct, 0), 0));
                swap_branches(module_, construct);
            }
        }
        if (const RegionId only = only_region_entered(construct)) {
            absorb_fallthroughs(module_, only);
            collapse_to_block(module_, construct, only);
        }
        drop_unchanged_parameters(construct);
        return module_[construct].op == Op::Block && dissolve_block(module_, construct);
    }

    RegionId only_region_entered(ValueId construct) const {
        const Op op = module_[construct].op;
        const std::span<const RegionId> regions = module_.regions(construct);
        if (op == Op::Block || op == Op::Loop) {
            return op == Op::Loop && !jump_into(module_, regions[0]) ? regions[0] : RegionId();
        }

        const Inst& selector = module_[module_.operand(construct, 0)];
        if (selector.op != Op::Constant) {
            return regions.size() == 1 ? regions[0] : RegionId();
        }
        if (op == Op::If) {
            return regions[selector.bits != 0 ? 0 : 1];
        }
        const auto listed = std::ranges::find_if(regions, [&](RegionId region) {
            return std::ranges::count(module_[region].case_values, selector.bits) > 0;
        });
        return listed != regions.end()
                   ? *listed
                   : *std::ranges::find_if(regions, [&](RegionId region) { return module_[region].is_default; });
    }

    /// A parameter that is only ever passed itself or its initial value has that value.
    void drop_unchanged_parameters(ValueId construct) {
        for (const RegionId region : module_.regions(construct)) {
            const ValueId jump = jump_into(module_, region);
            const auto& parameters = module_[region].parameters;
            for (size_t index = 0; index < parameters.size(); ++index) {
                const ValueId initial_value = module_.operand(parameters[index], 0);
                const ValueId passed = jump ? module_.operand(jump, index) : initial_value;
                if (passed == parameters[index] || passed == initial_value) {
                    rewriter_.replace(parameters[index], initial_value);
                }
            }
        }
        drop_replaced(module_, construct);
    }

    void visit_construct(ValueId construct) {
        if (module_[construct].op == Op::Loop) {
            memory_.enter_loop(construct);
        }
        for (const RegionId region : module_.regions(construct)) {
            if (module_[construct].op == Op::If) {
                learn(module_.operand(construct, 0), module_[region].position == 0, region);
            }
            visit(region);
        }
    }

    // After a construct is walked.

    /// Simplifies what the construct gives, and gives the next instruction to walk.
    [[gnu::noinline]] ValueId close(ValueId construct) {
        ValueList exits(module_.jumps_to(construct));
        exits.erase_if([&](ValueId jump) { return module_[jump].op != Op::Exit; });
        if (exits.empty()) {
            if (module_[module_[construct].next].op != Op::Unreachable) {
                insert(module_, module_.create(Op::Unreachable, {}, {}), Cursor::after(construct));
            }
        } else {
            simplify_results(construct, exits);
        }
        drop_unchanged_parameters(construct);

        // If only one branch comes out, what follows knows the condition.
        const RegionId source = exits.size() == 1 ? module_[exits[0]].parent : RegionId();
        if (module_[construct].op == Op::If && module_[source].owner == construct) {
            learn(module_.operand(construct, 0), module_[source].position == 0, module_[construct].parent);
        }

        const ValueId next = module_[construct].next;
        if (module_[construct].op == Op::Loop && !jump_into(module_, module_.body(construct))) {
            collapse_to_block(module_, construct, module_.body(construct));
        }
        if (module_[construct].op == Op::Block) {
            dissolve_block(module_, construct);
        }
        return module_[next].op == Op::Replaced ? ValueId() : next;
    }

    void simplify_results(ValueId construct, Values exits) {
        const std::span<const ValueId> results = module_.results(construct);
        ValueList incoming;
        for (size_t index = 0; index < results.size(); ++index) {
            incoming.clear();
            for (const ValueId exit : exits) {
                incoming.push_back(module_.operand(exit, index));
            }
            if (const ValueId common = rewriter_.scope.common_value(incoming)) {
                rewriter_.replace(results[index], common);
            } else {
                rewriter_.lanes.note_merge(results[index], incoming, rewriter_.scope);
            }
        }
    }

    Module& module_;
    Rewriter rewriter_;
    MemoryContents memory_;
    SideTable<ValueId, Fact> facts_;
};

}  // namespace

void simplify(Module& module, const Options& options) {
    Simplifier simplifier(module, options);
    for (const ValueId function : module.functions) {
        simplifier.run(function);
    }
}

}  // namespace sheen::passes
