#include "front/hlsl/names.h"

namespace sheen::hlsl {
namespace {

uint32_t hash_of(const Scope* scope, Symbol name) {
    return Hasher().add(scope->number).add(name.index()).finish();
}

}  // namespace

Scope* Names::add_scope(Scope* parent, bool is_namespace) {
    return &scopes_.emplace_back(Scope{parent, static_cast<uint32_t>(scopes_.size()), is_namespace});
}

Names::Slot Names::slot_of(const Scope* scope, Symbol name) const {
    return index_.find(hash_of(scope, name),
                       [&](Slot slot) { return heads_[slot]->owner == scope && heads_[slot]->name == name; });
}

Entity* Names::find(Symbol name) const {
    if (Entity* local = innermost_.get(name); local != nullptr && local->position >= view.first_local) {
        return local;
    }
    for (const Scope* scope = view.scope; scope != nullptr; scope = scope->parent) {
        if (Entity* entity = find_in(scope, name)) {
            return entity;
        }
    }
    return nullptr;
}

Entity* Names::find_in(const Scope* scope, Symbol name) const {
    SmallVector<const Scope*> seen;
    return find_through_imports(scope, name, seen);
}

/// Namespaces may use each other.
Entity* Names::find_through_imports(const Scope* scope, Symbol name, SmallVector<const Scope*>& seen) const {
    Entity* entity = heads_[slot_of(scope, name)];
    while (entity != nullptr && !is_visible(*entity)) {
        entity = entity->earlier;
    }
    seen.push_back(scope);
    for (const Scope* imported : scope->imports) {
        if (entity == nullptr && std::ranges::find(seen, imported) == seen.end()) {
            entity = find_through_imports(imported, name, seen);
        }
    }
    return entity;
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
        index_.insert(hash_of(view.scope, entity.name), heads_.add(+declared));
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
