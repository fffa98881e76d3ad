#include "front/glsl/link/struct_resources.h"

namespace sheen::glsl {
namespace {

using Arrays = SmallVector<const Type*, 4>;

/// Calls `visit(path, type)` for each resource. `arrays` are those on the way to `type`, which become the outer
/// dimensions of each resource in it.
template <typename Visit>
void for_each_resource(Unit& unit, const std::string& path, const Type* type, Arrays arrays, Visit visit) {
    for (; type->is(TypeKind::Array); type = type->element) {
        arrays.push_back(type);
    }
    if (type->is(TypeKind::Struct)) {
        for (const Field& field : type->record->fields) {
            if (field.type->holds.has(Holds::Opaque)) {
                for_each_resource(unit, format_text("{}.{}", path, unit.text(field.name)), field.type, arrays, visit);
            }
        }
        return;
    }
    for (; !arrays.empty(); arrays.pop_back()) {
        type = unit.types.array(type, arrays.back()->length, arrays.back()->count);
    }
    visit(path, type);
}

bool is_split(const Unit& unit, const Type* type) {
    return type->holds.has_all({Holds::Opaque, Holds::Struct}) && unit.language.is_ported();
}

/// The resource at `path` from a place.
Expr* resource_at(Unit& unit, const Expr* place, std::string path) {
    ExprList indices;
    for (; place->has_base(); place = place->operands[0]) {
        if (place->is(ExprKind::Index)) {
            indices.push_back(place->operands[1]);
        } else {
            path = format_text(".{}{}", unit.text(place->operands[0]->type->record->fields[place->detail].name), path);
        }
    }

    // A declaration that was refused has no resources.
    const Entity* entity = unit.scopes.find(unit.context.symbols.intern(path.insert(0, place->variable->name)));
    if (entity == nullptr) {
        return unit.tree.error();
    }
    Expr* resource = unit.use(entity->variable);
    for (; !indices.empty(); indices.pop_back()) {
        resource = unit.tree.index(resource, indices.back());
    }
    return resource;
}

}  // namespace

bool has_lost_resources(const Unit& unit, const Expr* expr) {
    const Variable* root = is_split(unit, expr->type) ? front::root_variable(expr) : nullptr;
    return root != nullptr && (root->is_global() || root->flags.has(VariableFlag::Parameter));
}

std::vector<Variable*> resources_of(Unit& unit, const Variable& whole) {
    std::vector<Variable*> resources;
    if (is_split(unit, whole.type)) {
        for_each_resource(
            unit, std::string(whole.name), whole.type, {}, [&](const std::string& path, const Type* type) {
                resources.push_back(
                    &unit.program.variables.emplace_back(Variable{.name = unit.text(unit.context.symbols.intern(path)),
                                                                  .type = type,
                                                                  .loc = whole.loc,
                                                                  .storage = whole.storage,
                                                                  .flags = whole.flags & VariableFlag::Parameter}));
            });
    }
    return resources;
}

void declare_struct_resources(Unit& unit, const Variable& uniform) {
    for (Variable* resource : resources_of(unit, uniform)) {
        unit.scopes.declare(unit.context.symbols.intern(resource->name), {.loc = uniform.loc, .variable = resource});
        unit.interface.variables.push_back(resource);
        unit.interface.globals.push_back({resource});
    }
}

ExprList with_resource_arguments(Unit& unit, Exprs arguments) {
    ExprList all(arguments);
    for (const Expr* argument : arguments) {
        if (!has_lost_resources(unit, argument)) {
            continue;
        }
        // Each resource evaluates the indices again.
        for (const Expr* part = argument; part->has_base(); part = part->operands[0]) {
            if (part->is(ExprKind::Index) && part->operands[1]->cost == Expr::must_not_speculate) {
                all.push_back(
                    unit.refuse("a struct that holds a sampler or image can be passed only with a simple index"));
            }
        }
        for_each_resource(unit, "", argument->type, {}, [&](const std::string& path, const Type*) {
            all.push_back(resource_at(unit, argument, path));
        });
    }
    return all;
}

Expr* moved_resource(Unit& unit, const Expr* member) {
    return resource_at(unit, member, "");
}

}  // namespace sheen::glsl
