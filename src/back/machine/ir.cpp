#include "back/machine/ir.h"

namespace sheen::machine {

uint64_t Operand::digest() const {
    const uint32_t shape = static_cast<uint32_t>(kind) | static_cast<uint32_t>(part) << 2 | modifiers.bits() << 4;
    return (uint64_t{bits} << 32 | shape | space << 8 | bank << 12) ^ uint64_t { reg.number } << 16;
}

bool Instruction::has_effect() const {
    return is({Trait::Writes, Trait::Terminator}) ||
           std::ranges::any_of(results, [](const Operand& result) { return result.is_memory(); });
}

std::vector<BlockList> Function::predecessors() const {
    std::vector<BlockList> lists(blocks.size());
    for (BlockIndex index = 0; index < blocks.size(); ++index) {
        for (const Instruction& inst : blocks[index].instructions) {
            if (inst.is(Trait::Jump)) {
                lists[*inst.target].push_back(index);
            }
        }
    }
    return lists;
}

std::vector<uint32_t> Function::count_reads() const {
    std::vector<uint32_t> counts(register_count);
    for (const Block& block : blocks) {
        for (const Instruction& inst : block.instructions) {
            for_each_read(inst, [&](Register reg) { ++counts[reg.number]; });
        }
    }
    return counts;
}

std::vector<Instruction*> Function::writers() {
    std::vector<Instruction*> found(register_count);
    for (Block& block : blocks) {
        for (Instruction& inst : block.instructions) {
            for_each_write(inst, [&](Register reg) { found[reg.number] = &inst; });
        }
    }
    return found;
}

}  // namespace sheen::machine
