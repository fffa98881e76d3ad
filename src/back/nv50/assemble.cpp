#include "back/nv50/encoding.h"
#include "back/nv50/passes.h"

namespace sheen::nv50 {
namespace {

void count(const Instruction& inst, bool is_short, Statistics& statistics) {
    ++statistics.instructions;
    statistics.short_instructions += is_short ? 1 : 0;
    if (std::ranges::any_of(inst.sources, &Operand::is_immediate)) {
        statistics.float_mads_folded += op_of(inst) == Op::FMad ? 1 : 0;
        statistics.integer_mads_folded += op_of(inst) == Op::IMad ? 1 : 0;
    }
}

}  // namespace

void assemble(machine::Function& function, Program& program) {
    std::vector<std::vector<bool>> is_short;
    std::vector<uint32_t> addresses;
    size_t words = 0;
    for (machine::Block& block : function.blocks) {
        addresses.push_back(static_cast<uint32_t>(words * word_bytes));
        is_short.push_back(pair_short_forms(block));
        words += 2 * block.instructions.size() - std::count(is_short.back().begin(), is_short.back().end(), true);
    }

    for (size_t block = 0; block < function.blocks.size(); ++block) {
        for (size_t index = 0; index < is_short[block].size(); ++index) {
            Instruction& inst = function.blocks[block].instructions[index];
            if (inst.target) {
                inst.target = addresses[*inst.target];
            }
            const uint64_t code = encode(inst, is_short[block][index] ? Layout::Short : long_layouts).value();
            program.code.push_back(static_cast<uint32_t>(code));
            if (!is_short[block][index]) {
                program.code.push_back(static_cast<uint32_t>(code >> 32));
            }
            count(inst, is_short[block][index], program.statistics);
        }
    }
}

}  // namespace sheen::nv50
