// Folds a constant into the MADs that multiply by it.
//
//     mov b32 $r2 0x3e99999a
//     add f32 $r9 (mul $r1 $r2) $r9   =>   add f32 $r9 (mul $r1 0x3e99999a) $r9
//
// The immediate takes the bits of the addend, the predicate, the flags and the kinds of operand. So the result must be
// in the addend's register, all sources must be near registers, there can be no predicate, and a carry can only come
// from $c0. None of that is known before allocation; the table of forms decides it here. An integer MAD takes the half
// of the constant that it read.
//
// The gain is the move, which `remove_dead_instructions` deletes. So either all its readers are folded or none is, and
// none if the short forms among them would grow by more than the move's size.

#include "back/nv50/encoding.h"
#include "back/nv50/passes.h"

namespace sheen::nv50 {
namespace {

constexpr size_t short_forms_in_a_move = 2;

std::optional<Instruction> folded(Instruction mad, Register holder, const Operand& constant) {
    if (op_of(mad) != Op::FMad && op_of(mad) != Op::IMad) {
        return std::nullopt;
    }
    if (mad.sources[1].reg != holder) {
        commute_sources(mad);
    }
    if (!mad.sources[1].is_register() || mad.sources[1].reg != holder) {
        return std::nullopt;
    }
    mad.sources[1] = mad.sources[1].redirected_to(constant);
    const bool needs_holder = machine::RegisterSet::read_by(mad).has(holder);
    return !needs_holder && encode(mad, Layout::Immediate) ? std::optional(mad) : std::nullopt;
}

}  // namespace

void fold_mad_immediate(const machine::Site& site) {
    const Instruction& move = site.instruction();
    if (!move.is_copy() || !move.sources[0].is_immediate()) {
        return;
    }
    const std::optional<std::vector<Instruction*>> readers = site.readers();
    if (!readers) {
        return;
    }

    std::vector<Instruction> replacements;
    size_t short_forms = 0;
    for (const Instruction* reader : *readers) {
        std::optional<Instruction> replacement = folded(*reader, move.results[0].reg, move.sources[0]);
        short_forms += can_be_short(*reader) ? 1 : 0;
        if (!replacement || short_forms > short_forms_in_a_move) {
            return;
        }
        replacements.push_back(std::move(*replacement));
    }
    for (size_t index = 0; index < replacements.size(); ++index) {
        *(*readers)[index] = std::move(replacements[index]);
    }
}

}  // namespace sheen::nv50
