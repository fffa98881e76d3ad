// Turns a few early exits from a block, as inlined returns leave them, into nested ifs, so that the block can go.
// Early returns from a function go the same way.
//
//     %r = block {                          %r = if %c {
//         if %c { exit block %a }               exit %a
//         %b = ...                    =>    } else {
//         exit block %b                         %b = ...
//     }                                         exit %b
//                                           }
//
// What follows such an if is run only by those invocations that reach its one exit, so it may stand in place of
// that exit. They are the same invocations in both places, and all meet again at once, so convergent operations are
// unaffected. The if is then last in the block, and gives the block's results itself.
//
// A block with many exits stays, since one merge is smaller than a nest of them; so does one that would nest deeply.
// It costs one walk, and each instruction moves a bounded number of times for each block around it.

#include <algorithm>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

constexpr size_t max_exits = 5;
constexpr uint32_t max_nested_depth = 64;

class ExitNester {
public:
    explicit ExitNester(Module& module) : module_(module) {}

    /// Gives how deeply constructs may nest inside the region afterwards.
    uint32_t visit(RegionId region, uint32_t depth) {
        uint32_t height = 0;
        for (ValueId inst = module_[region].first; inst;) {
            const ValueId current = std::exchange(inst, module_[inst].next);
            if (!module_[current].is(Trait::HasRegions)) {
                continue;
            }
            uint32_t own_height = 0;
            for (const RegionId nested : module_.regions(current)) {
                own_height = std::max(own_height, visit(nested, depth + 1) + 1);
            }
            const bool is_candidate = module_[current].op == Op::Block && depth + own_height < max_nested_depth;
            if (const uint32_t count = is_candidate ? count_ifs_to_nest(current) : 0; count > 0) {
                own_height += count;
                nest(module_.body(current), current);
                dissolve_block(module_, current);
            }
            height = std::max(height, own_height);
        }
        return height;
    }

    /// A function's returns become exits from a block around its body, which is then nested like any other.
    void visit_function(ValueId function) {
        const RegionId body = module_.body(function);
        if (visit(body, 0) >= max_nested_depth || count_ifs_to_nest(function) == 0) {
            return;
        }

        const TypeId type = module_[function].type;
        Fragment code = extract_all(module_, body);
        Builder builder(module_, Cursor::end(body));
        const ValueId block = builder.block({&type, type ? 1U : 0U});
        std::move(code).reinsert(Cursor::end(module_.body(block)));
        for (const ValueId jump : ValueList(module_.jumps_to(function))) {
            retarget(module_, jump, block);
        }
        builder.exit(function, module_.results(block));

        count_ifs_to_nest(block);
        nest(module_.body(block), block);
        dissolve_block(module_, block);
    }

private:
    bool exits(RegionId region, ValueId target) const {
        const Inst& last = module_[module_[region].last];
        return last.op == Op::Exit && last.target() == target;
    }

    /// The branch through which control comes out of an if, provided that its last instruction is the only way.
    RegionId continuing_branch(ValueId branch) {
        const std::span<const ValueId> jumps = module_.jumps_to(branch);
        const RegionId source = jumps.size() == 1 ? module_[jumps[0]].parent : RegionId();
        return module_[source].owner == branch ? source : RegionId();
    }

    /// How many ifs stand between the block and its exits. It is 0 if anything else does, or if control can come out of
    /// one of them in two ways.
    uint32_t count_ifs_to_nest(ValueId block) {
        const ValueList jumps(module_.jumps_to(block));
        if (jumps.size() > max_exits) {
            return 0;
        }
        uint32_t count = 0;
        for (const ValueId jump : jumps) {
            for (ValueId around = module_.enclosing(jump); around != block; around = module_.enclosing(around)) {
                if (module_[around].op != Op::If || !(module_.jumps_to(around).empty() || continuing_branch(around))) {
                    return 0;
                }
                count += std::exchange(holds_exit_[around], block) != block ? 1 : 0;
            }
        }
        return count;
    }

    /// Leaves `block` with one exit in `region`, as its last instruction. Gives false if the region has none.
    bool nest(RegionId region, ValueId block) {
        ValueId branch = module_[region].first;
        while (branch && holds_exit_.get(branch) != block) {
            branch = module_[branch].next;
        }
        if (!branch) {
            return exits(region, block);
        }

        take_in_the_rest(branch);
        SmallVector<TypeId> types;
        for (const ValueId result : module_.results(block)) {
            types.push_back(module_[result].type);
        }
        add_results(module_, branch, types);
        for (const RegionId nested : module_.regions(branch)) {
            if (nest(nested, block)) {
                retarget(module_, module_[nested].last, branch);
            }
        }
        Builder(module_, Cursor::end(region)).exit(block, module_.results(branch));
        return true;
    }

    /// Moves all that follows an if to where its one exit is. That leaves it without results, and its region open.
    void take_in_the_rest(ValueId branch) {
        const RegionId continuing = continuing_branch(branch);
        const ValueId exit = module_[continuing].last;
        const std::span<const ValueId> results = module_.results(branch);
        for (size_t index = 0; index < results.size(); ++index) {
            substitute(module_, results[index],
                       exit ? module_.operand(exit, index) : module_.undef(module_[results[index]].type));
        }
        drop_replaced(module_, branch);

        Fragment rest = extract(module_, Cursor::after(branch), Cursor::end(module_[branch].parent));
        if (continuing) {
            std::move(rest).reinsert(Cursor::before(exit));
        }
    }

    Module& module_;
    SideTable<ValueId, ValueId> holds_exit_;  ///< For an if, the block that something inside it exits.
};

}  // namespace

void nest_early_exits(Module& module, const Options& /*options*/) {
    if (!module.may_hold(Op::If)) {
        return;
    }
    ExitNester nester(module);
    for (const ValueId function : module.functions) {
        nester.visit_function(function);
    }
}

}  // namespace sheen::passes
