// Orders each block's instructions for low register pressure.
//
// An instruction is placed on demand, just after whatever it depends on, or else eagerly, as soon as it would free as
// many registers as it takes. Demand comes in two orders: that of the source, which suits code that was written a
// vector at a time, and that of the block's outcomes, which finishes one before it starts the next. The lower peak
// wins.
//
// Nothing here knows of latency: a GPU hides that with more threads, which fewer registers make room for.

#include <utility>

#include "back/machine/liveness.h"
#include "back/machine/passes.h"

namespace sheen::machine {
namespace {

using NodeIndex = uint32_t;
constexpr NodeIndex no_node = UINT32_MAX;

/// An instruction of the block in hand.
struct Node {
    SmallVector<NodeIndex, 4> needs;
    SmallVector<NodeIndex, 4> users;
    SmallVector<uint32_t, 4> reads;  ///< General registers, by their places among the block's values; each once.
    SmallVector<uint32_t, 1> writes;

    bool is_leaf = false;     ///< It only takes a register, so it waits until it is needed.
    bool is_patient = false;  ///< It is never placed eagerly.
    bool is_placed = false;
};

/// A register that the block reads or writes.
struct Value {
    Register reg;
    NodeIndex writer = no_node;
    SmallVector<NodeIndex, 4> readers;
    bool is_live_out = false;
    uint32_t reads_left = 0;
};

class Scheduler {
public:
    explicit Scheduler(Function& function)
        : function_(function), liveness_(function), places_(function.register_count) {}

    void run() {
        for (BlockIndex index = 0; index < function_.blocks.size(); ++index) {
            std::vector<Instruction>& instructions = function_.blocks[index].instructions;
            build_graph(index);

            const Order by_source = order(instructions, false);
            const Order by_outcome = order(instructions, true);
            std::vector<Instruction> ordered;
            ordered.reserve(instructions.size());
            for (const NodeIndex node : (by_outcome.peak < by_source.peak ? by_outcome : by_source).nodes) {
                ordered.push_back(std::move(instructions[node]));
            }
            instructions = std::move(ordered);
        }
    }

private:
    struct Order {
        std::vector<NodeIndex> nodes;
        int pressure = 0;  ///< Beyond what is live on entry.
        int peak = 0;
    };

    uint32_t place_of(Register reg, BlockIndex block) {
        uint32_t& place = places_[reg.number];
        if (place >= values_.size() || values_[place].reg != reg) {
            place = static_cast<uint32_t>(values_.size());
            values_.push_back({.reg = reg, .is_live_out = liveness_.is_live_out(reg, block)});
        }
        return place;
    }

    void add_edge(NodeIndex from, NodeIndex to) {
        if (from != no_node && (nodes_[from].users.empty() || nodes_[from].users.back() != to)) {
            nodes_[from].users.push_back(to);
            nodes_[to].needs.push_back(from);
        }
    }

    void build_graph(BlockIndex block) {
        const std::vector<Instruction>& instructions = function_.blocks[block].instructions;
        nodes_.assign(instructions.size(), {});
        values_.clear();

        NodeIndex last_effect = no_node;
        std::vector<NodeIndex> loads;
        for (NodeIndex index = 0; index < instructions.size(); ++index) {
            const Instruction& inst = instructions[index];
            Node& node = nodes_[index];
            if (inst.is({Trait::Reads, Trait::Writes})) {
                add_edge(last_effect, index);
                loads.push_back(index);
            }
            if (inst.is(Trait::Writes)) {
                loads.pop_back();
                for (const NodeIndex load : std::exchange(loads, {})) {
                    add_edge(load, index);
                }
                last_effect = index;
            }

            for_each_read(inst, [&](Register reg) {
                const uint32_t place = place_of(reg, block);
                add_edge(values_[place].writer, index);
                if (reg.is_general() && std::ranges::count(node.reads, place) == 0) {
                    node.reads.push_back(place);
                    values_[place].readers.push_back(index);
                }
            });
            for_each_write(inst, [&](Register reg) {
                const uint32_t place = place_of(reg, block);
                values_[place].writer = index;
                node.is_patient = node.is_patient || !reg.is_general();
                if (reg.is_general()) {
                    node.writes.push_back(place);
                }
            });
            node.is_leaf = node.needs.empty() && node.reads.empty() && !inst.has_effect();
            node.is_patient = node.is_patient || node.is_leaf || inst.is({Trait::Terminator, Trait::Writes});
        }
    }

    Order order(const std::vector<Instruction>& instructions, bool by_outcome) {
        order_ = {};
        for (Node& node : nodes_) {
            node.is_placed = false;
        }
        for (Value& value : values_) {
            value.reads_left = static_cast<uint32_t>(value.readers.size()) + (value.is_live_out ? 1 : 0);
        }

        const auto demand_all = [&](auto is_wanted) {
            for (NodeIndex index = 0; index < nodes_.size(); ++index) {
                if (is_wanted(instructions[index], nodes_[index])) {
                    demand(index);
                }
            }
        };
        demand_all([](const Instruction& inst, const Node&) { return inst.is(Trait::Leading); });
        demand_all([&](const Instruction& inst, const Node& node) {
            const bool is_outcome = std::ranges::all_of(
                node.users, [&](NodeIndex user) { return instructions[user].is(Trait::Terminator); });
            const bool is_step = !by_outcome && !node.is_patient && !inst.is(Trait::Fetches) && !inst.is_copy();
            return !inst.is(Trait::Terminator) && !node.is_leaf && (is_outcome || is_step || inst.has_effect());
        });
        demand_all([](const Instruction& inst, const Node&) { return !inst.is(Trait::Terminator); });
        demand_all([](const Instruction&, const Node&) { return true; });
        return std::move(order_);
    }

    /// Places a node after all that it needs, depth first, with the leaves last.
    void demand(NodeIndex wanted) {
        struct Visit {
            NodeIndex node;
            uint32_t next_need;
        };

        SmallVector<Visit, 32> path = {{wanted, 0}};
        while (!path.empty()) {
            const Node& node = nodes_[path.back().node];
            if (node.is_placed) {
                path.pop_back();
            } else if (path.back().next_need < node.needs.size()) {
                const NodeIndex need = node.needs[path.back().next_need++];
                if (!nodes_[need].is_leaf) {
                    path.push_back({need, 0});
                }
            } else {
                place_with_leaves(path.back().node);
                place_eagerly();
            }
        }
    }

    void place_eagerly() {
        // The list grows as it is walked.
        for (size_t next = 0; next < candidates_.size(); ++next) {
            if (is_worth_placing(nodes_[candidates_[next]])) {
                place_with_leaves(candidates_[next]);
            }
        }
        candidates_.clear();
    }

    bool is_worth_placing(const Node& node) const {
        const auto is_at_hand = [&](NodeIndex need) { return nodes_[need].is_placed || nodes_[need].is_leaf; };
        if (node.is_placed || node.is_patient || !std::ranges::all_of(node.needs, is_at_hand)) {
            return false;
        }
        auto change = static_cast<int>(node.writes.size());
        for (const uint32_t read : node.reads) {
            const Value& value = values_[read];
            change += value.writer != no_node && !nodes_[value.writer].is_placed ? 1 : 0;
            change -= value.reads_left == 1 ? 1 : 0;
        }
        return change <= 0;
    }

    void place_with_leaves(NodeIndex index) {
        for (const NodeIndex need : nodes_[index].needs) {
            if (!nodes_[need].is_placed) {
                place(need);
            }
        }
        place(index);
    }

    void place(NodeIndex index) {
        Node& node = nodes_[index];
        node.is_placed = true;
        order_.nodes.push_back(index);

        for (const uint32_t read : node.reads) {
            Value& value = values_[read];
            --value.reads_left;
            order_.pressure -= value.reads_left == 0 ? 1 : 0;
            if (value.reads_left == 1) {
                candidates_.insert(candidates_.end(), value.readers.begin(), value.readers.end());
            }
        }
        order_.pressure += static_cast<int>(node.writes.size());
        order_.peak = std::max(order_.peak, order_.pressure);
        candidates_.insert(candidates_.end(), node.users.begin(), node.users.end());
    }

    Function& function_;
    const Liveness liveness_;
    std::vector<uint32_t> places_;  ///< For each register, where it may be in `values_`.

    std::vector<Node> nodes_;
    std::vector<Value> values_;
    Order order_;
    std::vector<NodeIndex> candidates_;  ///< Nodes that may have become worth placing.
};

}  // namespace

void schedule(Function& function) {
    Scheduler(function).run();
}

}  // namespace sheen::machine
