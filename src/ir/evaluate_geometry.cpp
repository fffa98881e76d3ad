// Vector geometry and matrix algebra, by the formulas of GLSL.std.450.

#include <cmath>

#include "ir/evaluate_subjects.h"

namespace sheen::ir::evaluation {
namespace {

/// Sets each component of `result` to `component(index)`.
template <typename Component>
bool fill(Numeric& result, Component component) {
    for (uint32_t index = 0; index < result.size(); ++index) {
        result.set_real(index, component(index));
    }
    return true;
}

/// Starting from -0 leaves the sign of a sum of zeros as the terms give it.
template <typename Term>
double sum(uint32_t count, Term term) {
    double total = -0.0;
    for (uint32_t index = 0; index < count; ++index) {
        total += term(index);
    }
    return total;
}

double dot(const Numeric& a, const Numeric& b) {
    return sum(a.size(), [&](uint32_t index) { return a.real(index) * b.real(index); });
}

double distance(const Numeric& a, const Numeric& b) {
    return std::sqrt(sum(a.size(), [&](uint32_t index) {
        const double difference = a.real(index) - b.real(index);
        return difference * difference;
    }));
}

/// The product of `a`, read as a matrix of `rows` rows, and `b`, read as one with a row for each column of that.
bool multiply(const Numeric& a, uint32_t rows, const Numeric& b, Numeric& result) {
    const uint32_t inner = a.size() / rows;
    return fill(result, [&](uint32_t index) {
        return sum(inner,
                   [&](uint32_t k) { return a.real(k * rows + index % rows) * b.real(index / rows * inner + k); });
    });
}

/// The determinant of what is left of a square matrix without the columns and rows in the two masks.
double minor_of(const Numeric& matrix, uint32_t struck_columns, uint32_t struck_rows) {
    uint32_t column = 0;
    while ((struck_columns >> column & 1) != 0) {
        ++column;
    }
    if (column == matrix.columns) {
        return 1;
    }

    double total = 0;
    double sign = 1;
    for (uint32_t row = 0; row < matrix.rows; ++row) {
        if ((struck_rows >> row & 1) == 0) {
            const double rest = minor_of(matrix, struck_columns | 1U << column, struck_rows | 1U << row);
            total += sign * matrix.real(column * matrix.rows + row) * rest;
            sign = -sign;
        }
    }
    return total;
}

bool inverse(const Numeric& matrix, Numeric& result) {
    const double determinant = minor_of(matrix, 0, 0);
    return fill(result, [&](uint32_t index) {
        const uint32_t column = index / result.rows;
        const uint32_t row = index % result.rows;
        const double minor = minor_of(matrix, 1U << row, 1U << column);
        return ((column + row) % 2 == 0 ? minor : 0 - minor) / determinant;
    });
}

bool refract(const Numeric& incident, const Numeric& normal, double eta, Numeric& result) {
    const double cosine = dot(normal, incident);
    const double k = 1 - eta * eta * (1 - cosine * cosine);
    return fill(result, [&](uint32_t index) {
        return k < 0 ? 0 : eta * incident.real(index) - (eta * cosine + std::sqrt(k)) * normal.real(index);
    });
}

}  // namespace

bool geometry(Op op, std::span<const Numeric> operands, Numeric& result) {
    const Numeric& a = operands[0];
    const Numeric& b = operands[operands.size() > 1 ? 1 : 0];
    const Numeric& c = operands.back();

    switch (op) {
    case Op::Dot:
        return fill(result, [&](uint32_t) { return dot(a, b); });
    case Op::Length:
        return fill(result, [&](uint32_t) { return std::sqrt(dot(a, a)); });
    case Op::Distance:
        return fill(result, [&](uint32_t) { return distance(a, b); });
    case Op::Normalize:
        return fill(result, [&](uint32_t index) { return a.real(index) / std::sqrt(dot(a, a)); });
    case Op::Cross:
        return fill(result, [&](uint32_t index) {
            const uint32_t next = (index + 1) % 3;
            const uint32_t last = (index + 2) % 3;
            return a.real(next) * b.real(last) - b.real(next) * a.real(last);
        });
    case Op::FaceForward:
        return fill(result, [&](uint32_t index) { return dot(c, b) < 0 ? a.real(index) : -a.real(index); });
    case Op::Reflect: {
        // Rounded as `dot` would be, since the subtraction can magnify the difference.
        const double cosine = decode_float(result.scalar, encode_float(result.scalar, dot(b, a)));
        return fill(result, [&](uint32_t index) { return a.real(index) - 2 * cosine * b.real(index); });
    }
    case Op::Refract:
        return refract(a, b, c.real(0), result);

    case Op::VectorTimesMatrix:
        return multiply(a, 1, b, result);
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
    case Op::OuterProduct:
        return multiply(a, a.rows, b, result);
    case Op::Determinant:
        return fill(result, [&](uint32_t) { return minor_of(a, 0, 0); });
    case Op::Inverse:
        return inverse(a, result);
    case Op::Transpose:
        for (uint32_t index = 0; index < result.size(); ++index) {
            result.bits[index] = a.bits[index % result.rows * a.rows + index / result.rows];
        }
        return true;

    default:
        return false;
    }
}

}  // namespace sheen::ir::evaluation
