// Each body runs on the interpreter, with every other body linked in too, beside a reference in double precision or
// better, which is written here and owes nothing to the IR's evaluator.
//
// The interpreter's own operations are correctly rounded, so these bounds are what a body adds to a target's errors.

#include "library/library.h"

#include <bit>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <valarray>

#include "../run/shader_fixture.h"
#include "ir/walk.h"

namespace sheen::library {
namespace {

using interp::Shader;
using ir::Op;

std::vector<Op> ops_with_bodies() {
    std::vector<Op> ops;
    for (size_t index = 0; index < ir::op_count; ++index) {
        if (has_body(static_cast<Op>(index))) {
            ops.push_back(static_cast<Op>(index));
        }
    }
    return ops;
}

size_t count_of(const ir::Module& module, std::span<const Op> ops) {
    size_t count = 0;
    for (const ir::ValueId function : module.functions) {
        ir::walk(module, module.body(function),
                 [&](ir::ValueId value) { count += std::ranges::count(ops, module[value].op); });
    }
    return count;
}

/// Runs `code` on each record of `fields`, which takes `record_size` of the numbers. The record is `it`.
template <typename T>
std::vector<T> run_linked(const std::string& fields, const std::string& code, const std::vector<T>& numbers,
                          size_t record_size, Op in_place_of_mod = Op::FMod) {
    Shader shader(front::Stage::Compute,
                  "#extension GL_EXT_scalar_block_layout : enable\n"
                  "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
                  "#define it records[gl_GlobalInvocationID.x]\n"
                  "layout(local_size_x = 256) in; struct Record {" +
                      fields + "}; layout(binding = 0, scalar) buffer B { Record records[]; }; void main() {" + code +
                      "}");
    ir::walk(shader.module, shader.module.body(shader.module.entry_points[0].function), [&](ir::ValueId value) {
        Op& op = shader.module[value].op;
        op = op == Op::FMod ? in_place_of_mod : op;
    });
    const std::vector<Op> lacking = ops_with_bodies();
    EXPECT_GT(count_of(shader.module, lacking), 0) << code;
    EXPECT_TRUE(link_bodies(shader.module, lacking, shader.diagnostics)) << code;
    EXPECT_TRUE(ir::validate(shader.module, shader.diagnostics)) << shader.diagnostics.all().back().message;
    shader.optimise(passes::Level::Speed, lacking);
    EXPECT_EQ(count_of(shader.module, lacking), 0) << code;
    EXPECT_EQ(count_of(shader.module, std::array{Op::Call}), 0) << code;

    run::Buffer buffer = interp::buffer_of(numbers);
    const auto groups = static_cast<uint32_t>((numbers.size() / record_size + 255) / 256);
    EXPECT_EQ(shader.dispatch({{.buffer = &buffer}}, {.report_undefined = true}, {groups, 1, 1}), "");
    return interp::numbers_in<T>(buffer);
}

/// In units of the last place of a float.
double error_of(float actual, double expected) {
    if (actual == static_cast<float>(expected)) {
        return 0;
    }
    return std::fabs(actual - expected) / std::ldexp(1.0, std::max(std::ilogb(expected), -126) - 23);
}

/// From `low` to `high`: evenly, and also in ever smaller steps towards each end and towards zero.
std::vector<float> spread(double low, double high) {
    constexpr int steps = 1000;
    std::vector<float> numbers;
    for (int step = 0; step <= steps; ++step) {
        const double small = std::exp2(-step / 25.0);
        for (const double number : {low + (high - low) * step / steps, low + small, high - small, small, -small,
                                    high * small * small * small}) {
            if (number >= low && number <= high) {
                numbers.push_back(static_cast<float>(number));
            }
        }
    }
    return numbers;
}

struct Function {
    std::string name;
    double (*reference)(double);
    double low;
    double high;
    double ulps;
    double ulps_per_x = 0;
};

// Vulkan allows 4096 ULP for atan, and so for asin and acos, and 3 + 2|x| for exp, which the hyperbolic functions
// inherit.
TEST(Library, FunctionsOfOneNumber) {
    const Function functions[] = {
        {"radians", [](double x) { return x * std::numbers::pi / 180; }, -720, 720, 1.5},
        {"degrees", [](double x) { return x * 180 / std::numbers::pi; }, -7, 7, 1.5},
        {"tan", [](double x) { return std::tan(x); }, -3.2, 3.2, 2.5},
        {"asin", [](double x) { return std::asin(x); }, -1, 1, 4},
        {"acos", [](double x) { return std::acos(x); }, -1, 1, 4},
        {"atan", [](double x) { return std::atan(x); }, -8, 8, 3},
        {"atan", [](double x) { return std::atan(x); }, -1e38, 1e38, 3},
        {"exp", [](double x) { return std::exp(x); }, -87, 88, 3, 2},
        {"log", [](double x) { return std::log(x); }, 1e-30, 1e38, 3},
        {"sinh", [](double x) { return std::sinh(x); }, -89.4, 89.4, 4, 2},
        {"cosh", [](double x) { return std::cosh(x); }, -89.4, 89.4, 4, 2},
        {"tanh", [](double x) { return std::tanh(x); }, -12, 12, 4},
        {"tanh", [](double x) { return std::tanh(x); }, -1e38, 1e38, 4},
        {"asinh", [](double x) { return std::asinh(x); }, -8, 8, 4},
        {"asinh", [](double x) { return std::asinh(x); }, -3e38, 3e38, 4},
        {"acosh", [](double x) { return std::acosh(x); }, 1, 8, 4},
        {"acosh", [](double x) { return std::acosh(x); }, 1, 3e38, 4},
        {"atanh", [](double x) { return std::atanh(x); }, -1, 1, 4},
        {"fract", [](double x) { return x - std::floor(x); }, -9, 9, 0.5},
    };
    for (const Function& function : functions) {
        const std::vector<float> inputs = spread(function.low, function.high);
        const std::vector<float> outputs = run_linked("float x;", "it.x = " + function.name + "(it.x);", inputs, 1);
        for (size_t index = 0; index < inputs.size(); ++index) {
            const double x = inputs[index];
            const double error = error_of(outputs[index], function.reference(x));
            if (!(error <= function.ulps + function.ulps_per_x * std::fabs(x))) {
                ADD_FAILURE() << function.name << "(" << x << ") is off by " << error << " ULP";
                break;
            }
        }
    }
}

TEST(Library, AtanOfTwoNumbersInEveryQuadrant) {
    const float sizes[] = {0, 1e-30F, 0.01F, 0.4F, 1, 1.1F, 3, 1e20F, INFINITY};
    std::vector<float> inputs;
    for (const float y : sizes) {
        for (const float x : sizes) {
            inputs.insert(inputs.end(), {y, x, -y, x, y, -x, -y, -x});
        }
    }
    const std::vector<float> outputs = run_linked("float y, x;", "it.y = atan(it.y, it.x);", inputs, 2);
    for (size_t index = 0; index < inputs.size(); index += 2) {
        EXPECT_LE(error_of(outputs[index], std::atan2(double{inputs[index]}, double{inputs[index + 1]})), 3)
            << inputs[index] << ", " << inputs[index + 1];
    }
}

/// Sixty-fourths from -2 to 2.
template <typename T>
std::vector<T> random_numbers(size_t count) {
    std::mt19937 random(1);
    std::vector<T> numbers(count);
    std::ranges::generate(numbers, [&] { return static_cast<T>(random() % 257) / 64 - 2; });
    return numbers;
}

/// A scalar or vector, or a matrix column after column. It has more digits than a double, to judge those too.
using Exact = std::valarray<long double>;
using Reference = std::function<Exact(const Exact& a, const Exact& b, const Exact& c)>;

/// Compares `expression` with a formula that shares no code with the compiler. A scalar result fills a vector, and the
/// diagonal of a matrix. `bound` is in units of the type's epsilon, times the result if that is over 1.
template <typename T>
void expect_like(const std::string& type, size_t size, const std::string& expression, double bound,
                 const Reference& reference) {
    const std::vector<T> inputs = random_numbers<T>(size * 3 * 64);
    const std::vector<T> outputs =
        run_linked(type + " a, b, c;", type + " a = it.a, b = it.b, c = it.c; it.a = " + type + "(" + expression + ");",
                   inputs, 3 * size);

    for (size_t start = 0; start < inputs.size(); start += 3 * size) {
        std::array<Exact, 3> operands = {Exact(size), Exact(size), Exact(size)};
        for (size_t index = 0; index < 3 * size; ++index) {
            operands[index / size][index % size] = inputs[start + index];
        }
        const Exact expected = reference(operands[0], operands[1], operands[2]);
        for (size_t index = 0; index < expected.size(); ++index) {
            const long double allowed =
                bound * std::numeric_limits<T>::epsilon() * std::max(1.0L, std::fabs(expected[index]));
            ASSERT_LE(std::fabs(outputs[start + index] - expected[index]), allowed) << expression << " for " << type;
        }
    }
}

/// A reference that works on each component by itself.
template <typename Formula>
Reference each(Formula formula) {
    return [=](const Exact& a, const Exact& b, const Exact& c) {
        Exact result(a.size());
        for (size_t index = 0; index < a.size(); ++index) {
            result[index] = formula(a[index], b[index], c[index]);
        }
        return result;
    };
}

long double dot(const Exact& a, const Exact& b) {
    return (a * b).sum();
}

// Vulkan bounds each of these by the errors of the formula that defines it. The inputs are exact and so are their sums
// and products, so a bound is 2.5 ULP for each division or square root, and a half for each later step.
TEST(Library, CommonAndGeometricFunctions) {
    using Real = long double;
    struct Case {
        std::string expression;
        double bound;
        Reference reference;
    };

    const Case cases[] = {
        {"mod(a, abs(b) + 0.5)", 0, each([](Real a, Real b, Real) {
             const Real divisor = std::fabs(b) + 0.5L;
             const Real rest = std::fmod(a, divisor);
             return rest < 0 ? rest + divisor : rest;
         })},
        {"fract(a * 3)", 0, each([](Real a, Real, Real) { return std::fmod(a * 3 + 8, 1.0L); })},
        {"clamp(a, b - 2, c + 2)", 0, each([](Real a, Real b, Real c) {
             return a < b - 2 ? b - 2 : a > c + 2 ? c + 2 : a;
         })},
        {"mix(a, b, c)", 0, each([](Real a, Real b, Real c) { return std::lerp(a, b, c); })},
        {"step(a, b)", 0, each([](Real a, Real b, Real) { return b >= a ? 1 : 0; })},
        {"smoothstep(a - 2, b + 2.5, c)", 4, each([](Real a, Real b, Real c) {
             const Real t = std::clamp((c - a + 2) / (b - a + 4.5L), 0.0L, 1.0L);
             return 3 * t * t - 2 * t * t * t;
         })},
        {"length(a)", 2.5, [](const Exact& a, const Exact&, const Exact&) { return Exact{std::sqrt(dot(a, a))}; }},
        {"distance(a, b)", 2.5,
         [](const Exact& a, const Exact& b, const Exact&) { return Exact{std::sqrt(dot(a - b, a - b))}; }},
        {"normalize(a + 3)", 3,
         [](const Exact& a, const Exact&, const Exact&) -> Exact { return (a + 3) / std::sqrt(dot(a + 3, a + 3)); }},
        {"faceforward(a, b, c)", 0,
         [](const Exact& a, const Exact& b, const Exact& c) -> Exact { return a * (dot(b, c) < 0 ? 1.0L : -1.0L); }},
        {"reflect(a, b)", 1,
         [](const Exact& a, const Exact& b, const Exact&) -> Exact { return a - b * (2 * dot(a, b)); }},

        // The normal is short, so that there is total internal reflection in some cases and not in others.
        {"refract(a / 2, b / 4, 1.0625)", 4,
         [](const Exact& a, const Exact& b, const Exact&) -> Exact {
             const Real eta = 1.0625;
             const Real cosine = dot(a, b) / 8;
             const Real k = 1 - eta * eta * (1 - cosine * cosine);
             return k < 0 ? Exact(a.size()) : Exact(a * (eta / 2) - b * ((eta * cosine + std::sqrt(k)) / 4));
         }},
    };
    for (const auto& [expression, bound, reference] : cases) {
        expect_like<float>("float", 1, expression, bound, reference);
        expect_like<float>("vec3", 3, expression, bound, reference);
        expect_like<double>("dvec2", 2, expression, bound, reference);
    }

    const auto cross = [](const Exact& a, const Exact& b, const Exact&) {
        return Exact{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    };
    expect_like<float>("vec3", 3, "cross(a, b)", 0, cross);
    expect_like<double>("dvec3", 3, "cross(a, b)", 0, cross);

    // That of exp2, 3 + 2|x|, at the largest exponent here.
    expect_like<float>("vec2", 2, "pow(abs(a) + 0.5, b)", 3 + 2 * 2.7,
                       each([](Real a, Real b, Real) { return std::pow(std::fabs(a) + 0.5L, b); }));
    expect_like<float>("vec2", 2, "ldexp(a * exp2(-100.0), ivec2(b * 64) + 96)", 0,
                       each([](Real a, Real b, Real) { return std::ldexp(a, static_cast<int>(b * 64) - 4); }));
}

struct Elimination {
    long double determinant = 1;
    Exact inverse;
};

/// Gauss and Jordan's method, with pivoting. The bodies use cofactors.
Elimination eliminate(Exact matrix, size_t size) {
    Elimination result{.inverse = Exact(size * size)};
    result.inverse[std::slice(0, size, size + 1)] = 1;
    const auto add_row = [&](size_t to, size_t from, long double factor) {
        for (Exact* numbers : {&matrix, &result.inverse}) {
            (*numbers)[std::slice(to, size, size)] += Exact((*numbers)[std::slice(from, size, size)]) * factor;
        }
    };

    for (size_t step = 0; step < size; ++step) {
        const auto in_row = [&](size_t row) { return matrix[step * size + row]; };
        for (size_t row = step + 1; row < size; ++row) {
            if (std::fabs(in_row(row)) > std::fabs(in_row(step))) {
                add_row(step, row, in_row(row) * in_row(step) < 0 ? -1 : 1);
            }
        }
        result.determinant *= in_row(step);
        if (result.determinant == 0) {
            break;
        }
        add_row(step, step, 1 / in_row(step) - 1);
        for (size_t row = 0; row < size; ++row) {
            add_row(row, step, row == step ? 0 : -in_row(row));
        }
    }
    return result;
}

Exact inverse_with_diagonal(Exact matrix, size_t size, long double added) {
    matrix[std::slice(0, size, size + 1)] += Exact(added, size);
    return eliminate(matrix, size).inverse;
}

// No specification bounds these.
TEST(Library, DeterminantsAndInverses) {
    for (const size_t size : {2, 3, 4}) {
        const auto determinant = [=](const Exact& a, const Exact&, const Exact&) {
            return Exact{eliminate(a, size).determinant};
        };
        const auto inverse = [=](const Exact& a, const Exact&, const Exact&) {
            return inverse_with_diagonal(a, size, 9);
        };
        const std::string type = "mat" + std::to_string(size);
        expect_like<float>(type, size * size, "determinant(a)", 8, determinant);
        expect_like<double>("d" + type, size * size, "determinant(a)", 8, determinant);
        expect_like<float>(type, size * size, "inverse(a + " + type + "(9))", 1, inverse);
        expect_like<double>("d" + type, size * size, "inverse(a + " + type + "(9))", 1, inverse);
    }
}

TEST(Library, WidensSmallFloats) {
    constexpr double half_epsilon = 1 << 13;
    expect_like<float>("vec2", 2, "atan(f16vec2(a))", half_epsilon,
                       each([](long double a, long double, long double) { return std::atan(a); }));
    expect_like<float>("mat2", 4, "inverse(f16mat2(a + mat2(5)))", half_epsilon,
                       [](const Exact& a, const Exact&, const Exact&) { return inverse_with_diagonal(a, 2, 5); });
}

// GLSL has no name for it, so its instruction takes the place of another.
TEST(Library, RemainderHasTheSignOfTheDividend) {
    const std::vector<float> inputs = random_numbers<float>(512);
    const std::vector<float> outputs =
        run_linked("float a, b;", "it.a = mod(it.a, it.b + 0.0078125);", inputs, 2, Op::FRem);
    for (size_t index = 0; index < inputs.size(); index += 2) {
        ASSERT_EQ(outputs[index], std::fmod(double{inputs[index]}, inputs[index + 1] + 0.0078125));
    }
}

TEST(Library, CountsAndReversesBits) {
    std::mt19937 random(1);
    std::vector<uint32_t> inputs;
    for (uint32_t shift = 0; shift < 32; ++shift) {
        for (const uint32_t word :
             {0U, 1U << shift, ~0U << shift, ~0U >> shift, ~(1U << shift), static_cast<uint32_t>(random()) >> shift}) {
            inputs.resize(inputs.size() + 5, word);
        }
    }
    const std::vector<uint32_t> outputs = run_linked("uint a, b, c, d; int e;",
                                                     "it.a = bitCount(it.a); it.b = bitfieldReverse(it.b); it.c = "
                                                     "findLSB(it.c); it.d = findMSB(it.d); it.e = findMSB(it.e);",
                                                     inputs, 5);

    for (size_t start = 0; start < inputs.size(); start += 5) {
        const uint32_t word = inputs[start];
        uint32_t reversed = 0;
        for (uint32_t bit = 0; bit < 32; ++bit) {
            reversed = reversed << 1 | (word >> bit & 1);
        }
        const int lowest = word == 0 ? -1 : std::countr_zero(word);
        const int leading = word >> 31 != 0 ? std::countl_one(word) : std::countl_zero(word);
        const std::vector<uint32_t> actual(&outputs[start], &outputs[start] + 5);
        ASSERT_THAT(actual, testing::ElementsAre(std::popcount(word), reversed, lowest, 31 - std::countl_zero(word),
                                                 31 - leading))
            << word;
    }
}

TEST(Library, PacksNormalisedFields) {
    struct Kind {
        std::string name;
        int bits;
        bool is_signed;
    };
    for (const Kind& kind :
         {Kind{"Unorm4x8", 8, false}, {"Snorm4x8", 8, true}, {"Unorm2x16", 16, false}, {"Snorm2x16", 16, true}}) {
        const int count = 32 / kind.bits;
        const double unit = (1 << (kind.bits - (kind.is_signed ? 1 : 0))) - 1;
        const std::vector<float> inputs = random_numbers<float>(size_t{128} * (count + 1));
        const std::vector<float> outputs = run_linked(
            format_text("uint word; vec{} v;", count),
            format_text("it.word = pack{0}(it.v); it.v = unpack{0}(it.word);", kind.name), inputs, count + 1);

        for (size_t start = 0; start < inputs.size(); start += count + 1) {
            for (int field = 0; field < count; ++field) {
                const double given = inputs[start + 1 + field];
                const int64_t steps = std::llrint(std::clamp(given, kind.is_signed ? -1.0 : 0.0, 1.0) * unit);
                const uint32_t mask = (1U << kind.bits) - 1;
                ASSERT_EQ(std::bit_cast<uint32_t>(outputs[start]) >> field * kind.bits & mask, steps & mask)
                    << kind.name;
                ASSERT_LE(error_of(outputs[start + 1 + field], static_cast<double>(steps) / unit), 2.5) << kind.name;
            }
        }
    }
    EXPECT_THAT(run_linked<uint32_t>("uint word;", "it.word = uint(unpackSnorm4x8(it.word).y == -1.0);", {0x8000}, 1),
                testing::ElementsAre(1));
}

/// By IEEE 754's definition.
double value_of_half(uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const double fraction = (bits & 1023) / 1024.0;
    const double size = exponent == 31 ? (fraction == 0 ? INFINITY : NAN)
                                       : std::ldexp(fraction + (exponent > 0 ? 1 : 0), std::max(exponent, 1) - 15);
    return (bits & 0x8000) != 0 ? -size : size;
}

/// The nearest half, with ties to even.
double rounded_to_half(double number) {
    const double step = std::ldexp(1.0, std::clamp(std::ilogb(number), -14, 16) - 10);
    const double rounded = std::nearbyint(number / step) * step;
    return std::fabs(rounded) > 65504 ? std::copysign(INFINITY, number) : rounded;
}

TEST(Library, ConvertsHalvesExactly) {
    // Halves of every exponent, the floats midway to their neighbours, and the floats on either side of those.
    std::vector<uint32_t> inputs;
    for (uint32_t half = 0; half <= 0xffff; half += half % 1024 < 2 || half % 1024 > 1000 ? 1 : 111) {
        const double here = value_of_half(half);
        const double next = (half & 0x7fff) == 0x7bff ? std::copysign(65536, here) : value_of_half(half + 1);
        const auto midway = std::bit_cast<uint32_t>(static_cast<float>((here + next) / 2));
        inputs.insert(inputs.end(), {half << 16, midway, half << 16, midway - 1, half << 16, midway + 1});
    }
    inputs.insert(inputs.end(), {0, 0x7f800000, 0, 0xff7fffff, 0, 1});
    const std::vector<uint32_t> outputs = run_linked(
        "uint a, b;",
        "it.a = floatBitsToUint(unpackHalf2x16(it.a).y); it.b = packHalf2x16(vec2(0, uintBitsToFloat(it.b)));", inputs,
        2);

    const auto is_same = [](double left, double right) {
        return std::isnan(left) ? std::isnan(right) : left == right && std::signbit(left) == std::signbit(right);
    };
    for (size_t index = 0; index < inputs.size(); index += 2) {
        ASSERT_PRED2(is_same, std::bit_cast<float>(outputs[index]), value_of_half(inputs[index] >> 16));
        ASSERT_PRED2(is_same, value_of_half(outputs[index + 1] >> 16),
                     rounded_to_half(std::bit_cast<float>(inputs[index + 1])));
    }
}

TEST(Library, AddsOnlyTheBodiesThatAreNeeded) {
    Shader shader(front::Stage::Compute,
                  "layout(binding = 0) buffer B { vec3 v; }; void main() { v = asin(v) + asin(v.x) + sinh(v); }");
    ASSERT_TRUE(link_bodies(shader.module, std::array{Op::Asin, Op::Inverse}, shader.diagnostics));

    std::vector<std::string_view> names;
    for (const ir::ValueId function : shader.module.functions) {
        names.push_back(shader.module.name_of(function));
    }
    EXPECT_THAT(names, testing::ElementsAre("main", "sheen_asin", "other_side"));
    EXPECT_EQ(count_of(shader.module, std::array{Op::Sinh, Op::Atan2}), 2);
}

TEST(Library, RefusesAnOperationWithoutABody) {
    Shader shader(front::Stage::Compute, "layout(binding = 0) buffer B { float x; };\nvoid main() { x = tan(x); }");
    EXPECT_FALSE(link_bodies(shader.module, std::array{Op::Tan, Op::Sin}, shader.diagnostics));
    EXPECT_EQ(shader.describe(shader.diagnostics.all().back()), "2: the target lacks the operation 'sin'");
}

}  // namespace
}  // namespace sheen::library
