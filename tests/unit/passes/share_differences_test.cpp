// Comparison PRE for a target whose subtraction sets flags, which the command line reaches only through a back end.

#include <gmock/gmock.h>

#include "../ir/text_fixture.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// `first`, an if on %c that holds `inside`, and `after`, in a function of %a and %b.
struct Sketch {
    std::string_view first;
    std::string_view inside;
    std::string_view after;
    std::string_view type = "f32";
    bool strict_floats = false;
};

/// The function after the pass, without indentation. `inside` must define %d.
std::string with_shared_differences(const Sketch& sketch) {
    ir::Parsed parsed(format_text(R"(sheen_ir 1
%out: ptr<Workgroup, {0}> = variable
function %f(%a: {0}, %b: {0}) {{
{1}
if %c {{
{2}
store %out, %d
exit
}}
{3}
return
}}
)",
                                  sketch.type, sketch.first, sketch.inside, sketch.after));
    EXPECT_EQ(parsed.errors(), "");
    const Options options{.strict_floats = sketch.strict_floats, .subtraction_sets_flags = true};
    share_differences(parsed.module, options);
    remove_dead_code(parsed.module, options);
    EXPECT_EQ(parsed.errors(), "");

    std::string text = ir::print_module(parsed.module);
    for (size_t at = 0; (at = text.find("\n ", at)) != std::string::npos;) {
        text.erase(at + 1, 1);
    }
    return text;
}

constexpr std::string_view a_below_b = "%c: bool = flt %a, %b";
constexpr std::string_view a_minus_b = "%d: f32 = fsub %a, %b";

TEST(ShareDifferences, ComparesTheDifferenceOnTheSideThatKeepsTheMeaning) {
    EXPECT_THAT(with_shared_differences({a_below_b, a_minus_b}),
                HasSubstr("%1: f32 = fsub %a, %b\n%c: bool = flt %1, 0.0\nif %c {\nstore %out, %1\n"));
    EXPECT_THAT(with_shared_differences({a_below_b, "%d: f32 = fsub %b, %a"}),
                HasSubstr("%1: f32 = fsub %b, %a\n%c: bool = flt 0.0, %1\nif %c {\nstore %out, %1\n"));
}

TEST(ShareDifferences, TakesEveryComparisonOfFloats) {
    for (const std::string_view op : {"flt", "fle", "feq", "fne", "fult", "fule", "fueq", "fune"}) {
        EXPECT_THAT(with_shared_differences({format_text("%c: bool = {} %a, %b", op), a_minus_b}),
                    HasSubstr(format_text("{} %1, 0.0", op)));
    }
}

TEST(ShareDifferences, MatchesEverySpelling) {
    const auto shares_a_minus_b = HasSubstr("%1: f32 = fsub %a, %b\n%c: bool = flt %1, 0.0\nif %c {\nstore");
    EXPECT_THAT(with_shared_differences({a_below_b, "%n: f32 = fneg %b\n%d: f32 = fadd %a, %n"}), shares_a_minus_b);
    EXPECT_THAT(with_shared_differences({a_below_b, "%n: f32 = fneg %b\n%d: f32 = fadd %n, %a"}), shares_a_minus_b);
    EXPECT_THAT(with_shared_differences({"%c: bool = flt %a, 2.0", "%d: f32 = fadd -2.0, %a"}),
                HasSubstr("%1: f32 = fsub %a, 2.0\n%c: bool = flt %1, 0.0\nif %c {\nstore"));
    EXPECT_THAT(with_shared_differences({"%c: bool = flt %a, 2.0", "%d: f32 = fadd %a, 2.0"}),
                HasSubstr("flt %a, 2.0"));
}

TEST(ShareDifferences, ServesLaterComparisonsAndSubtractions) {
    EXPECT_THAT(with_shared_differences({a_below_b, a_minus_b, R"(%e: bool = fle %b, %a
%back: f32 = fsub %b, %a
%s: f32 = select %e, %back, %a
store %out, %s)"}),
                HasSubstr("%e: bool = fle 0.0, %1\n%2: f32 = fneg %1\n%s: f32 = select %e, %2, %a\n"));
}

TEST(ShareDifferences, TakesIntegersOnlyForEquality) {
    constexpr std::string_view difference = "%d: i32 = isub %a, %b";
    EXPECT_THAT(with_shared_differences({"%c: bool = ine %a, %b", difference, "", "i32", true}),
                HasSubstr("ine %1, 0"));
    EXPECT_THAT(with_shared_differences({"%c: bool = slt %a, %b", difference, "", "i32"}), HasSubstr("slt %a, %b"));
}

TEST(ShareDifferences, LeavesExactCodeAndComparisonsWithZero) {
    const auto is_untouched = HasSubstr("flt %a, %b");
    EXPECT_THAT(with_shared_differences({"%c: bool = flt %a, %b [precise]", a_minus_b}), is_untouched);
    EXPECT_THAT(with_shared_differences({a_below_b, "%d: f32 = fsub %a, %b [precise]"}), is_untouched);
    EXPECT_THAT(with_shared_differences({.first = a_below_b, .inside = a_minus_b, .strict_floats = true}),
                is_untouched);
    EXPECT_THAT(with_shared_differences({"%c: bool = flt %a, 0.0", "%d: f32 = fsub 0.0, %a"}),
                HasSubstr("flt %a, 0.0"));
}

TEST(ShareDifferences, NeedsAComparisonThatDominatesTheSubtraction) {
    const Sketch sketch{R"(%c: bool = feq %a, 1.0
if %c {
%inner: bool = flt %a, %b
%s: f32 = select %inner, %a, %b
store %out, %s
exit
})",
                        a_minus_b};
    EXPECT_THAT(with_shared_differences(sketch), AllOf(HasSubstr("flt %a, %b"), Not(HasSubstr("0.0"))));
}

}  // namespace
}  // namespace sheen::passes
