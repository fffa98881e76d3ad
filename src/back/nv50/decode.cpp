// A form is tried by reading its fields and encoding what they gave. It is the right one if the same bits come back, so
// no unknown bit can pass, and the decoder needs no masks of its own.

#include <bit>

#include "back/nv50/encoding.h"

namespace sheen::nv50 {
namespace {

/// `a[]` and `s[]` share their encodings.
bool exists_in(Stage stage, const Place& place) {
    if (place.kind != Operand::Kind::Memory) {
        return true;
    }
    switch (place.space) {
    case Space::Attribute:
    case Space::Output:
        return stage == Stage::Vertex;
    case Space::Varying:
        return stage == Stage::Fragment;
    case Space::Shared:
    case Space::Global:
        return stage == Stage::Compute;
    default:
        return true;
    }
}

std::optional<Operand> read_operand(uint64_t code, Slot slot, Stage stage) {
    const auto place = std::ranges::find_if(slot, [&](const Place& candidate) {
        return (code & candidate.selector_mask) == candidate.selector && exists_in(stage, candidate);
    });
    if (place == slot.end()) {
        return std::nullopt;
    }

    const uint32_t number = place->number.read(code);
    Operand operand{.kind = place->kind, .bits = number};
    if (operand.is_register()) {
        operand = Operand::of({place->file, place->is_half ? number / 2 : number});
    } else if (operand.is_memory()) {
        const Register index = {place->file, place->index.read(code)};
        operand = memory(place->space, number * place->unit, place->bank.read(code),
                         index.is_general() || index.number != 0 ? index : Register());
    }
    if (place->is_half) {
        operand.part = operand.is_register() && number % 2 == 1 ? Part::High : Part::Low;
    }
    return operand;
}

void add_run(Register first, uint32_t count, auto& operands) {
    for (uint32_t index = 0; index < count; ++index) {
        operands.push_back(Operand::of({File::General, first.number + index}));
    }
}

bool read_field(uint64_t code, const Field& field, Stage stage, Instruction& inst) {
    const uint32_t value = field.bits.read(code);
    const std::optional<Operand> operand = field.slot.empty() ? Operand() : read_operand(code, field.slot, stage);
    const auto source = [&]() -> Operand& {
        inst.sources.resize(std::max<size_t>(inst.sources.size(), field.which + 1));
        return inst.sources[field.which];
    };
    const auto set_source = [&](Operand read) {
        read.modifiers = source().modifiers;
        source() = read;
    };
    if (!operand) {
        return false;
    }

    switch (field.kind) {
    case Field::Kind::Attribute:
    case Field::Kind::Offset:
        inst.attributes[field.which] = static_cast<uint8_t>(value);
        break;
    case Field::Kind::Modifier:
        source().modifiers |= value != 0 ? field.modifier : machine::Modifiers();
        break;
    case Field::Kind::Result:
        inst.results.push_back(*operand);
        break;
    case Field::Kind::FlagsResult:
        inst.flags_result =
            flags_enable_bit.read(code) != 0 ? Register{File::Flags, flags_result_bits.read(code)} : Register();
        break;
    case Field::Kind::Source:
        if (!operand->is_none()) {
            set_source(*operand);
        }
        break;
    case Field::Kind::Addend:
        set_source(inst.results[0]);
        break;
    case Field::Kind::TexResults:
        set(inst, Attribute::Mask, field.bits.width == 0 ? 0xf : value);
        add_run(operand->reg, std::popcount(get(inst, Attribute::Mask)), inst.results);
        add_run(operand->reg, texture_source_count_bits.read(code) + 1, inst.sources);
        break;
    case Field::Kind::Target:
        inst.target = value * word_bytes;
        break;
    default:
        break;
    }
    return true;
}

std::optional<Instruction> decode_as(uint64_t code, const Form& form, Stage stage) {
    if ((code & form.fixed_bits()) != form.fixed_bits()) {
        return std::nullopt;
    }
    Instruction inst = make(form.op);
    for (const Field& field : form.fields) {
        if (!read_field(code, field, stage, inst)) {
            return std::nullopt;
        }
    }

    const auto condition = static_cast<Condition>(condition_bits.read(code));
    if (form.is_predicated && condition != Condition::Always) {
        inst.predicate = predicate_on({File::Flags, flags_source_bits.read(code)}, condition);
    }
    if (form.layout == Layout::Long) {
        set(inst, Attribute::Flow, flow_bits.read(code));
    }
    const bool has_names = name_in(flow_names, get(inst, Attribute::Flow)) &&
                           (!inst.predicate || name_in(condition_names, inst.predicate.condition));
    return has_names && encode(inst, form) == code ? std::optional(inst) : std::nullopt;
}

}  // namespace

std::vector<Decoded> decode(std::span<const uint32_t> code, Stage stage) {
    std::vector<Decoded> program;
    for (size_t index = 0; index < code.size(); index += program.back().size / word_bytes) {
        const bool is_long = code[index] % 2 == 1 && index % 2 == 0 && index + 1 < code.size();
        const uint64_t bits = code[index] | (is_long ? uint64_t{code[index + 1]} << 32 : 0);
        Decoded& decoded = program.emplace_back();
        decoded.address = static_cast<uint32_t>(index * word_bytes);
        decoded.size = is_long ? 2 * word_bytes : word_bytes;

        for (const Form& form : all_forms()) {
            if (auto inst = is_long == (form.layout != Layout::Short) ? decode_as(bits, form, stage) : std::nullopt) {
                decoded.inst = std::move(*inst);
                decoded.form = &form;
                break;
            }
        }
    }
    return program;
}

}  // namespace sheen::nv50
