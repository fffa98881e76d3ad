#include "front/glsl/link/struct_resources.h"

namespace sheen::glsl {
namespace {

using Arrays = SmallVector<const Type*, 4>;

/// `arrays` are those on the way to `type`, which become the outer dimensions of each resource in it.
void declare_resources(Unit& unit, const Variable& uniform, const std::string& path, const Type* type, Arrays arrays) {
    for (; type->is(TypeKind::Array); type = type->element) {
        arrays.push_back(type);
    }
    if (type->is(TypeKind::Struct)) {
        for (const Field& field : type->record->fields) {
            if (field.type->holds.has(Holds::Opaque)) {
                declare_resources(unit, uniform, format_text("{}.{}", path, unit.text(field.name)), field.type, arrays);
            }
        }
        return;
    }

    for (; !arrays.empty(); arrays.pop_back()) {
        type = unit.types.array(type, arrays.back()->length, arrays.back()->count);
    }
    const Symbol name = unit.context.symbols.intern(path);
    Variable* resource = &unit.program.variables.emplace_back(
        Variable{.name = unit.text(name), .type = type, .loc = uniform.loc, .storage = uniform.storage});
    unit.scopes.declare(name, {.loc = uniform.loc, .variable = resource});
    unit.interface.variables.push_back(resource);
    unit.interface.globals.push_back({resource});
}

}  // namespace

bool has_lost_resources(const Unit& unit, const Expr* expr) {
    const Variable* root =
        expr->type->holds.has(Holds::Opaque) && unit.language.is_ported() ? front::root_variable(expr) : nullptr;
    return root != nullptr && root->is_global() && expr->type->holds.has(Holds::Struct);
}

void declare_struct_resources(Unit& unit, const Variable& uniform) {
    if (unit.language.is_ported() && uniform.type->holds.has_all({Holds::Opaque, Holds::Struct})) {
        declare_resources(unit, uniform, std::string(uniform.name), uniform.type, {});
    }
}

Expr* moved_resource(Unit& unit, const Expr* member) {
    std::string path;
    ExprList indices;
    for (; member->has_base(); member = member->operands[0]) {
        if (member->is(ExprKind::Index)) {
            indices.push_back(member->operands[1]);
        } else {
            path =
                format_text(".{}{}", unit.text(member->operands[0]->type->record->fields[member->detail].name), path);
        }
    }

    Expr* resource =
        unit.use(unit.scopes.find(unit.context.symbols.intern(path.insert(0, member->variable->name)))->variable);
    for (; !indices.empty(); indices.pop_back()) {
        resource = unit.tree.index(resource, indices.back());
    }
    return resource;
}

}  // namespace sheen::glsl
