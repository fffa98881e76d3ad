// Variables, buffers, namespaces and aliases.

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/check/modifiers.h"
#include "front/hlsl/parse/parser.h"

namespace sheen::hlsl {

using enum TokenKind;

void Parser::parse_declaration(const Site& site) {
    const front::TokenStream::Nesting nesting(tokens_);
    if (tokens_.accept(Semicolon)) {
        return lacks_in_fxc(site.owner != nullptr, "empty members");
    }
    Attributes attributes = parse_attributes();
    if (unit_.rules.has_effect_spellings && outline_.word(tokens_.position() + 1).keyword == Keyword::ConstantBuffer &&
        unit_.text(tokens_.peek().symbol) == "single") {
        const Entity* rival = names_.find(tokens_.advance().symbol);
        lacks_in_fxc(rival != nullptr && rival->type.type != nullptr, "buffers that follow the name of a type");
    }
    tree_.loc = tokens_.loc();
    const bool is_at_top = site.owner == nullptr && site.statements == nullptr;
    switch (word_at().keyword) {
    case Keyword::Typedef:
        lacks_in_fxc(site.owner != nullptr, "typedefs in a struct");
        return parse_typedef(attributes);
    case Keyword::Using:
        return parse_using(site);
    case Keyword::StaticAssert:
        return parse_static_assert();
    case Keyword::Template:
        return site.statements == nullptr && site.instance == nullptr ? parse_template(site)
                                                                      : refuse("a template here");
    case Keyword::Namespace:
        return is_at_top ? parse_namespace() : tokens_.fail_expecting("a declaration");
    case Keyword::ConstantBuffer:
    case Keyword::TextureBuffer:
        return is_at_top ? parse_buffer(attributes) : tokens_.fail_expecting("a declaration");
    case Keyword::Access:
        tokens_.advance();
        return tokens_.expect(Colon);
    case Keyword::Technique:
        if (!unit_.rules.has_fxc_grammar) {
            unit_.warn("effects-syntax", "a technique is ignored");
        }
        return parse_technique();
    case Keyword::Operator:
        return refuse("a conversion operator");
    default:
        break;
    }

    const bool defines_type = at(Keyword::Struct) || at(Keyword::Enum);
    const TypeSpec spec = parse_specifiers(attributes);
    if (!defines_type || !tokens_.accept(Semicolon)) {
        parse_declarators(spec, attributes, site);
    } else if (structure_of(spec.type) != nullptr && extension_of(spec.type)->name.empty()) {
        unit_.error("a struct without a name must declare a variable");
    } else {
        lacks_in_fxc(!is_complete(spec.type), "structs that are declared before they are defined");
        lacks_in_fxc(!attributes.empty() && site.statements == nullptr, "attributes on a struct");
    }
}

void Parser::parse_declarators(TypeSpec spec, Attributes attributes, const Site& site) {
    const size_t first = tokens_.position();
    do {
        const bool is_first = tokens_.position() == first;
        Declarator declarator = begin_declarator(spec, attributes);
        if (site.owner != nullptr && site.instance == nullptr && tokens_.at(Colon)) {
            parse_padding(*site.owner, declarator);
            continue;
        }
        Scope* qualifier = site.statements == nullptr ? parse_qualifier() : nullptr;
        declarator.name = parse_declared_name();
        if (site.instance != nullptr) {
            // The scope of an instance lies inside that of its qualifier already.
            qualifier = nullptr;
            if (tokens_.at(Less)) {
                tokens_.resume(outline_.past_brackets(tokens_.position()));
            }
        }
        if (tokens_.at(LeftParen)) {
            lacks_in_fxc(!is_first || site.statements != nullptr, "declarations of functions in such a place");
            return parse_function(declarator, site, qualifier);
        }
        lacks_in_fxc(!attributes.empty() && site.statements == nullptr, "attributes on a variable");
        parse_variable(declarator, site, qualifier);
    } while (tokens_.accept(Comma));
    tokens_.expect(Semicolon);
}

Declarator Parser::begin_declarator(TypeSpec spec, Attributes attributes) {
    Declarator declarator{.loc = tokens_.loc(),
                          .type = spec.type,
                          .modifiers = spec.modifiers,
                          .attributes = attributes,
                          .spelling = spec.spelling};
    if (!declarator.has(matrix_orders) && is_row_major_here()) {
        declarator.modifiers |= Modifier::RowMajor;
    }
    return declarator;
}

/// The `A::B::` before a name that is defined outside its struct or namespace. Null if there is none.
Scope* Parser::parse_qualifier() {
    Scope* scope = nullptr;
    while (at_name()) {
        const size_t next = tokens_.position() + 1;
        const Symbol symbol = tokens_.peek().symbol;
        const Entity* entity = nullptr;
        if (outline_.is(next, Less)) {
            entity = scope != nullptr ? names_.find_in(scope, symbol) : names_.find(symbol);
        }
        const bool has_arguments = entity != nullptr && entity->named_template() != nullptr;
        if (!outline_.is(has_arguments ? outline_.past_brackets(next) : next, ColonColon)) {
            break;
        }

        Name name{.symbol = symbol, .loc = tokens_.advance().loc, .qualifier = scope};
        resolve_name(name);
        if ((scope = scope_named(name)) == nullptr) {
            tokens_.fail();
        }
        tokens_.advance();
    }
    return scope;
}

/// From where a definition outside its struct sees names. That of a template's member has its own for the arguments.
Scope* Parser::scope_inside(Scope* qualifier) const {
    return names_.view.scope->parent == qualifier && names_.view.scope->holds_template_arguments ? names_.view.scope
                                                                                                 : qualifier;
}

Symbol Parser::parse_declared_name() {
    if (!accept(Keyword::Operator)) {
        if (word_at().is_reserved_type) {
            tokens_.fail_expecting("a name");
        }
        return expect_name();
    }
    const TokenKind kind = tokens_.peek().kind;
    if (spelling_of(kind).empty()) {
        refuse("a conversion operator");
    }
    std::string name = format_text("operator{}", spelling_of(tokens_.advance().kind));
    if (kind == LeftParen || kind == LeftBracket) {
        name += spelling_of(tokens_.peek().kind);
        tokens_.expect(kind == LeftParen ? RightParen : RightBracket);
    }
    return unit_.context.symbols.intern(name);
}

/// After the `=`. An array without a size, and `auto`, take their type from it.
Expr* Parser::parse_initialiser(Declarator& declarator) {
    const SourceLoc loc = tokens_.loc();
    Expr* value = nullptr;
    if (tokens_.at(LeftBrace)) {
        ExprList values;
        const uint32_t earlier_count = effect_operand_count_;
        parse_initialiser_list(values);
        tree_.loc = loc;
        if (effect_operand_count_ != earlier_count && is_numeric(declarator.type)) {
            return nullptr;  // FXC drops a default that it cannot convert.
        }
        value = tokens_.has_failed() ? tree_.error() : initialise(unit_, declarator.type, values);
    } else {
        value = parse_assignment();
        tree_.loc = loc;
        if (declarator.has(Modifier::Auto) || (declarator.type->is_unsized_array() && is_array(value->type) &&
                                               value->type->element == declarator.type->element)) {
            value = is_resource(value->type) ? value : settle(unit_, value);
        } else {
            value = convert_implicitly(unit_, value, declarator.type);
        }
    }
    if (!value->is_error() || declarator.type->is_unsized_array()) {
        declarator.type = value->type;
    }
    return value;
}

/// What a local's name means in its own initialiser, or null if that is not supported. The initialiser overwrites
/// whatever it stores there itself, so another variable can stand in.
Expr* Parser::initialised_local() {
    const Declarator& local = *initialised_.declarator;
    if (initialised_.statements == nullptr || local.has({Modifier::Static, Modifier::Auto}) ||
        !is_complete(local.type) || holds_resources(local.type) ||
        local.type->holds.has({front::Holds::UnsizedArray, front::Holds::Opaque}) ||
        innermost(local.type)->is(TypeKind::String)) {
        return nullptr;
    }
    if (initialised_.stand_in == nullptr) {
        initialised_.stand_in = unit_.add_variable(unit_.text(local.name), local.type, local.loc);
        initialised_.statements->push_back(
            tree_.arena.make(front::DeclareStmt{{front::StmtKind::Declare, local.loc}, initialised_.stand_in}));
    }
    return local.type->is_error() ? tree_.error() : tree_.variable(initialised_.stand_in);
}

/// Inner braces mean nothing.
void Parser::parse_initialiser_list(ExprList& values) {
    const front::TokenStream::Nesting nesting(tokens_);
    tokens_.expect(LeftBrace);
    lacks_in_fxc(tokens_.at(RightBrace), "empty lists");
    while (!tokens_.at(RightBrace) && !tokens_.at(End)) {
        if (tokens_.at(LeftBrace)) {
            parse_initialiser_list(values);
        } else {
            values.push_back(parse_assignment());
        }
        if (!tokens_.accept(Comma)) {
            break;
        }
    }
    tokens_.expect(RightBrace);
}

/// What may follow a variable's semantics: an effect's annotations, and then its initialiser or its state.
void Parser::parse_value_of_variable(Declarator& declarator, const Site& site, Scope* qualifier) {
    if (tokens_.at(Less) && site.block != nullptr) {
        parse_effect_annotations();
    }
    if (tokens_.at(LeftBrace) && site.owner == nullptr) {
        return parse_state_blocks(declarator);
    }
    if (!tokens_.accept(Equal)) {
        return;
    }

    const bool is_effect_object =
        site.block != nullptr && (is_resource(declarator.type) || declarator.type->is(TypeKind::String));
    const std::string_view next = tokens_.at(Identifier) ? unit_.text(tokens_.peek().symbol) : "";
    const bool is_null =
        unit_.rules.resources_may_be_null ? next == "NULL" : to_lower(next) == "null" && !is_resource(declarator.type);
    if (is_effect_object && is_null && tokens_.peek(1).kind == Semicolon) {
        tokens_.advance();
        return;
    }
    if (!unit_.rules.has_fxc_grammar && site.block != nullptr && accept(Keyword::SamplerState)) {
        return tokens_.at(LeftBrace) ? skip_balanced() : tokens_.expect(LeftBrace);
    }

    const front::Override in_scope(names_.view.scope,
                                   qualifier != nullptr ? scope_inside(qualifier) : names_.view.scope);
    const front::Override in_initialiser(initialised_, Initialised{&declarator, site.statements});
    const uint32_t earlier_count = effect_operand_count_;
    declarator.initialiser = parse_initialiser(declarator);
    if (effect_operand_count_ != earlier_count) {
        declarator.initialiser = nullptr;
    }
}

void Parser::parse_variable(Declarator declarator, const Site& site, Scope* qualifier) {
    const bool is_member = site.owner != nullptr && !declarator.has(Modifier::Static);
    tree_.loc = declarator.loc;
    declarator.type = parse_dimensions(templates_.complete(declarator.type));
    parse_annotations(declarator, is_member);
    lacks_in_fxc(tokens_.at(Colon), "bit-fields");
    const uint32_t bit_count = is_member && tokens_.accept(Colon) ? size_in(parse_conditional(), 64) : 0;
    parse_value_of_variable(declarator, site, qualifier);
    if (tokens_.has_failed()) {
        return;
    }

    tree_.loc = declarator.loc;
    if (!is_complete(declarator.type) || (declarator.has(Modifier::Auto) && declarator.initialiser == nullptr)) {
        declarator.type = unit_.error("'{}' needs a complete type", unit_.text(declarator.name))->type;
    }
    const Declared outside_struct = site.statements != nullptr ? Declared::Local : Declared::Global;
    check_modifiers(unit_, site.owner != nullptr ? Declared::Member : outside_struct, declarator.modifiers,
                    declarator.type);
    lacks_in_fxc(site.block == nullptr && !declarator.registers.empty(), "registers for locals and members");
    if (declarator.pack_offset && (site.block == nullptr || site.block == &unit_.resources.loose_uniforms)) {
        unit_.error("'packoffset' is for the members of a cbuffer");
    }

    if (is_member) {
        return add_member(*site.owner, declarator, bit_count);
    }
    state_requirements(unit_, declarator.type);
    if (site.statements != nullptr) {
        declare(declare_local(unit_, declarator, tokens_.position(), *site.statements, case_variables_), site);
    } else if (Entity* member = qualifier != nullptr ? names_.find_in(qualifier, declarator.name) : nullptr;
               member != nullptr && member->value != nullptr) {
        note_amendment();
        define_static_member(unit_, *member, declarator);
    } else if (qualifier != nullptr) {
        unit_.error("there is no static member '{}'", unit_.text(declarator.name));
    } else {
        const Entity global =
            declare_global(unit_, site.block != nullptr ? *site.block : unit_.resources.loose_uniforms, declarator);
        const bool is_written = unit_.rules.uniforms_may_be_written && outline_.may_assign_to(declarator.name);
        declare(is_written ? writable_copy_of(unit_, declarator, global) : global, site);
    }
}

void Parser::parse_typedef(Attributes attributes) {
    tokens_.advance();
    const TypeSpec spec = parse_specifiers(attributes);
    check_modifiers(unit_, Declared::Type, spec.modifiers, spec.type);
    do {
        Entity alias{.kind = Entity::Kind::Type, .loc = tokens_.loc(), .type = spec};
        // Headers that several compilers share define names such as `uint32_t` for themselves.
        alias.name =
            word_at().type != nullptr && is_numeric(word_at().type) ? tokens_.advance().symbol : parse_declared_name();
        alias.type = as_alias({parse_dimensions(spec.type), spec.modifiers}, attributes);
        if (alias.type.type->is_unsized_array() && unit_.rules.array_typedefs_need_sizes) {
            unit_.error_at(alias.loc, "a typedef of an array needs a size");
        }
        declare(alias, {});
    } while (tokens_.accept(Comma));
    tokens_.expect(Semicolon);
}

void Parser::parse_using(const Site& site) {
    tokens_.advance();
    if (at_name() && (tokens_.peek(1).kind == Equal || tokens_.peek(1).kind == LeftBracket)) {
        Entity alias{.kind = Entity::Kind::Type, .name = tokens_.peek().symbol, .loc = tokens_.advance().loc};
        Attributes attributes = parse_attributes();
        tokens_.expect(Equal);
        alias.type = as_alias(finish_type_name(parse_specifiers(attributes)), attributes);
        declare(alias, site);
        return tokens_.expect(Semicolon);
    }

    if (!names_.view.is_in_block) {
        note_amendment();
    }
    const bool imports_all = accept(Keyword::Namespace);
    const Name name = parse_name();
    if (name.entity == nullptr || imports_all != (name.entity->kind == Entity::Kind::Namespace)) {
        return tokens_.fail_expecting(imports_all ? "the name of a namespace" : "a name that is declared");
    }
    if (!imports_all) {
        for (const Entity* entity = name.entity; entity != nullptr;
             entity = entity->is_callable() ? entity->earlier : nullptr) {
            if (entity->kind != Entity::Kind::Member) {
                names_.declare(*entity, tokens_.position());
            }
        }
    } else {
        if (names_.view.is_in_block && can_nest_scope()) {
            names_.view.scope = names_.add_scope(names_.view.scope);
        }
        names_.add_import(names_.view.scope, name.entity->inner);
    }
    tokens_.expect(Semicolon);
}

/// Each name is sought in all the scopes around it.
bool Parser::can_nest_scope() {
    constexpr uint32_t max_depth = 255;
    if (names_.view.scope->depth >= max_depth) {
        unit_.error_at(tokens_.loc(), "namespaces are nested or used more than {} deep", max_depth);
        tokens_.fail();
    }
    return !tokens_.has_failed();
}

void Parser::parse_namespace() {
    tokens_.advance();
    Scope* outer = names_.view.scope;
    lacks_in_fxc(!at_name(), "namespaces without a name");
    while (at_name() && can_nest_scope()) {
        const SourceLoc loc = tokens_.loc();
        const Symbol name = expect_name();
        const Entity* entity = names_.find_in_current_scope(name);
        if (entity == nullptr || entity->kind != Entity::Kind::Namespace) {
            entity = declare({.kind = Entity::Kind::Namespace,
                              .name = name,
                              .loc = loc,
                              .inner = names_.add_scope(names_.view.scope, true)},
                             {});
        }
        entity->inner->name = name;
        names_.view.scope = entity->inner;
        names_.has_namespaces = true;
        tokens_.accept(ColonColon);
    }
    tokens_.expect(LeftBrace);
    while (!tokens_.at(RightBrace) && !tokens_.at(End)) {
        parse_declaration({&unit_.resources.loose_uniforms});
    }
    tokens_.expect(RightBrace);
    names_.view.scope = outer;
}

void Parser::parse_buffer(Attributes attributes) {
    UniformBlock block{.storage =
                           at(Keyword::TextureBuffer) ? spv::StorageClass::StorageBuffer : spv::StorageClass::Uniform};
    tokens_.advance();
    block.declarator = {.loc = tokens_.loc(), .attributes = attributes};
    lacks_in_fxc(!at_name(), "buffers without a name");
    block.declarator.name = at_name() ? expect_name() : unit_.context.symbols.intern("cbuffer");
    if (block.declarator.attribute("vk::shader_record_ext") != nullptr ||
        block.declarator.attribute("vk::shader_record_nv") != nullptr) {
        block.storage = spv::StorageClass::ShaderRecordBufferKHR;
    } else if (block.declarator.attribute("vk::push_constant") != nullptr) {
        block.storage = spv::StorageClass::PushConstant;
    }
    parse_annotations(block.declarator, false);
    if (tokens_.at(Less) && unit_.rules.buffers_have_annotations) {
        parse_effect_annotations();
    }
    lacks_in_fxc(block.declarator.pack_offset.has_value(), "'packoffset' for a whole buffer");

    tokens_.expect(LeftBrace);
    while (!tokens_.at(RightBrace) && !tokens_.at(End)) {
        parse_declaration({&block});
    }
    tokens_.expect(RightBrace);
    finish_block(unit_, block);
}

void Parser::parse_static_assert() {
    const SourceLoc loc = tokens_.advance().loc;
    const ExprList arguments = parse_arguments();
    const Expr* condition = arguments.empty() ? tree_.nothing() : convert_condition(unit_, arguments[0]);
    if (!condition->is_error() &&
        (arguments.empty() || !tree_.is_known(condition) || unit_.module[condition->value()].bits == 0)) {
        unit_.error_at(loc, "static assertion failed{}{}", arguments.size() > 1 ? ": " : "",
                       arguments.size() > 1 ? text_in(unit_, {"static_assert", loc, arguments}, 1) : "");
    }
    tokens_.expect(Semicolon);
}

Entity* Parser::declare(const Entity& entity, const Site& site) {
    if (site.instance != nullptr) {
        return &(*site.instance = entity);
    }
    const Word& word = words_[entity.name];
    const bool is_global = !names_.view.is_in_block && names_.view.scope == names_.global_scope();
    if (unit_.rules.numeric_type_names_are_global && is_global && word.type != nullptr && is_numeric(word.type) &&
        to_lower(unit_.text(entity.name)) == unit_.text(entity.name)) {
        unit_.error_at(entity.loc, "'{}' is already declared, as a type", unit_.text(entity.name));
    }
    return tokens_.has_failed() ? tree_.arena.make(entity) : unit_.declare(entity, tokens_.position());
}

}  // namespace sheen::hlsl
