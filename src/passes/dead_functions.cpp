// Removes the functions that no entry point calls or names, directly or through others. A module without an entry
// point is a library, and keeps all of them. It costs one walk over the functions that stay.

#include "passes/analysis/call_graph.h"
#include "passes/passes.h"

namespace sheen::passes {

using namespace ir;

void remove_dead_functions(Module& module, const Options& /*options*/) {
    std::vector<ValueId> reachable = reachable_functions(module);
    std::ranges::sort(reachable);
    std::erase_if(module.functions, [&](ValueId function) { return !std::ranges::binary_search(reachable, function); });
}

}  // namespace sheen::passes
