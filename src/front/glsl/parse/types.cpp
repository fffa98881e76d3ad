// Types and qualifiers.

#include <algorithm>

#include "front/glsl/builtins/variables.h"
#include "front/glsl/check/calls.h"
#include "front/glsl/check/templates.h"
#include "front/glsl/parse/parser.h"
#include "support/spelling.h"

namespace sheen::glsl {
namespace {

/// Before GLSL 4.20, qualifiers must stand in the order of these ranks.
int rank_of(const Word& word) {
    if (word.keyword == Keyword::Qualifier) {
        const auto qualifier = static_cast<Qualifier>(word.value);
        if (qualifier == Qualifier::Precise || qualifier == Qualifier::Invariant) {
            return qualifier == Qualifier::Precise ? 1 : 2;
        }
        return interpolation_qualifiers.has(qualifier) ? 3 : 4;
    }
    if (word.keyword == Keyword::Storage) {
        return 5;
    }
    return word.keyword == Keyword::Precision ? 6 : 0;
}

std::string in_lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return lower;
}

}  // namespace

/// The type that one word names. Null if it names none.
const Type* Parser::type_at(size_t ahead) {
    const Word& word = word_at(ahead);
    if (word.keyword != Keyword::None || tokens_.peek(ahead).kind != TokenKind::Identifier) {
        return word.type;
    }
    const Entity* entity = unit_.find(tokens_.peek(ahead).symbol);
    return entity != nullptr && entity->kind == Entity::Kind::Type ? entity->type : nullptr;
}

bool Parser::at_type() {
    return type_at() != nullptr || at(Keyword::Template);
}

const Type* Parser::parse_type() {
    const Type* type = type_at();
    if (type != nullptr) {
        tokens_.advance();
    } else if (at(Keyword::Struct)) {
        type = parse_struct();
    } else if (at(Keyword::Template)) {
        type = parse_template();
    } else if (at(Keyword::SpirvType)) {
        type = parse_spirv_type();
    } else {
        if (!at_name() && !at(Keyword::Reserved)) {
            tokens_.fail_expecting("a type");
        }
        report_unknown_name(unit_, expect_name(), Wanted::Type);
        type = unit_.types.error();

        // Only a plain declaration can be trusted after a word that may have been meant as a qualifier.
        if (!at_name() || at_name(1)) {
            tokens_.fail();
        }
    }

    if (tokens_.at(TokenKind::LeftBracket)) {
        unit_.require(feature::since(120, 100), tokens_.loc(), "a size after the type");
    }
    return parse_array_sizes(type);
}

const Type* Parser::parse_array_sizes(const Type* element) {
    const SourceLoc loc = tokens_.loc();
    SmallVector<ArraySize, 4> sizes;
    while (!at_attributes() && tokens_.accept(TokenKind::LeftBracket)) {
        sizes.push_back(tokens_.at(TokenKind::RightBracket) ? ArraySize() : parse_array_size());
        element = sizes.back().length && sizes.back().count == 0 ? unit_.types.error() : element;
        tokens_.expect(TokenKind::RightBracket);
    }

    if (sizes.size() + (element->is(TypeKind::Array) ? 1 : 0) > 1) {
        unit_.require(feature::arrays_of_arrays, loc, "an array of arrays");
    }
    if (element->depth + sizes.size() > front::Types::max_depth) {
        unit_.error(loc, "arrays and structs are nested more than {} deep", front::Types::max_depth);
        return unit_.types.error();
    }
    for (; !sizes.empty(); sizes.pop_back()) {
        element = unit_.types.array(element, sizes.back().length, sizes.back().count);
    }
    return element;
}

/// After an error, it has a length but no count.
Parser::ArraySize Parser::parse_array_size() {
    const front::TokenStream::Nesting nesting(tokens_);
    const Expr* size = parse_conditional();
    const std::optional<int64_t> value = tree_.integer_value(size);
    if (value && !tree_.is_known(size)) {
        return {size->value(), static_cast<uint32_t>(std::clamp<int64_t>(*value, 1, INT32_MAX))};
    }

    const bool is_valid = value && *value > 0 && *value <= INT32_MAX;
    if (!is_valid && !size->is_error()) {
        unit_.error(size->loc, "the size of an array must be a constant integer from 1 to {}", INT32_MAX);
    }
    const auto count = static_cast<uint32_t>(is_valid ? *value : 0);
    return {unit_.module.u32(count), count};
}

const Type* Parser::parse_template() {
    const auto opcode = static_cast<spv::Op>(word_at().value);
    const SourceLoc loc = tokens_.advance().loc;
    const front::TokenStream::Nesting nesting(tokens_);
    tokens_.expect(TokenKind::Less);

    const Type* element = takes_element_type(opcode) ? parse_type() : nullptr;
    ExprList arguments;
    while ((element == nullptr && arguments.empty()) || tokens_.accept(TokenKind::Comma)) {
        arguments.push_back(parse_template_argument());
    }
    tokens_.expect(TokenKind::Greater);

    tree_.loc = loc;
    return instantiate(unit_, opcode, element, arguments);
}

const Type* Parser::parse_struct() {
    const front::TokenStream::Nesting nesting(tokens_, 2);
    const SourceLoc loc = tokens_.advance().loc;
    if (member_depth_ > 0) {
        unit_.require(feature::desktop.until(120, 100), loc, "defining a struct inside a struct or block");
    }
    const Name name = tokens_.at(TokenKind::LeftBrace) ? Name{{}, loc} : expect_name();
    const std::vector<MemberDeclaration> members = parse_members();
    return tokens_.has_failed() ? unit_.types.error() : declare_struct(unit_, name, members);
}

std::vector<MemberDeclaration> Parser::parse_members() {
    std::vector<MemberDeclaration> members;
    tokens_.expect(TokenKind::LeftBrace);
    ++member_depth_;
    do {
        apply_directives();
        const Qualifiers qualifiers = parse_qualifiers();
        const Type* type = parse_type();
        do {
            const Name name = expect_name();
            members.push_back({qualifiers, parse_array_sizes(type), name});
        } while (tokens_.accept(TokenKind::Comma));
        tokens_.expect(TokenKind::Semicolon);
    } while (!tokens_.at(TokenKind::RightBrace) && !tokens_.at(TokenKind::End));
    --member_depth_;
    tokens_.expect(TokenKind::RightBrace);
    return members;
}

Qualifiers Parser::parse_qualifiers() {
    constexpr Availability any_order = feature::since(420, 310).or_with(Extension::ARB_shading_language_420pack);
    Qualifiers qualifiers{.loc = tokens_.loc()};
    int last_rank = 0;
    for (const Word* word = &word_at(); word->is_qualifier(); word = &word_at()) {
        const SourceLoc loc = tokens_.advance().loc;
        const int rank = rank_of(*word);
        if ((rank != 0 && rank < last_rank) ||
            (word->keyword == Keyword::Layout && !qualifiers.layout.present().empty())) {
            unit_.require(any_order, loc, format_text("'{}' in this position", word->name));
        }
        last_rank = std::max(last_rank, rank);
        add_qualifier(*word, loc, qualifiers);
    }
    return qualifiers;
}

void Parser::add_qualifier(const Word& word, SourceLoc loc, Qualifiers& qualifiers) {
    bool clashes = false;
    switch (word.keyword) {
    case Keyword::Storage: {
        const auto storage = static_cast<Storage>(word.value);
        const bool completes_inout =
            Flags<Storage>{storage, qualifiers.storage} == Flags<Storage>{Storage::In, Storage::Out};
        clashes = qualifiers.storage != Storage::None && !(completes_inout && unit_.language.has(feature::glsl420));
        qualifiers.storage = completes_inout ? Storage::InOut : storage;
        break;
    }
    case Keyword::Qualifier: {
        const QualifierSet added = static_cast<Qualifier>(word.value);
        clashes = qualifiers.has(added);
        for (const QualifierSet exclusive : {interpolation_qualifiers, auxiliary_qualifiers}) {
            clashes = clashes || (exclusive.has(added) && qualifiers.has(exclusive));
        }
        qualifiers.flags |= added;
        break;
    }
    case Keyword::Memory:
        qualifiers.memory |= static_cast<Memory>(word.value);
        break;
    case Keyword::Precision:
        clashes = qualifiers.precision != Precision::None;
        qualifiers.precision = static_cast<Precision>(word.value);
        break;
    case Keyword::Spirv:
        parse_spirv_qualifier(static_cast<SpirvQualifier>(word.value), qualifiers);
        break;
    default:
        parse_layout(qualifiers.layout);
    }
    if (clashes) {
        unit_.error(loc, "'{}' clashes with an earlier qualifier", word.name);
    }
}

void Parser::parse_layout(LayoutQualifiers& layout) {
    const SourceLoc loc = tokens_.loc();
    tokens_.expect(TokenKind::LeftParen);
    do {
        if (!tokens_.at(TokenKind::Identifier)) {
            tokens_.fail_expecting("a layout qualifier");
            return;
        }
        const front::Token& token = tokens_.advance();
        const std::string_view text = unit_.text(token.symbol);
        const bool is_literal =
            tokens_.peek(1).kind == TokenKind::Number &&
            (tokens_.peek(2).kind == TokenKind::Comma || tokens_.peek(2).kind == TokenKind::RightParen);
        const Expr* value = tokens_.accept(TokenKind::Equal) ? parse_conditional() : nullptr;

        const LayoutName* row = find_layout_name(text);
        row = row != nullptr ? row : find_layout_name(in_lower_case(text));
        if (row == nullptr) {
            SpellingGuess guess(text);
            std::ranges::for_each(layout_names(), [&](const LayoutName& known) { guess.consider(known.name); });
            unit_.error(token.loc, "'{}' is not a layout qualifier{}", text, guess.hint());
        } else if (!unit_.language.has(row->availability)) {
            unit_.error(token.loc, "'{}' {}", text, unit_.language.explain(row->availability));
        } else if ((row->value == LayoutName::takes_value) != (value != nullptr)) {
            unit_.error(token.loc, "'{}' {}", text, value != nullptr ? "takes no value" : "needs a value");
        } else {
            if (value != nullptr && !is_literal) {
                unit_.require(feature::enhanced_layouts, value->loc, "an expression in a layout qualifier");
            }
            layout.set(row->id, value != nullptr ? known_count(value, text).value_or(1) : row->value);
        }
    } while (tokens_.accept(TokenKind::Comma));
    tokens_.expect(TokenKind::RightParen);

    if (layout.has({Layout::XfbBuffer, Layout::XfbOffset, Layout::XfbStride})) {
        unit_.interface.uses_feedback = true;
        check_limit(unit_, layout[Layout::XfbBuffer].value_or(0) + 1, "gl_MaxTransformFeedbackBuffers", loc);
        check_limit(unit_, layout[Layout::XfbStride].value_or(0) / 4, "gl_MaxTransformFeedbackInterleavedComponents",
                    loc);
    }
    if (layout.has(Layout::MaxVertices) && unit_.language.stage() == Stage::Geometry) {
        check_limit(unit_, *layout[Layout::MaxVertices], "gl_MaxGeometryOutputVertices", loc);
    }
}

}  // namespace sheen::glsl
