// In SPIR-V a value may be used wherever its definition dominates; in the IR, only until its region ends. This closes
// the gap, by passing the value out as a result of each construct in between:
//
//     loop {                          %x.out = loop {
//         %x = load %p                    %x = load %p
//         if %c { exit loop }    =>       if %c { exit loop %x }
//     }                               }
//     use %x                          use %x.out
//
// Dominance means that the definition has run before every one of those exits. Pointers and handles may not be results,
// so they are computed again where they are wanted.
#pragma once

#include <map>

#include "ir/builder.h"

namespace sheen::spirv::reading {

class Scopes {
public:
    explicit Scopes(ir::Builder& builder) : builder_(builder), module_(builder.module) {}

    /// Puts the builder at the end of a new region, until `leave`.
    void enter(ir::RegionId region);
    void leave(ir::RegionId region);

    /// What stands for `value` at the builder's cursor. A value that does not dominate it is left to the validator.
    ir::ValueId visible(ir::ValueId value, uint32_t depth = 0);

private:
    /// A region encloses those that were entered during its lifetime.
    struct Lifetime {
        uint32_t entered = 0;
        uint32_t left = UINT32_MAX;
    };

    bool encloses(ir::RegionId outer, ir::RegionId inner) const;
    bool is_recomputed(ir::ValueId value) const;
    ir::ValueId seen_from(ir::RegionId place, ir::ValueId value);
    ir::ValueId result_for(ir::ValueId construct, ir::ValueId value);

    ir::Builder& builder_;
    ir::Module& module_;
    uint32_t now_ = 0;
    SideTable<ir::RegionId, Lifetime> lifetimes_;
    std::map<std::pair<ir::ValueId, ir::ValueId>, ir::ValueId> results_;
};

}  // namespace sheen::spirv::reading
