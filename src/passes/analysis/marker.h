#pragma once

#include <utility>
#include <vector>

#include "ir/module.h"

namespace sheen::passes {

/// Marks values and, backwards from them, all that they depend on: operands, the arguments that feed results and
/// parameters, and the control flow that decides whether an instruction runs. A marked jump says that control matters
/// there, not that its arguments do. Dependence through memory and calls is for the user to add.
class Marker {
public:
    explicit Marker(ir::Module& module) : module_(module), notes_(module.value_count()) {}

    bool is_marked(ir::ValueId value) const { return notes_.get(value).is_marked; }

    void mark(ir::ValueId value) {
        if (value && !std::exchange(notes_[value].is_marked, true)) {
            pending_.push_back(value);
        }
    }

    /// Says that once `value` is marked, `needed` must be too.
    void add_dependence(ir::ValueId value, ir::ValueId needed);

    /// Marks all that follows from the marks so far.
    void propagate();

private:
    /// A link of a list. Links count from 1, so that 0 ends it.
    struct Dependence {
        ir::ValueId needed;
        uint32_t next;
    };

    struct Note {
        uint32_t first_dependence = 0;
        bool is_marked = false;
    };

    void mark_sources(ir::ValueId value);
    void mark_jumps(ir::ValueId construct);

    ir::Module& module_;
    SideTable<ir::ValueId, Note> notes_;
    SmallVector<ir::ValueId, 64> pending_;
    std::vector<Dependence> dependences_;
};

}  // namespace sheen::passes
