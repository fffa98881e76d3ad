// Variables, functions, buffers, namespaces and aliases.

#include <charconv>

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/declare/resources.h"
#include "front/hlsl/parse/parser.h"

namespace sheen::hlsl {
namespace {

using enum TokenKind;

/// The number that follows `prefix`, if that is all of `text`.
std::optional<uint32_t> number_after(std::string_view prefix, std::string_view text) {
    uint32_t number = 0;
    if (!text.starts_with(prefix)) {
        return std::nullopt;
    }
    const auto [stop, error] = std::from_chars(text.begin() + prefix.size(), text.end(), number);
    return error == std::errc() && stop == text.end() ? std::optional(number) : std::nullopt;
}

/// 2 if a register for the profile `name`, such as `ps_5_0`, is for this very one; 1 if it is for its stage; else 0.
int closeness_of_profile(std::string_view name, const Profile& profile) {
    const bool is_exact = name.size() > 2;
    const std::optional<Profile> named = profile_named(is_exact ? std::string(name) : format_text("{}_6_0", name));
    if (!named || named->stage != profile.stage) {
        return 0;
    }
    return !is_exact ? 1 : named->major == profile.major && named->minor == profile.minor ? 2 : 0;
}

bool is_incomplete(const Type* type) {
    const Structure* structure = structure_of(innermost(type));
    return type->is(TypeKind::Void) || (structure != nullptr && !structure->is_complete);
}

}  // namespace

void Parser::parse_declaration(const Site& site) {
    const front::TokenStream::Nesting nesting(tokens_);
    if (tokens_.accept(Semicolon)) {
        return;
    }
    Attributes attributes = parse_attributes();
    tree_.loc = tokens_.loc();
    const bool is_at_top = site.owner == nullptr && site.statements == nullptr;
    switch (word_at().keyword) {
    case Keyword::Typedef:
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
        while (!tokens_.at(LeftBrace) && !tokens_.at(End)) {
            tokens_.advance();
        }
        return skip_balanced();
    case Keyword::Operator:
        return refuse("a conversion operator");
    default:
        break;
    }

    const bool defines_type = at(Keyword::Struct) || at(Keyword::Enum);
    const TypeSpec spec = parse_specifiers(attributes, site);
    if (!defines_type || !tokens_.accept(Semicolon)) {
        parse_declarators(spec, attributes, site);
    } else if (structure_of(spec.type) != nullptr && extension_of(spec.type)->name.empty()) {
        unit_.error("a struct without a name must declare a variable");
    }
}

void Parser::parse_declarators(TypeSpec spec, Attributes attributes, const Site& site) {
    do {
        Declarator declarator = begin_declarator(spec, attributes);
        Scope* qualifier = site.statements == nullptr && site.instance == nullptr ? parse_qualifier() : nullptr;
        declarator.name = parse_declared_name();
        if (site.instance != nullptr && tokens_.at(Less)) {
            skip_balanced();
        }
        if (tokens_.at(LeftParen) && site.statements == nullptr) {
            return parse_function(declarator, site, qualifier);
        }
        parse_variable(declarator, site, qualifier);
    } while (tokens_.accept(Comma));
    tokens_.expect(Semicolon);
}

Declarator Parser::begin_declarator(TypeSpec spec, Attributes attributes) {
    Declarator declarator{
        .loc = tokens_.loc(), .type = spec.type, .modifiers = spec.modifiers, .attributes = attributes};
    if (!declarator.has(matrix_orders) && is_row_major_here()) {
        declarator.modifiers |= Modifier::RowMajor;
    }
    return declarator;
}

/// The `A::B::` before a name that is defined outside its struct or namespace. Null if there is none.
Scope* Parser::parse_qualifier() {
    Scope* scope = nullptr;
    while (at_name() && tokens_.peek(1).kind == ColonColon) {
        const Entity* entity =
            scope != nullptr ? names_.find_in(scope, tokens_.peek().symbol) : names_.find(tokens_.peek().symbol);
        const ExtendedType* type =
            entity != nullptr && entity->type.type != nullptr ? extension_of(entity->type.type) : nullptr;
        scope = type != nullptr ? type->scope : entity != nullptr ? entity->inner : nullptr;
        if (scope == nullptr) {
            tokens_.fail_expecting("a struct or a namespace");
        }
        tokens_.advance();
        tokens_.advance();
    }
    return scope;
}

Symbol Parser::parse_declared_name() {
    if (!accept(Keyword::Operator)) {
        const Word word = word_at();
        const std::string_view text = unit_.text(tokens_.peek().symbol);
        const bool is_number = word.type != nullptr && is_numeric(word.type);
        const bool is_reserved = is_number ? unit_.follows_fxc() || numeric_of(word.type).shape == Shape::Scalar
                                           : text == "string" || (text == "String" && unit_.follows_fxc());
        if (is_reserved || (word.object_class != nullptr && word.object_class->kind == ObjectKind::ConstantBuffer)) {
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

/// Semantics, registers and offsets. Stops before the colon of a bit-field.
void Parser::parse_annotations(Declarator& declarator, bool may_be_bit_field) {
    SmallVector<ProfileRegister, 2> registers;
    const bool is_result = tokens_.position() > 0 && all_tokens_[tokens_.position() - 1].kind == RightParen;
    while (tokens_.at(Colon)) {
        const front::Token& next = tokens_.peek(1);
        const Entity* entity = may_be_bit_field && next.kind == Identifier ? names_.find(next.symbol) : nullptr;
        const bool is_width = entity != nullptr && entity->value != nullptr && tree_.integer_value(entity->value) &&
                              ir::is_integer(declarator.type->scalar);
        if (may_be_bit_field && (next.kind != Identifier || (is_width && unit_.has_2021_rules()))) {
            break;
        }
        tree_.loc = tokens_.advance().loc;

        if (accept(Keyword::PackOffset)) {
            declarator.pack_offset = parse_pack_offset();
        } else if (accept(Keyword::Register)) {
            tokens_.expect(LeftParen);
            const std::string_view first = unit_.text(tokens_.peek().symbol);
            const bool has_profile = tokens_.peek(1).kind == Comma &&
                                     (first.size() == 2 ? first[1] == 's' : first.find('_') != std::string_view::npos);
            if (has_profile) {
                tokens_.advance();
                tokens_.advance();
            }
            registers.push_back({has_profile ? first : "", parse_register()});
        } else if (const Symbol name = expect_name(); tokens_.at(LeftParen)) {
            skip_balanced();  // Which stages read or write a member of a ray's payload.
        } else if (std::exchange(declarator.semantic, name) && is_result && !unit_.follows_fxc()) {
            unit_.error("the result already has a semantic");
        }
    }
    if (!registers.empty()) {
        declarator.registers = choose_registers(registers);
    }
}

/// Before shader model 5.1, a register for the profile overrules one for its stage, and that one for any. Later the
/// profile means nothing: FXC takes the first of each kind, and DXC the last.
std::span<const Register> Parser::choose_registers(std::span<const ProfileRegister> given) {
    const Profile& profile = unit_.options.profile;
    const auto closeness = [&](const ProfileRegister& each) {
        return !profile.is_before(5, 1) ? 0
               : each.profile.empty()   ? 1
                                        : 2 * closeness_of_profile(each.profile, profile);
    };
    SmallVector<Register> chosen;
    for (const ProfileRegister& each : given) {
        bool is_overruled = profile.is_before(5, 1) && closeness(each) == 0;
        for (const ProfileRegister& other : given) {
            if (&other == &each || other.place.kind != each.place.kind) {
                continue;
            }
            if (&other < &each && other.profile == each.profile && other.place.number != each.place.number) {
                unit_.error("these registers contradict each other");
            }
            is_overruled = is_overruled || closeness(other) > closeness(each) ||
                           (closeness(other) == closeness(each) && (&other < &each) == unit_.follows_fxc());
        }
        if (!is_overruled) {
            chosen.push_back(each.place);
        }
    }
    return tree_.arena.copy(chosen);
}

/// DXC passes over a subscript, which FXC adds to the number.
Register Parser::parse_register() {
    Register place;
    const auto next_word = [&] {
        return unit_.follows_fxc() ? to_lower(unit_.text(expect_name())) : std::string(unit_.text(expect_name()));
    };
    std::string text = next_word();
    if (!text.starts_with("space")) {
        const std::optional<uint32_t> number = text.size() == 1 ? 0 : number_after(text.substr(0, 1), text);
        if (!number && !tokens_.has_failed()) {
            unit_.error("'{}' is not a register", text);
        }
        place = {to_lower(text)[0], number.value_or(0)};
        if (tokens_.accept(LeftBracket)) {
            const uint32_t offset =
                unit_.number_in({"register", tree_.loc, ExprList{convert(unit_, parse_expression(), Base::Int)}});
            place.number += unit_.follows_fxc() ? offset : 0;
            tokens_.expect(RightBracket);
        }
        text = tokens_.accept(Comma) ? next_word() : "";
    } else if (unit_.follows_fxc()) {
        unit_.error("a space needs a register before shader model 6");
    }
    place.space = number_after("space", text);
    if (!text.empty() && !place.space) {
        unit_.error("'{}' is not a register space", text);
    }
    tokens_.expect(RightParen);
    return place;
}

uint32_t Parser::parse_pack_offset() {
    tokens_.expect(LeftParen);
    const std::string text = to_lower(unit_.text(expect_name()));
    const std::optional<uint32_t> number = text == "c" ? 0 : number_after("c", text);
    const std::string_view name = tokens_.accept(Dot) ? unit_.text(expect_name()) : "x";
    const size_t component = name.size() == 1 ? std::string_view("xyzwrgba").find(name) : std::string_view::npos;
    if ((!number || component == std::string_view::npos) && !tokens_.has_failed()) {
        unit_.error("'packoffset' takes a constant register and perhaps one component, as in 'c1.y'");
    }
    tokens_.expect(RightParen);
    return number.value_or(0) * 16 + static_cast<uint32_t>(component % 4) * 4;
}

/// After the `=`. An array without a size, and `auto`, take their type from it.
Expr* Parser::parse_initialiser(Declarator& declarator) {
    const SourceLoc loc = tokens_.loc();
    Expr* value = nullptr;
    if (tokens_.at(LeftBrace)) {
        ExprList values;
        parse_initialiser_list(values);
        tree_.loc = loc;
        value = tokens_.has_failed() ? tree_.error() : initialise(unit_, declarator.type, values);
    } else {
        value = parse_assignment();
        tree_.loc = loc;
        if (declarator.has(Modifier::Auto) || (declarator.type->is_unsized_array() && is_array(value->type) &&
                                               value->type->element == declarator.type->element)) {
            value = is_resource(value->type) ? value : settle(unit_, value);
        } else {
            value = convert(unit_, value, declarator.type);
        }
    }
    if (!value->is_error() || declarator.type->is_unsized_array()) {
        declarator.type = value->type;
    }
    return value;
}

/// Inner braces mean nothing.
void Parser::parse_initialiser_list(ExprList& values) {
    const front::TokenStream::Nesting nesting(tokens_);
    tokens_.expect(LeftBrace);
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

void Parser::parse_variable(Declarator declarator, const Site& site, Scope* qualifier) {
    const bool is_member = site.owner != nullptr && !declarator.has(Modifier::Static);
    declarator.type = parse_dimensions(declarator.type);
    parse_annotations(declarator, is_member);
    const uint32_t bit_count = is_member && tokens_.accept(Colon) ? size_in(parse_conditional(), 64) : 0;

    // The annotations and state blocks of effects mean nothing to a shader.
    if (tokens_.at(Less) && site.block != nullptr) {
        skip_balanced();
    }
    const bool is_effect_object =
        site.block != nullptr && (is_resource(declarator.type) || declarator.type->is(TypeKind::String));
    if (is_effect_object && tokens_.at(Equal) && tokens_.peek(2).kind == Semicolon &&
        (unit_.follows_fxc() ? std::string(unit_.text(tokens_.peek(1).symbol)) == "NULL"
                             : to_lower(unit_.text(tokens_.peek(1).symbol)) == "null") &&
        (unit_.follows_fxc() || !is_resource(declarator.type))) {
        tokens_.advance();
        tokens_.advance();
    } else if (tokens_.accept(Equal) && !accept(Keyword::SamplerState)) {
        Scope* outer = std::exchange(names_.view.scope, qualifier != nullptr ? qualifier : names_.view.scope);
        declarator.initialiser = parse_initialiser(declarator);
        names_.view.scope = outer;
    } else if (tokens_.at(LeftBrace) && site.owner == nullptr) {
        skip_balanced();
    }
    if (tokens_.has_failed()) {
        return;
    }

    tree_.loc = declarator.loc;
    if (is_incomplete(declarator.type) || (declarator.has(Modifier::Auto) && declarator.initialiser == nullptr)) {
        declarator.type = unit_.error("'{}' needs a complete type", unit_.text(declarator.name))->type;
    }
    if (declarator.pack_offset && (site.block == nullptr || site.block == &unit_.loose_uniforms)) {
        unit_.error("'packoffset' is for the members of a cbuffer");
    }

    if (is_member) {
        add_member(*site.owner, declarator, bit_count);
    } else if (site.statements != nullptr) {
        declare(declare_local(unit_, declarator, *site.statements, case_variables_), site);
    } else if (Entity* member = qualifier != nullptr ? names_.find_in(qualifier, declarator.name) : nullptr;
               member != nullptr && member->value != nullptr) {
        define_static_member(unit_, *member, declarator);
    } else if (qualifier != nullptr) {
        unit_.error("there is no static member '{}'", unit_.text(declarator.name));
    } else {
        declare(declare_global(unit_, site.block != nullptr ? *site.block : unit_.loose_uniforms, declarator), site);
    }
}

void Parser::parse_function(Declarator result, const Site& site, Scope* qualifier) {
    const size_t position = tokens_.position();
    const Names::View outer =
        std::exchange(names_.view, qualifier != nullptr ? names_.view_from(qualifier) : names_.view);
    Routine& routine = unit_.routines.emplace_back(Routine{.scope = names_.view.scope,
                                                           .owner = result.has(Modifier::Static) ? nullptr : site.owner,
                                                           .is_instance = is_in_instance_});

    tokens_.expect(LeftParen);
    if (at(Keyword::Void) && tokens_.peek(1).kind == RightParen) {
        tokens_.advance();
    }
    while (!tokens_.at(RightParen) && !tokens_.at(End) && (routine.parameters.empty() || tokens_.accept(Comma))) {
        const Parameter& parameter = routine.parameters.emplace_back(parse_parameter());
        if (parameter.initialiser == nullptr && routine.parameters.size() > 1 &&
            (&parameter - 1)->initialiser != nullptr) {
            unit_.error_at(parameter.loc, "a parameter after one with a default needs a default too");
        }
    }
    tokens_.expect(RightParen);
    if (word_at().modifiers.has(Modifier::Const)) {
        tokens_.advance();
    }
    parse_annotations(result, false);
    if (result.has(Modifier::Auto) || result.type->is_unsized_array() || result.pack_offset ||
        result.type->holds.has(front::Holds::Opaque)) {
        refuse("a result of this kind");
    }
    routine.result = result;
    routine.is_instance =
        routine.is_instance || std::ranges::any_of(routine.parameters, &Type::is_unsized_array, &Parameter::type);
    if (const Attribute* size = result.attribute("numthreads");
        size != nullptr && !unit_.follows_fxc() &&
        !std::ranges::all_of(size->arguments, [](const Expr* each) { return each->is(ExprKind::Constant); })) {
        unit_.error_at(size->loc, "'numthreads' takes constants");
    }

    if (tokens_.at(LeftBrace)) {
        routine.body_position = tokens_.position();
        skip_balanced();
        routine.horizon = is_in_instance_ ? SIZE_MAX : tokens_.position();
    } else {
        tokens_.expect(Semicolon);
    }
    if (site.instance != nullptr) {
        *site.instance = {.kind = Entity::Kind::Function, .name = result.name, .loc = result.loc, .routine = &routine};
    } else if (!tokens_.has_failed()) {
        declare_function(routine, position, qualifier != nullptr);
    }
    names_.view = outer;
}

Parameter Parser::parse_parameter() {
    Attributes attributes;
    const TypeSpec spec = parse_specifiers(attributes, {});
    Parameter parameter{begin_declarator(spec, attributes)};
    if (at_name()) {
        parameter.name = expect_name();
    }
    parameter.type = parse_dimensions(parameter.type);
    parse_annotations(parameter, false);
    if (!parameter.has(Modifier::Out)) {
        parameter.modifiers |= Modifier::In;
    }
    if (tokens_.accept(Equal)) {
        if (tokens_.at(LeftBrace) && !unit_.follows_fxc() && !unit_.options.follows_glslang) {
            unit_.error_at(tokens_.loc(), "from shader model 6, a default argument cannot be a list in braces");
        }
        parameter.initialiser = parse_initialiser(parameter);
    }

    tree_.loc = parameter.loc;
    if (parameter.type->is_unsized_array() && is_resource(parameter.type->element)) {
        parameter.type = unit_.types.range(parameter.type->element, 0);
    } else if ((parameter.type->is_unsized_array() && unit_.follows_fxc()) || parameter.type->is(TypeKind::Void) ||
               innermost(parameter.type)->is(TypeKind::String) || parameter.has(Modifier::Auto)) {
        parameter.type = unit_
                             .error("a parameter cannot have the type '{}'",
                                    parameter.has(Modifier::Auto) ? "auto" : name_of(parameter.type))
                             ->type;
    }
    if (parameter.pack_offset ||
        (unit_.follows_fxc() && parameter.initialiser != nullptr && parameter.has(Modifier::Out))) {
        unit_.error("a parameter cannot have an offset, nor an output a default");
    }
    return parameter;
}

/// A second declaration is merged into the first, and left without a body.
void Parser::declare_function(Routine& routine, size_t position, bool must_exist) {
    const Declarator& result = routine.result;
    const auto are_alike = [](const Parameter& left, const Parameter& right) {
        return left.type == right.type && left.has(Modifier::Out) == right.has(Modifier::Out);
    };
    for (const Entity* entity = names_.find_in_current_scope(result.name); entity != nullptr;
         entity = entity->earlier) {
        Routine* first = entity->routine;
        if (first == nullptr || !std::ranges::equal(first->parameters, routine.parameters, are_alike)) {
            continue;
        }
        if ((first->body_position != 0 && routine.body_position != 0) || first->result.type != result.type) {
            unit_.context.diagnostics
                .error(result.loc, "'{}' is already {} with these parameters", unit_.text(result.name),
                       first->result.type != result.type ? "declared" : "defined")
                .note(first->result.loc, "it is here");
        } else if (routine.body_position != 0) {
            for (size_t index = 0; index < routine.parameters.size(); ++index) {
                Declarator& parameter = first->parameters[index];
                Expr* fallback = parameter.initialiser;
                parameter = routine.parameters[index];
                parameter.initialiser = fallback != nullptr ? fallback : parameter.initialiser;
            }
            const Attributes earlier = first->result.attributes;
            first->result = result;
            first->result.attributes = result.attributes.empty() || unit_.follows_fxc() ? earlier : result.attributes;
            first->body_position = routine.body_position;
            first->horizon = routine.horizon;
        }
        routine.body_position = 0;
        return;
    }
    if (must_exist) {
        unit_.error_at(result.loc, "no declaration matches this definition of '{}'", unit_.text(result.name));
    }
    unit_.declare({.kind = Entity::Kind::Function, .name = result.name, .loc = result.loc, .routine = &routine},
                  position);
}

void Parser::parse_typedef(Attributes attributes) {
    tokens_.advance();
    const TypeSpec spec = parse_specifiers(attributes, {});
    do {
        Entity alias{.kind = Entity::Kind::Type, .loc = tokens_.loc(), .type = spec};
        // Headers that several compilers share define names such as `uint32_t` for themselves.
        alias.name =
            word_at().type != nullptr && is_numeric(word_at().type) ? tokens_.advance().symbol : parse_declared_name();
        alias.type.type = parse_dimensions(spec.type);
        if (alias.type.type->is_unsized_array() && unit_.follows_fxc()) {
            unit_.error_at(alias.loc, "a typedef of an array needs a size");
        }
        declare(alias, {});
    } while (tokens_.accept(Comma));
    tokens_.expect(Semicolon);
}

void Parser::parse_using(const Site& site) {
    tokens_.advance();
    if (at_name() && tokens_.peek(1).kind == Equal) {
        Entity alias{.kind = Entity::Kind::Type, .name = tokens_.peek().symbol, .loc = tokens_.advance().loc};
        tokens_.advance();
        alias.type = try_type_name();
        if (alias.type.type == nullptr) {
            return tokens_.fail_expecting("a type");
        }
        declare(alias, site);
        return tokens_.expect(Semicolon);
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
        if (names_.view.is_in_block) {
            names_.view.scope = names_.add_scope(names_.view.scope);
        }
        names_.view.scope->imports.push_back(name.entity->inner);
    }
    tokens_.expect(Semicolon);
}

void Parser::parse_namespace() {
    tokens_.advance();
    Scope* outer = names_.view.scope;
    while (at_name()) {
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
        names_.view.scope = entity->inner;
        tokens_.accept(ColonColon);
    }
    tokens_.expect(LeftBrace);
    while (!tokens_.at(RightBrace) && !tokens_.at(End)) {
        parse_declaration({&unit_.loose_uniforms});
    }
    tokens_.expect(RightBrace);
    names_.view.scope = outer;
}

void Parser::parse_buffer(Attributes attributes) {
    UniformBlock block{.storage =
                           at(Keyword::TextureBuffer) ? spv::StorageClass::StorageBuffer : spv::StorageClass::Uniform};
    tokens_.advance();
    block.declarator = {.loc = tokens_.loc(), .attributes = attributes};
    block.declarator.name = at_name() ? expect_name() : unit_.context.symbols.intern("cbuffer");
    if (block.declarator.attribute("vk::shader_record_ext") != nullptr ||
        block.declarator.attribute("vk::shader_record_nv") != nullptr) {
        block.storage = spv::StorageClass::ShaderRecordBufferKHR;
    } else if (block.declarator.attribute("vk::push_constant") != nullptr) {
        block.storage = spv::StorageClass::PushConstant;
    }
    parse_annotations(block.declarator, false);
    if (tokens_.at(Less) && unit_.follows_fxc()) {
        skip_balanced();
    }

    tokens_.expect(LeftBrace);
    while (!tokens_.at(RightBrace) && !tokens_.at(End)) {
        parse_declaration({&block});
    }
    tokens_.expect(RightBrace);
    finish_block(unit_, block, false);
}

void Parser::parse_static_assert() {
    const SourceLoc loc = tokens_.advance().loc;
    const ExprList arguments = parse_arguments();
    const Expr* condition = arguments.empty() ? tree_.nothing() : convert_condition(unit_, arguments[0]);
    if (!condition->is_error() &&
        (arguments.empty() || !tree_.is_known(condition) || unit_.module[condition->value()].bits == 0)) {
        unit_.error_at(loc, "static assertion failed{}{}", arguments.size() > 1 ? ": " : "",
                       arguments.size() > 1 ? unit_.text_in({"static_assert", loc, arguments}, 1) : "");
    }
    tokens_.expect(Semicolon);
}

Entity* Parser::declare(const Entity& entity, const Site& site) {
    if (site.instance != nullptr) {
        return &(*site.instance = entity);
    }
    return tokens_.has_failed() ? tree_.arena.make(entity) : unit_.declare(entity, tokens_.position());
}

}  // namespace sheen::hlsl
