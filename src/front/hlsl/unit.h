// All that is known about one HLSL source while it is checked.
#pragma once

#include <deque>
#include <unordered_set>
#include <vector>

#include "front/hlsl/allowance.h"
#include "front/hlsl/attributes.h"
#include "front/hlsl/declare/initialisers.h"
#include "front/hlsl/declare/resources.h"
#include "front/hlsl/hlsl.h"
#include "front/hlsl/names.h"
#include "front/hlsl/reporter.h"
#include "front/hlsl/rules.h"
#include "front/hlsl/stage_needs.h"
#include "support/letters.h"

namespace sheen::hlsl {

using front::TokenKind;
using front::VariableFlag;
using ir::Op;

/// What the source can assign to but that is no place in memory. Its expression reads it.
struct Proxy {
    enum class Kind : uint8_t { Texel, MatrixElements, BitField, Output, Cast, Stored, Updated };

    Kind kind;
    Expr* base = nullptr;   ///< The texture, the matrix, the word that holds the bits, or what is cast or stored.
    Expr* index = nullptr;  ///< The coordinate, vertex, primitive or row. Null for all of an output or matrix.
    std::array<uint8_t, 4> elements{};  ///< Counted by rows.
    uint32_t count = 0;
    const Member* member = nullptr;
    const Varying* output = nullptr;
    const Type* type = nullptr;  ///< That the base is cast to, or stands for.
    bool row_major = false;
    Expr* update = nullptr;  ///< The assignment or increment whose result is the base.
};

inline constexpr uint32_t max_control_points = 32;

/// An index that is no constant, but whose variables may prove never to change.
struct OpenIndex {
    Expr* index;
    uint32_t count;
    const Type* indexed;
};

struct StageInterface;

class Unit {
public:
    Unit(const Options& chosen, front::Context& shared, Reporter& messages, ir::Module& target);

    const Options& options;
    const Rules rules;
    ir::Placement placement;
    front::Context& context;
    Reporter& reporter;
    ir::Module& module;
    front::TreeBuilder tree;
    TypeTable types;
    Names names;
    Scope* vulkan_namespace = nullptr;
    front::Program program;

    std::deque<Structure> structures;
    std::deque<Routine> routines;
    std::vector<Proxy> proxies;
    Resources resources{*this};
    StageNeeds needs{*this};
    Allowance allowance{*this};
    std::vector<Variable*> built_ins;
    std::vector<Variable*> lasting_built_ins;  ///< Those that intrinsics read, which later entry points may reach too.
    std::vector<Variable*> ray_data;  ///< The payloads and attributes that go to other shaders: one of each type.

    Initialisers initialisers;

    std::unordered_set<const Variable*> unset_locals;  ///< Those without an initialiser, if that can be a fault.
    std::vector<Expr*> divisions;                      ///< Of integers, by a variable that may prove never to change.
    std::vector<OpenIndex> open_indices;

    Routine* routine = nullptr;       ///< Whose body is being checked.
    std::vector<Routine*> unchecked;  ///< Called, and waiting for that.
    StageInterface* stage = nullptr;  ///< Of the entry point that reaches the code; null if none does.

    /// For Direct3D itself. Until the program is lowered, `described_varyings` has the variable of each varying.
    direct3d::Description description;
    std::optional<std::pair<std::string, SourceLoc>> root_signature_from_macro;
    std::vector<const Variable*> described_varyings;

    /// The position of the last declaration that may change what any earlier body means. See parse/body_keys.h.
    size_t latest_amendment = 0;

    bool has_late_checks = false;     ///< `passes::run_late_checks` has something to do.
    bool is_unevaluated = false;      ///< Only the type of an expression is wanted, as in `sizeof`.
    bool reads_attributes = false;    ///< The source names `GetAttributeAtVertex` or one of its kin.
    bool has_member_offsets = false;  ///< Some struct has a `vk::offset`.

    std::string_view text(Symbol symbol) const { return context.symbols[symbol]; }

    /// Reports an error where the tree builder is, and gives the expression that stands for one.
    template <typename... Args>
    Expr* error(fmt::format_string<Args...> pattern, Args&&... arguments) {
        return error_at(tree.loc, pattern, std::forward<Args>(arguments)...);
    }

    template <typename... Args>
    Expr* error_at(SourceLoc loc, fmt::format_string<Args...> pattern, Args&&... arguments) {
        context.diagnostics.error(loc, pattern, std::forward<Args>(arguments)...);
        return tree.error();
    }

    /// As `error`, for what other compilers take, or take at least in a function that nothing calls.
    template <typename... Args>
    Expr* refuse(fmt::format_string<Args...> pattern, Args&&... arguments) {
        return refuse_at(tree.loc, pattern, std::forward<Args>(arguments)...);
    }

    template <typename... Args>
    Expr* refuse_at(SourceLoc loc, fmt::format_string<Args...> pattern, Args&&... arguments) {
        context.diagnostics.error(Cause::Unsupported, loc, pattern, std::forward<Args>(arguments)...);
        return tree.error();
    }

    /// For a fault that FXC reports only if its optimiser finds that the code can run. Gives a statement that stands
    /// for the fault, which is none if `needed` proves to be a constant. The other compilers report it at once.
    Expr* fault_if_reached(std::string_view message, Expr* needed = nullptr);

    /// Warns where the tree builder is. `group` is the name that `-W` flags know the warning by.
    template <typename... Args>
    Diagnostic& warn(std::string_view group, fmt::format_string<Args...> pattern, Args&&... arguments) {
        return context.diagnostics.warn(group, tree.loc, pattern, std::forward<Args>(arguments)...);
    }

    /// Whether a value of this type can go to another shader. If not, it is reported.
    bool can_pass_on(const Type* type);

    /// A name that lasts as long as the unit.
    std::string_view join(std::initializer_list<std::string_view> parts);

    /// The same value or place as another type of the same representation.
    Expr* retype(Expr* expr, const Type* type);

    Expr* zero(const Type* type) { return tree.constant(type, module.zero(tree.lowered_types.of(type))); }

    /// Evaluates `expr` for its effect alone.
    Expr* as_void(Expr* expr) { return tree.sequence({expr, tree.nothing()}); }

    /// One without members yet, whose names lie inside `scope`.
    ExtendedType* add_struct(std::string_view name, SourceLoc loc, Scope* scope);

    Variable* add_variable(std::string_view name, const Type* type, SourceLoc loc);
    Variable* add_global(std::string_view name, const Type* type, spv::StorageClass storage, SourceLoc loc);
    void decorate(Variable* variable, spv::Decoration kind, std::initializer_list<uint32_t> words = {});
    void decorate_with_text(Variable* variable, spv::Decoration kind, std::string_view text);

    /// Declares a name in the current scope, unless that would be an error.
    Entity* declare(const Entity& entity, size_t position);

    /// Makes the function and parameters of a routine, and puts its body in line to be checked.
    front::Function* function_of(Routine& callee);
};

}  // namespace sheen::hlsl
