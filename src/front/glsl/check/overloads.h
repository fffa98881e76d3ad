// Choosing among the functions of one name: GLSL 4.60 section 6.1.
#pragma once

#include <span>
#include <string>

#include "front/glsl/unit.h"

namespace sheen::glsl {

struct BuiltInFunction;

struct Parameter {
    /// What only a built-in function can ask of an argument.
    enum class Demand : uint8_t {
        None,
        Constant,  ///< A constant expression.
        Place,     ///< The variable itself, of exactly this type, rather than a copy.
        Splat,     ///< A scalar that stands for a vector as long as the result.
    };

    const Type* type = nullptr;
    Passing passing = Passing::In;
    Demand demand = Demand::None;
};

/// One overload, with every type settled.
struct Signature {
    const Type* result = nullptr;
    SmallVector<Parameter, 4> parameters;

    Function* function = nullptr;
    const BuiltInFunction* built_in = nullptr;
    Scalar scalar = Scalar::F32;  ///< What `T` stands for in a built-in's signature.
};

Signature signature_of(Function* function);

bool matches_exactly(const Signature& signature, Exprs arguments);

struct Resolution {
    const Signature* best = nullptr;
    const Signature* rival = nullptr;  ///< Another that is no worse, if the call is ambiguous.
};

/// Between built-ins that tie, the earlier one wins.
Resolution resolve(const Language& language, std::span<const Signature> candidates, Exprs arguments);

/// As in `float f(vec2, out int)`.
std::string describe(const Signature& signature, std::string_view name);

}  // namespace sheen::glsl
