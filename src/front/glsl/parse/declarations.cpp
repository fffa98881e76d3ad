// Declarations, inside and outside functions.

#include "front/glsl/declare/functions.h"
#include "front/glsl/declare/stage_layout.h"
#include "front/glsl/link/struct_resources.h"
#include "front/glsl/parse/parser.h"

namespace sheen::glsl {

/// A statement that begins with a type is a declaration, unless `(` follows the type and makes it a constructor.
bool Parser::at_declaration() {
    const Word& word = word_at();
    if (word.is_qualifier()) {
        return word.keyword >= Keyword::Spirv || tokens_.peek(1).kind != TokenKind::LeftParen;
    }
    if (word.keyword == Keyword::Struct || word.keyword == Keyword::SpirvType ||
        word.keyword == Keyword::DefaultPrecision) {
        return true;
    }
    if (!at_type()) {
        return at_name() && tokens_.peek(1).kind == TokenKind::Identifier &&
               unit_.find(tokens_.peek().symbol) == nullptr;
    }

    size_t ahead = 1;
    for (int open = 0;; ++ahead) {
        const TokenKind kind = tokens_.peek(ahead).kind;
        const bool is_angle = word.keyword == Keyword::Template && open <= 1;
        if (kind == TokenKind::LeftBracket || (kind == TokenKind::Less && is_angle) ||
            (kind == TokenKind::LeftParen && open > 0)) {
            ++open;
        } else if (open > 0 && (kind == TokenKind::RightBracket || kind == TokenKind::RightParen ||
                                (kind == TokenKind::Greater && is_angle))) {
            --open;
        } else if (open == 0 || kind == TokenKind::End || kind == TokenKind::Semicolon) {
            return kind != TokenKind::LeftParen;
        }
    }
}

void Parser::parse_declaration(StatementList& statements) {
    if (at(Keyword::DefaultPrecision)) {
        parse_default_precision();
        return;
    }
    const uint32_t function_control = parse_function_attributes();
    const Qualifiers qualifiers = parse_qualifiers();
    if (!qualifiers.is_empty() && parse_declaration_without_type(qualifiers)) {
        return;
    }

    const Type* type = parse_type();
    if (tokens_.accept(TokenKind::Semicolon)) {
        declare_nothing(unit_, qualifiers, type);
        return;
    }
    Name name = expect_name();
    if (tokens_.at(TokenKind::LeftParen)) {
        parse_function(qualifiers, type, name, function_control);
        return;
    }

    while (true) {
        const Declarator declarator = parse_declarator(type, name);
        if (tokens_.has_failed()) {
            return;
        }
        if (unit_.scopes.is_global()) {
            declare_global(unit_, qualifiers, declarator);
        } else {
            add_local(qualifiers, declarator, statements);
        }
        if (!tokens_.accept(TokenKind::Comma)) {
            break;
        }
        name = expect_name();
    }
    tokens_.expect(TokenKind::Semicolon);
}

void Parser::parse_default_precision() {
    const SourceLoc loc = tokens_.advance().loc;
    const auto precision = static_cast<Precision>(word_at().value);
    if (!accept(Keyword::Precision)) {
        tokens_.fail_expecting("'lowp', 'mediump' or 'highp'");
    }
    unit_.set_default_precision(parse_type(), precision, loc);
    tokens_.expect(TokenKind::Semicolon);
}

/// Gives false, having read nothing, if a type follows.
bool Parser::parse_declaration_without_type(const Qualifiers& qualifiers) {
    if (tokens_.accept(TokenKind::Semicolon)) {
        declare_defaults(unit_, qualifiers);
        return true;
    }
    if (!at_name()) {
        return false;
    }

    const TokenKind after_name = tokens_.peek(1).kind;
    if (after_name == TokenKind::LeftBrace) {
        parse_block(qualifiers);
        return true;
    }
    if (after_name == TokenKind::Semicolon && qualifiers.layout.has(Layout::BufferReference)) {
        declare_reference(unit_, expect_name());
    } else if (!at_type() && (after_name == TokenKind::Semicolon || after_name == TokenKind::Comma)) {
        do {
            requalify(unit_, qualifiers, expect_name());
        } while (tokens_.accept(TokenKind::Comma));
    } else {
        return false;
    }
    tokens_.expect(TokenKind::Semicolon);
    return true;
}

void Parser::parse_block(const Qualifiers& qualifiers) {
    Type* block = begin_block(unit_, qualifiers, expect_name());
    const std::vector<MemberDeclaration> members = parse_members();

    BlockInstance instance{.type = block};
    if (!tokens_.at(TokenKind::Semicolon)) {
        instance.name = expect_name();
        instance.type = parse_array_sizes(block);
    }
    tokens_.expect(TokenKind::Semicolon);
    if (!tokens_.has_failed()) {
        finish_block(unit_, qualifiers, block, members, instance);
    }
}

Declarator Parser::parse_declarator(const Type* type, Name name) {
    Declarator declarator{name, parse_array_sizes(type)};
    if (tokens_.accept(TokenKind::Equal)) {
        declarator.initialiser = parse_initialiser(declarator.type);
    }
    tree_.loc = name.loc;
    return declarator;
}

Variable* Parser::add_local(const Qualifiers& qualifiers, Declarator declarator, StatementList& statements) {
    Variable* variable = declare_local(unit_, qualifiers, declarator);
    if (variable == nullptr) {
        return nullptr;
    }
    if (case_variables_ == nullptr) {
        statements.push_back(tree_.arena.make(
            front::DeclareStmt{{front::StmtKind::Declare, variable->loc}, variable, declarator.initialiser}));
        return variable;
    }

    // Later cases can see it, so it is made before the switch and only given its value here.
    case_variables_->push_back(variable);
    if (declarator.initialiser != nullptr) {
        statements.push_back(expression_statement(tree_.assign(tree_.variable(variable), declarator.initialiser)));
    }
    return variable;
}

void Parser::parse_function(const Qualifiers& qualifiers, const Type* result, Name name, uint32_t control) {
    SmallVector<Variable*> parameters;
    SmallVector<Name> names;
    tokens_.advance();
    if (type_at() == unit_.types.void_type() && tokens_.peek(1).kind == TokenKind::RightParen) {
        tokens_.advance();
    }
    if (!tokens_.at(TokenKind::RightParen)) {
        do {
            const Qualifiers parameter_qualifiers = parse_qualifiers();
            const Type* type = parse_type();
            names.push_back(tokens_.at(TokenKind::Identifier) ? expect_name() : Name{{}, tokens_.loc()});
            parameters.push_back(make_parameter(unit_, parameter_qualifiers, parse_array_sizes(type), names.back()));
        } while (tokens_.accept(TokenKind::Comma));
    }
    tokens_.expect(TokenKind::RightParen);
    for (size_t index = 0, count = parameters.size(); index < count; ++index) {
        for (Variable* resource : resources_of(unit_, *parameters[index])) {
            parameters.push_back(resource);
            names.push_back(
                {names[index].symbol ? unit_.context.symbols.intern(resource->name) : Symbol(), resource->loc});
        }
    }
    control |= parse_function_attributes();

    const bool is_definition = tokens_.at(TokenKind::LeftBrace) && unit_.scopes.is_global();
    if (!is_definition) {
        tokens_.expect(TokenKind::Semicolon);
    }
    if (tokens_.has_failed()) {
        return;
    }
    Function* function = declare_function(unit_, qualifiers, result, name, parameters, is_definition);
    function->control |= control;
    if (is_definition) {
        parse_body(function, names);
    }
}

void Parser::parse_body(Function* function, std::span<const Name> parameter_names) {
    const size_t opening = tokens_.position();
    {
        const Unit::Scope scope(unit_);
        for (size_t index = 0; index < parameter_names.size(); ++index) {
            if (parameter_names[index].symbol) {
                unit_.declare(parameter_names[index], {.variable = function->parameters[index]});
            }
        }
        unit_.function = function;
        unit_.has_returned = false;
        function->body = parse_braces();
        unit_.function = nullptr;
    }
    if (!unit_.has_returned && !function->result->is(TypeKind::Void) && !function->result->is_error()) {
        unit_.error(function->loc, "'{}' never returns its '{}'", function->name, name_of(function->result));
    }

    // Nothing outside a function depends on its body, so the search for errors can go on after it.
    if (tokens_.has_failed()) {
        if (const std::optional<size_t> end = tokens_.past_matching_brace(opening)) {
            tokens_.resume(*end);
        }
    }
}

}  // namespace sheen::glsl
