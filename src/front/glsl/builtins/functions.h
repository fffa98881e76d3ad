// The built-in functions. Each is a row of a constant table, read only when a shader calls it by name.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "front/glsl/check/overloads.h"
#include "support/spelling.h"

namespace sheen::glsl {

struct BuiltInCall;

/// Turns a checked call into instructions.
using Expander = Expr* (*)(BuiltInCall& call);

/// Lists the overloads of a function whose parameters depend on the type of its first argument.
using SignatureSource = void (*)(Unit& unit, uint32_t detail, Exprs arguments, std::vector<Signature>& signatures);

/// One instruction that takes the arguments as they are.
Expr* expand_directly(BuiltInCall& call);

struct Meaning {
    constexpr Meaning(ir::Op op) : instructions(op) {}
    constexpr Meaning(spv::Op opcode) : instructions(opcode) {}
    constexpr Meaning(front::ByScalar by_scalar) : instructions(by_scalar) {}
    constexpr Meaning(Expander expander, front::ByScalar by_scalar = {}, uint32_t more = 0)
        : expand(expander), instructions(by_scalar), detail(more) {}

    Expander expand = expand_directly;
    front::ByScalar instructions;
    uint32_t detail = 0;  ///< Whatever else the expander needs to know.
};

/// A signature is written `RESULT(PARAMETER, ...)`. A type is its GLSL name, or a letter and a shape:
///
///     T  each of the row's scalars in turn        (none)  a scalar
///     B  bool          I  int                     n       a scalar or a vector, of one size throughout
///     U  uint          F  float                   v       the same, but not a scalar
///     S  the signed integer as wide as T          s       a scalar that is spread to that size
///     W  the unsigned integer as wide as T        2 3 4   a vector of that size
///                                                 c r     a vector as long as a matrix has columns or rows
///     *  any type, which the expander checks      cr rc cc  a matrix, by columns and then rows
///
/// Before a parameter, `out` and `inout` mean what they do in GLSL, `ref` passes the variable itself, and `const` asks
/// for a constant expression. `...` takes any further arguments.
struct BuiltInFunction {
    std::string_view name;
    std::string_view signature;
    ir::ScalarSet scalars;
    Meaning meaning;
    Availability availability = feature::always;
    SignatureSource source = nullptr;  ///< In place of `signature`.
};

struct BuiltInCall {
    Unit& unit;
    front::TreeBuilder& tree;
    const Signature& signature;
    const Meaning& meaning;
    ExprList arguments;  ///< Converted already; a `ref` or `out` argument is still the place.

    const Type* result() const { return signature.result; }
    front::Instruction instruction() const { return meaning.instructions[signature.scalar]; }

    /// The row's instruction, with these operands.
    Expr* emit(Exprs operands) const { return tree.operation(instruction(), result(), operands); }

    /// The same, for a function that gives nothing and puts the instruction's result in `target`.
    Expr* emit_into(Expr* target, Exprs operands) const {
        return tree.sequence(
            {tree.assign(target, tree.operation(instruction(), target->type, operands)), tree.nothing()});
    }

    /// Evaluates the arguments from left to right, for an instruction that takes them in another order or more than
    /// once.
    void evaluate_in_order(Steps& steps) {
        for (size_t index = 0; index < arguments.size(); ++index) {
            const bool is_value = signature.parameters[index].passing == Passing::In;
            arguments[index] = is_value ? steps.value(arguments[index]) : steps.place(arguments[index]);
        }
    }
};

/// All rows of one name, whether they are available or not.
std::span<const BuiltInFunction> built_in_functions(std::string_view name);
std::span<const BuiltInFunction> all_built_in_functions();

/// The overload that takes the arguments without conversion. Most calls need no more than this.
std::optional<Signature> exact_built_in(Unit& unit, std::span<const BuiltInFunction> rows, Exprs arguments);

/// Adds the overloads that come nearest to the shapes of the arguments, narrow scalar types first.
void add_built_in_candidates(Unit& unit, std::span<const BuiltInFunction> rows, Exprs arguments,
                             std::vector<Signature>& candidates);

Expr* expand_built_in(Unit& unit, const Signature& signature, Exprs arguments);

void offer_built_in_functions(const Language& language, SpellingGuess& guess);

/// A type as the tables write it: `vec3`, `float[4]`, `int[]`.
const Type* spelt_type(Unit& unit, std::string_view spelling);

}  // namespace sheen::glsl
