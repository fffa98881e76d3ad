// Where each component of a vector comes from, seen through all the instructions that only move components about.
#pragma once

#include <optional>
#include <vector>

#include "ir/module.h"
#include "passes/analysis/scope.h"

namespace sheen::passes {

/// A scalar, or one component of a vector.
struct Lane {
    ir::ValueId source;
    uint32_t index = 0;

    friend bool operator==(Lane, Lane) = default;
};

using LaneList = SmallVector<Lane, ir::Types::max_components>;

/// One way to get a value: an instruction to make or, without operands, a value that exists.
struct Recipe {
    ir::ValueId existing;
    ir::Op op = ir::Op::Replaced;
    ir::ValueList operands;
};

/// A forward walk notes each value after its operands, so every question takes constant time. The origin of a value's
/// component is visible wherever that value is.
class Lanes {
public:
    explicit Lanes(ir::Module& module) : module_(module) {}

    /// A component that nothing is known of is its own origin.
    Lane origin(ir::ValueId value, uint32_t index);
    LaneList origins(ir::ValueId value);

    /// Notes a `construct`, `extract`, `insert` or `shuffle` that works on vectors; gives false for anything else.
    bool note(ir::ValueId inst);

    /// Notes the components on which all the values that may become a result agree.
    void note_merge(ir::ValueId result, ir::Values incoming, const Scope& scope);

    void set(ir::ValueId value, const LaneList& lanes);

    /// How to get the scalar or vector with these components in one instruction or none, if that can be done.
    std::optional<Recipe> recipe(ir::TypeId type, const LaneList& lanes);

    bool is_undefined(Lane lane) const { return module_[lane.source].op == ir::Op::Undef; }
    bool is_in_vector(Lane lane) const { return module_.type_of(lane.source).kind == ir::TypeKind::Vector; }

    /// How many components from `first` on are one whole scalar or vector, in order; 0 if only a part of one is there.
    uint32_t whole_run(const LaneList& lanes, uint32_t first) const;

private:
    bool is_fixed(Lane lane) const { return is_undefined(lane) || module_[lane.source].op == ir::Op::Constant; }

    ir::ValueId constant_vector(ir::TypeId type, const LaneList& lanes);
    ir::ValueId unmoved_vector(ir::TypeId type, const LaneList& lanes) const;
    std::optional<Recipe> as_construct(const LaneList& lanes) const;
    std::optional<Recipe> as_shuffle(ir::TypeId type, const LaneList& lanes);
    std::optional<Recipe> as_insert(ir::TypeId type, const LaneList& lanes);

    ir::Module& module_;
    SideTable<ir::ValueId, uint32_t> ends_;  ///< Where a value's lanes end in the pool; 0 if it has none.
    SmallVector<Lane, 64> pool_;
};

}  // namespace sheen::passes
