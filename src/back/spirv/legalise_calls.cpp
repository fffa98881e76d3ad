// SPIR-V passes a pointer into an invocation's own memory only if it is a whole variable. A front end copies a part in
// and out instead, but an element of an array of ray queries cannot be copied. Such a call is replaced by its callee's
// body.

#include <algorithm>

#include "back/spirv/legalise.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/limits.h"
#include "ir/walk.h"

namespace sheen::spirv {
namespace {

using namespace ir;

uint32_t constructs_around(const Module& module, ValueId value) {
    uint32_t count = 0;
    for (; value && count <= max_nesting; value = module.enclosing(value)) {
        ++count;
    }
    return count;
}

}  // namespace

bool passes_illegal_pointer(const Module& module, ValueId call) {
    return std::ranges::any_of(module.operands(call).subspan(1), [&](ValueId argument) {
        using enum spv::StorageClass;
        const Type& type = module.type_of(argument);
        const bool must_be_whole = type.storage == Function || type.storage == Private || type.storage == AtomicCounter;
        return type.kind == TypeKind::Pointer &&
               ((must_be_whole && module[argument].op == Op::Access) || type.storage == TileAttachmentQCOM);
    });
}

void inline_illegal_calls(Module& module, std::vector<ValueId> calls, Diagnostics& diagnostics) {
    constexpr uint32_t max_added_values = 1 << 18;
    const uint32_t value_limit = module.value_count() + max_added_values;
    ValueMap map;
    while (!calls.empty()) {
        const ValueId call = calls.back();
        calls.pop_back();
        if (module[call].op != Op::Call) {
            continue;
        }
        if (module.value_count() > value_limit || constructs_around(module, call) > max_nesting) {
            diagnostics.error(module[call].loc, "this call must be inlined, but the code would be too large or deep");
            return;
        }

        const ValueId callee = module.operand(call, 0);
        const RegionId body = module.body(callee);
        const TypeId type = module[call].type;
        Builder builder(module, Cursor::before(call));
        builder.loc = module[call].loc;
        const ValueId block = builder.block({&type, type ? 1U : 0U});

        map.clear();
        map.set(callee, block);
        for (size_t index = 0; index < module[body].parameters.size(); ++index) {
            map.set(module[body].parameters[index], module.operand(call, 1 + index));
        }
        clone(module, Cursor::start(body), Cursor::end(body), map).reinsert(Cursor::end(module.body(block)));
        type ? replace(module, call, module.results(block)[0]) : erase(module, call);

        walk(module, module.body(block), [&](ValueId value) {
            if (module[value].op == Op::Call && passes_illegal_pointer(module, value)) {
                calls.push_back(value);
            }
        });
    }
}

}  // namespace sheen::spirv
