// Rules for integers and bits. Arithmetic wraps, so all are exact at every width and for either sign.

#include "passes/simplify/rule.h"

namespace sheen::passes {
namespace {

using enum Need;

/// Whether two shifts by the scalars `K` and `L` together stay below the width.
bool shifts_add_up(const Bindings& bound) {
    const ir::Inst& first = bound.module[bound['K']];
    const ir::Inst& second = bound.module[bound['L']];
    const uint64_t width = bit_width(bound.module[bound.type()].scalar);
    return first.op == ir::Op::Constant && first.type == second.type && first.bits < width &&
           second.bits < width - first.bits;
}

/// Numbers can be bitcast to any others of their size. Addresses cannot.
bool stays_numeric(const Bindings& bound) {
    return bound.type_of('a') == bound.type() ||
           (bound.module[bound.type()].is_numeric() && bound.module[bound.type_of('a')].is_numeric());
}

bool keeps_type(const Bindings& bound) {
    return bound.type_of('a') == bound.type();
}

/// Whether `a` has the width of the result, and the conversion in between lost nothing.
bool widens_and_returns(const Bindings& bound) {
    const auto width = [&](ir::TypeId type) { return bit_width(bound.module[type].scalar); };
    const ir::ValueId between = bound.module.operand(bound.root, 0);
    return width(bound.type_of('a')) == width(bound.type()) && width(bound.module[between].type) > width(bound.type());
}

// clang-format off
constexpr Rule integer_rows[] = {
    {"(ineg (ineg a))",   "a"},
    {"(ineg (isub a b))", "(isub b a)"},

    {"(iadd a 0)",                   "a"},
    {"(iadd a (ineg b))",            "(isub a b)"},
    {"(iadd (isub a b) b)",          "a"},
    {"(iadd (iadd a K) L)",          "(iadd a (iadd K L))"},
    {"(iadd (isub a K) L)",          "(iadd a (isub L K))"},
    {"(iadd (isub K a) L)",          "(isub (iadd K L) a)"},
    {"(iadd (imul a K) a)",          "(imul a (iadd K 1))"},
    {"(iadd (imul a b) (imul a c))", "(imul a (iadd b c))", Once},

    {"(isub a 0)",                   "a"},
    {"(isub a a)",                   "0"},
    {"(isub 0 a)",                   "(ineg a)"},
    {"(isub a (ineg b))",            "(iadd a b)"},
    {"(isub (iadd a b) b)",          "a"},
    {"(isub a (isub a b))",          "b"},
    {"(isub (iadd a K) L)",          "(iadd a (isub K L))"},
    {"(isub (isub a K) L)",          "(isub a (iadd K L))"},
    {"(isub (isub K a) L)",          "(isub (isub K L) a)"},
    {"(isub K (iadd a L))",          "(isub (isub K L) a)"},
    {"(isub K (isub L a))",          "(iadd a (isub K L))"},
    {"(isub (imul a b) (imul a c))", "(imul a (isub b c))", Once},

    {"(imul a 0)",          "0"},
    {"(imul a 1)",          "a"},
    {"(imul a -1)",         "(ineg a)"},
    {"(imul (ineg a) K)",   "(imul a (ineg K))"},
    {"(imul (imul a K) L)", "(imul a (imul K L))"},

    {"(udiv a 1)",          "a"},
    {"(sdiv a 1)",          "a"},
    {"(umod a 1)",          "0"},
    {"(umod (umod a b) b)", "(umod a b)"},
    {"(srem a 1)",          "0"},
    {"(smod a 1)",          "0"},

    {"(ieq a a)",              "true"},
    {"(ieq (select c 1 0) 0)", "(not c)",            {}, condition_fits},
    {"(ieq (select c 1 0) 1)", "c",                  {}, condition_fits},
    {"(ieq (isub a b) 0)",     "(ieq a b)",          Once},
    {"(ieq (iadd a K) L)",     "(ieq a (isub L K))", Once},
    {"(ine a a)",              "false"},
    {"(ine (select c 1 0) 0)", "c",                  {}, condition_fits},
    {"(ine (isub a b) 0)",     "(ine a b)",          Once},
    {"(ine (iadd a K) L)",     "(ine a (isub L K))", Once},
    {"(ult a a)",              "false"},
    {"(ult a 0)",              "false"},
    {"(ule a a)",              "true"},
    {"(ule 0 a)",              "true"},
    {"(slt a a)",              "false"},
    {"(sle a a)",              "true"},

    {"(sabs (sabs a))",     "(sabs a)"},
    {"(sabs (ineg a))",     "(sabs a)"},
    {"(umin a a)",          "a"},
    {"(umin a 0)",          "0"},
    {"(umin (umin a K) L)", "(umin a (umin K L))"},
    {"(umax a a)",          "a"},
    {"(umax a 0)",          "a"},
    {"(umax (umax a K) L)", "(umax a (umax K L))"},
    {"(smin a a)",          "a"},
    {"(smin (smin a K) L)", "(smin a (smin K L))"},
    {"(smax a a)",          "a"},
    {"(smax (smax a K) L)", "(smax a (smax K L))"},

    {"(bit_not (bit_not a))",                "a"},
    {"(bit_and a 0)",                        "0"},
    {"(bit_and a -1)",                       "a"},
    {"(bit_and a a)",                        "a"},
    {"(bit_and (bit_and a K) L)",            "(bit_and a (bit_and K L))"},
    {"(bit_or a 0)",                         "a"},
    {"(bit_or a -1)",                        "-1"},
    {"(bit_or a a)",                         "a"},
    {"(bit_or (bit_or a K) L)",              "(bit_or a (bit_or K L))"},
    {"(bit_or (bit_and a b) (bit_and a c))", "(bit_and a (bit_or b c))", Once},
    {"(bit_xor a 0)",                        "a"},
    {"(bit_xor a a)",                        "0"},
    {"(bit_xor (bit_xor a b) b)",            "a"},
    {"(bit_xor (bit_xor a K) L)",            "(bit_xor a (bit_xor K L))"},

    {"(shl a 0)",           "a"},
    {"(shl 0 a)",           "0"},
    {"(shl (shl a K) L)",   "(shl a (iadd K L))",  {}, shifts_add_up},
    {"(ushr a 0)",          "a"},
    {"(ushr 0 a)",          "0"},
    {"(ushr (ushr a K) L)", "(ushr a (iadd K L))", {}, shifts_add_up},
    {"(sshr a 0)",          "a"},
    {"(sshr (sshr a K) L)", "(sshr a (iadd K L))", {}, shifts_add_up},

    {"(bitcast a)",             "a", {}, keeps_type},
    {"(bitcast (bitcast a))",   "a", {}, stays_numeric},
    {"(uconvert (uconvert a))", "a", {}, widens_and_returns},
    {"(sconvert (sconvert a))", "a", {}, widens_and_returns},
};
// clang-format on

}  // namespace

constinit const RuleSet integer_rules(integer_rows);

}  // namespace sheen::passes
