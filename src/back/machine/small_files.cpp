// Allocates flags and address registers. There are few of them and they cannot be stored, but each value costs only one
// instruction to compute again. The value that is needed furthest ahead is the one to go.
//
// A block starts with what its only predecessor left, or else with nothing. It must run before the general registers
// are allocated, since a copied instruction keeps its sources alive.

#include "back/machine/passes.h"

namespace sheen::machine {
namespace {

class SmallFile {
public:
    SmallFile(Function& function, File file, uint32_t first, uint32_t count)
        : function_(function), file_(file), first_(first), count_(count), values_(function.register_count) {}

    void run() {
        note_values();
        if (recipes_.empty()) {
            return;
        }

        const std::vector<BlockList> predecessors = function_.predecessors();
        std::vector<Contents> left_by(function_.blocks.size(), Contents(count_, {}));
        for (BlockIndex index = 0; index < function_.blocks.size(); ++index) {
            contents_ = predecessors[index].size() == 1 ? left_by[predecessors[index][0]] : Contents(count_, {});
            assign(function_.blocks[index]);
            left_by[index] = contents_;
        }
    }

private:
    /// The virtual register that each physical one holds.
    using Contents = SmallVector<Register, 4>;

    struct Value {
        uint32_t recipe = 0;
        SmallVector<uint32_t, 2> reads;  ///< Counting instructions through all blocks.
    };

    void note_values() {
        uint32_t position = 0;
        for (const Block& block : function_.blocks) {
            for (const Instruction& inst : block.instructions) {
                for_each_read(inst, [&](Register reg) {
                    if (reg.file == file_) {
                        values_[reg.number].reads.push_back(position);
                    }
                });
                for_each_write(inst, [&](Register reg) {
                    if (reg.file == file_) {
                        values_[reg.number].recipe = static_cast<uint32_t>(recipes_.size());
                        recipes_.push_back(inst);
                    }
                });
                ++position;
            }
        }
    }

    uint32_t next_read(Register reg) const {
        if (!reg) {
            return UINT32_MAX;
        }
        const auto& reads = values_[reg.number].reads;
        const uint32_t* next = std::ranges::lower_bound(reads, position_);
        return next != reads.end() ? *next : UINT32_MAX;
    }

    Register physical(const Register* slot) const {
        return {file_, first_ + static_cast<uint32_t>(slot - contents_.begin())};
    }

    void rename_writes(Instruction& inst) {
        for_each_write(inst, [&](Register& reg) {
            if (reg.file == file_) {
                Register* slot =
                    std::ranges::max_element(contents_, {}, [&](Register held) { return next_read(held); });
                *slot = reg;
                reg = physical(slot);
            }
        });
    }

    Instruction recompute(Register reg) {
        Instruction again = recipes_[values_[reg.number].recipe];
        for (Operand& result : again.results) {
            result = result.reg == reg ? result : Operand();
        }
        rename_writes(again);
        return again;
    }

    void assign(Block& block) {
        std::vector<Instruction> assigned;
        assigned.reserve(block.instructions.size());
        for (Instruction& inst : block.instructions) {
            for_each_read(inst, [&](Register& reg) {
                if (reg.file != file_) {
                    return;
                }
                if (std::ranges::count(contents_, reg) == 0) {
                    assigned.push_back(recompute(reg));
                }
                reg = physical(std::ranges::find(contents_, reg));
            });
            ++position_;
            rename_writes(inst);
            assigned.push_back(std::move(inst));
        }
        block.instructions = std::move(assigned);
    }

    Function& function_;
    const File file_;
    const uint32_t first_;
    const uint32_t count_;
    std::vector<Value> values_;
    std::vector<Instruction> recipes_;

    Contents contents_;
    uint32_t position_ = 0;
};

}  // namespace

void assign_small_file(Function& function, File file, uint32_t first, uint32_t count) {
    SmallFile(function, file, first, count).run();
}

}  // namespace sheen::machine
