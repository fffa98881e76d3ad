// Rules for logic and selects. All are exact: a negated float comparison changes between ordered and unordered.

#include "passes/simplify/rule.h"

namespace sheen::passes {
namespace {

using enum Need;

bool conditions_fit(const Bindings& bound) {
    return bound.type_of('c') == bound.type_of('d');
}

bool a_is_undefined(const Bindings& bound) {
    return bound.module[bound['a']].op == ir::Op::Undef;
}

// clang-format off
constexpr Rule boolean_rows[] = {
    {"(not (not a))",    "a"},
    {"(not (beq a b))",  "(bne a b)",  Once},
    {"(not (bne a b))",  "(beq a b)",  Once},
    {"(not (ieq a b))",  "(ine a b)",  Once},
    {"(not (ine a b))",  "(ieq a b)",  Once},
    {"(not (slt a b))",  "(sle b a)",  Once},
    {"(not (sle a b))",  "(slt b a)",  Once},
    {"(not (ult a b))",  "(ule b a)",  Once},
    {"(not (ule a b))",  "(ult b a)",  Once},
    {"(not (feq a b))",  "(fune a b)", Once},
    {"(not (fune a b))", "(feq a b)",  Once},
    {"(not (flt a b))",  "(fule b a)", Once},
    {"(not (fle a b))",  "(fult b a)", Once},
    {"(not (fult a b))", "(fle b a)",  Once},
    {"(not (fule a b))", "(flt b a)",  Once},

    {"(and a true)",          "a"},
    {"(and a false)",         "false"},
    {"(and a a)",             "a"},
    {"(and a (not a))",       "false"},
    {"(and a (or a b))",      "a"},
    {"(and (not a) (not b))", "(not (or a b))", Once},

    {"(or a false)",         "a"},
    {"(or a true)",          "true"},
    {"(or a a)",             "a"},
    {"(or a (not a))",       "true"},
    {"(or a (and a b))",     "a"},
    {"(or (not a) (not b))", "(not (and a b))", Once},

    {"(beq a true)",  "a"},
    {"(beq a false)", "(not a)"},
    {"(beq a a)",     "true"},
    {"(bne a false)", "a"},
    {"(bne a true)",  "(not a)"},
    {"(bne a a)",     "false"},

    {"(any (splat a))", "a"},
    {"(all (splat a))", "a"},

    {"(select true a b)",           "a"},
    {"(select false a b)",          "b"},
    {"(select c a a)",              "a"},
    {"(select c a b)",              "b",                       {},   a_is_undefined},
    {"(select c b a)",              "b",                       {},   a_is_undefined},
    {"(select (not c) a b)",        "(select c b a)"},
    {"(select (splat c) a b)",      "(select c a b)"},
    {"(select c true false)",       "c",                       {},   condition_fits},
    {"(select c false true)",       "(not c)",                 {},   condition_fits},
    {"(select c a false)",          "(and c a)",               {},   condition_fits},
    {"(select c a c)",              "(and c a)",               {},   condition_fits},
    {"(select c true a)",           "(or c a)",                {},   condition_fits},
    {"(select c c a)",              "(or c a)",                {},   condition_fits},
    {"(select c (select c a b) d)", "(select c a d)"},
    {"(select c a (select c b d))", "(select c a d)"},
    {"(select c (select d a b) b)", "(select (and c d) a b)",  Once, conditions_fit},
    {"(select c a (select d a b))", "(select (or c d) a b)",   Once, conditions_fit},
    {"(select (slt a b) a b)",      "(smin a b)"},
    {"(select (slt a b) b a)",      "(smax a b)"},
    {"(select (ult a b) a b)",      "(umin a b)"},
    {"(select (ult a b) b a)",      "(umax a b)"},
};
// clang-format on

}  // namespace

constinit const RuleSet boolean_rules(boolean_rows);

}  // namespace sheen::passes
