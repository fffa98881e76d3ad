#include "passes/simplify/facts.h"

namespace sheen::passes {

using namespace ir;

namespace {

constexpr uint32_t max_depth = 4;

uint32_t hash_of(const Test& test) {
    return Hasher().add(static_cast<uint64_t>(test.op)).add(test.left.index()).add(test.right.index()).finish();
}

}  // namespace

Facts::FactId Facts::find(const Test& test) const {
    return index_.find(hash_of(test), [&](FactId known) { return facts_[known].test == test; });
}

void Facts::learn(ValueId condition, bool truth, RegionId region, uint32_t depth) {
    const Condition normal = condition_of(module_, condition);
    const Fact fact{normal.test, region, normal.outcome == truth};
    if (module_[fact.test.left].op == Op::Undef || module_[fact.test.right].op == Op::Undef) {
        return;  // It need not be the same twice.
    }

    if (const FactId known = find(fact.test); !known) {
        index_.insert(hash_of(fact.test), facts_.add(Fact(fact)));
    } else if (!scope_.is_open(facts_[known].region)) {
        facts_[known] = fact;
    }

    const bool settles_parts = !fact.test.right && module_[fact.test.left].op == (fact.outcome ? Op::And : Op::Or);
    if (settles_parts && depth < max_depth) {
        for (const ValueId part : module_.operands(fact.test.left)) {
            learn(part, fact.outcome, region, depth + 1);
        }
    }
}

std::optional<bool> Facts::truth_of(ValueId condition) const {
    const Condition normal = condition_of(module_, condition);
    const Fact& fact = facts_[find(normal.test)];
    return scope_.is_open(fact.region) ? std::optional(fact.outcome == normal.outcome) : std::nullopt;
}

}  // namespace sheen::passes
