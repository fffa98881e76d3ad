#include "ir/evaluate.h"

#include <cmath>
#include <vector>

#include <gmock/gmock.h>

namespace sheen::ir {
namespace {

using enum Scalar;
using testing::ElementsAre;

Numeric raw(Scalar scalar, std::initializer_list<uint64_t> components) {
    Numeric numeric{.scalar = scalar, .rows = static_cast<uint8_t>(components.size())};
    std::ranges::copy(components, numeric.bits.begin());
    return numeric;
}

Numeric reals(std::initializer_list<double> components, uint8_t columns = 1) {
    Numeric numeric{.scalar = F32, .rows = static_cast<uint8_t>(components.size() / columns), .columns = columns};
    std::ranges::transform(components, numeric.bits.begin(), [](double number) { return encode_float(F32, number); });
    return numeric;
}

Numeric run(Op op, Numeric result, const std::vector<Numeric>& operands) {
    EXPECT_TRUE(evaluate(op, operands, {&result, 1})) << info(op).name;
    return result;
}

uint64_t convert(Op op, Scalar to, Scalar from, std::initializer_list<uint64_t> arguments) {
    std::vector<Numeric> operands;
    for (const uint64_t bits : arguments) {
        operands.push_back(raw(from, {bits}));
    }
    return run(op, {.scalar = to}, operands).bits[0];
}

uint64_t compute(Op op, Scalar scalar, std::initializer_list<uint64_t> arguments) {
    return convert(op, scalar, scalar, arguments);
}

std::vector<double> floats(Op op, uint8_t rows, uint8_t columns, const std::vector<Numeric>& operands) {
    const Numeric result = run(op, {.scalar = F32, .rows = rows, .columns = columns}, operands);
    std::vector<double> numbers;
    for (uint32_t index = 0; index < result.size(); ++index) {
        numbers.push_back(result.real(index));
    }
    return numbers;
}

std::array<uint64_t, 2> pair(Op op, Scalar second, const std::vector<Numeric>& operands) {
    std::array<Numeric, 2> results = {{{.scalar = operands[0].scalar}, {.scalar = second}}};
    EXPECT_TRUE(evaluate(op, operands, results));
    return {results[0].bits[0], results[1].bits[0]};
}

constexpr uint64_t least_i64 = uint64_t{1} << 63;
constexpr uint64_t all_ones = ~uint64_t{0};
constexpr uint64_t nan32 = 0x7FC00000;
constexpr uint64_t one32 = 0x3F800000;

TEST(Evaluate, KnowsEveryComponentwiseOpcode) {
    for (size_t index = 0; index < op_count; ++index) {
        const auto op = static_cast<Op>(index);
        const std::string_view signature = info(op).signature;
        if (!info(op).traits.has(Trait::Componentwise)) {
            continue;
        }
        const auto sample = [](char letter) {
            const bool is_real = std::string_view("FfGg").find(letter) != std::string_view::npos;
            return raw(letter == 'B' ? Bool : (is_real ? F32 : I32), {1});
        };
        std::vector<Numeric> operands;
        for (const char letter : signature.substr(2)) {
            operands.push_back(sample(letter));
        }
        Numeric result = sample(signature[0]);
        EXPECT_TRUE(evaluate(op, operands, {&result, 1})) << info(op).name;
    }
}

TEST(Evaluate, RefusesWhatDependsOnOtherInvocations) {
    const Numeric operand = reals({1});
    Numeric result = operand;
    EXPECT_FALSE(evaluate(Op::Ddx, {&operand, 1}, {&result, 1}));
}

TEST(Evaluate, IntegersWrapAtTheirWidth) {
    EXPECT_EQ(compute(Op::IAdd, U8, {200, 100}), 44U);
    EXPECT_EQ(compute(Op::IMul, I16, {300, 300}), 24464U);
    EXPECT_EQ(compute(Op::SAbs, I8, {0x80}), 0x80U);
    EXPECT_EQ(compute(Op::SDiv, I64, {least_i64, all_ones}), least_i64);
    EXPECT_EQ(compute(Op::SRem, I64, {least_i64, all_ones}), 0U);
    EXPECT_EQ(compute(Op::UDiv, U16, {5, 0}), 0xFFFFU);
}

TEST(Evaluate, TheOpcodeGivesTheSignAndTheTypeDoesNot) {
    EXPECT_EQ(compute(Op::SRem, U8, {0xF9, 3}), 0xFFU);  // -7 rem 3 is -1.
    EXPECT_EQ(compute(Op::SMod, U8, {0xF9, 3}), 2U);
    EXPECT_EQ(compute(Op::SMod, I8, {7, 0xFD}), 0xFEU);
    EXPECT_EQ(compute(Op::SShr, U8, {0x80, 3}), 0xF0U);
    EXPECT_EQ(compute(Op::UShr, I8, {0x80, 3}), 0x10U);
    EXPECT_EQ(convert(Op::SLt, Bool, U16, {0x8000, 1}), 1U);
    EXPECT_EQ(convert(Op::SConvert, U32, U8, {0x80}), 0xFFFFFF80U);
}

TEST(Evaluate, BitFields) {
    EXPECT_EQ(compute(Op::BitInsert, U32, {0xFFFFFFFF, 0x12, 8, 8}), 0xFFFF12FFU);
    EXPECT_EQ(compute(Op::BitSExtract, I32, {0xA00, 8, 4}), 0xFFFFFFFAU);
    EXPECT_EQ(compute(Op::BitSExtract, I32, {0xA00, 32, 0}), 0U);
    EXPECT_EQ(compute(Op::BitUExtract, U64, {all_ones, 0, 64}), all_ones);
    EXPECT_EQ(compute(Op::BitReverse, U16, {0x0003}), 0xC000U);
    EXPECT_EQ(compute(Op::FindLsb, U32, {40}), 3U);
    EXPECT_EQ(compute(Op::FindSMsb, I32, {0xFFFFFFFF}), 0xFFFFFFFFU);
    EXPECT_EQ(compute(Op::FindSMsb, I32, {0xFFFFFFF0}), 3U);
}

TEST(Evaluate, StructResults) {
    EXPECT_THAT(pair(Op::IAddCarry, U64, {raw(U64, {all_ones}), raw(U64, {3})}), ElementsAre(2, 1));
    EXPECT_THAT(pair(Op::ISubBorrow, U8, {raw(U8, {1}), raw(U8, {2})}), ElementsAre(255, 1));
    EXPECT_THAT(pair(Op::UMulExtended, U8, {raw(U8, {255}), raw(U8, {255})}), ElementsAre(0x01, 0xFE));
    EXPECT_THAT(pair(Op::SMulExtended, I8, {raw(I8, {255}), raw(I8, {2})}), ElementsAre(0xFE, 0xFF));
    EXPECT_THAT(pair(Op::Frexp, I32, {reals({0.125})}), ElementsAre(0x3F000000, 0xFFFFFFFE));
    EXPECT_THAT(pair(Op::Modf, F32, {reals({-1.5})}), ElementsAre(0xBF000000, 0xBF800000));
}

TEST(Evaluate, FloatsRoundOnceToTheirType) {
    EXPECT_EQ(compute(Op::FAdd, F16, {0x6800, 0x3C00}), 0x6800U);  // 2048 + 1 ties to even.
    EXPECT_THAT(floats(Op::FAdd, 1, 1, {reals({0x1p24}), reals({1})}), ElementsAre(0x1p24));

    // In both, the nearest double is a tie between two floats and the true value lies just above it.
    EXPECT_THAT(floats(Op::Fma, 1, 1, {reals({4097}), reals({4097}), reals({0x1p-60})}), ElementsAre(16785410));
    EXPECT_EQ(convert(Op::UToF, F32, U64, {least_i64 + (uint64_t{1} << 39) + 1}), 0x5F000001U);
}

TEST(Evaluate, ConversionsToIntegersSaturate) {
    EXPECT_EQ(convert(Op::FToS, I32, F32, {encode_float(F32, -2.75)}), 0xFFFFFFFEU);
    EXPECT_EQ(convert(Op::FToS, I64, F32, {encode_float(F32, 1e30)}), least_i64 - 1);
    EXPECT_EQ(convert(Op::FToU, U8, F32, {encode_float(F32, 300)}), 255U);
    EXPECT_EQ(convert(Op::FToS, I32, F32, {nan32}), 0U);
}

TEST(Evaluate, NotANumber) {
    EXPECT_EQ(convert(Op::FNe, Bool, F32, {nan32, one32}), 0U);
    EXPECT_EQ(convert(Op::FUNe, Bool, F32, {nan32, nan32}), 1U);
    EXPECT_EQ(convert(Op::FULt, Bool, F32, {nan32, one32}), 1U);
    EXPECT_EQ(compute(Op::NMin, F32, {nan32, one32}), one32);
    EXPECT_EQ(compute(Op::NMax, F32, {one32, nan32}), one32);
    EXPECT_EQ(compute(Op::FNeg, F32, {0x7F800001}), 0xFF800001U);
}

TEST(Evaluate, FloatFunctions) {
    EXPECT_THAT(floats(Op::FMod, 2, 1, {reals({-7, 7}), reals({3, -3})}), ElementsAre(2, -2));
    EXPECT_THAT(floats(Op::FRem, 2, 1, {reals({-7, 7}), reals({3, -3})}), ElementsAre(-1, 1));
    EXPECT_THAT(floats(Op::RoundEven, 2, 1, {reals({2.5, 3.5})}), ElementsAre(2, 4));
    EXPECT_THAT(floats(Op::Step, 2, 1, {reals({1, 1}), reals({1, 0.5})}), ElementsAre(1, 0));
    EXPECT_THAT(floats(Op::SmoothStep, 1, 1, {reals({0}), reals({4}), reals({1})}), ElementsAre(0.15625));
    EXPECT_THAT(floats(Op::Scale, 2, 1, {reals({1, 2}), reals({3})}), ElementsAre(3, 6));
}

TEST(Evaluate, Packing) {
    EXPECT_EQ(run(Op::PackUnorm4x8, {.scalar = U32}, {reals({0, 1, 0.2, 7})}).bits[0], 0xFF33FF00U);
    EXPECT_EQ(run(Op::PackSnorm2x16, {.scalar = U32}, {reals({-2, 1})}).bits[0], 0x7FFF8001U);
    EXPECT_EQ(run(Op::PackHalf2x16, {.scalar = U32}, {reals({1, -2})}).bits[0], 0xC0003C00U);
    EXPECT_THAT(floats(Op::UnpackSnorm4x8, 4, 1, {raw(U32, {0x007F8180})}), ElementsAre(-1, -1, 1, 0));
    EXPECT_EQ(run(Op::Bitcast, {.scalar = U64}, {raw(U32, {1, 2})}).bits[0], 0x200000001U);
    EXPECT_EQ(run(Op::Bitcast, {.scalar = U8, .rows = 4}, {raw(U32, {0x04030201})}).bits[2], 3U);
}

TEST(Evaluate, Geometry) {
    EXPECT_THAT(floats(Op::Cross, 3, 1, {reals({1, 2, 3}), reals({4, 5, 6})}), ElementsAre(-3, 6, -3));
    EXPECT_THAT(floats(Op::Distance, 1, 1, {reals({1, 1}), reals({4, 5})}), ElementsAre(5));
    EXPECT_THAT(floats(Op::Reflect, 2, 1, {reals({1, -1}), reals({0, 1})}), ElementsAre(1, 1));
    EXPECT_THAT(floats(Op::Refract, 2, 1, {reals({1, 0}), reals({0, 1}), reals({2})}), ElementsAre(0, 0));
    EXPECT_THAT(floats(Op::FaceForward, 1, 1, {reals({3}), reals({1}), reals({1})}), ElementsAre(-3));
}

TEST(Evaluate, Matrices) {
    const Numeric wide = reals({1, 2, 3, 4, 5, 6}, 3);
    const Numeric square = reals({1, 2, 3, 4}, 2);
    EXPECT_THAT(floats(Op::MatrixTimesVector, 2, 1, {wide, reals({1, 10, 100})}), ElementsAre(531, 642));
    EXPECT_THAT(floats(Op::VectorTimesMatrix, 3, 1, {reals({1, 10}), wide}), ElementsAre(21, 43, 65));
    EXPECT_THAT(floats(Op::MatrixTimesMatrix, 2, 3, {square, wide}), ElementsAre(7, 10, 15, 22, 23, 34));
    EXPECT_THAT(floats(Op::OuterProduct, 2, 3, {reals({1, 2}), reals({1, 3, 5})}), ElementsAre(1, 2, 3, 6, 5, 10));
    EXPECT_THAT(floats(Op::Transpose, 3, 2, {wide}), ElementsAre(1, 3, 5, 2, 4, 6));
    EXPECT_THAT(floats(Op::Inverse, 2, 2, {square}), ElementsAre(-2, 1, 1.5, -0.5));
    EXPECT_THAT(floats(Op::Determinant, 1, 1, {reals({2, 0, 1, 1, 3, 2, 1, 1, 4}, 3)}), ElementsAre(18));
}

}  // namespace
}  // namespace sheen::ir
