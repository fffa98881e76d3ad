#include <cmath>

#include "back/nv50/select/arithmetic.h"

namespace sheen::nv50 {
namespace {

float number_in(const Operand& immediate) {
    return std::bit_cast<float>(immediate.bits);
}

/// Either zero matches zero.
bool is(const Operand& x, float number) {
    return x.is_immediate() && number_in(x) == number;
}

/// One order for both ways of writing a sum or a product, with an immediate last.
void put_in_order(Operand& x, Operand& y) {
    const auto rank = [](const Operand& operand) {
        return std::pair(operand.is_immediate(), operand.plain().digest());
    };
    if (rank(y) < rank(x)) {
        std::swap(x, y);
    }
}

/// Only the first factor of a MAD can carry a sign, unless the second is a constant.
void gather_signs(Operand& x, Operand& y) {
    if (y.modifiers.has(Modifier::Negate) || (y.is_immediate() && x.modifiers.has(Modifier::Negate))) {
        x = negated(x);
        y = negated(y);
    }
}

}  // namespace

Operand Arithmetic::compute_float(Op op, Operands sources, Settings settings) {
    Instruction inst = make(op, sources, settings);
    inst.traits |= is_precise ? Trait::Precise : machine::Traits();
    return compute(std::move(inst));
}

Operand Arithmetic::fabs(Operand x) {
    if (x.is_immediate()) {
        return integer(x.bits & ~sign_bit);
    }
    x.modifiers = Modifier::Absolute;
    return x;
}

Operand Arithmetic::fadd(Operand x, Operand y) {
    put_in_order(x, y);
    if (x.is_immediate()) {
        return real(number_in(x) + number_in(y));
    }
    return is(y, 0) && !is_precise ? x : compute_float(Op::FAdd, {x, y});
}

Operand Arithmetic::fmul(Operand x, Operand y) {
    put_in_order(x, y);
    gather_signs(x, y);
    if (x.is_immediate()) {
        return real(number_in(x) * number_in(y));
    }
    if (is(y, 1) || is(y, -1)) {
        return is(y, 1) ? x : negated(x);
    }
    return is(y, 0) && !is_precise ? real(0) : compute_float(Op::FMul, {x, y});
}

Operand Arithmetic::fdiv(const Operand& x, const Operand& y) {
    return x.is_immediate() && y.is_immediate() ? real(number_in(x) / number_in(y)) : fmul(x, reciprocal(y));
}

/// GLSL lets it round twice, as long as it always does.
Operand Arithmetic::fma(const Operand& x, const Operand& y, const Operand& z) {
    return fadd(fmul(x, y), z);
}

Operand Arithmetic::dot(std::span<const Operand> left, std::span<const Operand> right) {
    // Terms with a factor of one or zero need no multiply, so they make the best start for a chain of MADs.
    SmallVector<size_t, 4> order;
    const auto is_trivial = [&](size_t index) {
        return !is_precise && (is(fabs(left[index]), 1) || is(fabs(right[index]), 1));
    };
    for (const bool trivial : {true, false}) {
        for (size_t index = 0; index < left.size(); ++index) {
            if (is_trivial(index) == trivial) {
                order.push_back(index);
            }
        }
    }

    Operand sum = fmul(left[order[0]], right[order[0]]);
    for (const size_t index : std::span(order).subspan(1)) {
        sum = fadd(sum, fmul(left[index], right[index]));
    }
    return sum;
}

Operand Arithmetic::mix(const Operand& x, const Operand& y, const Operand& share) {
    if (is_precise || share.is_immediate()) {
        return fadd(fmul(x, fsub(real(1), share)), fmul(y, share));
    }
    if (x.is_immediate() && y.is_immediate() && fadd(x, fsub(y, x)) == y) {
        return fma(fsub(y, x), share, x);
    }
    // Two MADs, which give exactly x and y at the two ends.
    const Operand rest = fma(negated(x), share, x);
    return fma(y, share, rest);
}

Operand Arithmetic::fclamp(const Operand& x, const Operand& low, const Operand& high) {
    if (is(low, 0) && is(high, 1)) {
        return compute_float(Op::FConvert, {x}, {{Attribute::Saturate, true}});
    }
    return fmin(fmax(x, low), high);
}

/// Each comparison gives -1 where it holds.
Operand Arithmetic::fsign(const Operand& x) {
    const Operand is_negative = fcompare(Condition::Less, x, real(0));
    return to_float(isub(is_negative, fcompare(Condition::Greater, x, real(0))), true);
}

Operand Arithmetic::round(const Operand& x, Rounding rounding) {
    return compute_float(Op::FRound, {x}, {{Attribute::Rounding, rounding}});
}

Operand Arithmetic::reciprocal(const Operand& x) {
    if (x.is_immediate()) {
        return real(1 / number_in(x));
    }
    const Instruction* writer = writer_of(x);
    if (writer != nullptr && op_of(*writer) == Op::Rcp && x.is_plain() && !is_precise && !writer->is(Trait::Precise)) {
        return writer->sources[0];
    }
    return x.modifiers.has(Modifier::Negate) ? negated(compute_float(Op::Rcp, {negated(x)}))
                                             : compute_float(Op::Rcp, {x});
}

Operand Arithmetic::special_function(Op op, const Operand& x) {
    if (op == Op::Rsqrt || op == Op::Lg2) {
        return compute_float(op, {x});
    }
    return compute_float(op, {compute_float(op == Op::Ex2 ? Op::PreEx2 : Op::PreSin, {x})});
}

Operand Arithmetic::derivative(const Operand& x, QuadSource axis) {
    constexpr QuadLane forwards = QuadLane::Subtract;
    constexpr QuadLane backwards = QuadLane::SubtractReversed;
    const bool is_x = axis == QuadSource::AcrossX;
    const Operand value = in_register(x);
    const Instruction inst = make(Op::QuadOp, {value, value},
                                  {{Attribute::Variant, axis},
                                   {Attribute::Lane0, forwards},
                                   {Attribute::Lane1, is_x ? backwards : forwards},
                                   {Attribute::Lane2, is_x ? forwards : backwards},
                                   {Attribute::Lane3, backwards}});
    return append_with_results(inst, 1)[0];
}

Operand Arithmetic::to_float(const Operand& x, bool is_signed, Rounding rounding) {
    if (x.is_immediate() && rounding == Rounding::Nearest) {
        return real(is_signed ? static_cast<float>(static_cast<int32_t>(x.bits)) : static_cast<float>(x.bits));
    }
    return compute(Op::IntToFloat, {x}, {{Attribute::Signed, is_signed}, {Attribute::Rounding, rounding}});
}

Operand Arithmetic::to_integer(const Operand& x, bool is_signed, Rounding rounding) {
    const Instruction* writer = writer_of(x);
    if (writer != nullptr && op_of(*writer) == Op::FRound && x.is_plain()) {
        return to_integer(Operand(writer->sources[0]), is_signed, get<Rounding>(*writer, Attribute::Rounding));
    }
    return compute(Op::FloatToInt, {x}, {{Attribute::SignedResult, is_signed}, {Attribute::Rounding, rounding}});
}

}  // namespace sheen::nv50
