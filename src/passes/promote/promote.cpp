// Turns local variables into values: copy propagation through ifs, loops and switches, for each component.
//
//     store %v, (1, 2)                      %r = if %c {
//     if %c {                                   exit (insert %a, (1, 2), 0)
//         store (access %v, 0), %a    =>    } else {
//     }                                         exit (1, 2)
//     use (load %v)                         }
//     use (load (access %v, 1))             use %r
//                                           use 2
//
// It follows a variable whose address only goes to `access`, `load` and `store`, so nothing else can touch it. slots.h
// divides it into leaves. One walk in program order keeps the current value of every leaf, with this invariant: on each
// path to where the walk is, the leaf holds that value, and the value is visible.
//
//  - A store sets the leaves that it covers. At a dynamic index it makes unknown those that it may cover.
//  - Each region of a construct starts from the values before the construct, so nothing leaks between branches.
//  - Each exit records the leaves that its target may write. After the construct a leaf has the value that all exits
//    agree on, or else a new result. A fallthrough is merged into the next case in the same way, with parameters.
//  - Each leaf that a loop may write becomes a parameter before the body is walked, so a late store reaches early
//    loads.
//  - A vector stays one value. `Lanes` knows the origin of each of its components; it keeps that through a result where
//    all exits agree, and through a loop that does not write the component. A load is rebuilt from the origins.
//
// A variable stays in memory if it has a dynamic index (other than into a vector), too many parts, or a type that may
// not be merged. Its stores stay, a leaf is unknown wherever it would need a result or parameter, and only loads of
// what is known go.
//
// The cost is linear in the code, plus a step for each pair of a jump and a leaf that its target writes, which is the
// size of the arguments that may be needed.

#include <algorithm>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/lanes.h"
#include "passes/debug_notes.h"
#include "passes/passes.h"
#include "passes/promote/slots.h"
#include "support/compiler.h"

namespace sheen::passes {
namespace {

using namespace ir;

using Path = std::span<const ValueId>;

/// What reaches the end of a construct. Rows have one value for each of the construct's writes.
struct Arrivals {
    std::vector<ValueId> on_entry;
    std::vector<ValueId> exits;
    std::vector<ValueId> rows;  ///< One row for each exit.
};

class Promoter {
public:
    explicit Promoter(Module& module)
        : module_(module), builder_(module), slots_(module), scope_(module), lanes_(module) {}

    void run(ValueId function) {
        if (!slots_.analyse(function)) {
            return;
        }
        visit(module_.body(function));
        for (const ValueId pointer : dead_pointers_) {
            erase(module_, pointer);
        }
        dead_pointers_.clear();
    }

private:
    // The walk.

    void visit(RegionId region) {
        scope_.enter(region);
        for (const ValueId inst : Instructions(module_, region)) {
            if (module_[inst].is(Trait::HasRegions)) {
                visit_construct(inst);
            } else {
                visit_instruction(inst);
            }
        }
        scope_.leave(region);
    }

    SHEEN_NOINLINE void visit_instruction(ValueId inst) {
        builder_.cursor = Cursor::before(inst);
        builder_.loc = module_[inst].loc;

        switch (module_[inst].op) {
        case Op::Variable:
        case Op::Access:
            return visit_pointer(inst);
        case Op::Load:
            return visit_load(inst);
        case Op::Store:
            return visit_store(inst);
        case Op::Exit:
            return visit_exit(inst);
        default:
            return visit_swizzle(inst);
        }
    }

    void visit_pointer(ValueId pointer) {
        const SlotId variable = slots_.variable_of(pointer);
        if (!variable || slots_.stays_in_memory(variable)) {
            return;
        }
        dead_pointers_.push_back(pointer);
        if (module_[pointer].op == Op::Variable) {
            if (module_.debug) {
                declarations_[variable] = pointer;
            }
            slots_.for_each_leaf(variable, {},
                                 [&](SlotId leaf, Path) { current_[leaf] = module_.undef(slots_[leaf].type); });
        }
    }

    /// What is known of a merged vector's components is not written in the IR, so its readers must be told now.
    void visit_swizzle(ValueId inst) {
        if (!lanes_.note(inst) || (module_[inst].op != Op::Extract && module_[inst].op != Op::Shuffle)) {
            return;
        }
        const ValueId source = module_.operand(inst, 0);
        if (module_[source].op != Op::Result && module_[source].op != Op::Parameter) {
            return;
        }
        const LaneList origins = lanes_.origins(inst);
        if (std::ranges::find(origins, source, &Lane::source) == origins.end() && can_rebuild(inst)) {
            if (const ValueId rebuilt = rebuild(module_[inst].type, origins)) {
                substitute(module_, inst, rebuilt);
            }
        }
    }

    // Loads and stores.

    void visit_load(ValueId load) {
        const ValueId pointer = module_.operand(load, 0);
        if (const SlotId variable = slots_.variable_of(pointer)) {
            const Address address = address_of(module_, pointer);
            Path path = address.indices;
            const SlotId slot = slots_.descend(variable, path);
            if (const ValueId value = is_known(slot) ? read(slot, path) : ValueId()) {
                carry_non_uniform(module_, address.root, value);
                substitute(module_, load, value);
            }
        }
    }

    /// An aggregate that stays in memory is cheaper to load than to put together.
    bool is_known(SlotId slot) const {
        if (!slots_.stays_in_memory(slot)) {
            return true;
        }
        bool known = slots_[slot].part_count == 0 || module_[slots_[slot].type].is_numeric();
        if (known) {
            slots_.for_each_leaf(slot, {}, [&](SlotId leaf, Path) { known = known && current_.get(leaf); });
        }
        return known;
    }

    /// None if the path has a dynamic index into anything but a vector.
    ValueId read(SlotId slot, Path path) {
        SmallVector<uint32_t> indices;
        TypeId type = slots_[slot].type;
        for (; !path.empty() && module_[type].kind != TypeKind::Vector; path = path.subspan(1)) {
            const std::optional<uint32_t> index = constant_index(module_, type, path[0]);
            if (!index) {
                return {};
            }
            indices.push_back(*index);
            type = module_.types.part(type, *index);
        }

        ValueId value = assemble(slot);
        value = indices.empty() ? value : builder_.extract(value, indices);
        if (path.empty()) {
            const bool is_patched = module_[value].op == Op::Insert && can_rebuild(value);
            const ValueId rebuilt = is_patched ? rebuild(type, lanes_.origins(value)) : ValueId();
            return rebuilt ? rebuilt : value;
        }
        if (const std::optional<uint32_t> lane = constant_index(module_, type, path[0])) {
            return rebuild(module_[type].element, {lanes_.origin(value, *lane)});
        }
        return builder_.emit(Op::ExtractDynamic, module_[type].element, {value, path[0]});
    }

    ValueId assemble(SlotId slot) {
        const Slot& node = slots_[slot];
        if (node.part_count == 0) {
            return current_[slot];
        }
        ValueList parts;
        for (uint32_t index = 0; index < node.part_count; ++index) {
            parts.push_back(assemble(node.part(index)));
        }
        return noted(builder_.construct(node.type, parts));
    }

    bool can_rebuild(ValueId value) const {
        const Type& type = module_.type_of(value);
        return type.is_scalar_or_vector() && !module_.storage_only.has(type.scalar);
    }

    /// None if it would take more than one instruction.
    ValueId rebuild(TypeId type, const LaneList& origins) {
        const std::optional<Recipe> recipe = lanes_.recipe(type, origins);
        if (!recipe || recipe->existing) {
            return recipe ? recipe->existing : ValueId();
        }
        return noted(builder_.emit(recipe->op, type, recipe->operands));
    }

    ValueId noted(ValueId value) {
        lanes_.note(value);
        return value;
    }

    void visit_store(ValueId store) {
        const ValueId pointer = module_.operand(store, 0);
        const SlotId variable = slots_.variable_of(pointer);
        if (!variable) {
            return;
        }

        const ValueId value = module_.operand(store, 1);
        const Address address = address_of(module_, pointer);
        Path path = address.indices;
        const SlotId slot = slots_.descend(variable, path);
        if (path.empty()) {
            distribute(slot, value);
        } else if (slots_.stays_in_memory(slot)) {
            slots_.for_each_leaf(slot, path, [&](SlotId leaf, Path) { current_[leaf] = {}; });
        } else if (const std::optional<uint32_t> lane = constant_index(module_, slots_[slot].type, path[0])) {
            current_[slot] = noted(builder_.insert(value, current_[slot], *lane));
        } else {
            current_[slot] = builder_.emit(Op::InsertDynamic, slots_[slot].type, {current_[slot], value, path[0]});
        }

        if (!slots_.stays_in_memory(slot)) {
            if (module_.debug) {
                note_assignment(module_, address.root, address.indices, value, store);
            }
            erase(module_, store);
        }
    }

    void distribute(SlotId slot, ValueId value) {
        const Slot& node = slots_[slot];
        if (node.part_count == 0) {
            current_[slot] = value;
        }
        for (uint32_t index = 0; index < node.part_count; ++index) {
            distribute(node.part(index), part_of(value, index));
        }
    }

    ValueId part_of(ValueId value, uint32_t index) {
        if (module_.is_constant(value)) {
            return module_.constant_part(value, index);
        }
        if (module_[value].op == Op::Construct && module_.type_of(value).kind != TypeKind::Vector) {
            carry_non_uniform(module_, value, module_.operand(value, index));
            return module_.operand(value, index);
        }
        return noted(builder_.extract(value, index));
    }

    // Control flow.

    void visit_construct(ValueId construct) {
        const std::span<const Write> writes = slots_.writes(construct);
        const uint32_t depth = depths_[construct] = depth_++;
        begin_arrivals(depth, writes);

        for (const RegionId region : module_.regions(construct)) {
            const ValueId jump = jump_into(module_, region);
            if (jump && module_[jump].op == Op::Fallthrough) {
                merge_fallthrough(region, jump, writes, arrivals_[depth].on_entry);
            } else {
                restore(writes, arrivals_[depth].on_entry);
            }

            const bool repeats = jump && module_[jump].op == Op::Repeat;
            if (repeats) {
                begin_loop(region, writes);
            }
            visit(region);
            if (repeats) {
                end_loop(jump, writes);
            }
        }

        --depth_;
        merge_exits(construct, writes, arrivals_[depth]);
    }

    void begin_arrivals(uint32_t depth, std::span<const Write> writes) {
        arrivals_.resize(std::max<size_t>(arrivals_.size(), depth + 1));
        Arrivals& arrivals = arrivals_[depth];
        arrivals.on_entry.clear();
        arrivals.exits.clear();
        arrivals.rows.clear();
        record(writes, arrivals.on_entry);
    }

    void record(std::span<const Write> writes, std::vector<ValueId>& row) const {
        for (const Write& write : writes) {
            row.push_back(current_.get(write.slot));
        }
    }

    void restore(std::span<const Write> writes, std::span<const ValueId> row) {
        for (size_t index = 0; index < writes.size(); ++index) {
            current_[writes[index].slot] = row[index];
        }
    }

    void visit_exit(ValueId exit) {
        const ValueId target = module_[exit].target();
        Arrivals& arrivals = arrivals_[depths_[target]];
        arrivals.exits.push_back(exit);
        record(slots_.writes(target), arrivals.rows);
    }

    /// Sets the last operands of a jump.
    void pass_arguments(ValueId jump, Values arguments) {
        const size_t first = module_[jump].operand_count - arguments.size();
        for (size_t index = 0; index < arguments.size(); ++index) {
            module_.set_operand(jump, first + index, arguments[index]);
        }
    }

    ValueList promoted_values(std::span<const Write> writes) const {
        ValueList values;
        for (const Write& write : writes) {
            if (!slots_.stays_in_memory(write.slot)) {
                values.push_back(current_.get(write.slot));
            }
        }
        return values;
    }

    SHEEN_NOINLINE void begin_loop(RegionId body, std::span<const Write> writes) {
        size_t position = module_[body].parameters.size();
        add_parameters(module_, body, promoted_values(writes));

        for (const Write& write : writes) {
            if (slots_.stays_in_memory(write.slot)) {
                current_[write.slot] = {};
                continue;
            }
            const ValueId parameter = module_[body].parameters[position++];
            const ValueId initial_value = std::exchange(current_[write.slot], parameter);
            note_merge_for_debugger(write.slot, module_[body].first);
            if (module_.type_of(parameter).kind == TypeKind::Vector) {
                LaneList origins = lanes_.origins(initial_value);
                for (uint32_t lane = 0; lane < origins.size(); ++lane) {
                    origins[lane] = (write.lanes >> lane & 1) != 0 ? Lane{parameter, lane} : origins[lane];
                }
                lanes_.set(parameter, origins);
            }
        }
    }

    SHEEN_NOINLINE void end_loop(ValueId repeat, std::span<const Write> writes) {
        pass_arguments(repeat, promoted_values(writes));
    }

    /// The current values are still those at the fallthrough.
    SHEEN_NOINLINE void merge_fallthrough(RegionId region, ValueId jump, std::span<const Write> writes,
                                          std::span<const ValueId> on_entry) {
        SmallVector<SlotId> merged;
        ValueList initial_values;
        ValueList arguments;
        for (size_t index = 0; index < writes.size(); ++index) {
            const SlotId slot = writes[index].slot;
            const ValueId fallen = std::exchange(current_[slot], {});
            if (fallen == on_entry[index]) {
                current_[slot] = fallen;
            } else if (!slots_.stays_in_memory(slot)) {
                merged.push_back(slot);
                initial_values.push_back(on_entry[index]);
                arguments.push_back(fallen);
            }
        }

        const size_t first = module_[region].parameters.size();
        add_parameters(module_, region, initial_values);
        pass_arguments(jump, arguments);
        for (size_t index = 0; index < merged.size(); ++index) {
            current_[merged[index]] = module_[region].parameters[first + index];
        }
    }

    SHEEN_NOINLINE void merge_exits(ValueId construct, std::span<const Write> writes, const Arrivals& arrivals) {
        if (arrivals.exits.empty()) {
            return restore(writes, arrivals.on_entry);
        }

        ValueList incoming;
        const auto gather = [&](size_t column) -> Values {
            incoming.clear();
            for (size_t at = column; at < arrivals.rows.size(); at += writes.size()) {
                incoming.push_back(arrivals.rows[at]);
            }
            return incoming;
        };

        SmallVector<size_t> columns;
        SmallVector<TypeId> types;
        for (size_t column = 0; column < writes.size(); ++column) {
            const SlotId slot = writes[column].slot;
            current_[slot] = scope_.common_value(gather(column));
            if (!current_[slot] && !slots_.stays_in_memory(slot)) {
                columns.push_back(column);
                types.push_back(slots_[slot].type);
            }
        }
        if (columns.empty()) {
            return;
        }

        const size_t first = module_.results(construct).size();
        add_results(module_, construct, types);
        for (size_t index = 0; index < columns.size(); ++index) {
            const ValueId result = module_.results(construct)[first + index];
            current_[writes[columns[index]].slot] = result;
            note_merge_for_debugger(writes[columns[index]].slot, module_[construct].next);
            lanes_.note_merge(result, gather(columns[index]), scope_);
            for (size_t exit = 0; exit < arrivals.exits.size(); ++exit) {
                module_.set_operand(arrivals.exits[exit], first + index, incoming[exit]);
            }
        }
    }

    /// The stores that led to a merged value may vanish with their branches, so it is noted again.
    void note_merge_for_debugger(SlotId leaf, ValueId before) {
        if (module_.debug && slots_[leaf].variable == leaf) {
            note_assignment(module_, declarations_.get(leaf), {}, current_[leaf], before);
        }
    }

    Module& module_;
    Builder builder_;
    Slots slots_;
    Scope scope_;
    Lanes lanes_;

    SideTable<SlotId, ValueId> current_;  ///< None where it is not known, which only happens in memory.
    std::vector<Arrivals> arrivals_;      ///< For each construct that the walk is inside of, outermost first.
    SideTable<ValueId, uint32_t> depths_;
    uint32_t depth_ = 0;
    std::vector<ValueId> dead_pointers_;
    SideTable<SlotId, ValueId> declarations_;  ///< Of the variables, if a debugger needs them.
};

}  // namespace

void promote(Module& module, const Options& /*options*/) {
    if (!module.may_hold(Op::Variable)) {
        return;
    }
    Promoter promoter(module);
    for (const ValueId function : module.functions) {
        promoter.run(function);
    }
}

}  // namespace sheen::passes
