#include <utility>

#include "back/nv50/encoding.h"

namespace sheen::nv50 {
namespace {

/// Fails if two fields want different things of one bit, which is how most illegal combinations show themselves.
class Code {
public:
    explicit Code(uint64_t fixed) : bits_(fixed), claimed_(fixed) {}

    uint64_t bits() const { return bits_; }

    bool claim(uint64_t mask, uint64_t wanted) {
        const bool agrees = ((bits_ ^ wanted) & mask & claimed_) == 0;
        bits_ |= wanted;
        claimed_ |= mask;
        return agrees;
    }

    bool put(Bits field, uint64_t value) {
        return value <= field.largest() && claim(field.mask(), field.spread(value));
    }

private:
    uint64_t bits_;
    uint64_t claimed_;
};

bool suits(const Place& place, const Operand& operand) {
    if (place.kind != operand.kind || place.is_half != (operand.part != Part::Whole)) {
        return false;
    }
    const bool is_of_file = operand.reg.file == place.file;
    return operand.is_memory() ? place.space == space_of(operand) && (is_of_file || !operand.reg) : is_of_file;
}

bool put_operand(Code& code, Slot slot, const Operand& operand) {
    const auto place = std::ranges::find_if(slot, [&](const Place& candidate) { return suits(candidate, operand); });
    if (place == slot.end() || !code.claim(place->selector_mask, place->selector)) {
        return false;
    }

    const uint32_t high = operand.part == Part::High ? 1 : 0;
    switch (operand.kind) {
    case Operand::Kind::None:
        return true;
    case Operand::Kind::Register:
        return code.put(place->number, place->is_half ? 2 * operand.reg.number + high : operand.reg.number);
    case Operand::Kind::Immediate:
        return code.put(place->number, part_of(operand.bits, operand.part));
    case Operand::Kind::Memory:
        break;
    }
    return operand.bits % place->unit == 0 && code.put(place->number, operand.bits / place->unit + high) &&
           code.put(place->bank, operand.bank) && code.put(place->index, operand.reg.number);
}

/// Takes each thing out of a copy of the instruction as it is encoded. At the end, nothing may be left.
class Encoder {
public:
    Encoder(const Instruction& inst, const Form& form)
        : inst_(inst), form_(form), code_(form.fixed_bits()), attributes_(inst.attributes), sources_(inst.sources) {}

    std::optional<uint64_t> run() {
        const auto put_field = [&](const Field& field) { return put(field); };
        if (!std::ranges::all_of(form_.fields, put_field) || !put_predicate() ||
            (form_.layout == Layout::Long && !code_.put(flow_bits, take(static_cast<uint8_t>(Attribute::Flow))))) {
            return std::nullopt;
        }
        const bool is_whole = attributes_ == decltype(attributes_){} && (has_put_flags_ || !inst_.flags_result) &&
                              (has_put_result_ || inst_.results.empty()) &&
                              std::ranges::all_of(sources_, &Operand::is_none);
        return is_whole ? std::optional(code_.bits()) : std::nullopt;
    }

private:
    uint8_t take(uint8_t attribute) { return std::exchange(attributes_[attribute], 0); }

    /// Its modifiers must have been taken already.
    std::optional<Operand> take_source(uint8_t index) {
        const Operand source = index < sources_.size() ? std::exchange(sources_[index], {}) : Operand();
        return source.modifiers.empty() ? std::optional(source) : std::nullopt;
    }

    bool put_predicate() {
        if (!inst_.predicate) {
            return !form_.is_predicated || code_.put(condition_bits, static_cast<uint8_t>(Condition::Always));
        }
        return form_.is_predicated && code_.put(condition_bits, inst_.predicate.condition) &&
               code_.put(flags_source_bits, inst_.predicate.flags.number);
    }

    bool put(const Field& field) {
        switch (field.kind) {
        case Field::Kind::End:
        case Field::Kind::Word:
            return true;

        case Field::Kind::Attribute: {
            const uint8_t value = take(field.which);
            return (field.text[0] == '$' || name_in(field.text, value)) && code_.put(field.bits, value);
        }
        case Field::Kind::Offset:
            return code_.put(field.bits, take(field.which));

        case Field::Kind::Modifier: {
            machine::Modifiers& modifiers = sources_[field.which].modifiers;
            const bool is_set = modifiers.has(field.modifier);
            modifiers = modifiers.without(field.modifier);
            return code_.put(field.bits, is_set ? 1 : 0);
        }
        case Field::Kind::Result:
            has_put_result_ = true;
            return put_operand(code_, field.slot, inst_.results[0]);

        case Field::Kind::FlagsResult:
            has_put_flags_ = true;
            return !inst_.flags_result ||
                   (code_.put(flags_enable_bit, 1) && code_.put(flags_result_bits, inst_.flags_result.number));

        case Field::Kind::Source: {
            const std::optional<Operand> source = take_source(field.which);
            return source && put_operand(code_, field.slot, *source);
        }
        case Field::Kind::Addend:
            return take_source(field.which) == inst_.results[0];

        case Field::Kind::TexResults: {
            has_put_result_ = true;
            const uint8_t mask = take(static_cast<uint8_t>(Attribute::Mask));
            return put_operand(code_, field.slot, inst_.sources[0]) &&
                   (field.bits.width == 0 ? mask == 0xf : code_.put(field.bits, mask));
        }
        case Field::Kind::TexSources:
            sources_.clear();
            return code_.put(texture_source_count_bits, inst_.sources.size() - 1);

        case Field::Kind::Target:
            return code_.put(field.bits, *inst_.target / word_bytes);
        }
        return false;
    }

    const Instruction& inst_;
    const Form& form_;
    Code code_;

    decltype(Instruction::attributes) attributes_;
    decltype(Instruction::sources) sources_;
    bool has_put_result_ = false;
    bool has_put_flags_ = false;
};

}  // namespace

std::optional<uint64_t> encode(const Instruction& inst, const Form& form) {
    return Encoder(inst, form).run();
}

std::optional<uint64_t> encode(const Instruction& inst, Layouts layouts) {
    for (const Form& form : forms_of(op_of(inst))) {
        if (const std::optional<uint64_t> code = layouts.has(form.layout) ? encode(inst, form) : std::nullopt) {
            return code;
        }
    }
    return std::nullopt;
}

}  // namespace sheen::nv50
