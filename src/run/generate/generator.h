// What the parts of the generator share.
//
// A program is well defined by construction. Every index, divisor and shift passes through a mask; every loop has a
// counter that nothing else assigns; expressions have no effects; an invocation writes only its own part of a buffer.
#pragma once

#include <optional>
#include <string_view>

#include "run/generate/generate.h"
#include "run/generate/random.h"

namespace sheen::generate {

enum class Base : uint8_t { Bool, Int, Uint, Float };

/// A scalar or vector.
struct Type {
    Base base = Base::Int;
    uint32_t size = 1;

    std::string name() const;
    friend bool operator==(Type, Type) = default;
};

struct Value {
    Piece piece;
    Type type;
    double bound = 0;     ///< No float in it, at any step, is larger in magnitude.
    uint32_t length = 1;  ///< How many operations and operands it is written with.
};

/// Indices into a `Place`, each by the number of elements that it chooses from.
using Extents = std::vector<uint32_t>;

enum class Access : uint8_t { ReadOnly, Local, Global };

/// A variable, or a part of one.
struct Place {
    std::string pattern;  ///< With a `$` for each index.
    std::string type;
    Access access = Access::Local;
    Extents extents;
};

struct Parameter {
    std::string type;
    bool is_written = false;
};

struct Function {
    std::string name;
    std::optional<Type> result;
    std::vector<Parameter> parameters;
    bool is_pure = false;
    uint32_t cost = 0;  ///< Roughly how many statements a call runs.
};

inline constexpr std::string_view aggregate_types[] = {"Pair", "Nest", "int[4]", "vec2[3]", "mat2"};

Piece statement_of(std::string pattern, std::vector<Piece> parts = {});
Piece list_of(std::vector<Piece> statements);

/// The scalar or vector that `name` names, if it does.
std::optional<Type> type_named(std::string_view name);

class Generator {
public:
    Generator(uint64_t seed, Floats floats) : random_(seed), floats_(floats) {}

    Piece program();

private:
    /// Forgets what is declared during its life.
    class Scope {
    public:
        explicit Scope(Generator& generator)
            : generator_(generator), place_count_(generator.places_.size()), value_count_(generator.recent_.size()) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() {
            generator_.places_.resize(place_count_);
            generator_.recent_.resize(value_count_);
        }

        size_t first_place() const { return place_count_; }

    private:
        Generator& generator_;
        size_t place_count_;
        size_t value_count_;
    };

    /// Where the next statement stands.
    struct Context {
        const Function* function = nullptr;  ///< Null in `main`.
        uint32_t depth = 0;
        uint32_t repeats = 1;  ///< How often the loops around it run it, at most.
        bool can_break = false;
        bool can_continue = false;
    };

    // generate.cpp
    std::string new_name(std::string_view prefix);
    void declare(const Place& place);
    Piece resources();
    Piece function();
    bool is_in_pure_function() const { return context_.function != nullptr && context_.function->is_pure; }

    // places.cpp
    const Place* choose_place(bool is_written, const std::function<bool(const Place&)>& suits);
    Piece indexed(const Place& place, uint32_t percent_constant = 65);
    Piece index(uint32_t extent, uint32_t percent_constant = 65);
    std::string swizzle(uint32_t from, uint32_t size, bool is_written);
    std::optional<Piece> part_of_type(Type type, bool is_written);
    std::optional<Piece> whole_of_type(std::string_view type, bool is_written);

    // expressions.cpp
    Type any_type();
    Type any_number(uint32_t size);
    Value constant(Type type);
    Value leaf(Type type);
    Value expression(Type type, int depth);
    Value operation(Type type, int depth);
    Value composite(Type type, int depth);
    std::optional<Value> pure_call(Type type);
    Value within(double bound, Value value);
    const Value* recall(Type type);
    Piece condition();
    Piece storable(Type type);
    Piece storable(std::string_view type);

    // statements.cpp
    Piece block(uint32_t most_statements, bool may_jump);
    Piece nested_block(Context inner, bool may_jump);
    Piece statement();
    Piece declaration();
    Piece late_declaration();
    Piece assignment();
    Piece update();
    Piece observation(const Place& place, const Piece& spelling);
    Piece traffic();
    Piece call();
    Piece exchange();
    Piece jump();
    Piece branch();
    Piece twin_branches();
    Piece compared_difference();
    Piece switch_statement();
    Piece loop();
    Piece plain_loop(Piece opening);
    Piece counted_loop(const std::string& counter, Context inner, Piece opening);

    Random random_;
    Floats floats_;
    bool uses_subgroups_ = false;

    std::vector<Place> places_;
    std::vector<Value> recent_;  ///< Expressions in scope that are worth repeating.
    std::vector<Function> functions_;
    uint32_t name_count_ = 0;

    Context context_;
    int statements_left_ = 0;
    uint32_t cost_ = 0;  ///< Of the function so far.
    bool has_returned_ = false;
};

}  // namespace sheen::generate
