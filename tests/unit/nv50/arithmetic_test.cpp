// What selection builds from 16-bit multiplies and float estimates, on the simulator and beside the host's arithmetic.

#include <random>

#include "../run/shader_fixture.h"
#include "run/nv50/backend.h"

namespace sheen::nv50 {
namespace {

/// Powers of two and their neighbours, of both signs, and random numbers of every length.
std::vector<uint32_t> awkward_numbers() {
    std::mt19937 random(1);
    std::vector<uint32_t> numbers = {0, 3, 7, 10};
    for (const uint32_t bit : {1, 8, 15, 16, 23, 24, 25, 30, 31}) {
        const uint32_t power = 1U << bit;
        numbers.insert(numbers.end(),
                       {power - 1, power, power + 1, 1 - power, static_cast<uint32_t>(random()) >> (31 - bit)});
    }
    return numbers;
}

/// `statement` sets `r` from `a` and `b`. The reference gives nothing where the result is undefined.
template <typename Reference>
void expect_like(const std::string& statement, const std::vector<uint32_t>& right_operands, Reference reference) {
    std::vector<uint32_t> pairs;
    for (const uint32_t a : awkward_numbers()) {
        for (const uint32_t b : right_operands) {
            pairs.insert(pairs.end(), {a, b});
        }
    }
    interp::Shader shader(
        front::Stage::Compute,
        "layout(local_size_x = 32) in; layout(binding = 0) buffer B { uvec2 pairs[]; };"
        "void main() { uint a = pairs[gl_GlobalInvocationID.x].x, b = pairs[gl_GlobalInvocationID.x].y, r;"
        "int i = int(a), j = int(b), k;" +
            statement + "; pairs[gl_GlobalInvocationID.x].x = r; }");
    run::Buffer buffer = interp::buffer_of(pairs);
    const std::unique_ptr<run::Backend> backend = run::make_nv50_backend();
    ASSERT_EQ(backend->load(std::array{&shader.module}).message, "");
    ASSERT_EQ(backend->dispatch({{static_cast<uint32_t>(pairs.size() / 64 + 1), 1, 1}, {{.buffer = &buffer}}}).message,
              "");

    const std::vector<uint32_t> results = interp::numbers_in<uint32_t>(buffer);
    for (size_t index = 0; index < pairs.size(); index += 2) {
        if (const std::optional<int64_t> expected = reference(pairs[index], pairs[index + 1])) {
            ASSERT_EQ(results[index], static_cast<uint32_t>(*expected))
                << statement << " with " << pairs[index] << ", " << pairs[index + 1];
        }
    }
}

int64_t with_sign(uint32_t bits) {
    return static_cast<int32_t>(bits);
}

using Result = std::optional<int64_t>;

struct Operation {
    std::string statement;
    Result (*reference)(uint32_t a, uint32_t b);
};

const Operation operations[] = {
    {"r = a * b", [](uint32_t a, uint32_t b) -> Result { return a * b; }},
    {"umulExtended(a, b, r, a)", [](uint32_t a, uint32_t b) -> Result { return uint64_t{a} * b >> 32; }},
    {"imulExtended(i, j, k, i); r = k",
     [](uint32_t a, uint32_t b) -> Result { return with_sign(a) * with_sign(b) >> 32; }},
    {"r = a / b", [](uint32_t a, uint32_t b) { return b != 0 ? Result(a / b) : Result(); }},
    {"r = a % b", [](uint32_t a, uint32_t b) { return b != 0 ? Result(a % b) : Result(); }},
    {"r = (a >> 12) / b", [](uint32_t a, uint32_t b) { return b != 0 ? Result((a >> 12) / b) : Result(); }},
    {"r = i / j", [](uint32_t a, uint32_t b) { return b != 0 ? Result(with_sign(a) / with_sign(b)) : Result(); }},
    {"r = i % j",
     [](uint32_t a, uint32_t b) {
         return b != 0 ? Result((with_sign(a) % with_sign(b) + with_sign(b)) % with_sign(b)) : Result();
     }},
};

TEST(Nv50Arithmetic, MultipliesAndDivides) {
    for (const auto& [statement, reference] : operations) {
        expect_like(statement, awkward_numbers(), reference);
    }
}

TEST(Nv50Arithmetic, MultipliesAndDividesByConstants) {
    for (const uint32_t constant :
         {3U, 7U, 16U, 1000U, 0x10001U, 0x7fff'ffffU, 0x8000'0000U, 0xdead'beefU, -16U, -1U}) {
        for (const auto& [statement, reference] : operations) {
            expect_like(format_text("b = {}u; j = int(b); {}", constant, statement), {constant}, reference);
        }
    }
}

// The chip's own negation and absolute value clamp, and its flags for a difference take overflow into account.
TEST(Nv50Arithmetic, WrapsAround) {
    expect_like("r = -i", {0}, [](uint32_t a, uint32_t) -> Result { return -with_sign(a); });
    expect_like("r = abs(i)", {0}, [](uint32_t a, uint32_t) -> Result { return std::abs(with_sign(a)); });
    expect_like("r = i - j < 0 ? a : b", awkward_numbers(),
                [](uint32_t a, uint32_t b) -> Result { return with_sign(a - b) < 0 ? a : b; });
    expect_like("r = i + j >= 0 ? a : b", awkward_numbers(),
                [](uint32_t a, uint32_t b) -> Result { return with_sign(a + b) >= 0 ? a : b; });
    expect_like("r = a + b == 0 ? 5 : a", awkward_numbers(),
                [](uint32_t a, uint32_t b) -> Result { return a + b == 0 ? 5 : a; });
}

TEST(Nv50Arithmetic, ExtractsAndInsertsFieldsOfAnyWidth) {
    const std::vector<uint32_t> widths = {0, 1, 9, 31, 32};
    expect_like("r = bitfieldExtract(i, (32 - j) / 2, j)", widths, [](uint32_t a, uint32_t b) -> Result {
        const int64_t field = a >> (32 - b) / 2 & ((uint64_t{1} << b) - 1);
        return b != 0 && field >> (b - 1) != 0 ? field - (int64_t{1} << b) : field;
    });
    expect_like("r = bitfieldInsert(a, ~a, 0, j)", widths,
                [](uint32_t a, uint32_t b) -> Result { return a ^ ((uint64_t{1} << b) - 1); });
}

}  // namespace
}  // namespace sheen::nv50
