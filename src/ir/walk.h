// Visiting instructions in order.
#pragma once

#include <iterator>

#include "ir/module.h"

namespace sheen::ir {

/// The instructions directly in a region, for a range-based `for`. The loop may replace or erase the current one and
/// insert before it. A pass that edits more than that steps through `Inst::next` itself.
class Instructions {
public:
    Instructions(const Module& module, RegionId region) : module_(&module), current_(module[region].first) {}

    Instructions begin() const { return *this; }
    static std::default_sentinel_t end() { return {}; }

    ValueId operator*() const { return current_; }
    void operator++() { current_ = (*module_)[current_].next; }
    bool operator==(std::default_sentinel_t) const { return !current_; }

private:
    const Module* module_;
    ValueId current_;
};

/// Calls `visit(inst)` for `first`, what follows it in its list and everything nested in those, in source order. It
/// does not recurse. The visitor may replace or erase the instruction that it is given, and insert before it.
template <typename Visit>
void walk_from(const Module& module, ValueId first, Visit visit) {
    SmallVector<ValueId, 32> pending = {first};
    while (!pending.empty()) {
        ValueId current = pending.back();
        pending.pop_back();
        while (current) {
            visit(current);
            const Inst& inst = module[current];
            if (inst.is(Trait::HasRegions)) {
                pending.push_back(inst.next);
                const std::span<const RegionId> regions = module.regions(current);
                for (size_t index = regions.size(); index-- > 0;) {
                    pending.push_back(module[regions[index]].first);
                }
                break;
            }
            current = inst.next;
        }
    }
}

template <typename Visit>
void walk(const Module& module, RegionId region, Visit visit) {
    walk_from(module, module[region].first, visit);
}

/// The pointer that a chain of `access` instructions starts from: a variable, a parameter, or a computed address.
inline ValueId root_of(const Module& module, ValueId pointer) {
    while (module[pointer].op == Op::Access) {
        pointer = module.operand(pointer, 0);
    }
    return pointer;
}

}  // namespace sheen::ir
