#pragma once

#include "ir/module.h"

namespace sheen::ir {

/// A place between instructions. It follows its anchor: `after(x)` is just after `x`, whatever has been inserted since.
class Cursor {
public:
    Cursor() = default;

    static Cursor before(ValueId inst) { return {Side::Before, inst.index()}; }
    static Cursor after(ValueId inst) { return {Side::After, inst.index()}; }
    static Cursor start(RegionId region) { return {Side::Start, region.index()}; }
    static Cursor end(RegionId region) { return {Side::End, region.index()}; }

    RegionId region(const Module& module) const {
        return side_ == Side::Before || side_ == Side::After ? module[ValueId(anchor_)].parent : RegionId(anchor_);
    }

    /// The instruction on either side; none at the region's start or end.
    ValueId next(const Module& module) const {
        switch (side_) {
        case Side::Before:
            return ValueId(anchor_);
        case Side::After:
            return module[ValueId(anchor_)].next;
        case Side::Start:
            return module[RegionId(anchor_)].first;
        case Side::End:
            break;
        }
        return {};
    }

    ValueId previous(const Module& module) const {
        const ValueId following = next(module);
        return following ? module[following].previous : module[region(module)].last;
    }

    /// The cursor to go on inserting at, once `last` has been inserted here.
    Cursor past(ValueId last) const { return side_ == Side::Before || side_ == Side::End ? *this : after(last); }

private:
    enum class Side : uint8_t { Before, After, Start, End };

    Cursor(Side side, uint32_t anchor) : side_(side), anchor_(anchor) {}

    Side side_ = Side::End;
    uint32_t anchor_ = 0;
};

}  // namespace sheen::ir
