// Tokens and pragmas, and the order in which bodies are checked.

#include "front/hlsl/parse/parser.h"

#include "front/hlsl/templates/inline_spirv.h"

namespace sheen::hlsl {
namespace {

using enum TokenKind;

TokenKind partner_of(TokenKind opening) {
    if (opening == LeftParen) {
        return RightParen;
    }
    return opening == LeftBrace ? RightBrace : Greater;
}

}  // namespace

Parser::Parser(Unit& unit, front::TokenStream& tokens, const front::Preprocessed& source)
    : StatementParser(tokens, unit.tree, unit.context.diagnostics),
      unit_(unit),
      source_(source),
      names_(unit.names),
      words_(unit),
      outline_(source.tokens, words_, unit.names),
      templates_(unit, outline_, *this),
      overloads_(unit, templates_, *this) {
    declare_vulkan_namespace(unit, templates_);
    unit.allowance.allow_work_for(source.tokens.size());
    if (source.watched && !source.watched->empty()) {
        take_root_signature(*source.watched);
    }
    matrix_orders_.emplace_back(0, Modifiers());
    for (const front::Directive& directive : source.directives) {
        const auto text_at = [&](size_t index) {
            return index < directive.tokens.size() ? unit.text(directive.tokens[index].symbol) : "";
        };
        if (directive.kind != front::Directive::Kind::Pragma) {
            unit.error_at(directive.loc, "this directive is GLSL's, but the source is read as HLSL");
        } else if (text_at(0) == "pack_matrix" && (text_at(2) == "row_major" || text_at(2) == "column_major")) {
            matrix_orders_.emplace_back(directive.position,
                                        text_at(2) == "row_major" ? Modifier::RowMajor : Modifier::ColumnMajor);
        }
    }
}

void Parser::parse_declarations() {
    while (!tokens_.at(End) && !unit_.context.diagnostics.is_full()) {
        if (!parse_subobjects()) {
            parse_declaration({&unit_.resources.loose_uniforms});
        }
        declaration_ends_.push_back(tokens_.position());
    }
}

void Parser::check_bodies() {
    // Checking a body adds those that it calls.
    for (size_t next = 0; next < unit_.unchecked.size() && !unit_.context.diagnostics.is_full(); ++next) {
        check_body(*unit_.unchecked[next]);
    }
    unit_.unchecked.clear();
}

Parser::Excursion::Excursion(Parser& parser, size_t position, Names::View view, uint32_t levels)
    : parser_(parser),
      nesting_(parser.tokens_, levels),
      position_(parser.tokens_.position()),
      destination_(position),
      had_failed_(parser.tokens_.has_failed()),
      view_(std::exchange(parser.names_.view, view)),
      loc_(parser.tree_.loc),
      half_closed_(std::exchange(parser.half_closed_, 0)),
      initialised_(std::exchange(parser.initialised_, {})) {
    if (!had_failed_) {
        parser.tokens_.resume(position);
    }
}

Parser::Excursion::~Excursion() {
    // A syntax error elsewhere does not stop the parser here, unless there is no point in going on.
    front::TokenStream& tokens = parser_.tokens_;
    const size_t read = tokens.has_failed() ? 0 : std::max(tokens.position(), destination_) - destination_;
    if (!had_failed_ && parser_.unit_.allowance.afford(read + 1) && !parser_.unit_.context.diagnostics.is_full()) {
        tokens.resume(position_);
    } else {
        tokens.fail();
    }
    parser_.names_.view = view_;
    parser_.tree_.loc = loc_;
    parser_.half_closed_ = half_closed_;
    parser_.initialised_ = initialised_;
}

Symbol Parser::expect_name() {
    if (!at_name()) {
        tokens_.fail_expecting("a name");
    }
    return tokens_.advance().symbol;
}

void Parser::refuse(std::string_view what) {
    if (!tokens_.has_failed()) {
        unit_.refuse_at(tokens_.loc(), "{} is not supported", what);
    }
    tokens_.fail();
}

/// For what the later compilers took over from C++.
void Parser::lacks_in_fxc(bool is_here, std::string_view what) {
    if (is_here && unit_.rules.has_fxc_grammar && !tokens_.has_failed()) {
        unit_.error_at(tokens_.loc(), "before shader model 6, HLSL for Direct3D has no {}", what);
    }
}

/// From an opening bracket of any kind to just past its partner.
void Parser::skip_balanced() {
    const TokenKind opening = tokens_.peek().kind;
    const TokenKind closing = partner_of(opening);
    const SourceLoc loc = tokens_.loc();
    int depth = 0;
    do {
        const TokenKind kind = tokens_.advance().kind;
        if (kind == opening) {
            ++depth;
        } else if (kind == closing) {
            --depth;
        } else if (kind == ShiftRight && opening == Less) {
            depth -= 2;
        } else if (kind == End) {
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

/// After a guess at what comes next has proved wrong.
void Parser::go_back_to(size_t position) {
    half_closed_ = 0;
    if (!tokens_.has_failed() && unit_.allowance.afford(tokens_.position() - position)) {
        tokens_.resume(position);
    } else {
        tokens_.fail();
    }
}

/// Empty before the first pragma.
Modifiers Parser::matrix_order_here() const {
    const auto later =
        std::ranges::upper_bound(matrix_orders_, tokens_.position(), {}, &std::pair<size_t, Modifiers>::first);
    return std::prev(later)->second;
}

bool Parser::is_row_major_here() const {
    const Modifiers order = matrix_order_here();
    return order.empty() ? unit_.options.row_major : order.has(Modifier::RowMajor);
}

}  // namespace sheen::hlsl
