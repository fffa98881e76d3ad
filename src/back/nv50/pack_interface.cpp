// Selection gives a word to every component that is declared. The chip transfers only those that are enabled, one after
// another, and the lowest words are the ones that short forms reach.

#include "back/nv50/passes.h"

namespace sheen::nv50 {
namespace {

/// What the operand fields can name, less the one that means no result.
constexpr uint32_t most_words = 127;

template <typename Visit>
void for_each_operand_in(machine::Function& function, Space space, Visit visit) {
    const auto offer = [&](Operand& operand) {
        if (operand.is_memory() && space_of(operand) == space) {
            visit(operand);
        }
    };
    for (machine::Block& block : function.blocks) {
        for (Instruction& inst : block.instructions) {
            std::ranges::for_each(inst.results, offer);
            std::ranges::for_each(inst.sources, offer);
            offer(inst.fallback);
        }
    }
}

/// Gives how many words are left.
uint32_t pack(machine::Function& function, Space space, std::vector<Signal>& signals) {
    std::vector<bool> is_used;
    for_each_operand_in(function, space, [&](const Operand& operand) {
        is_used.resize(std::max<size_t>(is_used.size(), operand.bits / word_bytes + 1));
        is_used[operand.bits / word_bytes] = true;
    });

    std::vector<uint32_t> packed(is_used.size());
    uint32_t count = 0;
    for (Signal& signal : signals) {
        for (Signal::Component& component : signal.components) {
            if (*component.word < is_used.size() && is_used[*component.word]) {
                uint32_t& word = packed[*component.word];
                word = signal.built_in == spv::BuiltIn::FrontFacing ? front_facing_word : count++;
                component.word = word;
            } else {
                component.word.reset();
            }
        }
    }
    for_each_operand_in(function, space,
                        [&](Operand& operand) { operand.bits = packed[operand.bits / word_bytes] * word_bytes; });
    return count;
}

void drop_untouched(std::vector<Signal>& signals) {
    std::erase_if(signals, [](const Signal& signal) {
        return std::ranges::none_of(signal.components,
                                    [](const Signal::Component& part) { return part.word.has_value(); });
    });
}

}  // namespace

void pack_interface(machine::Function& function, Program& program, Refusals& refusals) {
    Interface& interface = program.interface;
    const bool is_vertex = program.stage == Stage::Vertex;
    if (pack(function, is_vertex ? Space::Attribute : Space::Varying, interface.inputs) > most_words ||
        (is_vertex && pack(function, Space::Output, interface.outputs) > most_words)) {
        refusals.refuse(format_text("room for over {} components of input or output", most_words));
    }
    drop_untouched(interface.inputs);
    drop_untouched(interface.outputs);

    std::erase_if(interface.driver_constants, [&](const DriverConstant& constant) {
        bool is_read = constant.kind != DriverConstant::Kind::GridDepth;
        if (!is_read) {
            for_each_operand_in(function, Space::Constant, [&](const Operand& operand) {
                is_read = is_read ||
                          (operand.bank == 0 && operand.bits / word_bytes - constant.word < constant.values.size());
            });
        }
        return !is_read;
    });
}

}  // namespace sheen::nv50
