// What `simplify` knows of conditions, from the branches that lead to where its walk is.
#pragma once

#include <optional>

#include "passes/analysis/conditions.h"
#include "passes/analysis/scope.h"

namespace sheen::passes {

class Facts {
public:
    Facts(const ir::Module& module, const Scope& scope) : module_(module), scope_(scope) {}

    /// Says what a scalar condition gives for as long as the walk is in `region`, and so what its parts give.
    void learn(ir::ValueId condition, bool truth, ir::RegionId region, uint32_t depth = 0);

    /// Also answers for another spelling of what was learnt, and for its opposite.
    std::optional<bool> truth_of(ir::ValueId condition) const;

private:
    using FactId = Id<struct FactTag>;

    struct Fact {
        Test test;
        ir::RegionId region;
        bool outcome = false;
    };

    FactId find(const Test& test) const;

    const ir::Module& module_;
    const Scope& scope_;
    IdTable<FactId, Fact> facts_;
    InternTable<FactId> index_;
};

}  // namespace sheen::passes
