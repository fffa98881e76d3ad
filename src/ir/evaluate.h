// What each pure numeric opcode computes, on plain bits. Constant expressions, folding and interpretation share it.
//
// Nothing here allocates, and every input has a result. Where SPIR-V leaves one undefined it is fixed as follows.
//
//  - An integer divided by zero gives all ones, and so does the remainder. The least integer over -1 wraps.
//  - A shift counts modulo the width. A bit field is cut off at the width.
//  - A float outside an integer's range gives the nearer limit, and NaN gives zero.
//
// A float operation is worked out in double precision and rounded once, to nearest even. Denormals are kept.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "ir/opcode.h"
#include "ir/scalar.h"

namespace sheen::ir {

/// A scalar, vector or matrix. A vector is one column.
struct Numeric {
    static constexpr uint32_t max_size = 16;

    Scalar scalar = Scalar::Bool;
    uint8_t rows = 1;
    uint8_t columns = 1;
    std::array<uint64_t, max_size> bits{};  ///< Column after column, each component as scalar.h describes.

    uint32_t size() const { return uint32_t{rows} * columns; }

    /// A scalar stands for every component of a vector that it is combined with.
    uint64_t component(uint32_t index) const { return bits[size() == 1 ? 0 : index]; }

    double real(uint32_t index) const { return decode_float(scalar, component(index)); }
    void set_real(uint32_t index, double number) { bits[index] = encode_float(scalar, number); }
};

/// Fills in the bits of `results`, whose scalars and sizes the caller has set. There is one result, except that an
/// operation that gives a struct has one for each member. The types must suit the opcode.
///
/// Gives false if `op` is not a pure function of numbers alone. That includes the opcodes that only move components
/// about, such as `shuffle` and `select`.
bool evaluate(Op op, std::span<const Numeric> operands, std::span<Numeric> results);

}  // namespace sheen::ir
