#include "front/hlsl/declare/variables.h"

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/check/places.h"
#include "front/hlsl/declare/pixel_inputs.h"

namespace sheen::hlsl {
namespace {

using spv::StorageClass;

Entity entity_for(const Declarator& declarator, Expr* value) {
    return {.name = declarator.name, .loc = declarator.loc, .value = value};
}

Variable* describe(Unit& unit, Variable* variable, const Declarator& declarator) {
    if (declarator.has(Modifier::Const)) {
        variable->flags |= VariableFlag::ReadOnly;
    }
    if (declarator.has(Modifier::Precise)) {
        variable->flags |= VariableFlag::Precise;
    }
    unit.resources.note_coherence(declarator);
    add_decorations(unit, declarator.attributes, variable->decorations);

    // A buffer pointer is the only way to its memory, unless it says otherwise.
    const bool says_aliasing = declarator.attribute("vk::aliased_pointer") != nullptr || !variable->decorations.empty();
    if (object_of(declarator.type, ObjectKind::Pointer) != nullptr && !says_aliasing) {
        unit.decorate(variable, spv::Decoration::RestrictPointer);
    }
    return variable;
}

Variable* add_global(Unit& unit, const Declarator& declarator, StorageClass storage) {
    return describe(unit, unit.add_global(unit.text(declarator.name), declarator.type, storage, declarator.loc),
                    declarator);
}

/// A constant is only a name for its value.
bool is_named_constant(const Declarator& declarator) {
    return declarator.has(Modifier::Const) && declarator.initialiser != nullptr &&
           declarator.initialiser->is(ExprKind::Constant);
}

/// Starts as its initialiser if that is a constant, else as zero. Gives the assignment that is still to be made, or
/// null.
Expr* start_static(Unit& unit, Variable* variable, Expr* initialiser) {
    const bool is_constant = initialiser != nullptr && initialiser->is(ExprKind::Constant);
    if (!variable->type->holds.has({front::Holds::Opaque, front::Holds::Reference, front::Holds::Private})) {
        variable->initialiser = (is_constant ? initialiser : unit.zero(variable->type))->value();
    }
    return initialiser != nullptr && !is_constant ? store(unit, unit.tree.variable(variable), initialiser) : nullptr;
}

Expr* add_spec_constant(Unit& unit, const Declarator& declarator, const Attribute& id) {
    const Expr* initialiser = declarator.initialiser;
    if (initialiser == nullptr || !unit.tree.is_known(initialiser) || !declarator.type->is(TypeKind::Scalar)) {
        return unit.error("a specialization constant must be a scalar with a constant initialiser");
    }
    const ir::ValueId constant = unit.tree.add_spec_constant(initialiser->value());
    unit.module.set_name(constant, unit.text(declarator.name));
    unit.module.decorate(constant, unit.module.decoration(spv::Decoration::SpecId, {number_in(unit, id)}));
    return unit.tree.constant(declarator.type, constant);
}

/// Null unless an attribute of inline SPIR-V says where it lives.
Variable* add_spirv_variable(Unit& unit, const Declarator& declarator) {
    if (const Attribute* storage = declarator.attribute("vk::ext_storage_class")) {
        const auto chosen = static_cast<StorageClass>(number_in(unit, *storage));
        return chosen != StorageClass::Function ? add_global(unit, declarator, chosen) : nullptr;
    }
    const Attribute* input = declarator.attribute("vk::ext_builtin_input");
    const Attribute* built_in = input != nullptr ? input : declarator.attribute("vk::ext_builtin_output");
    if (built_in == nullptr) {
        return nullptr;
    }
    Variable* variable = add_global(unit, declarator, input != nullptr ? StorageClass::Input : StorageClass::Output);
    unit.decorate(variable, spv::Decoration::BuiltIn, {number_in(unit, *built_in)});
    variable->flags |= VariableFlag::BuiltIn;
    if (input != nullptr && unit.options.profile.stage == Stage::Fragment &&
        declarator.type->holds.has(front::Holds::Integer)) {
        unit.decorate(variable, spv::Decoration::Flat);
    }
    return variable;
}

/// Null unless it is a global whose type, spelt in SPIR-V, is that of a descriptor.
Variable* add_spirv_descriptor(Unit& unit, const Declarator& declarator) {
    const Type* type = declarator.type->without_arrays();
    const bool is_descriptor = type->is(TypeKind::Image) || type->is(TypeKind::Sampler) ||
                               type->is(TypeKind::SampledImage) ||
                               type->opcode == spv::Op::TypeAccelerationStructureKHR;
    if (!is_descriptor || declarator.has({Modifier::Static, Modifier::GroupShared})) {
        return nullptr;
    }
    Variable* variable = add_global(unit, declarator, StorageClass::UniformConstant);
    variable->flags |= VariableFlag::ReadOnly;
    const char image_kind = type->image.storage ? 'u' : 't';
    unit.resources.all.push_back({.variable = variable,
                                  .kind = type->is(TypeKind::Sampler) ? 's' : image_kind,
                                  .attributes = declarator.attributes,
                                  .order = unit.resources.all.size(),
                                  .is_used = true});
    if (!declarator.registers.empty()) {
        unit.resources.all.back().place = declarator.registers[0];
    }
    return variable;
}

/// Null unless the declaration needs no variable of the usual kind, or cannot have one.
Expr* value_without_variable(Unit& unit, const Declarator& declarator) {
    const Type* type = declarator.type;
    if (type->is_error()) {
        return unit.tree.error();
    }
    if (type->without_arrays()->is(TypeKind::String)) {
        if (is_array(type) && !unit.rules.has_arrays_of_strings) {
            return unit.error("there can be no array of strings");
        }
        return declarator.initialiser != nullptr ? declarator.initialiser
                                                 : unit.tree.constant(type, unit.module.string(""));
    }
    Variable* variable = add_spirv_variable(unit, declarator);
    return variable != nullptr ? unit.tree.variable(variable) : nullptr;
}

bool is_uniform(const Unit& unit, const UniformBlock& block, const Declarator& declarator) {
    const bool is_constant = unit.rules.const_globals_are_constants && &block == &unit.resources.loose_uniforms &&
                             declarator.has(Modifier::Const) && !declarator.has(Modifier::Uniform) &&
                             !holds_resources(declarator.type) && declarator.attribute("vk::push_constant") == nullptr;
    return !is_constant && !declarator.has({Modifier::Static, Modifier::GroupShared});
}

/// `position` is that of its token, by which the copies of a function know it for the same variable.
Expr* declare_static_local(Unit& unit, const Declarator& declarator, size_t position, StatementList& statements) {
    front::TreeBuilder& tree = unit.tree;
    Routine& routine = unit.routine->original != nullptr ? *unit.routine->original : *unit.routine;
    auto local = std::ranges::lower_bound(routine.statics, position, {}, &StaticLocal::position);
    if (local == routine.statics.end() || local->position != position) {
        local = routine.statics.insert(local, {position, add_global(unit, declarator, StorageClass::Private)});
    }
    if (local->variable->type != declarator.type) {
        return unit.refuse("a static whose type differs between the calls of its function is not supported");
    }

    if (Expr* assignment = start_static(unit, local->variable, declarator.initialiser)) {
        if (local->is_initialised == nullptr) {
            local->is_initialised =
                unit.add_global("is_initialised", tree.types.boolean(), StorageClass::Private, declarator.loc);
            local->is_initialised->initialiser = unit.module.boolean(false);
        }
        Expr* is_set = tree.variable(local->is_initialised);
        Expr* once = tree.sequence({assignment, tree.assign(is_set, tree.boolean(true)), tree.nothing()});
        statements.push_back(tree.statement(tree.conditional(is_set, tree.nothing(), once)));
    }
    return tree.variable(local->variable);
}

Expr* refuse_unsized(Unit& unit, const Declarator& declarator) {
    return unit.error("the array '{}' needs a size", unit.text(declarator.name));
}

}  // namespace

Entity declare_global(Unit& unit, UniformBlock& block, const Declarator& declarator) {
    if (Variable* descriptor = add_spirv_descriptor(unit, declarator)) {
        return entity_for(declarator, unit.tree.variable(descriptor));
    }
    if (Expr* value = value_without_variable(unit, declarator)) {
        return entity_for(declarator, value);
    }
    if (const Attribute* id = declarator.attribute("vk::constant_id");
        id != nullptr && !unit.rules.has_direct3d_interface) {
        return entity_for(declarator, add_spec_constant(unit, declarator, *id));
    }
    if (is_uniform(unit, block, declarator)) {
        if (unit.rules.uniform_defaults_are_constants && declarator.initialiser != nullptr &&
            (!declarator.initialiser->is(ExprKind::Constant) || holds_resources(declarator.type))) {
            unit.error("the default of a uniform must be a constant");
        }
        if (unit.rules.refuses_half_globals && base_of(innermost(declarator.type)) == Base::Half &&
            (&block == &unit.resources.loose_uniforms || unit.rules.refuses_half_in_buffers)) {
            unit.error("before shader model 6, a global of type 'half' needs -Gec");
        }
        if (declarator.initialiser != nullptr && unit.rules.warns_of_uniform_defaults) {
            unit.context.diagnostics.warn("ignored-initializer", declarator.loc,
                                          "the initialiser of the uniform '{}' is ignored", unit.text(declarator.name));
        }
        return declare_uniform(unit, block, declarator);
    }

    if (declarator.type->is_unsized_array()) {
        return entity_for(declarator, refuse_unsized(unit, declarator));
    }
    if (declarator.has(Modifier::GroupShared)) {
        if (declarator.initialiser != nullptr) {
            unit.context.diagnostics.warning(declarator.loc, "the initialiser of a groupshared variable is ignored");
        }
        return entity_for(declarator, unit.tree.variable(add_global(unit, declarator, StorageClass::Workgroup)));
    }
    if (!declarator.has(Modifier::Static) && declarator.initialiser == nullptr) {
        unit.context.diagnostics.warning(declarator.loc, "the constant '{}' has no initialiser, so it is zero",
                                         unit.text(declarator.name));
    }
    if (is_named_constant(declarator)) {
        unit.resources.note_coherence(declarator);
        return entity_for(declarator, declarator.initialiser);
    }
    Variable* variable = add_global(unit, declarator, StorageClass::Private);
    if (Expr* assignment = start_static(unit, variable, declarator.initialiser)) {
        unit.initialisers.add(variable, assignment);
    }
    return entity_for(declarator, unit.tree.variable(variable));
}

Entity declare_local(Unit& unit, const Declarator& declarator, size_t position, StatementList& statements,
                     SmallVector<Variable*>* hoisted) {
    front::TreeBuilder& tree = unit.tree;
    Expr* initialiser = declarator.initialiser;
    if (Expr* value = value_without_variable(unit, declarator)) {
        return entity_for(declarator, value);
    }
    if (declarator.type->is_unsized_array()) {
        return entity_for(declarator, refuse_unsized(unit, declarator));
    }
    if (declarator.has({Modifier::Uniform, Modifier::Extern, Modifier::GroupShared}) || declarator.semantic) {
        unit.error("a local variable cannot be uniform, extern or groupshared, or have a semantic");
    }
    if (is_named_constant(declarator)) {
        unit.resources.note_coherence(declarator);
        return entity_for(declarator, initialiser);
    }

    if (declarator.has(Modifier::Static)) {
        return entity_for(declarator, declare_static_local(unit, declarator, position, statements));
    }

    if (initialiser == nullptr && declarator.has(Modifier::Const) && unit.rules.constants_need_initialisers) {
        unit.error("the constant '{}' needs an initialiser", unit.text(declarator.name));
    }
    if (initialiser != nullptr && object_of(declarator.type, ObjectKind::RayQuery) != nullptr) {
        // A query is a handle in Direct3D, so one that starts as another is that other.
        if (initialiser->is(ExprKind::Variable)) {
            return entity_for(declarator, initialiser);
        }
        initialiser = initialiser->is(ExprKind::Scratch) ? nullptr : initialiser;
    }
    if (initialiser != nullptr && declarator.type->holds.has(front::Holds::Opaque) &&
        instance_of(declarator.type) == nullptr) {
        return entity_for(declarator, unit.refuse("a '{}' cannot be copied", name_of(declarator.type)));
    }
    Variable* variable =
        describe(unit, unit.add_variable(unit.text(declarator.name), declarator.type, declarator.loc), declarator);
    note_copy_of_input(unit, variable, initialiser);
    if (initialiser == nullptr && unit.rules.faults_must_be_reached) {
        unit.unset_locals.insert(variable);
    }
    if (initialiser != nullptr && tree.is_known(initialiser)) {
        variable->initialiser = initialiser->value();
    }
    if (hoisted == nullptr) {
        statements.push_back(
            tree.arena.make(front::DeclareStmt{{front::StmtKind::Declare, declarator.loc}, variable, initialiser}));
    } else {
        hoisted->push_back(variable);
        if (initialiser != nullptr) {
            statements.push_back(tree.statement(tree.assign(tree.variable(variable), initialiser)));
        }
    }
    return entity_for(declarator, tree.variable(variable));
}

Entity writable_copy_of(Unit& unit, const Declarator& declarator, Entity global) {
    if (global.resources.empty() || declarator.has(Modifier::Const)) {
        return global;
    }
    Expr* copy = unit.tree.variable(add_global(unit, declarator, StorageClass::Private));
    unit.initialisers.add(copy->variable, store(unit, copy, global.value));
    std::ranges::for_each(global.resources, [](Resource* resource) { resource->is_used = true; });
    return entity_for(declarator, copy);
}

void define_static_member(Unit& unit, Entity& member, const Declarator& definition) {
    if (definition.initialiser == nullptr || !member.value->is(ExprKind::Variable)) {
        return;
    }
    if (Expr* assignment =
            start_static(unit, member.value->variable, convert(unit, definition.initialiser, member.value->type))) {
        unit.initialisers.add(member.value->variable, assignment);
    }
    if (is_named_constant(definition)) {
        member.value = definition.initialiser;
    }
}

}  // namespace sheen::hlsl
