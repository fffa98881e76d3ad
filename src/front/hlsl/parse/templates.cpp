// The grammar of templates. A declaration is only surveyed here, for its kind, its name and its extent.

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/parse/parser.h"

namespace sheen::hlsl {

using enum TokenKind;

void Parser::parse_template(const Site& site) {
    note_amendment();
    const SourceLoc loc = tokens_.advance().loc;
    if (!unit_.rules.has_templates) {
        unit_.error_at(loc, "templates need HLSL 2021");
    }
    Template& pattern = templates_.add({.loc = loc, .scope = names_.view.scope, .owner = site.owner});
    if (!tokens_.at(Less)) {
        // Instances are made when they are used, so asking for one changes nothing.
        return survey_template(pattern);
    }
    parse_template_parameters(pattern);
    survey_template(pattern);
    if (tokens_.has_failed()) {
        return;
    }

    const Excursion at_name(*this, pattern.qualifier, names_.view);
    const front::Override in_instance(is_in_instance_, true);
    tree_.loc = pattern.loc;
    if (Template* owner = template_of_qualifier(pattern)) {
        return templates_.add_member_definition(*owner, pattern);
    }
    Scope* qualifier = parse_qualifier();
    if (tokens_.has_failed()) {
        return;
    }
    if (qualifier != nullptr) {
        pattern.scope = scope_inside(qualifier);
    }

    const bool specializes = pattern.parameters.empty() || outline_.is(pattern.after_name, Less);
    if (specializes) {
        declare_specialization(pattern, qualifier);
    } else {
        declare_template(pattern, qualifier);
    }
}

/// In `template <class T> void Box<T>::open() {}`, the template that has the member. Null, having read nothing, if the
/// name is not qualified in that way.
Template* Parser::template_of_qualifier(Template& pattern) {
    const Scope* scope = nullptr;
    for (size_t at = pattern.qualifier; !pattern.parameters.empty() && outline_.is_name(at); at += 2) {
        const Symbol name = outline_[at].symbol;
        const Entity* entity = scope != nullptr ? names_.find_in(scope, name) : names_.find(name);
        if (entity == nullptr) {
            break;
        }
        if (outline_.is(at + 1, Less)) {
            const size_t end = outline_.past_brackets(at + 1, &pattern);
            bool is_dependent = false;
            for (size_t argument = at + 2; argument < end; ++argument) {
                is_dependent |= pattern.find_parameter(outline_[argument].symbol).has_value();
            }
            if (!is_dependent || !outline_.is(end, ColonColon) || entity->named_template() == nullptr) {
                break;
            }
            pattern.after_name = at + 1;
            return entity->named_template();
        }
        scope = entity->inner_scope();
        if (scope == nullptr || !outline_.is(at + 1, ColonColon)) {
            break;
        }
    }
    return nullptr;
}

void Parser::declare_template(Template& pattern, Scope* qualifier) {
    const Entity* known =
        qualifier != nullptr ? names_.find_in(qualifier, pattern.name) : names_.find_in_current_scope(pattern.name);
    for (; known != nullptr; known = known->earlier) {
        Template* first = known->pattern;
        if (first != nullptr && is_redeclaration(*first, pattern)) {
            for (size_t index = 0; index < first->parameters.size(); ++index) {
                if (const Template::Parameter& later = pattern.parameters[index]; later.default_position != 0) {
                    first->parameters[index].default_position = later.default_position;
                    first->parameters[index].default_owner = &pattern;
                }
            }
            if (pattern.is_defined) {
                pattern.owner = first->owner;
                first->definition = &pattern;
                templates_.note_definition(*first);
            }
            return;
        }
    }

    if (qualifier != nullptr) {
        unit_.error("no declaration matches this definition of '{}'", pattern.spelling);
    } else {
        unit_.declare({.kind = Entity::Kind::Template, .name = pattern.name, .loc = pattern.loc, .pattern = &pattern},
                      pattern.position);
    }
}

bool Parser::is_redeclaration(const Template& first, const Template& later) {
    const bool is_defined_twice = first.defined().is_defined && later.is_defined;
    if (first.kind != later.kind || first.parameters.size() != later.parameters.size() || is_defined_twice) {
        return false;
    }
    return later.kind == Template::Kind::Struct ||
           (later.kind == Template::Kind::Function && signature_of(first) == signature_of(later));
}

void Parser::declare_specialization(Template& pattern, Scope* qualifier) {
    const Entity* first = qualifier != nullptr ? names_.find_in(qualifier, pattern.name) : names_.find(pattern.name);
    const bool is_of_instance = qualifier != nullptr && qualifier->type != nullptr;
    if (is_of_instance && first != nullptr && first->pattern == nullptr) {
        // One member of one instance, as in `template <> void Box<int>::open() {}`.
        const Excursion at_declaration(*this, pattern.position, names_.view);
        return parse_declaration({.replaces_definition = true});
    }

    if (first != nullptr && pattern.kind == Template::Kind::Function && pattern.parameters.empty()) {
        const Bookmark arguments{pattern.after_name, pattern.scope, pattern.end};
        const TemplateArguments given =
            outline_.is(pattern.after_name, Less) ? arguments_at(arguments) : TemplateArguments();
        if (Routine* special = instance_at({pattern.position, pattern.scope, pattern.end}, pattern.owner).routine) {
            templates_.specialize_function(*first, given, *special);
        }
        return;
    }

    Template* primary = first != nullptr ? first->named_template() : nullptr;
    if (primary == nullptr || primary->kind != pattern.kind) {
        unit_.error("'{}' is not a template of this kind", pattern.spelling);
    } else if (pattern.kind == Template::Kind::Function || pattern.kind == Template::Kind::Alias ||
               primary->built_in != BuiltInTemplate::None) {
        unit_.error("'{}' cannot be specialized in this way", pattern.spelling);
    } else {
        templates_.specialize(*primary, pattern);
    }
}

/// The tokens that tell a function from its overloads, in a form that is the same whatever its parameters are called.
std::vector<uint64_t> Parser::signature_of(const Template& pattern) {
    std::vector<uint64_t> signature;
    const auto add = [&](size_t at) {
        const front::Token& token = outline_[at];
        if (const std::optional<size_t> parameter = pattern.find_parameter(token.symbol)) {
            signature.push_back(~uint64_t{*parameter});
        } else {
            signature.push_back(uint64_t{token.symbol.index()} << 8 | static_cast<uint8_t>(token.kind));
        }
    };
    const auto add_declaration = [&](size_t at, size_t end) {
        for (; at < end && !outline_.is(at, Equal); ++at) {
            const bool follows_type =
                outline_.is_name(at - 1) || outline_.is(at - 1, Greater) || outline_.is(at - 1, ShiftRight);
            const bool is_own_name = outline_.is(at, Identifier) && follows_type;
            const bool is_storage = outline_.word(at).modifiers.has({Modifier::Static, Modifier::Inline});
            if (outline_.is(at, LeftBracket) && outline_.is(at + 1, LeftBracket)) {
                at = outline_.past_brackets(at) - 1;
            } else if (!is_own_name && !is_storage) {
                add(at);
            }
        }
    };

    for (const Template::Parameter& parameter : pattern.parameters) {
        if (const size_t type = parameter.type_position; type != 0) {
            add_declaration(type, outline_.end_of_item(type, &pattern));
        }
        signature.push_back(static_cast<uint64_t>(parameter.kind));
    }
    // Outside its struct, the result of a member is spelt in another way.
    if (pattern.scope->is_namespace) {
        add_declaration(pattern.content, pattern.qualifier);
    }
    size_t at = pattern.after_name;
    do {
        const size_t begin = at + 1;
        at = outline_.end_of_parameter(begin, &pattern);
        add_declaration(begin, at);
        add(at);
    } while (outline_.is(at, Comma));
    return signature;
}

void Parser::parse_template_parameters(Template& pattern) {
    const front::TokenStream::Nesting nesting(tokens_);
    tokens_.expect(Less);
    while (!tokens_.at(Greater) && !tokens_.at(End) && (pattern.parameters.empty() || tokens_.accept(Comma))) {
        pattern.parameters.push_back(parse_template_parameter(pattern));
    }
    if (!tokens_.accept(ShiftRight)) {
        tokens_.expect(Greater);
    }
}

Template::Parameter Parser::parse_template_parameter(const Template& pattern) {
    using Kind = Template::Parameter::Kind;
    Template::Parameter parameter{.kind = Kind::Type};
    if (accept(Keyword::Template)) {
        Template inner;
        parse_template_parameters(inner);
        parameter.kind = Kind::Template;
    }

    // The type of a constant may begin with `typename` too.
    const size_t start = tokens_.position();
    const bool is_qualified = outline_.is(start + 1, ColonColon) || outline_.is(start + 2, ColonColon);
    if ((at(Keyword::Typename) || at(Keyword::Struct)) && !is_qualified && !outline_.is(start + 2, Less)) {
        tokens_.advance();
        parameter.name = at_name() ? expect_name() : Symbol();
    } else {
        parameter.kind = Kind::Value;
        parameter.type_position = start;
        parameter.name = skip_constant_parameter(pattern);
    }

    if (tokens_.at(Ellipsis)) {
        refuse("a pack of template parameters");
    } else if (tokens_.accept(Equal)) {
        parameter.default_position = tokens_.position();
        parameter.default_owner = &pattern;
        tokens_.resume(outline_.end_of_item(parameter.default_position, &pattern));
    }
    return parameter;
}

/// Steps over a type that may depend on earlier parameters, and over the name after it, which it gives.
Symbol Parser::skip_constant_parameter(const Template& pattern) {
    const size_t start = tokens_.position();
    const size_t end = outline_.end_of_item(start, &pattern);
    size_t at = start;
    while (at < end && !outline_.is(at, Equal) && !outline_.is(at, Ellipsis)) {
        at = outline_.is(at, Less) || outline_.is(at, LeftParen) ? outline_.past_brackets(at, &pattern) : at + 1;
    }
    at = std::min(at, end);
    if (at == start) {
        tokens_.fail_expecting("a template parameter");
        return {};
    }
    tokens_.resume(at);

    const size_t last = at - 1;
    const bool ends_type = last == start || outline_.is(last - 1, ColonColon) || outline_.word(last).type != nullptr ||
                           outline_.word(last - 1).keyword == Keyword::Modifier;
    return outline_.is_name(last) && !ends_type ? outline_[last].symbol : Symbol();
}

/// Finds what kind of thing a template declares and its name, and steps over it.
void Parser::survey_template(Template& pattern) {
    pattern.position = tokens_.position();
    const auto skip_brackets = [&] { tokens_.resume(outline_.past_brackets(tokens_.position(), &pattern)); };
    if (accept(Keyword::Template) && tokens_.at(Less)) {
        skip_brackets();  // The second list of a member that is a template itself.
    }
    while (tokens_.at(LeftBracket)) {
        skip_brackets();
    }
    pattern.content = tokens_.position();

    const bool is_alias = at(Keyword::Using);
    const bool is_struct = at(Keyword::Struct);
    while (!tokens_.at(LeftParen) && !tokens_.at(LeftBrace) && !tokens_.at(Equal) && !tokens_.at(Semicolon) &&
           !tokens_.at(Colon) && !tokens_.at(End)) {
        if (tokens_.at(Less) || tokens_.at(LeftBracket) || (accept(Keyword::Decltype) && tokens_.at(LeftParen))) {
            skip_brackets();
        } else if (at_name() || at(Keyword::Operator)) {
            if (!outline_.is(tokens_.position() - 1, ColonColon)) {
                pattern.qualifier = tokens_.position();
            }
            pattern.loc = tokens_.loc();
            pattern.name = at_name() ? expect_name() : parse_declared_name();
            pattern.after_name = tokens_.position();
        } else {
            tokens_.advance();
        }
    }
    if (!pattern.name) {
        return tokens_.fail_expecting("a declaration");
    }
    pattern.spelling = unit_.text(pattern.name);

    if (tokens_.at(LeftParen)) {
        pattern.kind = Template::Kind::Function;
    } else if (is_alias || is_struct) {
        pattern.kind = is_alias ? Template::Kind::Alias : Template::Kind::Struct;
        pattern.content = tokens_.position() + (is_alias ? 1 : 0);
    }
    skip_template_content(pattern);
}

void Parser::skip_template_content(Template& pattern) {
    bool is_over = false;
    while (!is_over && !tokens_.at(End)) {
        const bool is_body = tokens_.at(LeftBrace);
        pattern.is_defined |= is_body || (tokens_.at(Equal) && pattern.kind == Template::Kind::Variable);
        is_over = tokens_.at(Semicolon) || (is_body && pattern.kind == Template::Kind::Function);
        if (is_body || tokens_.at(LeftParen)) {
            skip_balanced();
        } else {
            tokens_.advance();
        }
    }
    if (!is_over) {
        tokens_.fail_expecting("';'");
    }
    pattern.end = tokens_.position();
}

TemplateArguments Parser::parse_template_arguments() {
    // A list of arguments takes about twice the stack of a level of an expression.
    const front::TokenStream::Nesting nesting(tokens_, 2);
    TemplateArguments arguments;
    tokens_.expect(Less);
    while (!tokens_.at(Greater) && !tokens_.at(ShiftRight) && !tokens_.at(End) &&
           (arguments.empty() || (half_closed_ == 0 && tokens_.accept(Comma)))) {
        arguments.push_back(parse_template_argument());
    }
    close_angle();
    return arguments;
}

TemplateArgument Parser::parse_template_argument() {
    const size_t start = tokens_.position();
    const auto at_end = [&] { return tokens_.at(Comma) || tokens_.at(Greater) || tokens_.at(ShiftRight); };

    // A name alone is by far the most common argument, and is read just once whatever it turns out to be.
    if (at_name() || tokens_.at(ColonColon)) {
        const Name name = parse_name();
        if (tokens_.has_failed()) {
            return {{tree_.types.error()}};
        }
        if (name.type.type != nullptr && !tokens_.at(LeftParen)) {
            return {finish_type_name(name.type)};
        }
        if (name.entity != nullptr && at_end()) {
            tree_.loc = name.loc;
            const bool is_template = name.entity->kind == Entity::Kind::Template && !name.entity->is_callable();
            return is_template ? TemplateArgument{.pattern = name.entity->pattern}
                               : constant_argument(unit_, value_of(name));
        }
    } else if (const TypeSpec type = try_type_name(); type.type != nullptr && !tokens_.at(LeftParen)) {
        return {type};
    }
    go_back_to(start);
    return constant_argument(unit_, parse_until_angle());
}

}  // namespace sheen::hlsl
