#pragma once

#include "ir/module.h"

namespace sheen::passes {

/// The regions that a forward walk is inside of.
class Scope {
public:
    explicit Scope(const ir::Module& module) : module_(module) {}

    void enter(ir::RegionId region) { open_[region] = true; }
    void leave(ir::RegionId region) { open_[region] = false; }
    bool is_open(ir::RegionId region) const { return open_.get(region); }

    /// Whether a value that the walk has passed may be used where the walk is now. If so, it has run on every path
    /// here.
    bool sees(ir::ValueId value) const {
        const ir::Inst& inst = module_[value];
        return inst.op != ir::Op::Replaced && (!inst.parent || is_open(inst.parent));
    }

    /// The one visible value that can stand for all of `incoming`, if there is one. Any value can stand for `undef`.
    ir::ValueId common_value(ir::Values incoming) const {
        ir::ValueId common = incoming[0];
        for (const ir::ValueId value : incoming) {
            if (module_[common].op == ir::Op::Undef) {
                common = value;
            } else if (value != common && module_[value].op != ir::Op::Undef) {
                return {};
            }
        }
        return sees(common) ? common : ir::ValueId();
    }

private:
    const ir::Module& module_;
    SideTable<ir::RegionId, bool> open_;
};

}  // namespace sheen::passes
