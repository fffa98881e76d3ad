// Removes what need not cross from one stage to the next.
//
//     producer:  store @tint, 0.5                  producer:  (nothing)
//                store @unread, %x         =>
//     consumer:  %y = fmul (load @tint), %z        consumer:  %y = fmul 0.5, %z
//
// An output is constant if it is a scalar or vector, or an array of them, and every store puts one constant into a
// whole element. What no store reaches is undefined, and may as well be that constant. So it does not matter which
// stores run, or which arrays have an element for each vertex.
//
// An output goes together with its input. Built-ins have no location and stay, as does what transform feedback
// captures. A block is one variable: it stays whole if any member is read.
//
// It costs a few walks of each module, and a sort of its variables.

#include "passes/interfaces.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"

namespace sheen::passes {
namespace {

using namespace ir;
using spv::StorageClass;

/// Where a variable starts.
struct Slot {
    uint32_t location = 0;
    uint32_t component = 0;
    bool is_patch = false;

    friend std::strong_ordering operator<=>(const Slot&, const Slot&) = default;
};

struct Varying {
    Slot slot;
    ValueId variable;
    Uses uses;
    std::vector<ValueId> accesses;  ///< Its loads, stores and `access` instructions, each after its base.
};

/// What is left of a variable's type without its arrays.
TypeId element_of(const Module& module, ValueId variable) {
    return module.types.without_arrays(module.type_of(variable).element);
}

std::span<const Member> members_of(const Module& module, ValueId variable) {
    const TypeId type = element_of(module, variable);
    if (module[type].kind != TypeKind::Struct) {
        return {};
    }
    return module.types.definition(type).members;
}

/// Whether the variable or one of its members has the decoration.
bool has_anywhere(const Module& module, ValueId variable, spv::Decoration kind) {
    return find_decoration(module.decorations_of(variable), kind) != nullptr ||
           std::ranges::any_of(members_of(module, variable), [&](const Member& member) {
               return find_decoration(member.decorations, kind) != nullptr;
           });
}

std::optional<Slot> slot_of(const Module& module, ValueId variable) {
    const std::span<const Member> members = members_of(module, variable);
    const bool is_placed = find_decoration(module.decorations_of(variable), spv::Decoration::Location) != nullptr;
    const Decorations& decorations =
        is_placed || members.empty() ? module.decorations_of(variable) : members[0].decorations;

    const std::optional<uint32_t> location = module.decoration_word(decorations, spv::Decoration::Location);
    if (!location) {
        return std::nullopt;
    }
    return Slot{*location, module.decoration_word(decorations, spv::Decoration::Component).value_or(0),
                has_anywhere(module, variable, spv::Decoration::Patch)};
}

/// The inputs or outputs that have a location, in the order of their slots.
std::vector<Varying> find_varyings(const Module& module, StorageClass storage) {
    const SideTable<ValueId, GlobalUse> uses = find_global_uses(module, storage);
    std::vector<Varying> varyings;
    for (const ValueId global : module.globals) {
        if (module[global].op == Op::Variable && module.type_of(global).storage == storage) {
            if (const std::optional<Slot> slot = slot_of(module, global)) {
                varyings.push_back({*slot, global, uses.get(global).uses});
            }
        }
    }
    std::ranges::stable_sort(varyings, {}, &Varying::slot);

    SideTable<ValueId, Varying*> varying_of;
    for (Varying& varying : varyings) {
        varying_of[varying.variable] = &varying;
    }
    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            const Op op = module[inst].op;
            if (op == Op::Load || op == Op::Store || op == Op::Access) {
                if (Varying* varying = varying_of.get(root_of(module, module.operand(inst, 0)))) {
                    varying->accesses.push_back(inst);
                }
            }
        });
    }
    return varyings;
}

/// Null if there is none.
Varying* find_at(std::span<Varying> varyings, Slot slot) {
    const auto found = std::ranges::lower_bound(varyings, slot, {}, &Varying::slot);
    return found != varyings.end() && found->slot == slot ? &*found : nullptr;
}

/// An input that is sampled counts as read for good, because it makes the shader run once for each sample.
bool is_read(const Module& consumer, const Varying& input) {
    return input.uses.has({Use::Loaded, Use::Escapes}) ||
           has_anywhere(consumer, input.variable, spv::Decoration::Sample);
}

// Constants.

/// The constant that every defined element of an output holds, if there is one.
ValueId constant_in(const Module& producer, const Varying& output) {
    const TypeId element = element_of(producer, output.variable);
    if (!producer[element].is_scalar_or_vector() || output.uses.has(Use::Escapes) ||
        producer[output.variable].operand_count > 0) {
        return {};
    }

    ValueId constant;
    for (const ValueId inst : output.accesses) {
        if (producer[inst].op == Op::Store) {
            const ValueId value = producer.operand(inst, 1);
            if (!producer.is_constant(value) || producer[value].type != element || (constant && value != constant)) {
                return {};
            }
            constant = value;
        }
    }
    return constant;
}

bool can_take_constant(const Module& consumer, const Varying& input, const Type& type) {
    const Type& element = consumer[element_of(consumer, input.variable)];
    const auto loads_array = [&](ValueId inst) { return consumer.type_of(inst).kind == TypeKind::Array; };
    return element.is_scalar_or_vector() && element.scalar == type.scalar && element.count == type.count &&
           !consumer.storage_only.has(element.scalar) && input.uses.has(Use::Loaded) && !input.uses.has(Use::Escapes) &&
           !has_anywhere(consumer, input.variable, spv::Decoration::Sample) &&
           std::ranges::none_of(input.accesses, loads_array);
}

ValueId copy_constant(const Module& from, ValueId constant, Module& to) {
    const Type& type = from.type_of(constant);
    if (type.kind == TypeKind::Scalar) {
        return to.constant(type.scalar, from[constant].bits);
    }
    ValueList parts;
    for (const ValueId part : from.operands(constant)) {
        parts.push_back(copy_constant(from, part, to));
    }
    return to.composite(to.types.vector(type.scalar, type.count), parts);
}

void replace_loads(Module& consumer, Varying& input, ValueId constant) {
    for (const ValueId inst : input.accesses) {
        if (consumer[inst].op != Op::Load) {
            continue;
        }
        ValueId value = constant;
        if (consumer[inst].type != consumer[constant].type) {
            const ValueId lane = address_of(consumer, consumer.operand(inst, 0)).indices.back();
            Builder builder(consumer, Cursor::before(inst));
            builder.loc = consumer[inst].loc;
            value = builder.emit(Op::ExtractDynamic, consumer[inst].type, {constant, lane});
        }
        replace(consumer, inst, value);
    }
    std::erase_if(input.accesses, [&](ValueId inst) { return consumer[inst].op == Op::Replaced; });
    input.uses = input.uses.without(Use::Loaded);
}

// Removal.

bool is_captured(const Module& producer, ValueId output) {
    return has_anywhere(producer, output, spv::Decoration::Offset) ||
           std::ranges::any_of(members_of(producer, output),
                               [](const Member& member) { return member.offset.has_value(); });
}

/// Whether an output that its own stage reads could be private. Some stages share theirs between invocations, and a
/// block's type belongs to the interface.
bool can_be_private(const Module& producer, ValueId output) {
    const auto shares_outputs = [](const EntryPoint& entry) {
        using enum spv::ExecutionModel;
        return entry.model == TessellationControl || entry.model == MeshEXT || entry.model == MeshNV;
    };
    const TypeId element = element_of(producer, output);
    return producer[element].is_numeric() && !producer.storage_only.has(producer[element].scalar) &&
           std::ranges::none_of(producer.entry_points, shares_outputs);
}

bool can_remove(const Module& producer, const Varying& output) {
    return !output.uses.has(Use::Escapes) && !is_captured(producer, output.variable) &&
           (!output.uses.has(Use::Loaded) || can_be_private(producer, output.variable));
}

void make_private(Module& module, const Varying& output) {
    const auto make_pointer_private = [&](ValueId pointer) {
        module[pointer].type = module.types.pointer(StorageClass::Private, module.type_of(pointer).element);
    };
    for (const ValueId inst : output.accesses) {
        if (module[inst].op == Op::Access) {
            make_pointer_private(inst);
        }
    }
    make_pointer_private(output.variable);

    const Inst& old = module[output.variable];
    const ValueId initialiser = old.operand_count > 0 ? module.operand(output.variable, 0) : ValueId();
    const ValueId variable = module.add_global(old.type, initialiser, old.loc);
    module[variable].flags = old.flags;
    module.set_name(variable, module.name_of(output.variable));
    replace(module, output.variable, variable);
}

void remove(Module& module, const Varying& varying) {
    if (varying.uses.has(Use::Loaded)) {
        make_private(module, varying);
        return;
    }
    std::for_each(varying.accesses.rbegin(), varying.accesses.rend(), [&](ValueId inst) { erase(module, inst); });
    erase(module, varying.variable);
}

void forget_removed_globals(Module& module) {
    const auto is_gone = [&](ValueId global) { return module[global].op == Op::Replaced; };
    std::erase_if(module.globals, is_gone);
    for (EntryPoint& entry_point : module.entry_points) {
        std::erase_if(entry_point.interface, is_gone);
    }
}

}  // namespace

InterfaceChanges optimise_interface(Module& producer, Module& consumer) {
    std::vector<Varying> outputs = find_varyings(producer, StorageClass::Output);
    std::vector<Varying> inputs = find_varyings(consumer, StorageClass::Input);

    // An input that starts where no output does may read the middle of one, and then nothing is known to be unread.
    const auto is_unmatched = [&](const Varying& input) {
        return is_read(consumer, input) && find_at(outputs, input.slot) == nullptr;
    };
    InterfaceChanges changes;
    if (std::ranges::any_of(inputs, is_unmatched)) {
        return changes;
    }

    for (const Varying& output : outputs) {
        Varying* input = find_at(inputs, output.slot);
        const ValueId constant = input != nullptr ? constant_in(producer, output) : ValueId();
        if (constant && can_take_constant(consumer, *input, producer.type_of(constant))) {
            replace_loads(consumer, *input, copy_constant(producer, constant, consumer));
            changes.consumer = true;
        }

        if ((input == nullptr || !is_read(consumer, *input)) && can_remove(producer, output)) {
            remove(producer, output);
            changes.producer = true;
        }
    }

    for (const Varying& input : inputs) {
        if (!is_read(consumer, input)) {
            remove(consumer, input);
            changes.consumer = true;
        }
    }
    forget_removed_globals(producer);
    forget_removed_globals(consumer);
    return changes;
}

}  // namespace sheen::passes
