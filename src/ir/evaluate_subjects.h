// The subjects that `evaluate` is divided into. Each gives false or nothing for an opcode that is not its own.
#pragma once

#include <optional>

#include "ir/evaluate.h"

namespace sheen::ir::evaluation {

/// One component of each operand of a componentwise operation.
struct Lane {
    Scalar result;
    std::array<Scalar, 4> types{};
    std::array<uint64_t, 4> bits{};
};

std::optional<uint64_t> integer_lane(Op op, const Lane& lane);
std::optional<uint64_t> float_lane(Op op, const Lane& lane);
std::optional<uint64_t> conversion_lane(Op op, const Lane& lane);

/// The two members of a struct result.
using Pair = std::array<uint64_t, 2>;

std::optional<Pair> integer_pair(Op op, const Lane& lane);
std::optional<Pair> float_pair(Op op, const Lane& lane);

/// Vector geometry and matrix algebra.
bool geometry(Op op, std::span<const Numeric> operands, Numeric& result);

}  // namespace sheen::ir::evaluation
