#include "passes/analysis/call_graph.h"

#include "ir/walk.h"

namespace sheen::passes {

using namespace ir;

std::vector<ValueId> root_functions(const Module& module) {
    if (module.entry_points.empty()) {
        return module.functions;
    }
    std::vector<ValueId> roots;
    for (const EntryPoint& entry_point : module.entry_points) {
        roots.push_back(entry_point.function);
    }
    return roots;
}

std::vector<ValueId> reachable_functions(const Module& module) {
    if (module.functions.size() == 1) {
        return module.functions;
    }

    enum class State : uint8_t { Unseen, Entered, Listed };
    SideTable<ValueId, State> states;
    std::vector<ValueId> order;
    std::vector<ValueId> stack = root_functions(module);

    while (!stack.empty()) {
        const ValueId function = stack.back();
        if (states[function] == State::Unseen) {
            states[function] = State::Entered;
            walk(module, module.body(function), [&](ValueId inst) {
                for_each_function_operand(module, inst, [&](ValueId callee) {
                    if (states[callee] == State::Unseen) {
                        stack.push_back(callee);
                    }
                });
            });
            continue;
        }
        if (states[function] == State::Entered) {
            states[function] = State::Listed;
            order.push_back(function);
        }
        stack.pop_back();
    }
    return order;
}

}  // namespace sheen::passes
