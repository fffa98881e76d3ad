#include "../ir/text_fixture.h"
#include "shader_fixture.h"

namespace sheen::interp {
namespace {

using front::Stage;
using testing::ElementsAre;

/// A compute shader of `lanes` invocations, in which `i` is the lane and `data` a buffer of integers.
std::string kernel(uint32_t lanes, const std::string& code) {
    return "#extension GL_KHR_shader_subgroup_arithmetic : enable\n"
           "#extension GL_KHR_shader_subgroup_ballot : enable\n"
           "#extension GL_KHR_shader_subgroup_clustered : enable\n"
           "#extension GL_KHR_shader_subgroup_quad : enable\n"
           "#extension GL_KHR_shader_subgroup_shuffle : enable\n"
           "#extension GL_KHR_shader_subgroup_vote : enable\n"
           "#define i int(gl_LocalInvocationIndex)\n"
           "layout(binding = 0) buffer Data { int data[]; };\n"
           "layout(local_size_x = " +
           std::to_string(lanes) + ") in;\n#line 1\n" + code;
}

/// Runs one lane for each number.
std::vector<int> run_lanes(const std::string& code, const std::vector<int>& numbers) {
    return compute(kernel(static_cast<uint32_t>(numbers.size()), code), numbers);
}

std::string fault_of(const std::string& code, const run::InterpreterOptions& options = {.report_undefined = true}) {
    run::Buffer buffer = buffer_of<int>({0, 1, 2, 3});
    return Shader(Stage::Compute, kernel(4, code)).dispatch({{.buffer = &buffer}}, options);
}

TEST(InterpreterControl, LanesLeaveALoopAtDifferentTimes) {
    EXPECT_THAT(run_lanes(R"(void main() {
                      int steps = 0;
                      for (int n = data[i]; n != 1; ++steps) {
                          if (n % 2 == 0) { n /= 2; continue; }
                          n = 3 * n + 1;
                      }
                      data[i] = steps;
                  })",
                          {1, 2, 3, 6, 27}),
                ElementsAre(0, 1, 7, 8, 111));
}

TEST(InterpreterControl, LoopParametersChangeAllAtOnce) {
    EXPECT_THAT(run_lanes(R"(void main() {
                      ivec3 v = ivec3(1, 2, 3);
                      for (int n = 0; n < data[i]; ++n) { v = v.zxy; }
                      data[i] = v.x * 100 + v.y * 10 + v.z;
                  })",
                          {0, 1, 2, 3}),
                ElementsAre(123, 312, 231, 123));
}

TEST(InterpreterControl, LanesFallThroughIntoThoseThatEnterACase) {
    EXPECT_THAT(run_lanes(R"(void main() {
                      int r = 0;
                      switch (data[i]) {
                      case 0: r += 1;
                      default: r += 10;
                      case 2: case 3: r += 100; if (data[i] == 3) { break; }
                      case 4: r += 1000;
                      }
                      data[i] = r;
                  })",
                          {0, 9, 2, 3, 4}),
                ElementsAre(1111, 1110, 1100, 100, 1000));
}

TEST(InterpreterControl, EachCallKeepsItsOwnResult) {
    EXPECT_THAT(run_lanes(R"(
                  int root(int n, inout int calls) {
                      ++calls;
                      for (int r = 0; ; ++r) { if (r * r >= n) { return r; } }
                  }
                  void main() {
                      int calls = 0;
                      int sum = root(data[i], calls) * 100 + root(4, calls) * 10;
                      data[i] = sum + calls;
                  })",
                          {0, 9, 50}),
                ElementsAre(22, 322, 822));
}

TEST(InterpreterControl, StopsARunawayLoopAtTheLimit) {
    const std::string code = "void main() {\nfor (int n = 0; n < 100; ++n) { data[i] += 1; } }";
    EXPECT_EQ(fault_of(code, {.step_limit = 100}), "");
    EXPECT_EQ(fault_of(code, {.step_limit = 99}), "2: loops have repeated more than 99 times");
}

TEST(InterpreterMemory, EachLaneIndexesItsOwnArray) {
    EXPECT_THAT(run_lanes(R"(struct S { int a; ivec2 b[2]; };
                  void main() {
                      S s[2] = S[](S(1, ivec2[](ivec2(2, 3), ivec2(4, 5))), S(6, ivec2[](ivec2(7, 8), ivec2(9, 10))));
                      s[i / 2].b[i % 2][data[i]] *= 100;
                      data[i] = s[i / 2].b[1].y + s[1].b[0].x;
                  })",
                          {0, 1, 0, 1}),
                ElementsAre(12, 507, 710, 1007));
}

TEST(InterpreterMemory, OutOfRangeReadsGiveZeroAndWritesAreDropped) {
    run::Buffer buffer = buffer_of<int>({-1, 2, 1000000, 1});
    const Shader shader(Stage::Compute, kernel(4, R"(void main() {
        int before = 5, a[2] = int[](7, 8), after = 6, n = data[i];
        a[n] += 10;
        data[n + 4 * n * n] = 99;
        data[i] = a[n] + data[n + 8] + before + after;
    })"));
    EXPECT_EQ(shader.dispatch({{.buffer = &buffer}}), "");
    EXPECT_THAT(numbers_in<int>(buffer), ElementsAre(11, 11, 11, 29));
}

TEST(InterpreterMemory, FollowsExplicitLayouts) {
    const std::vector<float> result = compute<float>(R"(
        layout(binding = 0, std430) buffer B { layout(row_major) mat3x2 m; float rest[]; };
        void main() {
            mat3x2 whole = m;
            rest[0] = whole[2].x;
            rest[1] = m[int(rest[2])].y;
            rest[2] = float(rest.length());
            m[0] = vec2(-1, -2);
        })",
                                                     {1, 2, 3, 0, 4, 5, 6, 0, 0, 0, 1});
    EXPECT_THAT(result, ElementsAre(-1, 2, 3, 0, -2, 5, 6, 0, 3, 5, 3));
}

TEST(InterpreterMemory, IndexesAnArrayOfBuffers) {
    run::Buffer first = buffer_of<int>({10});
    run::Buffer second = buffer_of<int>({20});
    EXPECT_THAT(compute<int>(kernel(3, R"(layout(binding = 1) buffer In { int n; } ins[3];
                                          void main() { data[i] = ins[data[i]].n; })"),
                             {1, 0, 2}, {{0, 1, 0, &first}, {0, 1, 1, &second}}),
                ElementsAre(20, 10, 0));
}

TEST(InterpreterMemory, SpecializationConstantsHaveTheirDefaults) {
    EXPECT_THAT(run_lanes(R"(layout(constant_id = 0) const int n = 3;
                  const int size = n > 2 ? n * 2 : 1;
                  void main() { int a[size]; a[size - 1] = size; data[i] = a[data[i]]; })",
                          {5}),
                ElementsAre(6));
}

TEST(InterpreterMemory, ABarrierOrdersAWholeWorkgroup) {
    const std::vector<int> result = run_lanes(R"(shared int sums[1024];
        void main() {
            sums[i] = i + data[i];
            for (int span = 512; span > 0; span /= 2) {
                barrier();
                if (i < span) { sums[i] += sums[i + span]; }
            }
            barrier();
            data[i] = sums[0];
        })",
                                              std::vector<int>(1024, 1));
    EXPECT_THAT(result, testing::Each(1024 * 1025 / 2));
}

TEST(InterpreterMemory, AtomicsGiveEachLaneItsTurn) {
    EXPECT_THAT(compute<int>(kernel(3, R"(shared int count;
                    void main() {
                        if (i == 0) { count = 5; }
                        barrier();
                        data[i] = atomicAdd(count, 2);
                        atomicMin(data[3], -i);
                        atomicCompSwap(data[4], i, i + 1);
                    })"),
                             {0, 0, 0, 0, 1}),
                ElementsAre(5, 7, 9, -2, 3));
}

TEST(InterpreterCompute, NumbersInvocationsAndWorkgroups) {
    run::Buffer buffer(8 * sizeof(int));
    const Shader shader(Stage::Compute, R"(layout(local_size_y = 2) in;
        layout(binding = 0) buffer B { uint data[]; };
        void main() {
            uvec3 id = gl_GlobalInvocationID;
            data[id.z * 4 + id.y] = gl_NumWorkGroups.z * 100 + gl_WorkGroupID.y * 10 + gl_LocalInvocationID.y;
        })");
    EXPECT_EQ(shader.dispatch({{.buffer = &buffer}}, {}, {1, 2, 2}), "");
    EXPECT_THAT(numbers_in<int>(buffer), ElementsAre(200, 201, 210, 211, 200, 201, 210, 211));
}

TEST(InterpreterSubgroups, OnlyActiveLanesTakePart) {
    const auto odd_lanes = [](const std::string& expression) {
        const std::vector<int> all =
            run_lanes("void main() { int x = data[i]; if (i % 2 == 1) { data[i] = int(" + expression + "); } }",
                      {1, 2, 3, 4, 5, 6, 7, 8});
        return std::vector<int>{all[1], all[3], all[5], all[7]};
    };
    EXPECT_THAT(odd_lanes("subgroupAdd(x)"), ElementsAre(20, 20, 20, 20));
    EXPECT_THAT(odd_lanes("subgroupInclusiveMul(float(x))"), ElementsAre(2, 8, 48, 384));
    EXPECT_THAT(odd_lanes("subgroupExclusiveMin(x)"), ElementsAre(INT32_MAX, 2, 2, 2));
    EXPECT_THAT(odd_lanes("subgroupClusteredMax(x, 4)"), ElementsAre(4, 4, 8, 8));
    EXPECT_THAT(odd_lanes("subgroupBallot(x > 2).x"), testing::Each(0b10101000));
    EXPECT_THAT(odd_lanes("subgroupBallotExclusiveBitCount(subgroupBallot(true))"), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(odd_lanes("subgroupElect()"), ElementsAre(1, 0, 0, 0));
    EXPECT_THAT(odd_lanes("subgroupAllEqual(x % 2)"), testing::Each(1));
    EXPECT_THAT(odd_lanes("subgroupBroadcastFirst(x)"), testing::Each(2));
    EXPECT_THAT(odd_lanes("subgroupShuffleXor(x, 4)"), ElementsAre(6, 8, 2, 4));
    EXPECT_THAT(odd_lanes("subgroupQuadSwapVertical(x)"), ElementsAre(4, 2, 8, 6));
}

TEST(InterpreterSubgroups, AWorkgroupIsSplitIntoSubgroups) {
    const std::vector<int> result =
        run_lanes("void main() { data[i] = subgroupAdd(1) + 100 * int(gl_SubgroupID); }", std::vector<int>(40));
    EXPECT_EQ(result[31], 32);
    EXPECT_EQ(result[32], 108);
}

TEST(InterpreterUndefined, IsReportedWhereItMatters) {
    EXPECT_EQ(fault_of("void main() { int x; if (i > 0) { x = 1; }\ndata[i] = x * 2; }"),
              "2: an undefined value from 'x' reaches a buffer");
    EXPECT_EQ(fault_of("void main() { ivec2 v; v.x = 1;\n\nif (v.y > 0) { data[i] = 1; } }"),
              "3: an undefined value from 'v' decides a branch");
    EXPECT_EQ(fault_of("shared int s; void main() { data[s] = 1; }"),
              "1: an undefined value from 's' decides an address");
    EXPECT_EQ(fault_of("void main() { if (i > 0) { data[i] = subgroupShuffle(i, 0); } }"),
              "1: an undefined value reaches a buffer");
    EXPECT_EQ(fault_of("void main() { for (int n = 0; n < 2; ++n) { int x; if (n == 0) { x = 1; } data[i] = x; } }"),
              "1: an undefined value from 'x' reaches a buffer");
}

TEST(InterpreterUndefined, IsLetBeWhereItDoesNot) {
    EXPECT_EQ(fault_of("void main() { ivec2 v; v.x = 1; data[i] = (v + v).x; }"), "");
    EXPECT_EQ(fault_of("void main() { int x; if (i > 1) { x = 1; } data[i] = mix(0, x, i > 1); }"), "");
    EXPECT_EQ(fault_of("void main() { int x; data[i] = x; }", {}), "");
}

TEST(InterpreterRefusals, NameWhatIsLackingBeforeAnythingRuns) {
    run::Buffer buffer = buffer_of<int>({7});
    const Shader shader(Stage::Compute, kernel(1, R"(layout(binding = 1) uniform isampler2DMS image;
        void main() { data[0] = 1;
            data[0] = texelFetch(image, ivec2(0), 0).x; })"));
    EXPECT_EQ(shader.dispatch({{.buffer = &buffer}}), "3: the interpreter lacks multisampled images\n");
    EXPECT_THAT(numbers_in<int>(buffer), ElementsAre(7));

    EXPECT_THAT(fault_of("void main() { int a[10000000]; a[i] = 1; data[i] = a[0]; }"),
                testing::HasSubstr("lacks room for more than 4194304 scalars"));
}

TEST(InterpreterRefusals, NameAGenericOperation) {
    ir::Parsed parsed(R"(sheen_ir 1
        function %main() {
            %now: u64 = generic ReadClockKHR 3u
            return
        }
        entry GLCompute "main" %main {
        })");
    ASSERT_EQ(parsed.errors(), "");
    EXPECT_EQ(Interpreter::create(parsed.module, parsed.module.entry_points[0], {}, parsed.diagnostics), nullptr);
    EXPECT_EQ(parsed.errors(), "3: the interpreter lacks the operation OpReadClockKHR\n");
}

}  // namespace
}  // namespace sheen::interp
