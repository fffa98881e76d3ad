// Merges an instruction into the only one that reads its result.
//
//     %p = mul %a %b; %s = add %p %c            =>   %s = mad %a %b %c       unless either is precise
//     %s = add %a %b; %t = cvt sat %s           =>   %t = add sat %a %b
//     %s = add %a %b; %t = (p) mov %s, else %f  =>   %t = (p) add %a %b, else %f
//     %s = add %a %b; o[4] = mov %s             =>   o[4] = add %a %b
//
// What is merged away stays behind, for `remove_dead_values`. Textures and atomics also drop what goes unread.

#include <bit>

#include "back/nv50/passes.h"

namespace sheen::nv50 {
namespace {

class Combiner {
public:
    explicit Combiner(machine::Function& function)
        : function_(function), reads_(function.count_reads()), writers_(function.writers()) {}

    void run() {
        for (machine::Block& block : function_.blocks) {
            block_ = &block;
            for (Instruction& inst : block.instructions) {
                fuse_multiply(inst);
                fuse_saturate(inst);
                fuse_predicate(inst);
                fuse_output(inst);
                narrow_texture(inst);
                narrow_atomic(inst);
            }
        }
        for (machine::Block& block : function_.blocks) {
            std::ranges::for_each(block.instructions, double_by_adding);
        }
    }

private:
    /// The instruction that gives `source`, if nothing else needs it and it has no strings attached.
    Instruction* private_writer(const Operand& source) const {
        Instruction* writer =
            source.is_register() && reads_[source.reg.number] == 1 ? writers_[source.reg.number] : nullptr;
        const bool is_simple = writer != nullptr && writer->results.size() == 1 && !writer->flags_result &&
                               !writer->predicate && writer->sources.size() <= 3;
        return is_simple ? writer : nullptr;
    }

    /// The same, if it is in this block and can be moved down to its reader.
    Instruction* movable_writer(const Operand& source) const {
        Instruction* writer = private_writer(source);
        const std::less<const Instruction*> precedes;
        const bool is_here = writer != nullptr && !precedes(writer, &block_->instructions.front()) &&
                             !precedes(&block_->instructions.back(), writer);
        return is_here && !writer->is({Trait::Reads, Trait::Writes, Trait::Convergent, Trait::Leading}) ? writer
                                                                                                        : nullptr;
    }

    void fuse_multiply(Instruction& sum) {
        const bool is_float = op_of(sum) == Op::FAdd;
        if (is_float ? sum.is(Trait::Precise) : op_of(sum) != Op::IAdd) {
            return;
        }
        const auto product_in = [&](const Operand& term) -> const Instruction* {
            const Instruction* product = movable_writer(term);
            const bool suits = product != nullptr && op_of(*product) == (is_float ? Op::FMul : Op::IMul) &&
                               !product->is(Trait::Precise) && get(*product, Attribute::Saturate) == 0 &&
                               term.modifiers.without(Modifier::Negate).empty();
            return suits ? product : nullptr;
        };

        // Of two products the later is taken, so that the earlier need not keep its factors. But one with a constant
        // factor is better left a multiply, which has room for the constant.
        const Instruction* first = product_in(sum.sources[0]);
        const Instruction* second = product_in(sum.sources[1]);
        const auto rank = [](const Instruction* product) {
            return std::pair(!product->sources[1].is_immediate(), product);
        };
        if (second != nullptr && (first == nullptr || rank(second) > rank(first))) {
            commute_sources(sum);
            first = second;
        }
        if (first == nullptr) {
            return;
        }

        const bool is_negated = sum.sources[0].modifiers.has(Modifier::Negate);
        sum.opcode = static_cast<uint8_t>(is_float ? Op::FMad : Op::IMad);
        sum.sources = {is_negated ? negated(first->sources[0]) : first->sources[0], first->sources[1], sum.sources[1]};
    }

    /// Makes `inst` do the work of `writer`, but keep its own results.
    static void take_over(Instruction& inst, const Instruction& writer) {
        inst.opcode = writer.opcode;
        inst.traits = writer.traits;
        inst.attributes = writer.attributes;
        inst.sources = writer.sources;
    }

    void fuse_saturate(Instruction& inst) {
        if (op_of(inst) != Op::FConvert || get(inst, Attribute::Saturate) == 0 || !inst.sources[0].is_plain()) {
            return;
        }
        if (const Instruction* writer = movable_writer(inst.sources[0])) {
            Instruction saturating = inst;
            take_over(saturating, *writer);
            set(saturating, Attribute::Saturate, true);
            inst = fits_with_register_sources(saturating) ? saturating : inst;
        }
    }

    void fuse_predicate(Instruction& inst) {
        if (op_of(inst) != Op::Mov || inst.fallback.is_none()) {
            return;
        }
        // The fallback's register becomes the result's, so it had best be a constant or be needed no more.
        const auto is_kept = [&](const Operand& operand) {
            return operand.is_register() && reads_[operand.reg.number] > 1;
        };
        const Operand& taken = inst.sources[0];
        if (!inst.fallback.is_immediate() && ((taken.is_immediate() && !is_zero(taken) && is_kept(inst.fallback)) ||
                                              (is_kept(inst.fallback) && !is_kept(taken)) ||
                                              (inst.fallback.is_memory() && taken.is_register() && !is_kept(taken)))) {
            std::swap(inst.fallback, inst.sources[0]);
            inst.predicate = opposite(inst.predicate);
        }

        // An immediate would lose its form.
        const Instruction* writer = movable_writer(inst.sources[0]);
        if (writer != nullptr && std::ranges::none_of(writer->sources, &Operand::is_immediate)) {
            take_over(inst, *writer);
        }
    }

    void fuse_output(Instruction& inst) {
        if (!inst.is_copy() || !inst.results[0].is_memory()) {
            return;
        }
        Instruction* writer = private_writer(inst.sources[0]);
        if (writer == nullptr || writer->is({Trait::InRun, Trait::Leading})) {
            return;
        }
        Instruction direct = *writer;
        direct.results[0] = inst.results[0];
        if (fits_with_register_sources(direct)) {
            *writer = direct;
            inst = Instruction::copy({}, {});
        }
    }

    static void narrow_texture(Instruction& inst) {
        if (is_texture(op_of(inst))) {
            uint32_t mask = 0;
            for (size_t channel = 0; channel < inst.results.size(); ++channel) {
                mask |= inst.results[channel].is_none() ? 0 : 1 << channel;
            }
            set(inst, Attribute::Mask, mask);
            inst.results.erase_if([](const Operand& result) { return result.is_none(); });
        }
    }

    static void narrow_atomic(Instruction& inst) {
        if (op_of(inst) == Op::Atomic && inst.results[0].is_none()) {
            Instruction reduction = inst;
            reduction.opcode = static_cast<uint8_t>(Op::Reduce);
            reduction.results.clear();
            inst = fits_with_register_sources(reduction) ? reduction : inst;
        }
    }

    /// That needs no immediate, and has a short form.
    static void double_by_adding(Instruction& inst) {
        if (op_of(inst) == Op::FMul && inst.sources[0].is_register() &&
            inst.sources[1] == Operand::immediate(std::bit_cast<uint32_t>(2.0F))) {
            inst.opcode = static_cast<uint8_t>(Op::FAdd);
            inst.sources[1] = inst.sources[0];
        }
    }

    machine::Function& function_;
    const std::vector<uint32_t> reads_;
    const std::vector<Instruction*> writers_;
    const machine::Block* block_ = nullptr;
};

}  // namespace

void combine(machine::Function& function) {
    Combiner(function).run();
}

}  // namespace sheen::nv50
