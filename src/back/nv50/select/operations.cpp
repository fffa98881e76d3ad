#include "back/nv50/select/operations.h"

#include <limits>

namespace sheen::nv50 {
namespace {

using enum ir::Op;
using Division = Arithmetic::Division;

std::optional<Operand> unary(Arithmetic& out, ir::Op op, const Operand& x) {
    const auto width = [&] {
        const Operand across = Arithmetic::fabs(out.derivative(x, QuadSource::AcrossX));
        return out.fadd(across, Arithmetic::fabs(out.derivative(x, QuadSource::AcrossY)));
    };
    const auto infinity = real(std::numeric_limits<float>::infinity());

    // clang-format off
    switch (op) {
    case FToU:        return out.to_integer(x, false);
    case FToS:        return out.to_integer(x, true);
    case UToF:        return out.to_float(x, false);
    case SToF:        return out.to_float(x, true);
    case Bitcast:     return out.plain(x);
    case Not:         return out.bool_not(x);
    case BitNot:      return Arithmetic::complement(x);
    case INeg:        return out.ineg(x);
    case SAbs:        return out.iabs(x);
    case SSign:       return out.imin(out.imax(x, integer(UINT32_MAX), true), integer(1), true);
    case FNeg:        return negated(x);
    case FAbs:        return Arithmetic::fabs(x);
    case FSign:       return out.fsign(x);
    case IsNan:       return out.fcompare(Condition::Unordered, x, x);
    case IsInf:       return out.fcompare(Condition::Equal, Arithmetic::fabs(x), infinity);
    case Round:
    case RoundEven:   return out.round(x, Rounding::Nearest);
    case Trunc:       return out.round(x, Rounding::TowardsZero);
    case Floor:       return out.round(x, Rounding::Down);
    case Ceil:        return out.round(x, Rounding::Up);
    case Sqrt:        return out.sqrt(x);
    case InverseSqrt: return out.special_function(Op::Rsqrt, x);
    case Log2:        return out.special_function(Op::Lg2, x);
    case Exp2:        return out.special_function(Op::Ex2, x);
    case Sin:         return out.special_function(Op::Sin, x);
    case Cos:         return out.special_function(Op::Cos, x);

    case Ddx:    case DdxFine:    case DdxCoarse:    return out.derivative(x, QuadSource::AcrossX);
    case Ddy:    case DdyFine:    case DdyCoarse:    return out.derivative(x, QuadSource::AcrossY);
    case Fwidth: case FwidthFine: case FwidthCoarse: return width();
    default:          return std::nullopt;
    }
    // clang-format on
}

std::optional<Operand> binary(Arithmetic& out, ir::Op op, const Operand& x, const Operand& y) {
    using enum Condition;

    // clang-format off
    switch (op) {
    case And:
    case BitAnd: return out.logic(Bitwise::And, x, y);
    case Or:
    case BitOr:  return out.logic(Bitwise::Or, x, y);
    case BNe:
    case BitXor: return out.logic(Bitwise::Xor, x, y);
    case BEq:    return out.logic(Bitwise::Xor, x, Arithmetic::complement(y));
    case Shl:    return out.shl(x, y);
    case UShr:   return out.shr(x, y);
    case SShr:   return out.shr(x, y, true);

    case IAdd:   return out.iadd(x, y);
    case ISub:   return out.isub(x, y);
    case IMul:   return out.imul(x, y);
    case UDiv:   return out.udiv(x, y, Division::Quotient);
    case UMod:   return out.udiv(x, y, Division::Remainder);
    case SDiv:   return out.sdiv(x, y, Division::Quotient);
    case SRem:   return out.sdiv(x, y, Division::Remainder);
    case SMod:   return out.sdiv(x, y, Division::Modulus);
    case UMin:   return out.imin(x, y, false);
    case SMin:   return out.imin(x, y, true);
    case UMax:   return out.imax(x, y, false);
    case SMax:   return out.imax(x, y, true);
    case IEq:    return out.icompare(Equal, x, y);
    case INe:    return out.icompare(LessOrGreater, x, y);
    case ULt:    return out.icompare(Less, x, y);
    case ULe:    return out.icompare(LessOrEqual, x, y);
    case SLt:    return out.icompare(Less, x, y, true);
    case SLe:    return out.icompare(LessOrEqual, x, y, true);

    case FAdd:   return out.fadd(x, y);
    case FSub:   return out.fsub(x, y);
    case Scale:
    case MatrixTimesScalar:
    case FMul:   return out.fmul(x, y);
    case FDiv:   return out.fdiv(x, y);
    case NMin:
    case FMin:   return out.fmin(x, y);
    case NMax:
    case FMax:   return out.fmax(x, y);
    case FEq:    return out.fcompare(Equal, x, y);
    case FNe:    return out.fcompare(LessOrGreater, x, y);
    case FLt:    return out.fcompare(Less, x, y);
    case FLe:    return out.fcompare(LessOrEqual, x, y);
    case FUEq:   return out.fcompare(Equal | Unordered, x, y);
    case FUNe:   return out.fcompare(LessOrGreater | Unordered, x, y);
    case FULt:   return out.fcompare(Less | Unordered, x, y);
    case FULe:   return out.fcompare(LessOrEqual | Unordered, x, y);
    default:     return std::nullopt;
    }
    // clang-format on
}

std::optional<Operand> ternary(Arithmetic& out, ir::Op op, const Operand& x, const Operand& y, const Operand& z) {
    // Saturation lets a NaN through, so it cannot serve for `nclamp`.
    // clang-format off
    switch (op) {
    case UClamp:      return out.imin(out.imax(x, y, false), z, false);
    case SClamp:      return out.imin(out.imax(x, y, true), z, true);
    case BitUExtract: return out.extract_bits(x, y, z, false);
    case BitSExtract: return out.extract_bits(x, y, z, true);
    case FClamp:      return out.fclamp(x, y, z);
    case NClamp:      return out.fmin(out.fmax(x, y), z);
    case FMix:        return out.mix(x, y, z);
    case Fma:         return out.fma(x, y, z);
    default:          return std::nullopt;
    }
    // clang-format on
}

}  // namespace

std::optional<Operand> select_scalar(Arithmetic& out, ir::Op op, std::span<const Operand> operands) {
    switch (operands.size()) {
    case 1:
        return unary(out, op, operands[0]);
    case 2:
        return binary(out, op, operands[0], operands[1]);
    case 3:
        return ternary(out, op, operands[0], operands[1], operands[2]);
    default:
        return op == BitInsert ? std::optional(out.insert_bits(operands[0], operands[1], operands[2], operands[3]))
                               : std::nullopt;
    }
}

}  // namespace sheen::nv50
