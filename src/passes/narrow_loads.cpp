// Loads only the part of a value that is used, where just one part is.
//
//     %p = access @u, 2                     %p = access @u, 2, 1
//     %v = load %p                    =>    %y = load %p
//     %y = extract %v, 1
//
// The narrow load stands where the wide one did, so it sees the same memory. It is only made where the access serves
// nothing else, so that an instruction is saved. A load with memory operands is left alone, since its alignment would
// not hold for the part.
//
// It is meant to run last, when no more loads will be shared. It costs two walks.

#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

void narrow(Module& module, ValueId extract, ValueId load, ValueId access) {
    ValueList operands(module.operands(access));
    for (const ValueId index : module.operands(extract).subspan(1)) {
        operands.push_back(module.constant(Scalar::I32, module.word_of(index)));
    }
    module.set_operands(access, operands);
    module[access].type = module.types.pointer(module.type_of(access).storage, module[extract].type);
    module[load].type = module[extract].type;
    substitute(module, extract, load);
}

}  // namespace

void narrow_loads(Module& module, const Options& /*options*/) {
    SideTable<ValueId, uint32_t> uses = count_uses(module);
    const auto serves_only = [&](ValueId user, Op op) {
        const ValueId source = module.operand(user, 0);
        return module[source].op == op && uses.get(source) == 1 ? source : ValueId();
    };

    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            const ValueId load = module[inst].op == Op::Extract ? serves_only(inst, Op::Load) : ValueId();
            if (!load || module[load].operand_count > 1 || is_volatile(module, load)) {
                return;
            }
            if (const ValueId access = serves_only(load, Op::Access)) {
                uses[load] = uses.get(inst);
                narrow(module, inst, load, access);
            }
        });
    }
}

}  // namespace sheen::passes
