// The state that the parts of `simplify` share, and the steps that every value goes through.
#pragma once

#include <vector>

#include "ir/module.h"
#include "passes/analysis/lanes.h"
#include "passes/analysis/marker.h"
#include "passes/analysis/scope.h"
#include "passes/analysis/values.h"
#include "passes/pipeline.h"
#include "passes/simplify/rule.h"

namespace sheen::passes {

class Rewriter {
public:
    Rewriter(ir::Module& target, const Options& options);

    ir::Module& module;
    Scope scope;
    Lanes lanes;
    TypeContents contents;

    ir::RegionId function_body;  ///< Of the function that is being walked.

    /// Folds, rewrites and numbers an instruction that touches no memory. Gives what stands for it afterwards.
    ir::ValueId simplify(ir::ValueId inst);

    /// A new instruction that goes before `anchor` and takes its flags and location. It is not simplified.
    ir::ValueId emit(ir::ValueId anchor, ir::Op op, ir::TypeId type, ir::Values operands);

    /// The same, simplified.
    ir::ValueId make(ir::ValueId anchor, ir::Op op, ir::TypeId type, ir::Values operands) {
        return simplify(emit(anchor, op, type, operands));
    }

    void replace(ir::ValueId value, ir::ValueId replacement);

    /// Replaces an instruction by an earlier one that does the same, which takes on its restrictions.
    void merge(ir::ValueId inst, ir::ValueId earlier);

    void set_operand(ir::ValueId inst, size_t position, ir::ValueId operand);

    /// Whether the rules know all that it means, and may bring in other operations on its types.
    bool is_rewritable(ir::ValueId inst) { return module.decorations_of(inst).empty() && is_understood(inst); }

    /// An estimate, which only decides whether a rewrite pays.
    bool is_used_once(ir::ValueId value) const { return uses_.get(value) <= 1; }

    /// Takes what it uses out of that estimate.
    void expect_to_die(ir::ValueId inst);

    bool may_round_differently(ir::ValueId inst) const {
        return !strict_floats_ && !module[inst].flags.has(ir::Flag::Precise);
    }

    /// Whether an inexact rule may make one operation of `inst` and its operand. What that operand looks like by now
    /// depends on its other uses, and two shaders that spell a position alike must round it alike.
    bool may_fuse(ir::ValueId inst, ir::ValueId operand);

    bool target_lacks(ir::Op op) const { return std::ranges::find(lacking_, op) != lacking_.end(); }

    /// Says that the invocations running from here on may not be those that ran up to here.
    void cross_control_flow() { ++stretch_; }

    /// Names the run of straight code that the walk is in.
    uint32_t stretch() const { return stretch_; }

private:
    using NumberId = Id<struct NumberTag>;

    /// The latest instruction seen to compute some expression.
    struct Number {
        ir::ValueId leader;
        ir::RegionId function_body;
        uint32_t stretch = 0;
    };

    bool is_understood(ir::ValueId inst);
    void canonicalise(ir::ValueId inst);
    ir::ValueId rewrite(ir::ValueId inst);
    ir::ValueId specialise(ir::ValueId inst);
    bool is_fixed_address(ir::ValueId inst) const;
    ir::ValueId number(ir::ValueId inst);

    bool strict_floats_;
    bool foreign_floats_;
    std::span<const ir::Op> lacking_;
    SideTable<ir::ValueId, uint32_t> uses_;

    /// Found when first needed. Whatever is made after that is taken to feed the position too.
    struct PositionFeeders {
        std::optional<Marker> marker;  ///< None if nothing writes a position.
        uint32_t value_count = 0;
    };
    std::optional<PositionFeeders> position_feeders_;

    InternTable<NumberId> number_index_;
    SmallVector<Number, 64> numbers_;
    uint32_t stretch_ = 0;
    uint32_t depth_ = 0;  ///< How many rewrites are under way, each making the next one's instruction.
};

// The rewrites by subject. Each gives a value to replace `inst` with, or none.

ir::ValueId rewrite_vector(Rewriter& rewriter, ir::ValueId inst);
ir::ValueId rewrite_aggregate(Rewriter& rewriter, ir::ValueId inst);
ir::ValueId apply_rules(Rewriter& rewriter, std::span<const Rule> rules, ir::ValueId inst);

}  // namespace sheen::passes
