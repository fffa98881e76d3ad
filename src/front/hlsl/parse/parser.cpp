// Tokens, attributes and pragmas.

#include "front/hlsl/parse/parser.h"

namespace sheen::hlsl {
namespace {

using enum TokenKind;

/// Those whose arguments matter. Any other is stepped over, unless it is Vulkan's.
// clang-format off
constexpr std::string_view read_attributes[] = {
    "numthreads", "domain", "partitioning", "outputtopology", "outputcontrolpoints", "patchconstantfunc",
    "maxvertexcount", "instance", "shader",
    "vk::binding", "vk::counter_binding", "vk::location", "vk::index", "vk::builtin", "vk::offset", "vk::constant_id",
    "vk::push_constant", "vk::shader_record_ext", "vk::shader_record_nv", "vk::input_attachment_index",
    "vk::image_format", "vk::combinedimagesampler", "vk::aliased_pointer", "vk::post_depth_coverage",
    "vk::early_and_late_tests", "vk::depth_unchanged", "vk::spvexecutionmode",
    "vk::ext_instruction", "vk::ext_reference", "vk::ext_literal", "vk::ext_capability", "vk::ext_extension",
    "vk::ext_builtin_input", "vk::ext_builtin_output", "vk::ext_storage_class", "vk::ext_decorate",
    "vk::ext_decorate_id", "vk::ext_decorate_string",
};
// clang-format on

}  // namespace

Parser::Parser(Unit& unit, front::TokenStream& tokens, const front::Preprocessed& source)
    : StatementParser(tokens, unit.tree, unit.context.diagnostics),
      unit_(unit),
      names_(unit.names),
      words_(unit),
      all_tokens_(source.tokens) {
    matrix_orders_.emplace_back(0, unit.options.row_major);
    for (const front::Directive& directive : source.directives) {
        const auto text_at = [&](size_t index) {
            return index < directive.tokens.size() ? unit.text(directive.tokens[index].symbol) : "";
        };
        if (directive.kind != front::Directive::Kind::Pragma) {
            unit.error_at(directive.loc, "this directive is GLSL's, but the source is read as HLSL");
        } else if (text_at(0) == "pack_matrix" && (text_at(2) == "row_major" || text_at(2) == "column_major")) {
            matrix_orders_.emplace_back(directive.position, text_at(2) == "row_major");
        }
    }
}

void Parser::parse_declarations() {
    while (!tokens_.at(End) && !unit_.context.diagnostics.is_full()) {
        parse_declaration({&unit_.loose_uniforms});
    }
}

void Parser::check_bodies() {
    // Checking a body adds those that it calls.
    for (size_t next = 0; next < unit_.unchecked.size() && !unit_.context.diagnostics.is_full(); ++next) {
        check_body(*unit_.unchecked[next]);
    }
    unit_.unchecked.clear();
}

Parser::Excursion::Excursion(Parser& parser, size_t position, Names::View view)
    : parser_(parser),
      nesting_(parser.tokens_),
      position_(parser.tokens_.position()),
      had_failed_(parser.tokens_.has_failed()),
      view_(std::exchange(parser.names_.view, view)),
      loc_(parser.tree_.loc),
      half_closed_(std::exchange(parser.half_closed_, 0)) {
    if (!had_failed_) {
        parser.tokens_.resume(position);
    }
}

Parser::Excursion::~Excursion() {
    if (!had_failed_) {
        parser_.tokens_.resume(position_);
    }
    parser_.names_.view = view_;
    parser_.tree_.loc = loc_;
    parser_.half_closed_ = half_closed_;
}

Word Parser::word_at(size_t ahead) {
    const front::Token& token = tokens_.peek(ahead);
    return token.kind == Identifier ? words_[token.symbol] : Word();
}

bool Parser::at_name(size_t ahead) {
    const Keyword keyword = word_at(ahead).keyword;
    return tokens_.peek(ahead).kind == Identifier &&
           (keyword == Keyword::None || keyword == Keyword::ContextualModifier);
}

Symbol Parser::expect_name() {
    if (!at_name()) {
        tokens_.fail_expecting("a name");
    }
    return tokens_.advance().symbol;
}

void Parser::refuse(std::string_view what) {
    if (!tokens_.has_failed()) {
        unit_.error_at(tokens_.loc(), "{} is not supported", what);
    }
    tokens_.fail();
}

/// From an opening bracket of any kind to just past its partner.
void Parser::skip_balanced() {
    const TokenKind opening = tokens_.peek().kind;
    const TokenKind closing = opening == LeftParen ? RightParen : opening == LeftBrace ? RightBrace : Greater;
    const SourceLoc loc = tokens_.loc();
    int depth = 0;
    do {
        const TokenKind kind = tokens_.advance().kind;
        depth += kind == opening ? 1 : kind == closing ? -1 : kind == ShiftRight && opening == Less ? -2 : 0;
        if (kind == End) {
            if (!tokens_.has_failed()) {
                unit_.error_at(loc, "this '{}' is never closed", spelling_of(opening));
            }
            return tokens_.fail();
        }
    } while (depth > 0);
}

void Parser::close_angle() {
    if (!tokens_.at(ShiftRight)) {
        tokens_.expect(Greater);
    } else if (std::exchange(half_closed_, tokens_.position()) == tokens_.position()) {
        half_closed_ = 0;
        tokens_.advance();
    }
}

Attributes Parser::parse_attributes() {
    SmallVector<Attribute, 4> attributes;
    while (tokens_.accept(LeftBracket)) {
        const bool is_doubled = tokens_.accept(LeftBracket);
        do {
            attributes.push_back(parse_attribute());
        } while (tokens_.accept(Comma));
        tokens_.expect(RightBracket);
        if (is_doubled) {
            tokens_.expect(RightBracket);
        }
    }
    return attributes.empty() ? Attributes() : tree_.arena.copy(attributes);
}

Attribute Parser::parse_attribute() {
    const SourceLoc loc = tokens_.loc();
    std::string name;
    do {
        name += (name.empty() ? "" : "::") + to_lower(unit_.text(tokens_.peek().symbol));
        if (!tokens_.accept(Identifier)) {
            tokens_.fail_expecting("the name of an attribute");
        }
    } while (tokens_.accept(ColonColon));

    Attribute attribute{tree_.arena.copy_text(name), loc};
    attribute.has_capitals = !name.ends_with(unit_.text(all_tokens_[tokens_.position() - 1].symbol));
    const bool is_read = std::ranges::find(read_attributes, name) != std::end(read_attributes);
    if (!is_read && name.starts_with("vk::") && !name.starts_with("vk::stencil_ref_")) {
        unit_.error_at(loc, "the attribute '{}' is not supported", name);
    }
    if (tokens_.at(LeftParen) && is_read) {
        attribute.arguments = tree_.arena.copy(parse_arguments());
    } else if (tokens_.at(LeftParen)) {
        skip_balanced();
    }
    return attribute;
}

bool Parser::is_row_major_here() const {
    return std::prev(std::ranges::upper_bound(matrix_orders_, tokens_.position(), {}, &std::pair<size_t, bool>::first))
        ->second;
}

}  // namespace sheen::hlsl
