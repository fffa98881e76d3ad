// Reads a local variable's contents from where they never change, so that nothing has to fill it at run time.
//
//     %t = variable                         @t = variable Private, (1.0, 2.0)
//     store (access %t, 0), 1.0       =>
//     store (access %t, 1), 2.0             %x = load (access @t, %i)
//     %x = load (access %t, %i)
//
//     store %copy, (load @uniform)    =>    %y = load (access @uniform, %i)
//     %y = load (access %copy, %i)
//
// For a table, each element must have just one constant stored to it, by itself or with the whole variable. A load then
// gives that constant or, before the store, something undefined, which may as well be the constant too. Equal tables
// are shared. For a copy, the one store must be of read-only memory, and come before every load in the variable's own
// region, so that its source is in scope.
//
// It is meant to follow promotion, which leaves only the variables that have dynamic indices. It costs one walk.

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

struct TableCandidate {
    ValueId variable;
    std::vector<ValueId> accesses;
    std::vector<ValueId> stores;
    std::vector<ValueId> loads;
    bool is_loaded_first = false;
    bool escapes = false;
};

std::vector<TableCandidate> find_candidates(const Module& module, ValueId function,
                                            SideTable<ValueId, uint32_t>& numbers) {
    std::vector<TableCandidate> candidates;
    walk(module, module.body(function), [&](ValueId inst) {
        const Op op = module[inst].op;
        if (op == Op::Variable && module.part_count(module.type_of(inst).element)) {
            candidates.push_back({inst});
            numbers[inst] = static_cast<uint32_t>(candidates.size());
        }

        const std::span<const ValueId> operands = candidates.empty() ? Values() : module.operands(inst);
        for (size_t position = 0; position < operands.size(); ++position) {
            const uint32_t number = numbers.get(operands[position]);
            if (number == 0) {
                continue;
            }
            TableCandidate& candidate = candidates[number - 1];
            if (use_of_pointer(module, inst, position).has(Use::Escapes)) {
                candidate.escapes = true;
            } else if (op == Op::Store) {
                candidate.stores.push_back(inst);
            } else if (op == Op::Load) {
                candidate.loads.push_back(inst);
                candidate.is_loaded_first = candidate.is_loaded_first || candidate.stores.empty();
            } else if (op == Op::Access) {
                candidate.accesses.push_back(inst);
                numbers[inst] = number;
            }
        }
    });
    return candidates;
}

/// The one constant that the stores give the variable; none if they leave an element out, or may give it another.
ValueId constant_contents(Module& module, const TableCandidate& candidate) {
    const std::vector<ValueId>& stores = candidate.stores;
    if (stores.size() == 1 && module.operand(stores[0], 0) == candidate.variable) {
        return module.is_constant(module.operand(stores[0], 1)) ? module.operand(stores[0], 1) : ValueId();
    }

    const TypeId type = module.type_of(candidate.variable).element;
    if (module.part_count(type) != stores.size()) {
        return {};
    }
    std::vector<ValueId> elements(stores.size());
    for (const ValueId store : stores) {
        const Address address = address_of(module, module.operand(store, 0));
        const std::optional<uint32_t> index =
            address.indices.size() == 1 ? constant_index(module, type, address.indices[0]) : std::nullopt;
        if (!index || elements[*index] || !module.is_constant(module.operand(store, 1))) {
            return {};
        }
        elements[*index] = module.operand(store, 1);
    }
    return module.composite(type, elements);
}

void move_to_table(Module& module, const TableCandidate& candidate, ValueId table) {
    for (const ValueId store : candidate.stores) {
        erase(module, store);
    }
    for (const ValueId access : candidate.accesses) {
        module[access].type = module.types.pointer(spv::StorageClass::Private, module.type_of(access).element);
    }
    module[candidate.variable].type = module[table].type;
    replace(module, candidate.variable, table);
}

/// The place in read-only memory that the variable is a copy of. It has no root if there is none.
Address original_of(Module& module, const TableCandidate& candidate) {
    if (candidate.stores.size() != 1 || candidate.is_loaded_first) {
        return {};
    }
    const ValueId store = candidate.stores[0];
    if (module.operand(store, 0) != candidate.variable || module[store].parent != module[candidate.variable].parent) {
        return {};
    }

    ValueId value = module.operand(store, 1);
    value = module[value].op == Op::CopyLogical ? module.operand(value, 0) : value;
    ValueList part;
    if (module[value].op == Op::Extract) {
        part = indices_of_extract(module, value);
        value = module.operand(value, 0);
    }
    if (module[value].op != Op::Load || module[value].operand_count > 1 || is_volatile(module, value)) {
        return {};
    }
    const ValueId pointer = module.operand(value, 0);
    return is_read_only(module.type_of(pointer).storage) ? Address{pointer, part} : Address();
}

void read_original(Module& module, const TableCandidate& candidate, const Address& original) {
    for (const ValueId load : candidate.loads) {
        Builder builder(module, Cursor::before(load));
        builder.loc = module[load].loc;
        ValueList indices = original.indices;
        indices.append(address_of(module, module.operand(load, 0)).indices);
        const ValueId value = builder.load(indices.empty() ? original.root : builder.access(original.root, indices));
        const TypeId type = module[load].type;
        substitute(module, load, module[value].type == type ? value : builder.emit(Op::CopyLogical, type, {value}));
    }
}

}  // namespace

void make_tables(Module& module, const Options& /*options*/) {
    if (!module.may_hold(Op::Variable)) {
        return;
    }
    SideTable<ValueId, uint32_t> candidate_numbers;
    SideTable<ValueId, ValueId> tables;
    for (const ValueId function : module.functions) {
        for (const TableCandidate& candidate : find_candidates(module, function, candidate_numbers)) {
            if (candidate.escapes) {
                continue;
            }
            if (const Address original = original_of(module, candidate); original.root) {
                read_original(module, candidate, original);
                continue;
            }
            const ValueId contents = constant_contents(module, candidate);
            if (!contents) {
                continue;
            }
            if (!tables.get(contents)) {
                const TypeId pointer = module.types.pointer(spv::StorageClass::Private, module[contents].type);
                tables[contents] = module.add_global(pointer, contents, module[candidate.variable].loc);
            }
            move_to_table(module, candidate, tables.get(contents));
        }
    }
}

}  // namespace sheen::passes
