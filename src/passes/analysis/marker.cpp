#include "passes/analysis/marker.h"

#include "ir/edit.h"

namespace sheen::passes {

using namespace ir;

void Marker::add_dependence(ValueId value, ValueId needed) {
    if (is_marked(value)) {
        mark(needed);
        return;
    }
    dependences_.push_back({needed, notes_[value].first_dependence});
    notes_[value].first_dependence = static_cast<uint32_t>(dependences_.size());
}

void Marker::propagate() {
    while (!pending_.empty()) {
        const ValueId value = pending_.back();
        pending_.pop_back();
        mark_sources(value);
        for (uint32_t link = notes_[value].first_dependence; link != 0; link = dependences_[link - 1].next) {
            mark(dependences_[link - 1].needed);
        }
    }
}

void Marker::mark_sources(ValueId value) {
    const Inst& inst = module_[value];
    if (inst.is(Trait::Interned)) {
        return;
    }
    mark(inst.op == Op::Result ? inst.owner() : module_.enclosing(value));
    if (inst.is(Trait::HasRegions)) {
        mark_jumps(value);
    }
    if (!inst.is(Trait::Jump)) {
        for (const ValueId operand : module_.operands(value)) {
            mark(operand);
        }
    }
}

void Marker::mark_jumps(ValueId construct) {
    const auto feed = [&](std::span<const ValueId> receivers, ValueId jump) {
        for (size_t index = 0; index < receivers.size(); ++index) {
            add_dependence(receivers[index], module_.operand(jump, index));
        }
    };

    for (const ValueId jump : module_.jumps_to(construct)) {
        mark(jump);
        if (module_[jump].op == Op::Exit) {
            feed(module_.results(construct), jump);
        }
    }
    for (const RegionId region : module_.regions(construct)) {
        if (const ValueId jump = jump_into(module_, region)) {
            feed(module_[region].parameters, jump);
        }
    }
}

}  // namespace sheen::passes
