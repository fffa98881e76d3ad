// What the parts of the GLSL front end share while they check one translation unit. The tree and the
// program belong to its whole stage.
#pragma once

#include <vector>

#include "front/common/scopes.h"
#include "front/common/token_stream.h"
#include "front/common/tree_builder.h"
#include "front/glsl/declare/interface.h"
#include "front/glsl/language.h"
#include "front/glsl/type_names.h"
#include "front/glsl/words.h"

namespace sheen::glsl {

using front::Entity;
using front::Expr;
using front::ExprKind;
using front::ExprList;
using front::Exprs;
using front::Field;
using front::Function;
using front::Holds;
using front::Memory;
using front::Passing;
using front::Precision;
using front::Steps;
using front::TokenKind;
using front::Type;
using front::TypeKind;
using front::Variable;
using front::VariableFlag;
using ir::Scalar;

/// An identifier, and where it stands.
struct Name {
    Symbol symbol;
    SourceLoc loc;
};

class Unit {
public:
    Unit(std::span<const front::Token> all_tokens, Language& shader_language, const Options& shader_options,
         front::Context& shader_context, front::TreeBuilder& stage_tree, front::Program& stage_program);

    const Options& options;
    front::Context& context;
    ir::Module& module;
    Language& language;
    front::TokenStream tokens;
    front::TreeBuilder& tree;
    front::Types& types;
    Words words;
    front::Scopes scopes;
    front::Program& program;
    Interface interface;
    // The function whose body is being checked, and how far that has got.
    Function* function = nullptr;
    bool is_in_control_flow = false;
    bool has_returned = false;

    /// The tree keeps no trace of a swizzle that selects one component, or all in order.
    const Expr* last_swizzle = nullptr;

    /// Says nothing while the parser unwinds from a syntax error, when what it has read may be incomplete.
    template <typename... Args>
    Diagnostic& error(SourceLoc loc, fmt::format_string<Args...> pattern, Args&&... arguments) {
        return (tokens.has_failed() ? unheard_ : context.diagnostics)
            .error(loc, pattern, std::forward<Args>(arguments)...);
    }

    /// Reports an error at the builder's location, and gives the expression that stands for it.
    template <typename... Args>
    Expr* refuse(fmt::format_string<Args...> pattern, Args&&... arguments) {
        error(tree.loc, pattern, std::forward<Args>(arguments)...);
        return tree.error();
    }

    /// For what this stage or target lacks, but which a shared header may hold in a function that is never called.
    /// `message` is not copied.
    void refuse_if_reached(std::string_view message) {
        if (function == nullptr) {
            error(tree.loc, "{}", message);
        } else if (function->obstacle.message.empty()) {
            function->obstacle = {tree.loc, message};
        }
    }

    /// Reports that `what` is missing, if it is.
    bool require(const Availability& availability, SourceLoc loc, std::string_view what) {
        const bool is_there = language.has(availability);
        if (!is_there) {
            error(loc, "{} {}", what, language.explain(availability));
        }
        return is_there;
    }

    /// For what the writer cannot tell from the instructions.
    void require_capability(spv::Capability capability) {
        if (std::ranges::find(module.stated_capabilities, capability) == module.stated_capabilities.end()) {
            module.stated_capabilities.push_back(capability);
        }
    }

    std::string_view text(Symbol symbol) const { return context.symbols[symbol]; }

    /// What a name means here, the built-in variables included. Null if nothing.
    Entity* find(Symbol name);

    /// Declares a name that the source chose, unless it is reserved or already taken in this scope.
    void declare(Name name, Entity entity);
    /// In GLSL 1.10, a global variable and a function may have one name.
    bool may_share_name(const Entity& earlier, Entity::Kind kind) const;

    void check_name_is_free_to_use(Name name);

    /// An expression for the variable, noting that it is used.
    Expr* use(Variable* variable);

    const Type* array_of(const Type* element, uint32_t count) { return types.array(element, module.u32(count), count); }

    /// A scope for names and default precisions, for as long as it lives.
    class Scope {
    public:
        explicit Scope(Unit& unit) : unit_(unit), precision_count_(unit.default_precisions_.size()) {
            unit_.scopes.open();
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

        ~Scope() {
            unit_.scopes.close();
            unit_.default_precisions_.resize(precision_count_);
        }

    private:
        Unit& unit_;
        size_t precision_count_;
    };

    void set_default_precision(const Type* type, Precision precision, SourceLoc loc);

    /// The precision of something declared with this type and qualifier.
    Precision precision_of(const Type* type, Precision declared, SourceLoc loc);

private:
    struct DefaultPrecision {
        const Type* type;
        Precision precision;
    };

    /// The type whose default precision `type` takes; null if it has no precision.
    const Type* precision_class(const Type* type);
    Precision initial_precision(const Type* type) const;

    std::vector<DefaultPrecision> default_precisions_;
    Diagnostics unheard_;
};

}  // namespace sheen::glsl
