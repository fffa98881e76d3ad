#include "passes/promote/slots.h"

#include <algorithm>

#include "ir/walk.h"

namespace sheen::passes {

using namespace ir;

namespace {

/// A variable that would need more slots stays in memory. This bounds what one load or store of all of it can cost.
constexpr uint32_t max_slots = 256;

}  // namespace

bool Slots::analyse(ValueId function) {
    const size_t first_slot = slots_.size();
    events_.clear();
    survey(module_.body(function), 0);
    if (std::ranges::all_of(std::span(notes_).subspan(first_slot), &Note::escapes)) {
        return false;
    }

    for (const ValueId event : events_) {
        if (module_[event].op == Op::Store) {
            const ValueId pointer = module_.operand(event, 0);
            if (const SlotId variable = variable_of(pointer); variable && module_[pointer].op == Op::Access) {
                split(variable, address_of(module_, pointer).indices);
            }
        }
    }
    find_writes();
    return true;
}

SlotId Slots::descend(SlotId slot, std::span<const ValueId>& path) const {
    while (!path.empty() && (*this)[slot].part_count > 0) {
        const std::optional<uint32_t> index = constant_index(module_, (*this)[slot].type, path[0]);
        if (!index) {
            break;
        }
        slot = (*this)[slot].part(*index);
        path = path.subspan(1);
    }
    return slot;
}

void Slots::survey(RegionId region, uint32_t depth) {
    for (const ValueId parameter : module_[region].parameters) {
        for (const ValueId initial_value : module_.operands(parameter)) {
            notes_[variables_.get(initial_value).index()].escapes = true;
        }
    }

    for (const ValueId inst : Instructions(module_, region)) {
        const Op op = module_[inst].op;
        const std::span<const ValueId> operands = module_.operands(inst);
        for (size_t position = 0; position < operands.size(); ++position) {
            const SlotId variable = variables_.get(operands[position]);
            if (!variable) {
                continue;
            }
            const Uses uses = use_of_pointer(module_, inst, position);
            if (uses.has(Use::Escapes)) {
                notes_[variable.index()].escapes = true;
            } else if (op == Op::Store) {
                events_.push_back(inst);
            } else if (op == Op::Access) {
                variables_[inst] = variable;
                survey_access(inst, notes_[variable.index()]);
            }
        }

        if (op == Op::Variable) {
            const TypeId type = module_.type_of(inst).element;
            variables_[inst] = add_slot(type, {});
            notes_.back().depth = depth;
            notes_.back().stays_in_memory = !contents_.can_merge(type);
        } else if (module_[inst].is(Trait::HasRegions)) {
            events_.push_back(inst);
            for (const RegionId nested : module_.regions(inst)) {
                survey(nested, depth + 1);
            }
            events_.emplace_back();
        }
    }
}

void Slots::survey_access(ValueId access, Note& variable) {
    const std::span<const ValueId> operands = module_.operands(access);
    TypeId type = module_.type_of(operands[0]).element;
    for (const ValueId index : operands.subspan(1)) {
        if (!module_.part_count(type) || contents_.is_storage_only(type)) {
            variable.escapes = true;
            return;
        }
        const std::optional<uint32_t> part = constant_index(module_, type, index);
        if (!part && module_[type].kind != TypeKind::Vector) {
            variable.stays_in_memory = true;
        }
        type = module_.types.part(type, part.value_or(0));
    }
}

SlotId Slots::add_slot(TypeId type, SlotId variable) {
    const SlotId slot(static_cast<uint32_t>(slots_.size()));
    slots_.push_back({.type = type, .variable = variable ? variable : slot});
    notes_.emplace_back();
    return slot;
}

/// A vector that leaves memory is not split: it stays one value, and `Lanes` follows its components.
void Slots::split(SlotId slot, std::span<const ValueId> path) {
    const Slot node = (*this)[slot];
    if (path.empty() || (module_[node.type].kind == TypeKind::Vector && !stays_in_memory(slot))) {
        return;
    }

    const uint32_t count = module_.part_count(node.type).value_or(0);
    if (node.part_count == 0) {
        Note& variable = notes_[node.variable.index()];
        if (count > max_slots - variable.slot_count) {
            variable.stays_in_memory = true;
            return;
        }
        variable.slot_count += count;
        slots_[slot.index()].first_part = SlotId(static_cast<uint32_t>(slots_.size()));
        slots_[slot.index()].part_count = count;
        for (uint32_t index = 0; index < count; ++index) {
            add_slot(module_.types.part(node.type, index), node.variable);
        }
    }

    if (const std::optional<uint32_t> index = constant_index(module_, node.type, path[0])) {
        split((*this)[slot].part(*index), path.subspan(1));
        return;
    }
    for (uint32_t index = 0; index < count; ++index) {
        split((*this)[slot].part(index), path.subspan(1));
    }
}

void Slots::find_writes() {
    uint32_t time = 0;
    for (const ValueId event : events_) {
        ++time;
        if (!event) {
            close_construct();
        } else if (module_[event].op != Op::Store) {
            open_.push_back({.construct = event, .opened_at = time});
        } else if (const ValueId pointer = module_.operand(event, 0); variable_of(pointer) && !open_.empty()) {
            for_each_leaf(variable_of(pointer), address_of(module_, pointer).indices,
                          [&](SlotId leaf, std::span<const ValueId> rest) { note_write(leaf, rest, time); });
        }
    }
}

/// The climb stops at the first construct that has the leaf already, so each step adds an entry.
void Slots::note_write(SlotId leaf, std::span<const ValueId> rest, uint32_t time) {
    auto& written_at = notes_[leaf.index()].written_at;
    const uint32_t last_written = std::ranges::max(written_at);
    const uint32_t declared_depth = notes_[(*this)[leaf].variable.index()].depth;
    for (size_t depth = open_.size(); depth > declared_depth && open_[depth - 1].opened_at > last_written; --depth) {
        open_[depth - 1].written.push_back(leaf);
    }

    const TypeId type = (*this)[leaf].type;
    const bool is_component = !rest.empty() && module_[type].kind == TypeKind::Vector;
    if (const std::optional<uint32_t> lane = is_component ? constant_index(module_, type, rest[0]) : std::nullopt) {
        written_at[*lane] = time;
    } else {
        written_at.fill(time);
    }
}

void Slots::close_construct() {
    const OpenConstruct& closed = open_.back();
    write_ranges_[closed.construct] = {static_cast<uint32_t>(writes_.size()),
                                       static_cast<uint32_t>(closed.written.size())};
    for (const SlotId leaf : closed.written) {
        Write& write = writes_.emplace_back(Write{leaf});
        for (uint32_t lane = 0; lane < Types::max_components; ++lane) {
            write.lanes |= notes_[leaf.index()].written_at[lane] > closed.opened_at ? 1U << lane : 0U;
        }
    }
    open_.pop_back();
}

}  // namespace sheen::passes
