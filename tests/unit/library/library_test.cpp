// Each body runs on the interpreter, with every other body linked in too, beside a reference in double precision.
//
// The interpreter's own operations are correctly rounded, so these bounds are what a body adds to a target's errors.

#include "library/library.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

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
                          size_t record_size) {
    Shader shader(front::Stage::Compute,
                  "#extension GL_EXT_scalar_block_layout : enable\n"
                  "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
                  "#define it records[gl_GlobalInvocationID.x]\n"
                  "layout(local_size_x = 256) in; struct Record {" +
                      fields + "}; layout(binding = 0, scalar) buffer B { Record records[]; }; void main() {" + code +
                      "}");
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

/// The reference is the operation itself on the interpreter, which works in double precision and rounds once.
template <typename T>
void expect_like_the_operation(const std::string& type, size_t size, const std::string& expression, double tolerance) {
    const std::string fields = type + " a, b, c;";
    const std::string code = type + " a = it.a, b = it.b, c = it.c; it.a = " + type + "(" + expression + ");";
    const std::vector<T> inputs = random_numbers<T>(size * 3 * 64);
    const std::vector<T> expected = interp::compute(
        "#extension GL_EXT_scalar_block_layout : enable\n"
        "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
        "#define it records[gl_LocalInvocationIndex]\n"
        "layout(local_size_x = 64) in; struct Record {" +
            fields + "}; layout(binding = 0, scalar) buffer B { Record records[]; }; void main() {" + code + "}",
        inputs);
    const std::vector<T> actual = run_linked(fields, code, inputs, 3 * size);
    for (size_t index = 0; index < inputs.size(); ++index) {
        ASSERT_NEAR(actual[index], expected[index], tolerance * std::max<T>(1, std::fabs(expected[index])))
            << expression << " for " << type;
    }
}

TEST(Library, CommonAndGeometricFunctions) {
    for (const char* expression : {"mod(a, abs(b) + 0.5)", "clamp(a, b - 2, c + 2)", "mix(a, b, c)", "step(a, b)",
                                   "smoothstep(a - 2, b + 2.5, c)", "length(a)", "distance(a, b)", "normalize(a + 3)",
                                   "faceforward(a, b, c)", "reflect(a, b)", "refract(a / 4, b / 4, 1.25)"}) {
        expect_like_the_operation<float>("float", 1, expression, 1e-6);
        expect_like_the_operation<float>("vec3", 3, expression, 1e-6);
        expect_like_the_operation<double>("dvec2", 2, expression, 1e-14);
    }
    expect_like_the_operation<float>("vec3", 3, "cross(a, b)", 1e-6);
    expect_like_the_operation<float>("vec2", 2, "pow(abs(a) + 0.5, b)", 1e-6);
}

TEST(Library, DeterminantsAndInverses) {
    for (const size_t size : {2, 3, 4}) {
        const std::string type = "mat" + std::to_string(size);
        for (const std::string& expression : {std::string("determinant(a)"), "inverse(a + " + type + "(9))"}) {
            expect_like_the_operation<float>(type, size * size, expression, 4e-6);
            expect_like_the_operation<double>("d" + type, size * size, expression, 1e-14);
        }
    }
}

TEST(Library, WidensSmallFloats) {
    expect_like_the_operation<float>("vec2", 2, "atan(f16vec2(a))", 1e-3);
    expect_like_the_operation<float>("mat2", 4, "inverse(f16mat2(a + mat2(5)))", 1e-3);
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

TEST(Library, ConvertsHalvesExactly) {
    // Halves of every exponent, the floats midway to their neighbours, and the floats on either side of those.
    std::vector<uint32_t> inputs;
    for (uint32_t half = 0; half <= 0xffff; half += half % 1024 < 2 || half % 1024 > 1000 ? 1 : 111) {
        const double here = ir::decode_float(ir::Scalar::F16, half);
        const double next =
            (half & 0x7fff) == 0x7bff ? std::copysign(65536, here) : ir::decode_float(ir::Scalar::F16, half + 1);
        const auto midway = static_cast<uint32_t>(ir::encode_float(ir::Scalar::F32, (here + next) / 2));
        inputs.insert(inputs.end(), {half << 16, midway, half << 16, midway - 1, half << 16, midway + 1});
    }
    inputs.insert(inputs.end(), {0, 0x7f800000, 0, 0xff7fffff, 0, 1});
    const std::vector<uint32_t> outputs = run_linked(
        "uint a, b;",
        "it.a = floatBitsToUint(unpackHalf2x16(it.a).y); it.b = packHalf2x16(vec2(0, uintBitsToFloat(it.b)));", inputs,
        2);

    const auto expect_converted = [](ir::Scalar from, uint64_t given, ir::Scalar to, uint64_t result) {
        if (std::isnan(ir::decode_float(from, given))) {
            EXPECT_TRUE(std::isnan(ir::decode_float(to, result))) << given;
        } else {
            EXPECT_EQ(result, ir::encode_float(to, ir::decode_float(from, given))) << given;
        }
    };
    for (size_t index = 0; index < inputs.size() && !HasFailure(); index += 2) {
        expect_converted(ir::Scalar::F16, inputs[index] >> 16, ir::Scalar::F32, outputs[index]);
        expect_converted(ir::Scalar::F32, inputs[index + 1], ir::Scalar::F16, outputs[index + 1] >> 16);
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
