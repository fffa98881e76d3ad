// Matches rules and builds their replacements.

#include "passes/simplify/rule.h"

#include <algorithm>
#include <cmath>

#include "passes/simplify/rewriter.h"

namespace sheen::passes {

using namespace ir;

namespace {

/// One attempt at one rule, with one order for the operands of each commutative operation.
class Matcher {
public:
    Matcher(Rewriter& rewriter, const Rule& rule, ValueId root)
        : rewriter_(rewriter), module_(rewriter.module), rule_(rule), root_(root), bindings_{module_, root} {}

    /// Tries every order of commutative operands.
    bool matches() {
        for (swaps_ = 0, most_choices_ = 0; swaps_ >> most_choices_ == 0; ++swaps_) {
            next_ = rule_.match.terms.data();
            choices_ = 0;
            bound_ = 0;
            if (match(root_) && (rule_.holds == nullptr || rule_.holds(bindings_))) {
                return true;
            }
        }
        return false;
    }

    ValueId replacement() {
        next_ = rule_.replacement.terms.data();
        const TypeId type = module_[root_].type;
        const ValueId value = build(type, true);
        return module_[value].type == type ? value : rewriter_.make(root_, Op::Bitcast, type, {value});
    }

private:
    bool match(ValueId value) {
        const Term& term = *next_++;
        switch (term.kind) {
        case Term::Kind::Operation:
            return match_operation(term, value);
        case Term::Kind::Splat:
            return match_splat(value);
        case Term::Kind::Number:
            return is_number(value, term.number);
        case Term::Kind::Constant:
            return module_.is_constant(value) && bind(term.letter, value);
        case Term::Kind::Value:
            break;
        }
        return bind(term.letter, value);
    }

    bool bind(uint32_t letter, ValueId value) {
        if ((bound_ >> letter & 1) != 0) {
            return bindings_.values[letter] == value;
        }
        bound_ |= 1U << letter;
        bindings_.values[letter] = value;
        return !rewriter_.contents.is_storage_only(module_[value].type);
    }

    bool match_operation(const Term& term, ValueId value) {
        const Inst& inst = module_[value];
        if (inst.op != term.op || (value != root_ && !can_look_into(value))) {
            return false;
        }

        uint32_t swap = 0;
        if (inst.is(Trait::Commutative)) {
            swap = swaps_ >> choices_++ & 1;
            most_choices_ = std::max(most_choices_, choices_);
        }
        for (uint32_t position = 0; position < term.arity; ++position) {
            if (!match(module_.operand(value, position ^ swap))) {
                return false;
            }
        }
        return true;
    }

    bool can_look_into(ValueId value) const {
        return !module_[value].flags.has(Flag::NonUniform) && module_.decorations_of(value).empty() &&
               (!rule_.needs.has(Need::Once) || rewriter_.is_used_once(value)) &&
               (!rule_.needs.has(Need::Inexact) || rewriter_.may_fuse(root_, value));
    }

    bool match_splat(ValueId value) {
        if (module_[value].op != Op::Construct && module_[value].op != Op::Shuffle) {
            return false;
        }
        const LaneList lanes =
            module_.type_of(value).kind == TypeKind::Vector ? rewriter_.lanes.origins(value) : LaneList();
        return !lanes.empty() && !rewriter_.lanes.is_in_vector(lanes[0]) &&
               static_cast<size_t>(std::ranges::count(lanes, lanes[0])) == lanes.size() && match(lanes[0].source);
    }

    /// Only an inexact rule takes one zero for the other.
    bool is_number(ValueId value, double number) const {
        const Inst& inst = module_[value];
        if (inst.op == Op::Composite) {
            return module_[inst.type].kind == TypeKind::Vector &&
                   std::ranges::all_of(module_.operands(value), [&](ValueId part) { return is_number(part, number); });
        }
        if (inst.op != Op::Constant) {
            return false;
        }
        const Scalar scalar = module_[inst.type].scalar;
        if (!is_float(scalar)) {
            return inst.bits == truncate_to(scalar, static_cast<uint64_t>(static_cast<int64_t>(number)));
        }
        const double actual = decode_float(scalar, inst.bits);
        return actual == number && (std::signbit(actual) == std::signbit(number) || rule_.needs.has(Need::Inexact));
    }

    /// `type` is that of a number, or of the whole replacement.
    ValueId build(TypeId type, bool is_root) {
        const Term& term = *next_++;
        if (term.kind == Term::Kind::Number) {
            return module_.number(type, term.number);
        }
        if (term.kind == Term::Kind::Value || term.kind == Term::Kind::Constant) {
            return bindings_.values[term.letter];
        }

        ValueList operands;
        for (uint32_t position = 0; position < term.arity; ++position) {
            operands.push_back(build(operands.empty() ? type : module_[operands.back()].type, false));
        }
        return rewriter_.make(root_, term.op, is_root ? type : result_type(term.op, operands), operands);
    }

    TypeId result_type(Op op, Values operands) const {
        const TypeId type = module_[operands[op == Op::Select ? 1 : 0]].type;
        if (info(op).signature.starts_with('B')) {
            return module_.types.with_scalar(type, Scalar::Bool);
        }
        return info(op).signature.starts_with('f') ? module_.types.scalar(module_[type].scalar) : type;
    }

    Rewriter& rewriter_;
    Module& module_;
    const Rule& rule_;
    ValueId root_;
    Bindings bindings_;

    const Term* next_ = nullptr;
    uint32_t bound_ = 0;         ///< A bit for each letter.
    uint32_t swaps_ = 0;         ///< A bit for each commutative operation, in the order that they are met.
    uint32_t choices_ = 0;       ///< How many of those this attempt has met,
    uint32_t most_choices_ = 0;  ///< and the most that any attempt has.
};

Silhouette silhouette_of(const Module& module, ValueId value) {
    const auto outermost = [&](ValueId part) {
        return module.is_constant(part) ? Silhouette::of_constant() : Silhouette::of(module[part].op);
    };
    Silhouette silhouette = outermost(value);
    if (!module.is_constant(value)) {
        for (const ValueId operand : module.operands(value)) {
            silhouette.add_operand(outermost(operand));
        }
    }
    return silhouette;
}

}  // namespace

std::span<const Rule> rules_for(Op op) {
    for (const RuleSet* set : {&float_rules, &integer_rules}) {
        if (const std::span<const Rule> rules = set->rules_for(op); !rules.empty()) {
            return rules;
        }
    }
    return boolean_rules.rules_for(op);
}

ValueId apply_rules(Rewriter& rewriter, std::span<const Rule> rules, ValueId inst) {
    if (rules.empty()) {
        return {};
    }
    const Module& module = rewriter.module;
    const Values operands = module.operands(inst);
    Silhouettes found{};
    for (size_t position = 0; position < std::min(operands.size(), found.size()); ++position) {
        found[position] = silhouette_of(module, operands[position]);
    }
    const bool commutes = module[inst].is(Trait::Commutative);
    const auto may_fit = [&](const Silhouettes& wanted) {
        const bool fits_in_order = found[0].covers(wanted[0]) && found[1].covers(wanted[1]);
        return (fits_in_order || (commutes && found[0].covers(wanted[1]) && found[1].covers(wanted[0]))) &&
               found[2].covers(wanted[2]);
    };

    const auto is_lacking = [&](const Term& term) { return rewriter.target_lacks(term.op); };
    for (const Rule& rule : rules) {
        if (!may_fit(rule.match.root_operands) ||
            (rule.needs.has(Need::Inexact) && !rewriter.may_round_differently(inst))) {
            continue;
        }
        if (Matcher matcher(rewriter, rule, inst);
            matcher.matches() && std::ranges::none_of(rule.replacement.terms, is_lacking)) {
            return matcher.replacement();
        }
    }
    return {};
}

}  // namespace sheen::passes
