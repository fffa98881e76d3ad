// What Tesla's arithmetic gives in one thread.
#pragma once

#include "back/nv50/isa.h"

namespace sheen::nv50 {

/// The bits of a `$c` register.
inline constexpr uint32_t zero_flag = 1;
inline constexpr uint32_t sign_flag = 2;
inline constexpr uint32_t carry_flag = 4;
inline constexpr uint32_t overflow_flag = 8;

bool holds(Condition condition, uint32_t flags);

struct Outcome {
    uint32_t bits = 0;
    uint32_t flags = 0;
};

/// An instruction's sources, without their modifiers. A half is in the low bits.
using SourceBits = std::array<uint32_t, 4>;

/// One instruction, ready to be worked out for many threads. For `QuadOp` the first source is the other lane's.
class Alu {
public:
    explicit Alu(const Instruction& inst);

    Outcome compute(const SourceBits& sources, uint32_t lane) const;

private:
    Outcome compute_integer(const SourceBits& sources) const;
    Outcome compute_float(const SourceBits& sources, uint32_t lane) const;
    int64_t integer_source(uint32_t bits) const;

    const Instruction& inst_;
    const Op op_;
    const bool is_signed_;
    const bool saturates_;
    const uint8_t variant_;

    /// What the modifiers do to each source's bits, for a float or a bitwise operation.
    SourceBits cleared_{};
    SourceBits flipped_{};
};

}  // namespace sheen::nv50
