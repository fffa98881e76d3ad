#include "front/hlsl/names.h"

namespace sheen::hlsl {
namespace {

uint32_t hash_of(const Scope* scope, Symbol name) {
    return Hasher().add(scope->number).add(name.index()).finish();
}

}  // namespace

Scope* Names::add_scope(Scope* parent, bool is_namespace) {
    return &scopes_.emplace_back(
        Scope{parent, static_cast<uint32_t>(scopes_.size()), parent != nullptr ? parent->depth + 1 : 0, is_namespace});
}

void Names::add_import(Scope* scope, Scope* imported) {
    if (imports_.emplace(scope->number, imported->number).second) {
        scope->imports.push_back(imported);
    }
}

Names::Slot Names::slot_of(const Scope* scope, Symbol name) const {
    // Most names are declared in one scope, or only in blocks.
    if (const Declarers declarers = declarers_.get(name); declarers.count <= 1) {
        return declarers.latest == scope ? declarers.latest_slot : Slot();
    }
    return index_.find(hash_of(scope, name),
                       [&](Slot slot) { return heads_[slot]->owner == scope && heads_[slot]->name == name; });
}

Entity* Names::find(Symbol name) const {
    if (Entity* local = innermost_.get(name); local != nullptr && local->position >= view.first_local) {
        return local;
    }
    Entity* inherited = nullptr;
    for (const Scope* scope = view.scope; scope != nullptr; scope = scope->parent) {
        if (Entity* entity = scope->has_dependent_base ? find_declared_in(scope, name) : find_in(scope, name)) {
            return entity;
        }
        if (scope->has_dependent_base && inherited == nullptr) {
            inherited = find_imported(scope, name);
        }
    }
    return inherited;
}

bool Names::is_in_template() const {
    const Scope* scope = view.scope;
    while (scope != nullptr && !scope->holds_template_arguments) {
        scope = scope->parent;
    }
    return scope != nullptr;
}

Entity* Names::find_in(const Scope* scope, Symbol name) const {
    Entity* entity = find_declared_in(scope, name);
    return entity != nullptr || scope->imports.empty() ? entity : find_imported(scope, name);
}

Entity* Names::find_declared_in(const Scope* scope, Symbol name) const {
    Entity* entity = heads_[slot_of(scope, name)];
    while (entity != nullptr && !is_visible(*entity)) {
        entity = entity->earlier;
    }
    return entity;
}

/// The nearest import that has the name decides.
Entity* Names::find_imported(const Scope* scope, Symbol name) const {
    const Declarers declarers = declarers_.get(name);
    if (declarers.count == 0) {
        return nullptr;
    }
    if (declarers.count == 1 && declarers.latest != scope &&
        imports_.contains({scope->number, declarers.latest->number})) {
        return find_declared_in(declarers.latest, name);
    }

    scope->last_search = ++search_count_;
    SmallVector<const Scope*> reached = {scope};
    for (size_t next = 0; next < reached.size(); ++next) {
        for (const Scope* imported : reached[next]->imports) {
            if (std::exchange(imported->last_search, search_count_) == search_count_) {
                continue;
            }
            if (Entity* entity = find_declared_in(imported, name)) {
                return entity;
            }
            reached.push_back(imported);
        }
    }
    return nullptr;
}

Entity* Names::find_in_current_scope(Symbol name) const {
    if (!view.is_in_block) {
        return heads_[slot_of(view.scope, name)];
    }
    Entity* local = innermost_.get(name);
    return local != nullptr && local->position >= view.block_start ? local : nullptr;
}

Entity* Names::declare(Entity entity, size_t position) {
    Entity* declared = arena_.make(entity);
    if (view.is_in_block) {
        declared->owner = nullptr;
        declared->position = locals_.size();
        declared->earlier = std::exchange(innermost_[entity.name], declared);
        return locals_.emplace_back(declared);
    }

    declared->owner = view.scope;
    declared->position = view.scope->is_namespace ? position : 0;
    declared->earlier = nullptr;
    if (const Slot slot = slot_of(view.scope, entity.name)) {
        declared->earlier = std::exchange(heads_[slot], declared);
    } else {
        const Slot added = heads_.add(+declared);
        index_.insert(hash_of(view.scope, entity.name), added);
        declarers_[entity.name] = {view.scope, added, declarers_.get(entity.name).count + 1};
    }
    return declared;
}

Names::Block::~Block() {
    for (auto& locals = names_.locals_; locals.size() > names_.view.block_start; locals.pop_back()) {
        names_.innermost_[locals.back()->name] = locals.back()->earlier;
    }
    names_.view = outer_;
}

}  // namespace sheen::hlsl
