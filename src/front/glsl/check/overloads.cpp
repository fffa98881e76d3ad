#include "front/glsl/check/overloads.h"

#include <algorithm>

#include "front/glsl/check/conversions.h"

namespace sheen::glsl {
namespace {

bool accepts(const Language& language, const Parameter& parameter, const Type* argument) {
    if (parameter.type == argument) {
        return true;
    }
    if (parameter.demand == Parameter::Demand::Place) {
        return false;
    }
    return (parameter.passing == Passing::Out || converts_implicitly(language, argument, parameter.type)) &&
           (parameter.passing == Passing::In || converts_implicitly(language, parameter.type, argument));
}

bool is_viable(const Language& language, const Signature& signature, Exprs arguments) {
    return std::ranges::equal(signature.parameters, arguments, [&](const Parameter& parameter, const Expr* argument) {
        return accepts(language, parameter, argument->type);
    });
}

bool has_a_better_conversion(const Signature& first, const Signature& second, Exprs arguments) {
    for (size_t index = 0; index < arguments.size(); ++index) {
        if (is_better_conversion(arguments[index]->type, first.parameters[index].type, second.parameters[index].type)) {
            return true;
        }
    }
    return false;
}

bool is_better(const Signature& first, const Signature& second, Exprs arguments) {
    return has_a_better_conversion(first, second, arguments) && !has_a_better_conversion(second, first, arguments);
}

}  // namespace

Signature signature_of(Function* function) {
    Signature signature{.result = function->result, .function = function};
    for (const Variable* parameter : function->parameters) {
        const bool is_place = parameter->flags.has(VariableFlag::ByReference);
        signature.parameters.push_back(
            {parameter->type, parameter->passing, is_place ? Parameter::Demand::Place : Parameter::Demand::None});
    }
    return signature;
}

bool matches_exactly(const Signature& signature, Exprs arguments) {
    return std::ranges::equal(signature.parameters, arguments, {}, &Parameter::type, &Expr::type);
}

Resolution resolve(const Language& language, std::span<const Signature> candidates, Exprs arguments) {
    SmallVector<const Signature*> viable;
    const Signature* best = nullptr;
    for (const Signature& candidate : candidates) {
        if (is_viable(language, candidate, arguments)) {
            viable.push_back(&candidate);
            best = best == nullptr || is_better(candidate, *best, arguments) ? &candidate : best;
        }
    }

    // Before GLSL 4.00 conversions have no ranks, so any two are a tie.
    const bool has_ranks =
        language.has(feature::since(400).or_with(Extension::ARB_gpu_shader5, Extension::MESA_shader_integer_functions,
                                                 Extension::ARB_gpu_shader_fp64)) ||
        language.has_sized_types();
    for (const Signature* other : viable) {
        const bool are_both_users = other->function != nullptr && best->function != nullptr;
        if (other != best && are_both_users && !(has_ranks && is_better(*best, *other, arguments))) {
            return {best, other};
        }
    }
    return {best};
}

std::string describe(const Signature& signature, std::string_view name) {
    std::string text = format_text("{} {}(", name_of(signature.result), name);
    for (const Parameter& parameter : signature.parameters) {
        text += &parameter == signature.parameters.begin() ? "" : ", ";
        text += parameter.passing == Passing::In ? "" : (parameter.passing == Passing::Out ? "out " : "inout ");
        text += name_of(parameter.type);
    }
    return text + ")";
}

}  // namespace sheen::glsl
