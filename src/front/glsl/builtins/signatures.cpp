// Reads the generic signatures of the function table, and fits them to the arguments of a call.

#include <algorithm>

#include "front/common/number.h"
#include "front/glsl/builtins/functions.h"

namespace sheen::glsl {
namespace {

using Demand = Parameter::Demand;

/// Overloads are listed in this order, so that the narrowest wins a tie.
constexpr std::array scalars_by_rank = {Scalar::Bool, Scalar::I32, Scalar::U32,  Scalar::F32,    Scalar::I8,
                                        Scalar::U8,   Scalar::I16, Scalar::U16,  Scalar::F16,    Scalar::I64,
                                        Scalar::U64,  Scalar::F64, Scalar::BF16, Scalar::F8E4M3, Scalar::F8E5M2};

struct Pattern {
    std::string_view type;
    Passing passing = Passing::In;
    Demand demand = Demand::None;

    bool is_generic() const { return type[0] >= 'A' && type[0] <= 'Z'; }
    std::string_view shape() const { return type.substr(1); }
    bool has_any_size() const { return shape() == "n" || shape() == "v"; }
};

/// What the letters of a signature stand for in one overload.
struct Bindings {
    std::optional<Scalar> scalar;
    uint32_t size = 0;
    uint32_t columns = 0;
    uint32_t rows = 0;
    const Type* long_vector = nullptr;  ///< In place of `size`.
};

bool takes_cooperative_vectors(std::string_view name) {
    constexpr std::array<std::string_view, 9> names = {"atan", "clamp", "exp",  "fma", "log",
                                                       "max",  "min",   "step", "tanh"};
    return std::ranges::find(names, name) != names.end();
}

Pattern read_pattern(std::string_view text) {
    const size_t space = text.find(' ');
    if (space == std::string_view::npos) {
        return {text, Passing::In, text == "Ts" ? Demand::Splat : Demand::None};
    }
    const std::string_view mode = text.substr(0, space);
    Pattern pattern{text.substr(space + 1)};
    if (mode == "out" || mode == "inout") {
        pattern.passing = mode == "out" ? Passing::Out : Passing::InOut;
    } else {
        pattern.demand = mode == "ref" ? Demand::Place : Demand::Constant;
    }
    return pattern;
}

class GenericSignature {
public:
    GenericSignature(Unit& unit, const BuiltInFunction& row, Exprs arguments)
        : unit_(unit), row_(row), arguments_(arguments) {
        std::string_view text = row.signature;
        const size_t open = text.find('(');
        result_ = {text.substr(0, open)};
        for (text = text.substr(0, text.rfind(')')).substr(open + 1); !text.empty();) {
            const std::string_view parameter(text.begin(), std::ranges::find(text, ','));
            parameters_.push_back(read_pattern(parameter));
            text.remove_prefix(std::min(parameter.size() + 2, text.size()));
        }
        if (!parameters_.empty() && parameters_.back().type == "...") {
            parameters_.pop_back();
            parameters_.resize(std::max(parameters_.size(), arguments.size()), {"*"});
        }
        for (size_t index = 0; index < std::min(parameters_.size(), arguments.size()); ++index) {
            infer(parameters_[index], arguments[index]->type);
        }
    }

    bool takes_as_many_arguments() const { return parameters_.size() == arguments_.size(); }

    /// The scalar type of the first argument for a `T`.
    std::optional<Scalar> inferred_scalar() const { return bindings_.scalar; }

    Signature instantiate(Scalar scalar) const {
        Signature signature{.result = type_for(result_, scalar, 0), .built_in = &row_, .scalar = scalar};
        for (size_t index = 0; index < parameters_.size(); ++index) {
            const Pattern& pattern = parameters_[index];
            signature.parameters.push_back({type_for(pattern, scalar, index), pattern.passing, pattern.demand});
        }
        return signature;
    }

private:
    void infer(const Pattern& pattern, const Type* type) {
        const bool is_long =
            type->is_long_vector() && (!type->is_cooperative_vector || takes_cooperative_vectors(row_.name));
        if (!pattern.is_generic() || (!type->is_numeric() && !is_long)) {
            return;
        }
        if (pattern.type[0] == 'T' && !bindings_.scalar) {
            bindings_.scalar = type->scalar;
        }
        const std::string_view shape = pattern.shape();
        if (is_long) {
            if (pattern.has_any_size() && bindings_.long_vector == nullptr) {
                bindings_.long_vector = type;
            }
            return;
        }
        for (size_t index = 0; index < shape.size(); ++index) {
            const uint32_t count = index == 1 && type->is(TypeKind::Matrix) ? type->rows() : type->count;
            uint32_t& bound =
                shape[index] == 'c' ? bindings_.columns : (shape[index] == 'r' ? bindings_.rows : bindings_.size);
            if (bound == 0 && shape[index] > '4' && shape[index] != 's') {
                bound = count;
            }
        }
    }

    uint32_t count_for(char letter) const {
        switch (letter) {
        case 'n':
            return std::max(bindings_.size, 1U);
        case 'v':
            return std::max(bindings_.size, 2U);
        case 'c':
            return std::max(bindings_.columns, 2U);
        case 'r':
            return std::max(bindings_.rows, 2U);
        case 's':
            return 1;
        default:
            return static_cast<uint32_t>(letter - '0');
        }
    }

    static Scalar scalar_for(char letter, Scalar generic) {
        switch (letter) {
        case 'B':
            return Scalar::Bool;
        case 'I':
            return Scalar::I32;
        case 'U':
            return Scalar::U32;
        case 'F':
            return Scalar::F32;
        case 'S':
        case 'W':
            return ir::integer_scalar(ir::bit_width(generic), letter == 'S');
        default:
            return generic;
        }
    }

    const Type* type_for(const Pattern& pattern, Scalar generic, size_t position) const {
        if (pattern.type == "*") {
            return position < arguments_.size() ? arguments_[position]->type : unit_.types.void_type();
        }
        if (!pattern.is_generic()) {
            return spelt_type(unit_, pattern.type);
        }
        const Scalar scalar = scalar_for(pattern.type[0], generic);
        const std::string_view shape = pattern.shape();
        if (bindings_.long_vector != nullptr && pattern.has_any_size()) {
            return unit_.types.with_scalar(bindings_.long_vector, scalar);
        }
        if (shape.size() == 2) {
            return unit_.types.matrix(scalar, count_for(shape[0]), count_for(shape[1]));
        }
        return unit_.types.vector(scalar, shape.empty() ? 1 : count_for(shape[0]));
    }

    Unit& unit_;
    const BuiltInFunction& row_;
    Exprs arguments_;
    Pattern result_;
    SmallVector<Pattern> parameters_;
    Bindings bindings_;
};

}  // namespace

std::optional<Signature> exact_built_in(Unit& unit, std::span<const BuiltInFunction> rows, Exprs arguments) {
    for (const BuiltInFunction& row : rows) {
        if (row.source != nullptr || !unit.language.has(row.availability)) {
            continue;
        }
        const GenericSignature generic(unit, row, arguments);
        const Scalar scalar = generic.inferred_scalar().value_or(Scalar::F32);
        if (generic.takes_as_many_arguments() && (row.scalars.empty() || row.scalars.has(scalar))) {
            Signature signature = generic.instantiate(scalar);
            if (matches_exactly(signature, arguments)) {
                return signature;
            }
        }
    }
    return std::nullopt;
}

void add_built_in_candidates(Unit& unit, std::span<const BuiltInFunction> rows, Exprs arguments,
                             std::vector<Signature>& candidates) {
    for (const BuiltInFunction& row : rows) {
        if (!unit.language.has(row.availability)) {
            continue;
        }
        if (row.source != nullptr) {
            const size_t first = candidates.size();
            row.source(unit, row.meaning.detail, arguments, candidates);
            for (Signature& added : std::span(candidates).subspan(first)) {
                added.built_in = &row;
            }
            continue;
        }

        const GenericSignature generic(unit, row, arguments);
        for (const Scalar scalar : scalars_by_rank) {
            const bool is_usable = unit.language.has_arithmetic(scalar) || row.scalars == scalar;
            if (row.scalars.empty() ? scalar == Scalar::F32 : row.scalars.has(scalar) && is_usable) {
                candidates.push_back(generic.instantiate(scalar));
            }
        }
    }
}

Expr* expand_built_in(Unit& unit, const Signature& signature, Exprs arguments) {
    const Meaning& meaning = signature.built_in->meaning;
    BuiltInCall call{unit, unit.tree, signature, meaning, ExprList(arguments)};
    return meaning.expand(call);
}

void offer_built_in_functions(const Language& language, SpellingGuess& guess) {
    for (const BuiltInFunction& row : all_built_in_functions()) {
        if (language.has(row.availability)) {
            guess.consider(row.name);
        }
    }
}

const Type* spelt_type(Unit& unit, std::string_view spelling) {
    const size_t bracket = spelling.find('[');
    if (bracket != std::string_view::npos) {
        // The first size is that of the outermost array.
        const Type* element =
            spelt_type(unit, std::string(spelling.substr(0, bracket)).append(spelling.substr(spelling.find(']') + 1)));
        const std::optional<front::Number> size = front::read_number(spelling.substr(bracket + 1));
        return size ? unit.array_of(element, static_cast<uint32_t>(size->integer)) : unit.types.unsized_array(element);
    }
    if (spelling.starts_with("gl_")) {
        return unit.find(unit.context.symbols.intern(spelling))->type;
    }
    return spelling == "string" ? unit.types.string()
                                : unit.words.in_principle(unit.context.symbols.intern(spelling)).type;
}

}  // namespace sheen::glsl
