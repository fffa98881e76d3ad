// Builds what each algebraic rule matches, applies the rule, and evaluates both forms on awkward numbers.

#include <cmath>
#include <limits>
#include <map>
#include <random>

#include <gtest/gtest.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "passes/simplify/rewriter.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// Rules on matrices or between widths need types that a signature does not give. File tests cover those.
bool can_be_built(const Rule& rule) {
    const std::string_view signature = info(rule.root()).signature;
    return rule.root() == Op::Select || !(signature.empty() || signature == "J:J" || signature == "G:G");
}

/// One rule, at one choice of types and numbers.
class Trial {
public:
    Trial(const Rule& rule, std::mt19937& random)
        : rule_(rule), random_(random), function_(module_.add_function({}, {})), next_(rule.match.terms.data()) {
        builder_.cursor = Cursor::end(module_.body(function_));
    }

    /// Gives whether the rule applied.
    bool run() {
        const std::string_view signature = info(rule_.root()).signature;
        const char letter = signature.empty() ? pick({'B', 'I'}) : signature[0];
        const ValueId root = build(type_for(letter, width_));
        if (!is_well_typed_) {
            return false;
        }

        const ValueId before = value_of(root);
        Rewriter rewriter(module_, {.strict_floats = !rule_.needs.has(Need::Inexact)});
        for (const ValueId splat : splats_) {
            rewriter.lanes.note(splat);
        }
        const ValueId replacement = apply_rules(rewriter, {&rule_, 1}, root);
        if (replacement) {
            EXPECT_EQ(module_[replacement].type, module_[root].type);
            expect_alike(before, value_of(replacement));
        }
        return bool(replacement);
    }

private:
    template <typename T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[random_() % choices.size()];
    }

    /// The type for a letter of a signature.
    TypeId type_for(char letter, uint32_t width) {
        const uint32_t count = std::islower(letter) != 0 ? 1 : width;
        switch (std::toupper(letter)) {
        case 'B':
            return module_.types.vector(Scalar::Bool, count);
        case 'F':
        case 'G':
            return module_.types.vector(Scalar::F32, count);
        default:
            return module_.types.vector(Scalar::U32, count);
        }
    }

    ValueId any_constant(TypeId type) {
        const Type& shape = module_[type];
        if (shape.kind == TypeKind::Vector) {
            return module_.composite(type, {any_constant(shape.element), any_constant(shape.element)});
        }
        if (!is_float(shape.scalar)) {
            return module_.constant(type, pick<uint32_t>({0, 1, 2, 7, 31, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF}));
        }
        if (rule_.needs.has(Need::Inexact)) {
            return module_.number(type, pick({0.3, 1.0, 2.5, 7.0, -0.75, -3.0}));
        }
        constexpr double infinity = std::numeric_limits<double>::infinity();
        return module_.number(type, pick({0.0, -0.0, 1.0, -2.5, 0.1, 3e38, 1e-40, infinity, -infinity, std::nan("")}));
    }

    ValueId build_letter(const Term& term, TypeId type) {
        ValueId& value = letters_[term.letter];
        if (!value && term.kind == Term::Kind::Constant) {
            value = any_constant(type);
        } else if (!value && rule_.root() == Op::Select && random_() % 8 == 0) {
            value = module_.undef(type);
            arguments_[value] = any_constant(type);
            has_undef_ = true;
        } else if (!value) {
            value = module_.create_parameter(module_.body(function_), type);
            arguments_[value] = any_constant(type);
        }
        is_well_typed_ = is_well_typed_ && module_[value].type == type;
        return value;
    }

    ValueId build(TypeId type) {
        const Term& term = *next_++;
        const Type& shape = module_[type];
        if (term.kind == Term::Kind::Number) {
            return module_.number(type, term.number);
        }
        if (term.kind == Term::Kind::Splat) {
            is_well_typed_ = is_well_typed_ && shape.count == 2;
            const ValueId scalar = build(module_.types.scalar(shape.scalar));
            splats_.push_back(builder_.construct(type, {scalar, scalar}));
            return splats_.back();
        }
        if (term.kind != Term::Kind::Operation) {
            return build_letter(term, type);
        }

        const std::string_view signature = info(term.op).signature;
        const bool fits = signature.empty() || type_for(signature[0], shape.count) == type;
        is_well_typed_ = is_well_typed_ && fits;

        ValueList operands;
        for (uint32_t position = 0; position < term.arity; ++position) {
            if (term.op == Op::Select) {
                operands.push_back(build(position == 0 ? module_.types.with_scalar(type, Scalar::Bool) : type));
            } else {
                const uint32_t width = std::islower(signature[0]) != 0 ? width_ : shape.count;
                operands.push_back(build(type_for(signature[position + 2], width)));
            }
        }
        return builder_.emit(term.op, type, operands);
    }

    ValueId value_of(ValueId value) {
        if (arguments_.contains(value)) {
            return arguments_[value];
        }
        if (module_.is_constant(value) || module_[value].op == Op::Literal) {
            return value;
        }
        ValueList operands;
        for (const ValueId operand : module_.operands(value)) {
            operands.push_back(value_of(operand));
        }
        return fold(module_, module_[value].op, module_[value].type, operands);
    }

    void expect_alike(ValueId before, ValueId after) {
        ASSERT_TRUE(before && after);
        const Type& type = module_.type_of(before);
        if (has_undef_) {
            return;
        }
        if (type.kind == TypeKind::Vector) {
            expect_alike(module_.operand(before, 0), module_.operand(after, 0));
            expect_alike(module_.operand(before, 1), module_.operand(after, 1));
            return;
        }
        const double wanted = is_float(type.scalar) ? decode_float(type.scalar, module_[before].bits) : 0;
        const double given = is_float(type.scalar) ? decode_float(type.scalar, module_[after].bits) : 0;
        if (std::isnan(wanted) && std::isnan(given)) {
            return;
        }
        if (rule_.needs.has(Need::Inexact)) {
            EXPECT_NEAR(given, wanted, 1e-5 * (1 + std::fabs(wanted)));
        } else {
            EXPECT_EQ(module_[after].bits, module_[before].bits);
        }
    }

    const Rule& rule_;
    std::mt19937& random_;
    Module module_;
    Builder builder_{module_};
    ValueId function_;
    const Term* next_;
    uint32_t width_ = pick({1U, 2U});
    std::map<uint32_t, ValueId> letters_;
    std::map<ValueId, ValueId> arguments_;
    ValueList splats_;
    bool is_well_typed_ = true;
    bool has_undef_ = false;
};

void check(std::span<const Rule> rules) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same trials on every run.
    for (const Rule& rule : rules) {
        if (!can_be_built(rule)) {
            continue;
        }
        SCOPED_TRACE(testing::Message() << "rule " << &rule - rules.data() << ", for " << info(rule.root()).name);
        int applied = 0;
        for (int trial = 0; trial < 150 && !testing::Test::HasFailure(); ++trial) {
            applied += Trial(rule, random).run() ? 1 : 0;
        }
        ASSERT_GT(applied, 0);
    }
}

TEST(Rules, ForBooleansAgreeWithEvaluation) {
    check(boolean_rules.all);
}

TEST(Rules, ForIntegersAgreeWithEvaluation) {
    check(integer_rules.all);
}

TEST(Rules, ForFloatsAgreeWithEvaluation) {
    check(float_rules.all);
}

}  // namespace
}  // namespace sheen::passes
