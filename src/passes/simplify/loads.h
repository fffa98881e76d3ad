// What `simplify` knows of memory: it forwards stores to loads, merges loads, and drops overwritten stores.
#pragma once

#include <array>

#include "passes/analysis/memory.h"
#include "passes/simplify/rewriter.h"

namespace sheen::passes {

/// Each pointer remembers its last load or store, and when the walk passed it. That still tells what the pointer holds
/// if it is in scope, so that it ran, and nothing that may overlap it has been written since. The walk passes every
/// write that can run in between, except those later in a loop, which count as written when the loop is entered.
class MemoryContents {
public:
    explicit MemoryContents(Rewriter& rewriter);

    void visit_load(ir::ValueId load);
    void visit_store(ir::ValueId store);

    /// For any other instruction that reads or writes.
    void visit_effect(ir::ValueId inst);

    void enter_loop(ir::ValueId loop);

private:
    /// Pointers into different spaces never overlap.
    enum class Space : uint8_t { Function, Private, Output, Workgroup, Shared };
    static constexpr size_t space_count = 5;
    using Spaces = Flags<Space, uint8_t>;

    /// Times at which something last happened to a space.
    struct History {
        uint32_t written = 0;
        uint32_t written_anywhere = 0;  ///< Other than inside one known variable.
        uint32_t read = 0;
    };

    struct Access {
        ir::ValueId inst;
        uint32_t time = 0;
        uint32_t stretch = 0;
    };

    Space space_of(ir::ValueId pointer) const;
    History& history_of(ir::ValueId pointer) { return histories_[static_cast<size_t>(space_of(pointer))]; }
    ir::ValueId separate_variable(ir::ValueId pointer) const;

    Spaces spaces_written(ir::ValueId inst);
    void clobber(Spaces spaces);

    bool is_current(ir::ValueId pointer, Access access);
    ir::ValueId load_from_table(ir::ValueId load);
    ir::ValueId load_from_vector(ir::ValueId load);

    Rewriter& rewriter_;
    ir::Module& module_;
    SideTable<ir::ValueId, GlobalUse> private_uses_;

    uint32_t now_ = 1;
    std::array<History, space_count> histories_{};
    SideTable<ir::ValueId, uint32_t> variable_written_;
    SideTable<ir::ValueId, Access> last_access_;
    SideTable<ir::ValueId, std::optional<Spaces>> construct_writes_;
};

}  // namespace sheen::passes
