#include "front/spirv/scopes.h"

#include "ir/edit.h"

namespace sheen::spirv::reading {

using namespace ir;

void Scopes::enter(RegionId region) {
    lifetimes_[region].entered = ++now_;
    builder_.cursor = Cursor::end(region);
}

void Scopes::leave(RegionId region) {
    lifetimes_[region].left = ++now_;
    builder_.cursor = Cursor::end(module_[module_[region].owner].parent);
}

bool Scopes::encloses(RegionId outer, RegionId inner) const {
    const Lifetime around = lifetimes_.get(outer);
    const uint32_t entered = lifetimes_.get(inner).entered;
    return around.entered <= entered && entered < around.left;
}

bool Scopes::is_recomputed(ValueId value) const {
    const Op op = module_[value].op;
    if (op == Op::Load) {
        return module_.type_of(module_.operand(value, 0)).storage == spv::StorageClass::UniformConstant;
    }
    return op == Op::Access || op == Op::TexelPointer || op == Op::SampledImage || op == Op::ImageOf;
}

ValueId Scopes::visible(ValueId value, uint32_t depth) {
    constexpr uint32_t longest_chain_recomputed = 16;
    const Inst& inst = module_[value];
    const RegionId place = builder_.cursor.region(module_);
    if (!inst.parent || encloses(inst.parent, place)) {
        return value;
    }
    if (!is_recomputed(value) || depth == longest_chain_recomputed) {
        return seen_from(place, value);
    }

    ValueList operands(module_.operands(value));
    for (ValueId& operand : operands) {
        operand = visible(operand, depth + 1);
    }
    const ValueId again = builder_.emit(inst.op, inst.type, operands);
    module_[again].flags = inst.flags;
    return again;
}

ValueId Scopes::seen_from(RegionId place, ValueId value) {
    ValueId outermost;
    for (RegionId region = module_[value].parent; !encloses(region, place); region = module_[outermost].parent) {
        outermost = module_[region].owner;
        if (module_[outermost].op == Op::Function) {
            return value;
        }
    }
    return outermost && module_[value].type ? result_for(outermost, value) : value;
}

ValueId Scopes::result_for(ValueId construct, ValueId value) {
    ValueId& result = results_[{construct, value}];
    if (result) {
        return result;
    }

    add_results(module_, construct, {&module_[value].type, 1});
    result = module_.results(construct).back();
    module_[result].flags = module_[value].flags & InstFlags{Flag::NonUniform, Flag::Relaxed};
    for (const ValueId jump : ValueList(module_.jumps_to(construct))) {
        if (module_[jump].op == Op::Exit) {
            module_.set_operand(jump, module_[jump].operand_count - 1, seen_from(module_[jump].parent, value));
        }
    }
    return result;
}

}  // namespace sheen::spirv::reading
