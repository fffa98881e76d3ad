#include "back/nv50/isa.h"

namespace sheen::nv50 {
namespace {

machine::Traits traits_of(Op op) {
    if (is_texture(op)) {
        return {Trait::InRun, Trait::Convergent};
    }
    switch (op) {
    case Op::Load:
    case Op::LoadQuad:
        return Trait::Reads;
    case Op::Store:
    case Op::StoreQuad:
    case Op::LoadLocked:
    case Op::StoreUnlocking:
    case Op::Reduce:
    case Op::Atomic:
    case Op::Discard:
    case Op::BreakAddr:
    case Op::JoinAt:
        return Trait::Writes;
    case Op::Barrier:
        return {Trait::Writes, Trait::Convergent};
    case Op::QuadOp:
        return Trait::Convergent;
    case Op::Interp:
        return Trait::Fetches;
    case Op::Bra:
    case Op::Break:
        return {Trait::Terminator, Trait::Jump};
    case Op::Entry:
        return {Trait::Leading, Trait::FromZero};
    case Op::Join:
        return {Trait::Leading, Trait::Writes};
    case Op::Exit:
        return {Trait::Terminator, Trait::FromZero};
    default:
        return {};
    }
}

}  // namespace

Instruction make(Op op, Operands sources, Settings settings) {
    Instruction inst{.opcode = static_cast<uint8_t>(op), .traits = traits_of(op), .sources = sources};
    for (const Setting& setting : settings) {
        set(inst, setting.attribute, setting.value);
    }
    return inst;
}

Operand negated(Operand operand) {
    if (operand.is_immediate()) {
        operand.bits ^= sign_bit;
    } else if (operand.modifiers.has(Modifier::Negate)) {
        operand.modifiers = operand.modifiers.without(Modifier::Negate);
    } else {
        operand.modifiers |= Modifier::Negate;
    }
    return operand;
}

bool commute_sources(Instruction& inst) {
    switch (op_of(inst)) {
    case Op::IAdd:
        if (const Sum sum = get<Sum>(inst, Attribute::Variant); sum != Sum::Add) {
            set(inst, Attribute::Variant, sum == Sum::Subtract ? Sum::SubtractReversed : Sum::Subtract);
        }
        break;
    case Op::ISet:
    case Op::FSet:
        set(inst, Attribute::Compare, mirrored(get<Condition>(inst, Attribute::Compare)));
        break;
    case Op::FMad:
        // The sign of the product is held by the first factor.
        if (inst.sources[0].modifiers.has(Modifier::Negate)) {
            inst.sources[0] = negated(inst.sources[0]);
            inst.sources[1] = negated(inst.sources[1]);
        }
        break;
    case Op::Logic:
        if (get<Bitwise>(inst, Attribute::Variant) == Bitwise::Second) {
            return false;
        }
        break;
    case Op::IMul:
    case Op::IMad:
    case Op::IMin:
    case Op::IMax:
    case Op::FAdd:
    case Op::FMul:
    case Op::FMin:
    case Op::FMax:
        break;
    default:
        return false;
    }
    std::swap(inst.sources[0], inst.sources[1]);
    return true;
}

}  // namespace sheen::nv50
