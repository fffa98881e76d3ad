// Algebraic rules, written as text and parsed while sheen is compiled.
//
//     {"(iadd (iadd a K) L)", "(iadd a (iadd K L))"}
//
// A list is an opcode's text name and its operands. A lower-case letter matches any value, and an upper-case one any
// constant; a letter that is repeated matches the same value. A number matches a scalar or vector with that value in
// every component, `true` and `false` among them. `(splat a)` matches a vector whose components are all the scalar `a`.
// Commutative operands match in either order.
//
// A replacement has the type of what it replaces; if it is a letter of another type, it is bitcast. Inside it, an
// operation has the type that its signature gives for its first operand, and a number has the type of the operand
// before it, or else of the operation. Operations on constants fold as they are made.
//
// No rule may add instructions, or make one that another rule turns back.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "ir/module.h"

namespace sheen::passes {

/// One node of a pattern. Its operands follow it, in prefix order.
struct Term {
    enum class Kind : uint8_t { Operation, Splat, Value, Constant, Number };

    Kind kind = Kind::Number;
    uint8_t arity = 0;
    ir::Op op = ir::Op::Replaced;
    union {
        float number = 0;
        uint32_t letter;  ///< Counting from `a` or `A`.
    };
};

/// What makes an operand, and what makes its own operands. By this most rules are refused without being matched.
class Silhouette {
public:
    static constexpr Silhouette of_constant() { return Silhouette(1); }

    /// Either instruction may make a splat. The other opcodes share bits by chance.
    static constexpr Silhouette of(ir::Op op) {
        return Silhouette(uint64_t{2} << static_cast<size_t>(op == ir::Op::Shuffle ? ir::Op::Construct : op) % 31);
    }

    constexpr Silhouette() = default;

    constexpr void add_operand(Silhouette operand) { bits_ |= operand.bits_ << 32; }
    constexpr bool covers(Silhouette wanted) const { return (wanted.bits_ & ~bits_) == 0; }

private:
    constexpr explicit Silhouette(uint64_t bits) : bits_(bits) {}

    uint64_t bits_ = 0;
};

using Silhouettes = std::array<Silhouette, 3>;

class Pattern {
public:
    static constexpr size_t max_terms = 9;

    consteval Pattern(const char* text) {
        std::string_view rest = text;
        parse(rest);
    }

    std::array<Term, max_terms> terms{};
    Silhouettes root_operands{};  ///< Those of the first operands of the outermost operation.

private:
    static consteval std::string_view take_word(std::string_view& text) {
        const std::string_view word = text.substr(0, text.find_first_of(" )"));
        text.remove_prefix(word.size());
        return word;
    }

    static consteval float number_of(std::string_view word) {
        if (word == "true" || word == "false") {
            return word == "true" ? 1 : 0;
        }
        if (word.starts_with('-')) {
            return -number_of(word.substr(1));
        }
        float digits = 0;
        float divisor = 1;
        for (size_t at = 0; at < word.size(); ++at) {
            if (word[at] != '.') {
                digits = digits * 10 + static_cast<float>(word[at] - '0');
                divisor *= word.find('.') < at ? 10 : 1;
            }
        }
        return digits / divisor;
    }

    /// An unknown opcode or too long a pattern fails to compile.
    consteval Silhouette parse(std::string_view& text) {
        Term& term = terms.at(size_++);
        if (!text.starts_with('(')) {
            const std::string_view word = take_word(text);
            if (word.size() == 1 && word[0] >= 'A') {
                term.kind = word[0] >= 'a' ? Term::Kind::Value : Term::Kind::Constant;
                term.letter = static_cast<uint32_t>(word[0] - (word[0] >= 'a' ? 'a' : 'A'));
            } else {
                term.number = number_of(word);
            }
            return term.kind == Term::Kind::Value ? Silhouette() : Silhouette::of_constant();
        }

        text.remove_prefix(1);
        const std::string_view name = take_word(text);
        term.kind = name == "splat" ? Term::Kind::Splat : Term::Kind::Operation;
        term.op = name == "splat" ? ir::Op::Construct : ir::op_named(name).value();
        Silhouette own = Silhouette::of(term.op);
        for (; text.starts_with(' '); ++term.arity) {
            text.remove_prefix(1);
            const Silhouette operand = parse(text);
            if (term.kind == Term::Kind::Operation) {
                own.add_operand(operand);
            }
            if (&term == terms.data() && term.arity < root_operands.size()) {
                root_operands[term.arity] = operand;
            }
        }
        text.remove_prefix(1);
        return own;
    }

    uint8_t size_ = 0;
};

/// What the letters of a pattern stand for. `a` and `A` are the same letter.
struct Bindings {
    const ir::Module& module;
    ir::ValueId root;  ///< The instruction that matched.
    std::array<ir::ValueId, 26> values{};

    ir::ValueId operator[](char letter) const { return values[static_cast<size_t>((letter | ' ') - 'a')]; }
    ir::TypeId type() const { return module[root].type; }
    ir::TypeId type_of(char letter) const { return module[(*this)[letter]].type; }
};

/// Whether `c` has the type of the result. A scalar condition may select between vectors, and cannot stand in for one.
inline bool condition_fits(const Bindings& bound) {
    return bound.type_of('c') == bound.type();
}

enum class Need : uint8_t {
    Inexact,  ///< It may change rounding, the sign of a zero, or what infinities give. Never in precise or strict code.
    Once,     ///< It only pays if the inner operations that it matches have no other use.
};

using Needs = Flags<Need, uint8_t>;

struct Rule {
    Pattern match;
    Pattern replacement;
    Needs needs;
    bool (*holds)(const Bindings&) = nullptr;  ///< A further condition.

    constexpr ir::Op root() const { return match.terms[0].op; }
};

/// A table in which all rules for one opcode stand together. The first that matches is applied.
class RuleSet {
public:
    consteval explicit RuleSet(std::span<const Rule> rules) : all(rules) {
        for (size_t index = 0; index < rules.size(); ++index) {
            Range& range = by_root_[static_cast<size_t>(rules[index].root())];
            assert(range.count == 0 || range.first + range.count == index);
            range = {static_cast<uint16_t>(index - range.count), static_cast<uint16_t>(range.count + 1)};
        }
    }

    std::span<const Rule> all;

    std::span<const Rule> rules_for(ir::Op op) const {
        const Range range = by_root_[static_cast<size_t>(op)];
        return all.subspan(range.first, range.count);
    }

private:
    struct Range {
        uint16_t first = 0;
        uint16_t count = 0;
    };

    std::array<Range, ir::op_count> by_root_{};
};

// The rules by subject. No opcode has rules in two.

extern const RuleSet boolean_rules;
extern const RuleSet integer_rules;
extern const RuleSet float_rules;

std::span<const Rule> rules_for(ir::Op op);

}  // namespace sheen::passes
