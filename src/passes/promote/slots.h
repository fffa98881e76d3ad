// Divides a function's variables into slots, each of which promotion follows as one value.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "ir/module.h"
#include "passes/analysis/memory.h"
#include "passes/analysis/values.h"

namespace sheen::passes {

using SlotId = Id<struct SlotTag>;

/// A variable or a part of one. The slots of a variable form a tree, whose leaves hold its contents. A slot is only
/// split if some store writes less than all of it.
struct Slot {
    ir::TypeId type;
    SlotId variable;  ///< The root of its tree.
    SlotId first_part;
    uint32_t part_count = 0;  ///< 0 for a leaf.

    SlotId part(uint32_t index) const { return SlotId(first_part.index() + index); }
};

/// A leaf that some store inside a construct may write.
struct Write {
    SlotId slot;
    uint8_t lanes = 0;  ///< A bit for each component that may be written, if it is a vector.
};

class Slots {
public:
    explicit Slots(ir::Module& module) : module_(module), contents_(module), slots_(1), notes_(1) {}

    /// Gives false if the function has no variable worth following.
    bool analyse(ir::ValueId function);

    const Slot& operator[](SlotId slot) const { return slots_[slot.index()]; }

    /// The root slot of the variable that `pointer` leads into; none unless every use of that variable is understood.
    SlotId variable_of(ir::ValueId pointer) const {
        const SlotId slot = variables_.get(pointer);
        return notes_[slot.index()].escapes ? SlotId() : slot;
    }

    /// Whether the slot's variable must stay in memory. What it holds may still be known at times.
    bool stays_in_memory(SlotId slot) const { return notes_[(*this)[slot].variable.index()].stays_in_memory; }

    /// The leaves that a construct may write, of the variables declared outside it.
    std::span<const Write> writes(ir::ValueId construct) const {
        const Range range = write_ranges_.get(construct);
        return std::span(writes_).subspan(range.first, range.count);
    }

    /// Follows constant indices down the tree as far as it is split, and takes those off `path`.
    SlotId descend(SlotId slot, std::span<const ir::ValueId>& path) const;

    /// Calls `visit(leaf, rest)` for each leaf that an access at `path` may touch, with the indices that lead on into
    /// it.
    template <typename Visit>
    void for_each_leaf(SlotId slot, std::span<const ir::ValueId> path, Visit visit) const {
        slot = descend(slot, path);
        const Slot node = (*this)[slot];
        if (node.part_count == 0) {
            visit(slot, path);
        }
        for (uint32_t index = 0; index < node.part_count; ++index) {
            for_each_leaf(node.part(index), path.empty() ? path : path.subspan(1), visit);
        }
    }

private:
    struct Note {
        // Of a variable.
        bool escapes = false;
        bool stays_in_memory = false;
        uint32_t depth = 0;  ///< How many constructs are around its declaration.
        uint32_t slot_count = 1;

        /// Of a leaf: the latest event that wrote each component.
        std::array<uint32_t, ir::Types::max_components> written_at{};
    };

    struct Range {
        uint32_t first = 0;
        uint32_t count = 0;
    };

    /// A construct that the search for writes is inside of.
    struct OpenConstruct {
        ir::ValueId construct;
        uint32_t opened_at = 0;
        SmallVector<SlotId> written;
    };

    void survey(ir::RegionId region, uint32_t depth);
    void survey_access(ir::ValueId access, Note& variable);
    SlotId add_slot(ir::TypeId type, SlotId variable);
    void split(SlotId slot, std::span<const ir::ValueId> path);
    void find_writes();
    void note_write(SlotId leaf, std::span<const ir::ValueId> rest, uint32_t time);
    void close_construct();

    ir::Module& module_;
    TypeContents contents_;
    std::vector<Slot> slots_;
    std::vector<Note> notes_;  ///< One for each slot.
    SideTable<ir::ValueId, SlotId> variables_;

    /// In order: each store to a variable, and each construct, followed in due course by none for its end.
    std::vector<ir::ValueId> events_;
    std::vector<OpenConstruct> open_;
    std::vector<Write> writes_;
    SideTable<ir::ValueId, Range> write_ranges_;
};

}  // namespace sheen::passes
