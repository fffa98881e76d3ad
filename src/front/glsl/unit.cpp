#include "front/glsl/unit.h"

#include "front/glsl/builtins/legacy.h"
#include "front/glsl/builtins/variables.h"

namespace sheen::glsl {

Unit::Unit(std::span<const front::Token> all_tokens, Language& shader_language, const Options& shader_options,
           front::Context& shader_context, front::TreeBuilder& stage_tree, front::Program& stage_program)
    : options(shader_options),
      context(shader_context),
      module(stage_tree.module),
      language(shader_language),
      tokens(all_tokens, context),
      tree(stage_tree),
      types(tree.types),
      words(language, context.symbols, types),
      program(stage_program) {}

Entity* Unit::find(Symbol name) {
    Entity* entity = scopes.find(name);
    if (entity != nullptr || !text(name).starts_with("gl_")) {
        return entity;
    }
    entity = declare_built_in_variable(*this, name);
    return entity != nullptr ? entity : declare_legacy_name(*this, name);
}

void Unit::declare(Name name, Entity entity) {
    check_name_is_free_to_use(name);
    if (const Entity* earlier = scopes.find_in_current_scope(name.symbol);
        earlier != nullptr && !may_share_name(*earlier, entity.kind)) {
        error(name.loc, "'{}' is already declared in this scope", text(name.symbol))
            .note(earlier->loc, "declared here");
        return;
    }
    entity.loc = name.loc;
    scopes.declare(name.symbol, entity);
}

bool Unit::may_share_name(const Entity& earlier, Entity::Kind kind) const {
    using Kinds = Flags<Entity::Kind>;
    return language.version() == 110 && scopes.is_global() && earlier.hidden == nullptr &&
           Kinds{earlier.kind, kind} == Kinds{Entity::Kind::Variable, Entity::Kind::Function};
}

void Unit::check_name_is_free_to_use(Name name) {
    if (text(name.symbol).starts_with("gl_") && !language.has(Extension::EXT_spirv_intrinsics)) {
        error(name.loc, "'{}' cannot be declared: names that begin with 'gl_' are reserved", text(name.symbol));
    }
}

Expr* Unit::use(Variable* variable) {
    variable->flags |= VariableFlag::Used;
    if (variable->is_global() && (options.auto_bind_uniforms || options.opengl_rules)) {
        (function != nullptr ? function->globals_used : interface.used_by_initialisers).push_back(variable);
    }
    return tree.variable(variable);
}

void Unit::set_default_precision(const Type* type, Precision precision, SourceLoc loc) {
    if (precision_class(type) == type) {
        default_precisions_.push_back({type, precision});
    } else if (!type->is_error()) {
        error(loc, "a default precision is for float, int or an opaque type, not for '{}'", name_of(type));
    }
}

Precision Unit::precision_of(const Type* type, Precision declared, SourceLoc loc) {
    const Type* key = precision_class(type->without_arrays());
    if (key == nullptr) {
        if (declared != Precision::None && !type->is_error()) {
            error(loc, "'{}' cannot have a precision qualifier", name_of(type));
        }
        return Precision::None;
    }

    // Desktop OpenGL accepts the qualifiers but gives them no meaning.
    if (!language.is_es() && !language.is_vulkan()) {
        return Precision::High;
    }
    if (declared != Precision::None) {
        return declared;
    }
    for (auto entry = default_precisions_.rbegin(); entry != default_precisions_.rend(); ++entry) {
        if (entry->type == key) {
            return entry->precision;
        }
    }

    const Precision initial = initial_precision(key);
    if (initial == Precision::None) {
        error(loc, "'{}' has no default precision here: give it one, or write 'precision mediump {};'", name_of(type),
              name_of(key));
        set_default_precision(key, Precision::Medium, loc);
    }
    return initial;
}

const Type* Unit::precision_class(const Type* type) {
    if (type->is_numeric()) {
        return ir::bit_width(type->scalar) != 32 ? nullptr
                                                 : types.scalar(ir::is_float(type->scalar) ? Scalar::F32 : Scalar::I32);
    }
    const bool is_opaque = type->is(TypeKind::Image) || type->is(TypeKind::Sampler) ||
                           type->is(TypeKind::SampledImage) || type->is(TypeKind::AtomicCounter);
    return is_opaque ? type : nullptr;
}

/// GLSL ES 3.20, section 4.7.4.
Precision Unit::initial_precision(const Type* type) const {
    if (!language.is_es() || type->is(TypeKind::AtomicCounter)) {
        return Precision::High;
    }
    if (type->is_numeric()) {
        if (language.stage() != Stage::Fragment) {
            return Precision::High;
        }
        return type->scalar == Scalar::I32 ? Precision::Medium : Precision::None;
    }

    const ir::ImageShape& shape = type->image;
    const bool is_plain = type->scalar == Scalar::F32 && !shape.arrayed && !shape.multisampled && !shape.storage &&
                          (shape.depth == 0 || type->is(TypeKind::Sampler));
    return is_plain && (shape.dim == spv::Dim::Dim2D || shape.dim == spv::Dim::Cube) ? Precision::Low : Precision::None;
}

}  // namespace sheen::glsl
