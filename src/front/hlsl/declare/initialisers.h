// The assignments to statics that run before an entry point.
#pragma once

#include <map>
#include <vector>

#include "front/common/tree_builder.h"

namespace sheen::hlsl {

class Initialisers {
public:
    /// What runs before one entry point, in the order of the source.
    struct Prologue {
        front::ExprList steps;
        std::vector<front::Function::Call> calls;
    };

    void add(const front::Variable* target, front::Expr* assignment);
    void note_call(front::Function::Call call) { all_.calls.push_back(call); }

    const Prologue& all() const { return all_; }

    /// Leaves out those without an effect whose statics `entry` cannot reach. A library with many entry points and many
    /// statics would otherwise grow with the product of their numbers. All bodies that they call must have been
    /// checked.
    Prologue needed_by(const front::Function& entry);

private:
    /// What some code names itself.
    struct Mentions {
        std::vector<const front::Variable*> globals;
        std::vector<front::Function::Call> calls;
        bool has_effect = false;  ///< Beyond its own variables.
    };

    static Mentions mentions_in(std::vector<const front::Expr*> roots, const front::Variable* own);
    const Mentions& mentions_in(const front::Function& function);
    void survey_new_assignments();
    bool has_effect_through_calls(const Mentions& mentions);

    Prologue all_;
    std::vector<const front::Variable*> targets_;

    // For `needed_by`.
    std::vector<Mentions> of_assignments_;
    std::map<const front::Function*, Mentions> of_functions_;
    std::multimap<const front::Variable*, size_t> assignments_to_;
    std::vector<size_t> with_effects_;
};

}  // namespace sheen::hlsl
