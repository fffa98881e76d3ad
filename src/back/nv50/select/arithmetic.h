// Scalar arithmetic in terms of what the chip has.
//
// Operands are lazy. A constant, a uniform, an attribute, and a negation, absolute value or complement cost nothing
// here; legalisation pays for those that no form can take. Constants fold. A bool is all ones or zero.
#pragma once

#include <bit>
#include <span>

#include "back/nv50/select/emitter.h"

namespace sheen::nv50 {

inline Operand integer(uint32_t bits) {
    return Operand::immediate(bits);
}

inline Operand real(float number) {
    return Operand::immediate(std::bit_cast<uint32_t>(number));
}

class Arithmetic : public Emitter {
public:
    /// Whether the floats in hand must be computed just as they are written.
    bool is_precise = false;

    // floats.cpp

    static Operand fabs(Operand x);
    Operand fadd(Operand x, Operand y);
    Operand fsub(const Operand& x, const Operand& y) { return fadd(x, negated(y)); }
    Operand fmul(Operand x, Operand y);
    Operand fdiv(const Operand& x, const Operand& y);
    Operand fma(const Operand& x, const Operand& y, const Operand& z);
    Operand dot(std::span<const Operand> left, std::span<const Operand> right);
    Operand mix(const Operand& x, const Operand& y, const Operand& share);
    Operand fmin(const Operand& x, const Operand& y) { return compute_float(Op::FMin, {x, y}); }
    Operand fmax(const Operand& x, const Operand& y) { return compute_float(Op::FMax, {x, y}); }
    Operand fclamp(const Operand& x, const Operand& low, const Operand& high);
    Operand fsign(const Operand& x);
    Operand round(const Operand& x, Rounding rounding);
    Operand reciprocal(const Operand& x);
    Operand sqrt(const Operand& x) { return reciprocal(compute_float(Op::Rsqrt, {x})); }

    /// `Rsqrt`, `Lg2`, `Sin`, `Cos` or `Ex2`.
    Operand special_function(Op op, const Operand& x);

    Operand derivative(const Operand& x, QuadSource axis);
    Operand to_float(const Operand& x, bool is_signed, Rounding rounding = Rounding::Nearest);
    Operand to_integer(const Operand& x, bool is_signed, Rounding rounding = Rounding::TowardsZero);

    // integers.cpp

    static Operand complement(Operand x);
    Operand iadd(Operand x, Operand y);
    Operand isub(const Operand& x, const Operand& y);
    Operand ineg(const Operand& x) { return isub(integer(0), x); }
    Operand iabs(const Operand& x);
    Operand imul(Operand x, Operand y);

    /// The product of the low halves.
    Operand multiply_halves(const Operand& x, const Operand& y);
    Operand multiply_high(const Operand& x, const Operand& y, bool is_signed = false);

    enum class Division : uint8_t { Quotient, Remainder, Modulus };
    Operand udiv(const Operand& x, const Operand& y, Division wanted);
    Operand sdiv(const Operand& x, const Operand& y, Division wanted);

    Operand imin(const Operand& x, const Operand& y, bool is_signed);
    Operand imax(const Operand& x, const Operand& y, bool is_signed);
    Operand logic(Bitwise op, Operand x, Operand y);

    /// A count of 32 or more shifts everything out.
    Operand shl(const Operand& x, const Operand& count);
    Operand shr(const Operand& x, const Operand& count, bool is_signed = false);
    Operand extract_bits(const Operand& x, const Operand& offset, const Operand& count, bool is_signed);
    Operand insert_bits(const Operand& base, const Operand& x, const Operand& offset, const Operand& count);

    /// Notes that a register, read as unsigned, is at most `most`.
    Operand bounded(const Operand& x, uint32_t most);

    // conditions.cpp

    Operand fcompare(Condition condition, Operand x, Operand y);
    Operand icompare(Condition condition, Operand x, Operand y, bool is_signed = false);
    Operand bool_not(const Operand& x);
    Operand select(const Operand& condition, const Operand& if_true, const Operand& if_false);

    /// Holds where the bool does.
    Predicate predicate_for(const Operand& condition);

    /// The same bits, without modifiers.
    Operand plain(const Operand& x);
    Operand in_register(const Operand& x);

private:
    Operand compute_float(Op op, Operands sources, Settings settings = {});

    uint32_t bound_of(const Operand& x) const;
    Operand half(const Operand& x, Part part);
    Operand multiply_add(const Operand& x, const Operand& y, const Operand& addend);
    Operand divide_by_constant(const Operand& x, uint32_t divisor);
    Operand divide_by_estimates(const Operand& x, const Operand& y, Division wanted);

    /// Makes the instruction that gives `x` set flags too.
    Register flags_of(const Operand& x);
    std::optional<Predicate> predicate_from_arithmetic(const Instruction& comparison);

    std::vector<uint32_t> bounds_;
};

}  // namespace sheen::nv50
