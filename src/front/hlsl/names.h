// What each name means. Namespaces and structs outlive their text, because bodies and templates are parsed later.
#pragma once

#include <deque>
#include <set>
#include <vector>

#include "front/hlsl/declarations.h"

namespace sheen::hlsl {

/// A namespace, a struct, an enum, or the arguments of a template.
struct Scope {
    Scope* parent = nullptr;
    uint32_t number = 0;
    uint32_t depth = 0;
    bool is_namespace = false;
    bool holds_template_arguments = false;
    bool has_dependent_base = false;   ///< A template's argument decides its base, whose names therefore come last.
    const Type* type = nullptr;        ///< Of a struct.
    std::vector<Scope*> imports;       ///< Its base class, or the namespaces that it uses.
    Symbol name;                       ///< Of a namespace.
    mutable uint64_t last_search = 0;  ///< That came through here. Namespaces may use each other.
};

struct Entity {
    enum class Kind : uint8_t { Value, Member, Type, Function, Template, Namespace };

    Kind kind = Kind::Value;
    Symbol name;
    SourceLoc loc;
    Expr* value = nullptr;
    std::span<Resource* const> resources;  ///< Those that naming the value puts to use.
    uint32_t member = 0;
    TypeSpec type;
    bool is_tag = false;  ///< A struct's or enum's own name, or a loop's variable after the loop. Others may hide it.
    bool is_enumerator = false;
    Routine* routine = nullptr;
    Template* pattern = nullptr;
    Scope* inner = nullptr;  ///< Of a namespace.

    // Set by `Names`.
    const Scope* owner = nullptr;  ///< Null for a local.
    size_t position = 0;           ///< Of its token, or of a local among the others.
    Entity* earlier = nullptr;     ///< Of the same name: an overload, or what it hides.

    bool is_callable() const {
        return kind == Kind::Function || (kind == Kind::Template && pattern->kind == Template::Kind::Function);
    }

    /// Inside an instance of a struct, its own name stands for the template too if arguments follow. Null if none.
    Template* named_template() const {
        const Instance* instance = is_tag && type.type != nullptr ? instance_of(type.type) : nullptr;
        return instance != nullptr ? instance->origin : pattern;
    }

    /// What `::` after its name looks into. Null if nothing.
    Scope* inner_scope() const {
        return type.type != nullptr && type.type->is_extended ? extension_of(type.type)->scope : inner;
    }
};

/// A name as the source uses it, with its qualifiers and template arguments.
struct Name {
    Symbol symbol;
    SourceLoc loc;
    const Entity* entity = nullptr;
    TypeSpec type;  ///< If it names one.
    const Scope* qualifier = nullptr;
    std::optional<TemplateArguments> arguments;  ///< For a function.
};

class Names {
public:
    /// The place in the source from which names are seen.
    struct View {
        Scope* scope = nullptr;
        bool is_in_block = false;
        size_t first_local = 0;  ///< Earlier ones belong to a body whose parsing was interrupted.
        size_t block_start = 0;
        size_t horizon = SIZE_MAX;
    };

    Names() { view.scope = add_scope(nullptr, true); }

    View view;
    bool has_namespaces = false;  ///< The source declares some.

    Scope* global_scope() { return &scopes_.front(); }
    Scope* add_scope(Scope* parent, bool is_namespace = false);

    void add_import(Scope* scope, Scope* imported);

    /// A view from `scope` in which no local is visible.
    View view_from(Scope* scope, size_t horizon = SIZE_MAX) const {
        return {scope, false, locals_.size(), locals_.size(), horizon};
    }

    // These give null if the name is not declared.
    Entity* find(Symbol name) const;
    Entity* find_in(const Scope* scope, Symbol name) const;
    Entity* find_in_current_scope(Symbol name) const;
    Entity* find_declared_in(const Scope* scope, Symbol name) const;  ///< Not in what it imports.

    bool is_in_template() const;

    std::span<Entity* const> in_current_block() const { return std::span(locals_).subspan(view.block_start); }

    bool is_visible(const Entity& entity) const { return entity.position <= view.horizon; }

    /// In the current block or scope. `position` is that of its token.
    Entity* declare(Entity entity, size_t position);

    /// Every name that the source has declared outside a block, and every local in scope.
    void for_each_name(auto visit) const {
        for (const Entity* local : locals_) {
            visit(local->name);
        }
        for (uint32_t index = 1; index < heads_.size(); ++index) {
            visit(heads_[Slot(index)]->name);
        }
    }

    /// Every name that `scope` declares, and its bases or the namespaces that it uses.
    void for_each_name_in(const Scope* scope, auto visit) const {
        for (uint32_t index = 1; index < heads_.size(); ++index) {
            if (const Entity* entity = heads_[Slot(index)]; find_in(scope, entity->name) == entity) {
                visit(entity->name);
            }
        }
    }

    /// A block, for as long as it lives.
    class Block {
    public:
        explicit Block(Names& names) : names_(names), outer_(names.view) {
            names.view.is_in_block = true;
            names.view.block_start = names.locals_.size();
        }
        Block(const Block&) = delete;
        Block& operator=(const Block&) = delete;
        ~Block();

    private:
        Names& names_;
        View outer_;
    };

private:
    using Slot = Id<struct NameSlotTag>;

    /// Of the scopes that declare one name.
    struct Declarers {
        const Scope* latest = nullptr;
        Slot latest_slot;
        uint32_t count = 0;
    };

    Slot slot_of(const Scope* scope, Symbol name) const;
    Entity* find_imported(const Scope* scope, Symbol name) const;

    std::deque<Scope> scopes_;
    Arena arena_;
    IdTable<Slot, Entity*> heads_;
    InternTable<Slot> index_;
    SideTable<Symbol, Entity*> innermost_;
    SideTable<Symbol, Declarers> declarers_;
    std::set<std::pair<uint32_t, uint32_t>> imports_;  ///< The numbers of a scope and of one that it imports.
    std::vector<Entity*> locals_;
    mutable uint64_t search_count_ = 0;
};

}  // namespace sheen::hlsl
