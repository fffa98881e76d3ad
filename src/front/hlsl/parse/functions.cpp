// The declarations of functions and methods. Their bodies are in statements.cpp.

#include "front/hlsl/check/modifiers.h"
#include "front/hlsl/parse/parser.h"

namespace sheen::hlsl {
namespace {

using enum TokenKind;

bool have_same_parameters(const Routine& first, const Routine& second) {
    constexpr Modifiers passing = {Modifier::Out, Modifier::GroupShared};
    return std::ranges::equal(first.parameters, second.parameters, [&](const Parameter& left, const Parameter& right) {
        return left.type == right.type && (left.modifiers & passing) == (right.modifiers & passing);
    });
}

}  // namespace

void Parser::parse_function(Declarator result, const Site& site, Scope* qualifier) {
    const size_t position = tokens_.position();
    const front::Override inside(names_.view, qualifier != nullptr
                                                  ? names_.view_from(scope_inside(qualifier), names_.view.horizon)
                                                  : names_.view);
    Routine& routine = unit_.routines.emplace_back(Routine{.scope = names_.view.scope,
                                                           .owner = result.has(Modifier::Static) ? nullptr : site.owner,
                                                           .position = position,
                                                           .is_instance = is_in_instance_});
    if (routine.scope->is_namespace && unit_.text(result.name).starts_with("operator")) {
        note_amendment();
    }

    tokens_.expect(LeftParen);
    if (at(Keyword::Void) && tokens_.peek(1).kind == RightParen) {
        tokens_.advance();
    }
    while (!tokens_.at(RightParen) && !tokens_.at(End) && (routine.parameters.empty() || tokens_.accept(Comma))) {
        const Parameter& parameter = routine.parameters.emplace_back(parse_parameter());
        if (!parameter.has_default() && routine.parameters.size() > 1 && (&parameter - 1)->has_default()) {
            unit_.error_at(parameter.loc, "a parameter after one with a default needs a default too");
        }
    }
    tokens_.expect(RightParen);
    if (word_at().modifiers.has(Modifier::Const)) {
        lacks_in_fxc(true, "const methods");
        tokens_.advance();
    }
    if (unit_.rules.results_have_dimensions) {
        result.type = parse_dimensions(result.type);
    }
    parse_annotations(result, false);

    // The signature of a template may name instances that no call ever needs whole.
    if (!is_in_instance_) {
        tree_.loc = result.loc;
        templates_.complete(result.type);
        for (const Parameter& parameter : routine.parameters) {
            templates_.complete(parameter.type);
        }
    }
    if (result.type->holds.has(front::Holds::Opaque) && result.attribute("vk::ext_instruction") == nullptr) {
        refuse(format_text("returning a '{}'", name_of(result.type)));
    } else if (result.has(Modifier::Auto) || result.type->is_unsized_array() || result.pack_offset) {
        refuse("a result of this kind");
    }
    tree_.loc = result.loc;
    check_modifiers(unit_, Declared::Function, result.modifiers, result.type);
    lacks_in_fxc(result.type->is(TypeKind::Void) && result.semantic, "semantics for a function that returns nothing");
    routine.result = result;
    routine.is_instance =
        routine.is_instance || std::ranges::any_of(routine.parameters, &Type::is_unsized_array, &Parameter::type);
    if (const Attribute* size = result.attribute("numthreads");
        size != nullptr && !unit_.rules.group_size_may_be_a_static &&
        !std::ranges::all_of(size->arguments, [](const Expr* each) { return each->is(ExprKind::Constant); })) {
        unit_.error_at(size->loc, "'numthreads' takes constants");
    }

    if (tokens_.at(LeftBrace) && site.statements == nullptr) {
        routine.body_position = tokens_.position();
        skip_balanced();
        routine.horizon = tokens_.position();
    } else {
        tokens_.expect(Semicolon);
    }
    if (site.instance != nullptr) {
        *site.instance = {.kind = Entity::Kind::Function, .name = result.name, .loc = result.loc, .routine = &routine};
    } else if (site.statements != nullptr) {
        declare_function_in_block(routine);
    } else if (!tokens_.has_failed()) {
        declare_function(routine, position, site, qualifier);
    }
}

Parameter Parser::parse_parameter() {
    Attributes attributes;
    const TypeSpec spec = parse_specifiers(attributes);
    Parameter parameter{begin_declarator(spec, attributes)};
    lacks_in_fxc(!at_name(), "parameters without a name");
    lacks_in_fxc(!attributes.empty(), "attributes on a parameter");
    check_modifiers(unit_, Declared::Parameter, spec.modifiers, spec.type);
    if (at_name()) {
        parameter.name = expect_name();
    }
    parameter.type = parse_dimensions(parameter.type);
    parse_annotations(parameter, false);
    if (!parameter.has(Modifier::Out)) {
        parameter.modifiers |= Modifier::In;
    }
    if (is_in_instance_ && !parameter.type->is_unsized_array() && tokens_.accept(Equal)) {
        parameter.default_position = tokens_.position();
        parameter.default_scope = names_.view.scope;
        tokens_.resume(outline_.end_of_parameter(tokens_.position()));
    } else if (tokens_.accept(Equal)) {
        parameter.initialiser = parse_default(parameter);
    }

    tree_.loc = parameter.loc;
    if (parameter.type->is_unsized_array() && is_resource(parameter.type->element)) {
        parameter.type = unit_.types.range(parameter.type->element, 0);
    } else if ((parameter.type->is_unsized_array() && !unit_.rules.has_unsized_array_parameters) ||
               parameter.type->is(TypeKind::Void) || innermost(parameter.type)->is(TypeKind::String) ||
               parameter.has(Modifier::Auto)) {
        const std::string spelling = parameter.has(Modifier::Auto) ? "auto" : name_of(parameter.type);
        parameter.type = unit_.error("a parameter cannot have the type '{}'", spelling)->type;
    }
    if (parameter.has(Modifier::GroupShared) && (parameter.has(Modifier::Out) || parameter.has_default())) {
        unit_.error("a groupshared parameter cannot be 'out' or 'inout', or have a default");
    }
    if (parameter.pack_offset ||
        (!unit_.rules.outputs_may_have_defaults && parameter.initialiser != nullptr && parameter.has(Modifier::Out))) {
        unit_.error("a parameter cannot have an offset, nor an output a default");
    }
    return parameter;
}

Expr* Parser::parse_default(Parameter& parameter) {
    if (tokens_.at(LeftBrace) && !unit_.rules.defaults_may_be_lists) {
        unit_.error_at(tokens_.loc(), "from shader model 6, a default argument cannot be a list in braces");
    }
    Expr* value = parse_initialiser(parameter);
    lacks_in_fxc(!value->is(ExprKind::Constant) && !value->is_error(), "default arguments that are not constants");
    return value;
}

/// A second declaration is merged into the first, and left without a body.
void Parser::declare_function(Routine& routine, size_t position, const Site& site, Scope* qualifier) {
    const Declarator& result = routine.result;
    const Entity* entity = qualifier != nullptr ? names_.find_declared_in(qualifier, result.name)
                                                : names_.find_in_current_scope(result.name);
    while (entity != nullptr && (entity->routine == nullptr || !have_same_parameters(*entity->routine, routine))) {
        entity = entity->earlier;
    }
    if (entity == nullptr) {
        if (qualifier != nullptr) {
            unit_.error_at(result.loc, "no declaration matches this definition of '{}'", unit_.text(result.name));
        }
        unit_.declare({.kind = Entity::Kind::Function, .name = result.name, .loc = result.loc, .routine = &routine},
                      position);
        return;
    }

    Routine& first = *entity->routine;
    lacks_in_fxc(std::ranges::any_of(routine.parameters, &Parameter::has_default),
                 "default arguments after a function's first declaration");
    const bool is_defined_twice = first.body_position != 0 && routine.body_position != 0 && !site.replaces_definition;
    if (is_defined_twice || first.result.type != result.type) {
        unit_.context.diagnostics
            .error(result.loc, "'{}' is already {} with these parameters", unit_.text(result.name),
                   first.result.type != result.type ? "declared" : "defined")
            .note(first.result.loc, "it is here");
    } else if (routine.body_position != 0) {
        if (unit_.rules.first_declaration_gives_attributes) {
            routine.result.attributes = {};
        }
        first.take_definition(routine);
    }
    routine.body_position = 0;
}

/// It names a function of the namespace around, which may be declared only later.
void Parser::declare_function_in_block(const Routine& routine) {
    const Scope* scope = names_.view.scope;
    while (!scope->is_namespace) {
        scope = scope->parent;
    }
    const front::Override everything(names_.view.horizon, SIZE_MAX);
    unit_.latest_amendment = SIZE_MAX;
    const Entity* entity = names_.find_declared_in(scope, routine.result.name);
    while (entity != nullptr && (entity->routine == nullptr || !have_same_parameters(*entity->routine, routine))) {
        entity = entity->earlier;
    }
    if (entity != nullptr && entity->routine->result.type != routine.result.type) {
        unit_.error_at(routine.result.loc, "'{}' is declared elsewhere with another result", unit_.text(entity->name));
    }
    Routine* known = entity != nullptr ? entity->routine : &unit_.routines.emplace_back(routine);
    declare({.kind = Entity::Kind::Function, .name = routine.result.name, .loc = routine.result.loc, .routine = known},
            {});
}

}  // namespace sheen::hlsl
