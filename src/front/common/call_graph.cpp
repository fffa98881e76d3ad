#include "front/common/call_graph.h"

namespace sheen::front {
namespace {

enum class Visit : uint8_t { NotYet, Open, Done };

struct Frame {
    const Function* function;
    size_t next_call = 0;
};

/// A depth-first search without recursion, since call chains can be long. Gives the functions that it newly reached.
std::vector<const Function*> search(const Function& root, std::vector<Visit>& visits, bool needs_bodies,
                                    Diagnostics& diagnostics) {
    std::vector<const Function*> reached = {&root};
    std::vector<Frame> stack = {{&root}};
    visits[root.number] = Visit::Open;

    while (!stack.empty()) {
        Frame& frame = stack.back();
        if (frame.next_call == frame.function->calls.size()) {
            visits[frame.function->number] = Visit::Done;
            stack.pop_back();
            continue;
        }

        const auto [declared, loc] = frame.function->calls[frame.next_call++];
        const Function* callee = &declared->defined();
        if (visits[callee->number] == Visit::Open) {
            diagnostics.error(loc, "this call to '{}' is recursive, which a shader may not be", callee->name);
        } else if (visits[callee->number] == Visit::NotYet) {
            if (needs_bodies && callee->body == nullptr) {
                diagnostics.error(loc, "'{}' is called but never defined", callee->name)
                    .note(callee->loc, "declared here");
            }
            visits[callee->number] = Visit::Open;
            reached.push_back(callee);
            stack.push_back({callee});
        }
    }
    return reached;
}

}  // namespace

std::vector<const Function*> check_call_graph(const Program& program, Diagnostics& diagnostics) {
    std::vector<Visit> visits(program.functions.size());
    std::vector<const Function*> reached;
    if (program.entry != nullptr) {
        reached = search(*program.entry, visits, true, diagnostics);
    }
    for (const Entry& entry : program.entries) {
        search(*entry.function, visits, true, diagnostics);
    }
    for (const Function& function : program.functions) {
        if (visits[function.number] == Visit::NotYet && !function.calls.empty()) {
            search(function, visits, false, diagnostics);
        }
    }
    return reached;
}

}  // namespace sheen::front
