// Editing code and control flow. Every pass goes through these functions, which keep three things right:
//
//  - A jump names its target, so it stays right wherever it moves inside that target. In a clone, jumps to cloned
//    constructs go to the copies and the others keep their targets.
//  - Results and parameters are added and dropped together with the arguments of every jump that feeds them.
//  - A use of a deleted value becomes `undef`, and code that a newly placed terminator cuts off is deleted.
//
// The caller answers for scope: what a moved instruction uses must be visible where it lands.
#pragma once

#include <span>
#include <vector>

#include "ir/cursor.h"
#include "ir/module.h"

namespace sheen::ir {

/// A run of instructions, with all that is nested in them, that is in no region. It is deleted unless it is reinserted.
class Fragment {
public:
    Fragment(Module& module, ValueId first, ValueId last) : module_(&module), first_(first), last_(last) {}
    Fragment(Fragment&& other) noexcept;
    Fragment& operator=(Fragment&&) = delete;
    ~Fragment();

    bool empty() const { return !first_; }
    ValueId first() const { return first_; }
    ValueId last() const { return last_; }

    /// Puts the fragment at `place`, and gives a cursor just past it.
    Cursor reinsert(Cursor place) &&;

private:
    Module* module_;
    ValueId first_;
    ValueId last_;
};

/// Takes out what lies between two places of one region. If that includes the terminator, the region is left open.
Fragment extract(Module& module, Cursor from, Cursor to);

inline Fragment extract_all(Module& module, RegionId region) {
    return extract(module, Cursor::start(region), Cursor::end(region));
}

/// Which value stands for which in a clone. Keep one for many clones: clearing it costs only what it holds.
class ValueMap {
public:
    void set(ValueId original, ValueId copy) {
        originals_.push_back(original);
        copies_[original] = copy;
    }

    /// A value that is not in the map stands for itself.
    ValueId operator()(ValueId original) const {
        const ValueId copy = copies_.get(original);
        return copy ? copy : original;
    }

    void clear();

private:
    SideTable<ValueId, ValueId> copies_;
    std::vector<ValueId> originals_;
};

/// Copies what lies between two places of one region. Operands and jump targets go through `map`, which gains every
/// copied value. Mapping a function to a block turns its returns into exits, as inlining needs.
Fragment clone(Module& module, Cursor from, Cursor to, ValueMap& map);

/// Puts an instruction from `Module::create` at `place`, and gives a cursor just past it.
Cursor insert(Module& module, ValueId inst, Cursor place);

/// Deletes `value` and makes its uses mean `replacement`. A result or parameter keeps its slot until it is dropped.
void replace(Module& module, ValueId value, ValueId replacement);

/// Deletes an instruction with all that is nested in it, or marks a result or parameter as unwanted.
void erase(Module& module, ValueId value);

/// Makes a jump leave `target` instead: as a return if that is a function, else as an exit.
void retarget(Module& module, ValueId jump, ValueId target);

/// Gives a construct further results. Its exits pass `undef` for them, until `set_operand` says otherwise.
void add_results(Module& module, ValueId construct, std::span<const TypeId> types);

/// Gives a loop's body or a case further parameters, with these values on entry from the construct. The repeat or
/// fallthrough into the region passes `undef` for them, until `set_operand` says otherwise.
void add_parameters(Module& module, RegionId region, Values initial_values);

/// The repeat or fallthrough that enters a loop's body or a case, if there is one.
ValueId jump_into(const Module& module, RegionId region);

/// Removes the results and parameters of a construct that were replaced or erased, and the arguments that fed them.
void drop_replaced(Module& module, ValueId construct);

/// Exchanges the two regions of an if. The caller negates its condition.
void swap_branches(Module& module, ValueId if_inst);

/// Moves into a case the code of all the cases that it falls through to. Those are left open, to be deleted.
void absorb_fallthroughs(Module& module, RegionId region);

/// Turns a construct into a block with the same results and exits, keeping one of its regions and deleting the others.
/// That region's parameters take their initial values; it must not end in a repeat or fallthrough.
void collapse_to_block(Module& module, ValueId construct, RegionId kept);

/// Puts a block's contents in its place, if nothing but its last instruction exits it; otherwise gives false.
bool dissolve_block(Module& module, ValueId block);

}  // namespace sheen::ir
