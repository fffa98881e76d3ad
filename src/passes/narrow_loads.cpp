// Loads only the parts of a value that are used.
//
//     %p = access @u, 2                     %p = access @u, 2, 1
//     %v = load %p                    =>    %y = load %p
//     %y = extract %v, 1
//
// A narrow load stands where the wide one did, so it sees the same memory. It is made in two cases. Either just one
// part is used and the access serves nothing else, so that an instruction is saved. Or the value is a large struct or
// array of which most is unused, which drivers would otherwise copy whole. A load with memory operands is left alone,
// since its alignment would not hold for the part.
//
// It is meant to run last, when no more loads will be shared. It costs two walks.

#include <algorithm>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// An aggregate is loaded in parts if at least this many of its scalars, and half of them, are unused.
constexpr uint64_t least_scalars_saved = 16;

class ScalarCounts {
public:
    explicit ScalarCounts(const Module& module) : module_(module) {}

    /// An array of specialized length counts as long.
    uint64_t of(TypeId type) {
        if (const uint64_t known = counts_.get(type)) {
            return known;
        }
        const Type& shape = module_[type];
        uint64_t count = 1;
        if (shape.kind == TypeKind::Struct) {
            count = 0;
            for (const Member& member : module_.types.definition(type).members) {
                count += of(member.type);
            }
        } else if (shape.kind == TypeKind::Array || shape.kind == TypeKind::Matrix || shape.kind == TypeKind::Vector) {
            count = of(shape.element) * module_.part_count(type).value_or(least_scalars_saved);
        }
        return counts_[type] = std::clamp<uint64_t>(count, 1, UINT32_MAX);
    }

private:
    const Module& module_;
    SideTable<TypeId, uint64_t> counts_;
};

bool is_plain_load(const Module& module, ValueId inst) {
    return module[inst].op == Op::Load && module[inst].operand_count == 1 && !is_volatile(module, inst);
}

/// The operands of an access to the part that `extract` takes of what `pointer` leads to.
ValueList path_to_part(Module& module, ValueId pointer, ValueId extract) {
    ValueList operands = {pointer};
    if (module[pointer].op == Op::Access) {
        operands = ValueList(module.operands(pointer));
    }
    operands.append(indices_of_extract(module, extract));
    return operands;
}

void load_by_itself(Module& module, ValueId extract) {
    const ValueId load = module.operand(extract, 0);
    const ValueId pointer = module.operand(load, 0);
    Builder builder(module, Cursor::before(load));
    builder.loc = module[extract].loc;

    const ValueList operands = path_to_part(module, pointer, extract);
    const ValueId access = builder.access(operands[0], Values(operands).subspan(1));
    carry_non_uniform(module, pointer, access);
    substitute(module, extract, builder.load(access));
}

/// `extracts` are in order of the loads that they take apart.
void split_wasteful_loads(Module& module, std::span<const ValueId> extracts, SideTable<ValueId, uint32_t>& uses) {
    ScalarCounts scalars(module);
    while (!extracts.empty()) {
        const ValueId load = module.operand(extracts[0], 0);
        size_t count = 0;
        uint64_t used = 0;
        for (; count < extracts.size() && module.operand(extracts[count], 0) == load; ++count) {
            used += scalars.of(module[extracts[count]].type);
        }

        if (count == uses.get(load) && used + std::max(used, least_scalars_saved) <= scalars.of(module[load].type)) {
            const ValueId pointer = module.operand(load, 0);
            for (const ValueId extract : extracts.first(count)) {
                load_by_itself(module, extract);
            }
            erase(module, load);
            if (--uses[pointer] == 0 && module[pointer].op == Op::Access) {
                erase(module, pointer);
            }
        }
        extracts = extracts.subspan(count);
    }
}

void narrow(Module& module, ValueId extract, ValueId load, ValueId access) {
    const ValueList operands = path_to_part(module, access, extract);
    module.set_operands(access, operands);
    module[access].type = module.types.pointer(module.type_of(access).storage, module[extract].type);
    module[load].type = module[extract].type;
    substitute(module, extract, load);
}

}  // namespace

void narrow_loads(Module& module, const Options& /*options*/) {
    if (!module.may_hold(Op::Extract)) {
        return;
    }
    SideTable<ValueId, uint32_t> uses = count_uses(module);
    std::vector<ValueId> parts_of_aggregates;
    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            const ValueId load = module[inst].op == Op::Extract ? module.operand(inst, 0) : ValueId();
            if (!is_plain_load(module, load)) {
                return;
            }
            const ValueId pointer = module.operand(load, 0);
            if (uses.get(load) == 1 && module[pointer].op == Op::Access && uses.get(pointer) == 1) {
                uses[load] = uses.get(inst);
                narrow(module, inst, load, pointer);
            } else if (module.type_of(load).is_aggregate()) {
                parts_of_aggregates.push_back(inst);
            }
        });
    }

    std::ranges::stable_sort(parts_of_aggregates, {}, [&](ValueId extract) { return module.operand(extract, 0); });
    split_wasteful_loads(module, parts_of_aggregates, uses);
}

}  // namespace sheen::passes
