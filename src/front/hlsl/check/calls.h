// Choosing among the functions of one name, and calling one.
#pragma once

#include "front/hlsl/unit.h"

namespace sheen::hlsl {

struct Choice {
    Routine* best = nullptr;
    const Routine* rival = nullptr;  ///< Another that is no worse, if the call is ambiguous.
    bool is_close = false;           ///< No argument of the best changes its class or its number of components.
};

Choice choose_overload(Unit& unit, std::span<Routine* const> candidates, Exprs arguments);

/// Says why `choice` is of no use.
Expr* report_choice(Unit& unit, Symbol name, const Choice& choice, std::span<Routine* const> candidates,
                    Exprs arguments);

/// `object` is null unless `callee` is a method, whose body must have been checked.
Expr* emit_call(Unit& unit, Routine& callee, Expr* object, Exprs arguments);

}  // namespace sheen::hlsl
