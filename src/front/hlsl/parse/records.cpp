// Structs and enums.

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/parse/parser.h"

namespace sheen::hlsl {

using enum TokenKind;

const Type* Parser::parse_struct() {
    tokens_.advance();
    parse_attributes();
    const SourceLoc loc = tree_.loc = tokens_.loc();
    if (at_name() && (tokens_.peek(1).kind == Less || tokens_.peek(1).kind == ColonColon)) {
        // A struct that is known already, with `struct` before its name as in C; or the definition of a nested one.
        const Name name = parse_name();
        Structure* known = name.type.type != nullptr ? structure_of(name.type.type) : nullptr;
        if (known == nullptr) {
            tokens_.fail_expecting("the name of a struct");
            return tree_.types.error();
        }
        if (tokens_.at(LeftBrace) && !known->is_complete && known->type->instance == nullptr) {
            note_amendment();
            parse_struct_definition(*known->type, name.symbol);
        }
        return known->type;
    }

    const Symbol name = at_name() ? parse_declared_name() : Symbol();
    const bool is_defined_here = tokens_.at(LeftBrace) || tokens_.at(Colon);
    if (!name && !is_defined_here) {
        tokens_.fail_expecting("a name or '{'");
    }
    ExtendedType* type = struct_named(name, loc, is_defined_here);
    if (is_defined_here) {
        parse_struct_definition(*type, name);
    }
    return type;
}

/// The struct that `struct NAME` refers to, which is a new one unless it has been declared.
ExtendedType* Parser::struct_named(Symbol name, SourceLoc loc, bool is_defined_here) {
    const Entity* known = nullptr;
    if (name) {
        known = is_defined_here ? names_.find_in_current_scope(name) : names_.find(name);
    }
    while (known != nullptr && !known->is_tag && known->kind != Entity::Kind::Type) {
        known = known->earlier;
    }
    if (known != nullptr && known->type.type != nullptr) {
        const Structure* structure = known->is_tag ? structure_of(known->type.type) : nullptr;
        if (structure != nullptr && !(is_defined_here && structure->is_complete)) {
            if (is_defined_here) {
                note_amendment();
            }
            return structure->type;
        }
        unit_.context.diagnostics.error(loc, "'{}' is already declared", unit_.text(name))
            .note(known->loc, "it is here");
        name = {};
    }

    ExtendedType* type = unit_.add_struct(unit_.text(name), loc, names_.view.scope);
    if (name) {
        declare({.kind = Entity::Kind::Type, .name = name, .loc = loc, .type = {type}, .is_tag = true}, {});
    }
    return type;
}

/// From the `:` or the `{`.
void Parser::parse_struct_definition(ExtendedType& type, Symbol name) {
    const SourceLoc loc = type.record->loc;
    if (tokens_.accept(Colon)) {
        parse_base(type);
    }

    const Names::View outer = names_.view;
    names_.view.scope = type.scope;
    names_.view.is_in_block = false;
    names_.declare({.kind = Entity::Kind::Type, .name = name, .loc = loc, .type = {&type}, .is_tag = true}, 0);
    tokens_.expect(LeftBrace);
    while (!tokens_.at(RightBrace) && !tokens_.at(End)) {
        parse_declaration({.owner = &type});
    }
    tokens_.expect(RightBrace);
    names_.view = outer;

    front::Types::complete(type);
    type.structure->is_complete = true;
    if (type.depth > front::Types::max_depth) {
        unit_.error_at(loc, "types are nested more than {} deep", front::Types::max_depth);
        tokens_.fail();
    }
}

void Parser::parse_base(ExtendedType& type) {
    accept(Keyword::Access);
    const size_t start = tokens_.position();
    const SourceLoc loc = tokens_.loc();
    Attributes none;
    const Type* named = parse_specifiers(none).type;
    tree_.loc = loc;
    const Type* base = templates_.complete(named);
    if (structure_of(base) == nullptr || !is_complete(base) || tokens_.at(Comma)) {
        if (!base->is_error()) {
            unit_.error("a struct can only derive from one complete struct");
        }
        return tokens_.fail();
    }

    for (size_t at = start; at < tokens_.position() && is_in_instance_; ++at) {
        const Entity* entity = outline_.is_name(at) ? names_.find(outline_[at].symbol) : nullptr;
        type.scope->has_dependent_base |=
            entity != nullptr && entity->owner != nullptr && entity->owner->holds_template_arguments;
    }
    type.structure->base = base;
    names_.add_import(type.scope, extension_of(base)->scope);
    add_member(type, {.loc = loc, .type = base}, 0);
}

void Parser::add_member(ExtendedType& type, const Declarator& declarator, uint32_t bit_count) {
    Structure& structure = *type.structure;
    std::vector<front::Field>& fields = type.record->fields;
    Member member{declarator, static_cast<uint32_t>(fields.size()), 0, bit_count};
    if (member.type->is_error() || member.type->is_unsized_array() || innermost(member.type)->is(TypeKind::String) ||
        member.initialiser != nullptr) {
        if (!member.type->is_error()) {
            unit_.error("a member cannot be a string or an array without a size, or have an initialiser");
        }
        member.type = unit_.types.scalar(Base::Float);
    }

    // A bit-field shares the word of the one before it if their types are alike and it fits.
    const uint32_t width = ir::bit_width(member.type->scalar);
    const auto is_like = [&](Scalar other) {
        return unit_.rules.bit_fields_of_both_signs_share ? ir::bit_width(other) == width
                                                          : other == member.type->scalar;
    };
    if (bit_count != 0 && (!member.type->is_integer_scalar() || bit_count > width)) {
        unit_.error("a bit-field needs an integer type of at least {} bits", bit_count);
        member.bit_count = 0;
    } else if (bit_count != 0 && structure.bits_taken != 0 && is_like(fields.back().type->scalar) &&
               structure.bits_taken + bit_count <= width) {
        --member.field;
        member.first_bit = structure.bits_taken;
    }
    structure.bits_taken = member.first_bit + member.bit_count;

    if (member.field == fields.size()) {
        structure.word_count = std::min<uint64_t>(structure.word_count + word_count(member.type), UINT32_MAX);
        const Attribute* offset = member.attribute("vk::offset");
        fields.push_back({.name = member.name,
                          .type = member.bit_count != 0 ? unit_.types.scalar(base_of(member.type)) : member.type,
                          .loc = member.loc,
                          .precision = precision_of(member.type),
                          .is_precise = member.has(Modifier::Precise)});
        if (is_matrix(innermost(member.type))) {
            fields.back().order = member.stored_order();
        }
        if (offset != nullptr) {
            fields.back().offset = number_in(unit_, *offset);
            unit_.has_member_offsets = true;
        }
    }
    if (member.name) {
        declare({.kind = Entity::Kind::Member,
                 .name = member.name,
                 .loc = member.loc,
                 .member = static_cast<uint32_t>(structure.members.size())},
                {});
    } else if (bit_count != 0) {
        return;  // It only takes up room.
    }
    type.holds_resources = type.holds_resources || holds_resources(member.type);
    structure.component_count =
        std::min<uint64_t>(structure.component_count + component_count(member.type), UINT32_MAX);
    structure.part_count = std::min<uint64_t>(structure.part_count + part_count(member.type), UINT32_MAX);
    structure.members.push_back(member);
}

/// A bit-field without a name. One of no bits ends the word.
void Parser::parse_padding(ExtendedType& type, const Declarator& declarator) {
    tree_.loc = tokens_.advance().loc;
    const Expr* size = parse_conditional();
    if (tree_.is_known(size) && tree_.integer_value(size) == 0) {
        type.structure->bits_taken = 0;
    } else {
        add_member(type, declarator, size_in(size, 64));
    }
}

const Type* Parser::parse_enum() {
    const front::TokenStream::Nesting nesting(tokens_);
    tokens_.advance();
    const bool is_scoped = accept(Keyword::Struct);
    const SourceLoc loc = tree_.loc = tokens_.loc();
    const Symbol name = at_name() ? expect_name() : Symbol();
    if (const Entity* known = names_.find(name); known != nullptr && known->is_tag && known->type.type != nullptr &&
                                                 !tokens_.at(LeftBrace) && !tokens_.at(Colon)) {
        return known->type.type;
    }
    const Type* underlying = tokens_.accept(Colon) ? try_type().type : unit_.types.scalar(Base::Int);
    if (underlying == nullptr || !is_numeric(underlying) || !underlying->is_integer_scalar()) {
        tokens_.fail_expecting("an integer type for the enum");
        return tree_.types.error();
    }

    ExtendedType* type = unit_.types.add_enum(unit_.text(name), base_of(underlying));
    type->scope = names_.add_scope(names_.view.scope);
    if (name) {
        declare({.kind = Entity::Kind::Type, .name = name, .loc = loc, .type = {type}, .is_tag = true}, {});
    }
    Names::View inner = names_.view;
    inner.scope = type->scope;
    inner.is_in_block = false;

    ir::ValueList values;
    tokens_.expect(LeftBrace);
    for (uint64_t next = 0; at_name(); ++next) {
        const SourceLoc enumerator_loc = tokens_.loc();
        const Symbol enumerator = expect_name();
        const Names::View outer = std::exchange(names_.view, inner);
        if (tokens_.accept(Equal)) {
            const Expr* given = convert(unit_, parse_conditional(), underlying);
            if (!tree_.is_known(given) && !given->is_error()) {
                unit_.error_at(enumerator_loc, "the value of '{}' must be a constant", unit_.text(enumerator));
            }
            next = tree_.is_known(given) ? unit_.module[given->value()].bits : next;
        }
        const Entity entity{
            .name = enumerator,
            .loc = enumerator_loc,
            .value = tree_.constant(type, unit_.module.constant(type->scalar, ir::truncate_to(type->scalar, next))),
            .is_enumerator = true};
        values.push_back(entity.value->value());
        declare(entity, {});
        names_.view = outer;
        if (!is_scoped) {
            declare(entity, {});
        }
        if (!tokens_.accept(Comma)) {
            break;
        }
    }
    tokens_.expect(RightBrace);
    type->enumerators = tree_.arena.copy(values);
    return type;
}

}  // namespace sheen::hlsl
