// Cleans a function up once it is complete.
//
// Selection makes every component of every value, and a block for every arm. So this removes the instructions that
// nothing needs, leads jumps past the blocks that only jump, and joins the blocks that follow each other. A branch
// may be left with one target, and its condition dead, so the steps are repeated. Each costs a walk.

#include <algorithm>

#include "back/dxil/unit.h"

namespace sheen::dxil {
namespace {

bool has_effect(const Node& inst) {
    if (inst.code != Code::Call) {
        return inst.code >= Code::Store;
    }
    const OperationInfo& row = info(operation_of(inst));
    return row.has_effect() && !row.is_of_waves();
}

class Tidier {
public:
    Tidier(Module& module, std::vector<Block>& blocks) : module_(module), blocks_(blocks) {}

    /// A store to a local array lives only if something else needs the array.
    void remove_dead_code() {
        SideTable<Value, bool> is_live(module_.value_count());
        std::vector<Value> pending;
        std::multimap<Value, Value> local_stores;
        const auto need = [&](Value value) {
            if (!std::exchange(is_live[value], true)) {
                pending.push_back(value);
            }
        };
        for (const Block& block : blocks_) {
            for (const Value inst : block.code) {
                if (const Value array = local_written_by(module_[inst])) {
                    local_stores.emplace(array, inst);
                } else if (has_effect(module_[inst])) {
                    need(inst);
                }
            }
        }
        while (!pending.empty()) {
            const Value value = pending.back();
            pending.pop_back();
            std::ranges::for_each(module_[value].operands, need);
            if (module_[value].code == Code::Alloca) {
                const auto [first, end] = local_stores.equal_range(value);
                std::for_each(first, end, [&](const auto& store) { need(store.second); });
            }
        }
        for (Block& block : blocks_) {
            std::erase_if(block.code, [&](Value inst) { return !is_live.get(inst); });
        }
    }

    /// Gives whether a condition has gone.
    bool simplify_flow() {
        sources_.assign(blocks_.size(), {});
        for (size_t index = 0; index < blocks_.size(); ++index) {
            module_[blocks_[index].label].bits = index;
        }
        for (const Block& block : blocks_) {
            for_each_target(block, [&](Value target) { sources_of(target).push_back(block.label); });
        }

        for (Block& block : blocks_) {
            while (!block.code.empty() && absorb_next(block)) {
            }
        }

        // Inner constructs come later, and what is left of them may leave an outer one empty.
        bool has_lost_condition = false;
        for (size_t index = blocks_.size(); index-- > 0;) {
            Block& block = blocks_[index];
            if (block.code.empty()) {
                continue;
            }
            has_lost_condition = drop_idle_condition(block) || has_lost_condition;
            while (absorb_next(block)) {
            }
            if (index > 0) {
                bypass(block);
            }
        }
        std::erase_if(blocks_, [](const Block& block) { return block.code.empty(); });
        return has_lost_condition;
    }

    /// The mask of a load must begin at its first component, and have no gaps.
    void narrow_loads() {
        constexpr size_t mask_position = 3;
        for (const Block& block : blocks_) {
            for (const Value value : block.code) {
                const Node& inst = module_[value];
                const bool is_extract = inst.code == Code::Extract;
                const Node& load = is_extract ? module_[inst.operands[0]] : inst;
                if (load.code != Code::Call || operation_of(load) != Operation::RawBufferLoad) {
                    continue;
                }
                Value& mask = arguments_of(load)[mask_position];
                const uint64_t wanted = is_extract && inst.detail < 4 ? (2U << inst.detail) - 1 : 1;
                mask = module_.number(i8, is_extract ? module_[mask].bits | wanted : wanted);
            }
        }
    }

private:
    Value local_written_by(const Node& inst) const {
        if (inst.code != Code::Store || module_[inst.operands[0]].code != Code::Address) {
            return {};
        }
        const Value base = module_[inst.operands[0]].operands[0];
        return module_[base].code == Code::Alloca ? base : Value();
    }

    Block& block_at(Value label) { return blocks_[static_cast<size_t>(module_[label].bits)]; }
    std::vector<Value>& sources_of(Value label) { return sources_[static_cast<size_t>(module_[label].bits)]; }
    bool has_phis(const Block& block) const { return module_[block.code[0]].code == Code::Phi; }

    template <typename Visit>
    void for_each_target(const Block& block, Visit visit) {
        for (Value& operand : module_[block.code.back()].operands) {
            if (module_[operand].code == Code::Label) {
                visit(operand);
            }
        }
    }

    /// None unless it ends in a plain jump.
    Value next_of(const Block& block) const {
        const Node& last = module_[block.code.back()];
        return last.code == Code::Branch && last.operands.size() == 1 ? last.operands[0] : Value();
    }

    /// The phis of a block mostly list its sources in one order, so where one has the source, the next is likely to.
    void rename_source(Value target, Value before, Value after) {
        std::ranges::replace(sources_of(target), before, after);
        SmallVector<size_t> places;
        for (const Value inst : block_at(target).code) {
            if (module_[inst].code != Code::Phi) {
                break;
            }
            auto& operands = module_[inst].operands;
            const auto has_source_at = [&](size_t place) {
                return place < operands.size() && operands[place] == before;
            };
            if (places.empty() || !std::ranges::all_of(places, has_source_at)) {
                places.clear();
                for (size_t place = 0; place < operands.size(); ++place) {
                    if (has_source_at(place)) {
                        places.push_back(place);
                    }
                }
            }
            for (const size_t place : places) {
                operands[place] = after;
            }
        }
    }

    bool drop_idle_condition(const Block& block) {
        const Node& last = module_[block.code.back()];
        if (last.code != Code::Branch || last.operands.size() != 3 || last.operands[1] != last.operands[2]) {
            return false;
        }
        std::vector<Value>& sources = sources_of(last.operands[1]);
        sources.erase(std::ranges::find(sources, block.label));
        module_.set_operands(block.code.back(), {last.operands[1]});
        return true;
    }

    bool absorb_next(Block& block) {
        const Value label = next_of(block);
        if (!label || sources_of(label).size() != 1 || has_phis(block_at(label))) {
            return false;
        }
        Block& next = block_at(label);
        for_each_target(next, [&](Value target) { rename_source(target, label, block.label); });
        block.code.pop_back();
        block.code.insert(block.code.end(), next.code.begin(), next.code.end());
        next.code.clear();
        return true;
    }

    /// A phi tells its sources apart by their blocks. A loop keeps its way back, since vkd3d sets the phis before it
    /// takes a branch, when the code after the loop may still want their old values.
    void bypass(Block& block) {
        const Value target = block.code.size() == 1 ? next_of(block) : Value();
        if (!target || module_[target].bits <= module_[block.label].bits) {
            return;
        }
        const std::vector<Value> sources = sources_of(block.label);
        std::vector<Value>& rivals = sources_of(target);
        if (has_phis(block_at(target))) {
            if (sources.size() != 1 || std::ranges::find(rivals, sources[0]) != rivals.end()) {
                return;
            }
            rename_source(target, block.label, sources[0]);
        } else {
            rivals.erase(std::find(rivals.rbegin(), rivals.rend(), block.label).base() - 1);
            rivals.insert(rivals.end(), sources.begin(), sources.end());
        }
        for (const Value source : sources) {
            std::ranges::replace(module_[block_at(source).code.back()].operands, block.label, target);
        }
        block.code.clear();
    }

    Module& module_;
    std::vector<Block>& blocks_;
    std::vector<std::vector<Value>> sources_;  ///< Of each block, a label for each jump to it.
};

}  // namespace

void tidy(Module& module, Symbol& function) {
    constexpr int max_rounds = 4;
    Tidier tidier(module, function.blocks);
    settle_phis(module, function.blocks);
    tidier.remove_dead_code();
    for (int round = 0; round < max_rounds && function.blocks.size() > 1 && tidier.simplify_flow(); ++round) {
        tidier.remove_dead_code();
    }
    order_phis(module, function.blocks);
    tidier.narrow_loads();
}

}  // namespace sheen::dxil
