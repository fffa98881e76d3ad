#include "run/interp/interface.h"

#include <algorithm>

namespace sheen::interp {
namespace {

using spv::Decoration;

/// Deals out the cells of one variable, in order, to locations and built-ins.
class Dealer {
public:
    Dealer(const ir::Module& module, const Plan& plan, const GlobalPlan& global, Interface& interface)
        : module_(module), plan_(plan), global_(global), interface_(interface) {}

    void deal() {
        deal_declared(module_.type_of(global_.variable).element, module_.decorations_of(global_.variable), {});
    }

private:
    /// What a declaration hands down to its parts.
    struct Qualifiers {
        uint32_t component = 0;
        Interpolation interpolation = Interpolation::Perspective;
        bool is_varying = true;
    };

    void deal_declared(ir::TypeId type, const ir::Decorations& decorations, Qualifiers qualifiers) {
        const auto word = [&](Decoration kind) { return module_.decoration_word(decorations, kind); };
        location_ = word(Decoration::Location).value_or(location_);
        qualifiers.component = word(Decoration::Component).value_or(0);
        if (ir::find_decoration(decorations, Decoration::Flat) != nullptr) {
            qualifiers.interpolation = Interpolation::Flat;
        } else if (ir::find_decoration(decorations, Decoration::NoPerspective) != nullptr) {
            qualifiers.interpolation = Interpolation::Linear;
        }

        // Nothing blends, so the second source of a blend goes nowhere.
        const std::optional<uint32_t> built_in = word(Decoration::BuiltIn);
        qualifiers.is_varying = qualifiers.is_varying && !built_in && word(Decoration::Index).value_or(0) == 0;

        const size_t first = dealt_;
        deal_parts(type, qualifiers);
        if (built_in) {
            interface_.built_ins.push_back({static_cast<spv::BuiltIn>(*built_in),
                                            global_.cells.subspan(first, dealt_ - first),
                                            module_[global_.variable].loc});
        }
    }

    void deal_parts(ir::TypeId id, Qualifiers qualifiers) {
        const ir::Type& type = module_[id];
        if (type.kind == ir::TypeKind::Struct) {
            for (const ir::Member& member : module_.types.definition(id).members) {
                deal_declared(member.type, member.decorations, qualifiers);
            }
        } else if (type.is_scalar_or_vector()) {
            deal_vector(type, qualifiers);
        } else {
            const uint32_t count = type.kind == ir::TypeKind::Array ? plan_.array_lengths.get(id) : type.count;
            for (uint32_t index = 0; index < count; ++index) {
                deal_parts(type.element, qualifiers);
            }
        }
    }

    void deal_vector(const ir::Type& type, Qualifiers qualifiers) {
        const bool is_wide = ir::bit_width(type.scalar) == 64;
        const Interpolation interpolation = ir::is_float(type.scalar) ? qualifiers.interpolation : Interpolation::Flat;
        uint32_t slot = location_ * components_in_location + qualifiers.component;
        for (uint32_t index = 0; index < type.count; ++index) {
            if (qualifiers.is_varying) {
                interface_.varyings.push_back({slot, global_.cells[dealt_], type.scalar, interpolation});
            }
            slot += is_wide ? 2 : 1;
            ++dealt_;
        }
        if (qualifiers.is_varying) {
            location_ = (slot + components_in_location - 1) / components_in_location;
        }
    }

    const ir::Module& module_;
    const Plan& plan_;
    const GlobalPlan& global_;
    Interface& interface_;
    size_t dealt_ = 0;
    uint32_t location_ = 0;
};

}  // namespace

const Varying* Interface::at(uint32_t slot) const {
    const auto place = std::ranges::lower_bound(varyings, slot, {}, &Varying::slot);
    return place != varyings.end() && place->slot == slot ? &*place : nullptr;
}

Cells Interface::built_in(spv::BuiltIn kind) const {
    const auto place = std::ranges::find(built_ins, kind, &BuiltInCells::kind);
    return place != built_ins.end() ? place->cells : Cells();
}

Interface interface_of(const ir::Module& module, const Plan& plan, spv::StorageClass storage) {
    Interface interface;
    for (const GlobalPlan& global : plan.globals) {
        if (global.storage == storage) {
            Dealer(module, plan, global, interface).deal();
        }
    }
    std::stable_sort(interface.varyings.begin(), interface.varyings.end(),
                     [](const Varying& left, const Varying& right) { return left.slot < right.slot; });
    return interface;
}

bool is_supplied(spv::BuiltIn kind) {
    using enum spv::BuiltIn;

    // clang-format off
    constexpr spv::BuiltIn supplied[] = {
        VertexIndex, InstanceIndex, VertexId, InstanceId, BaseVertex,
        FragCoord, FrontFacing, PointCoord, PrimitiveId, HelperInvocation, ClipDistance, CullDistance,
        SampleMask, SamplePosition,
        NumWorkgroups, WorkgroupId, LocalInvocationId, LocalInvocationIndex, GlobalInvocationId,
        SubgroupSize, NumSubgroups, SubgroupId, SubgroupLocalInvocationId,
        SubgroupEqMask, SubgroupLtMask, SubgroupLeMask, SubgroupGeMask, SubgroupGtMask,

        // There is only one of each thing that these count, so they are zero.
        BaseInstance, DrawIndex, SampleId, Layer, ViewportIndex, ViewIndex, DeviceIndex,
    };
    // clang-format on
    return std::ranges::find(supplied, kind) != std::end(supplied);
}

}  // namespace sheen::interp
