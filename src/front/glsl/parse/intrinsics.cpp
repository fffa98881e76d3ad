// GL_EXT_spirv_intrinsics: instructions, types, modes, storage classes and decorations that the source spells in
// SPIR-V's own numbers.

#include "front/glsl/parse/parser.h"

namespace sheen::glsl {

bool Parser::accept_setting(std::string_view name) {
    if (!at_name() || unit_.text(tokens_.peek().symbol) != name || tokens_.peek(1).kind != TokenKind::Equal) {
        return false;
    }
    tokens_.resume(tokens_.position() + 2);
    return true;
}

std::string_view Parser::parse_string() {
    if (!tokens_.at(TokenKind::String)) {
        tokens_.fail_expecting("a string");
        return {};
    }
    return unit_.module.text_of(parse_operand()->value());
}

void Parser::parse_requirements() {
    unit_.program.spells_spirv = true;
    for (bool is_extensions = false;
         (is_extensions = accept_setting("extensions")) || accept_setting("capabilities");) {
        tokens_.expect(TokenKind::LeftBracket);
        do {
            if (is_extensions) {
                unit_.module.stated_extensions.push_back(parse_string());
            } else if (const std::optional<uint32_t> capability = known_count(parse_conditional(), "capabilities")) {
                unit_.module.stated_capabilities.push_back(static_cast<spv::Capability>(*capability));
            }
        } while (tokens_.accept(TokenKind::Comma));
        tokens_.expect(TokenKind::RightBracket);
        tokens_.expect(TokenKind::Comma);
    }
}

front::Intrinsic Parser::parse_instruction_name() {
    front::Intrinsic intrinsic;
    std::optional<uint32_t> id;
    do {
        if (accept_setting("set")) {
            intrinsic.set = parse_string();
        } else if (accept_setting("id")) {
            id = known_count(parse_conditional(), "id");
        } else {
            tokens_.fail_expecting("'set =' or 'id ='");
        }
    } while (tokens_.at(TokenKind::Comma) && tokens_.peek(2).kind == TokenKind::Equal &&
             tokens_.accept(TokenKind::Comma));

    if (!id || (intrinsic.set.empty() && *id > UINT16_MAX)) {
        unit_.error(tokens_.loc(), "the instruction needs an 'id' that is an opcode");
    }
    intrinsic.id = id.value_or(0);
    return intrinsic;
}

ir::ValueId Parser::parse_spirv_operand(bool is_id) {
    Expr* operand = parse_conditional();
    if (is_id && operand->is(ExprKind::Variable)) {
        unit_.error(operand->loc, "a variable as an operand here is not supported");
        return unit_.module.literal(0);
    }
    if (operand->is(ExprKind::Constant) && (is_id || operand->type->is(TypeKind::String))) {
        return operand->value();
    }
    const Expr* literal = tree_.as_literal(operand);
    if (literal == nullptr && !operand->is_error()) {
        unit_.error(operand->loc, "expected a constant{}", is_id ? "" : " scalar of at most 32 bits");
    }
    return literal != nullptr ? literal->value() : unit_.module.literal(0);
}

std::span<const ir::ValueId> Parser::parse_spirv_operands(bool are_ids) {
    ir::ValueList operands;
    while (tokens_.accept(TokenKind::Comma)) {
        operands.push_back(parse_spirv_operand(are_ids));
    }
    return unit_.module.arena.copy(operands);
}

void Parser::parse_spirv_qualifier(SpirvQualifier which, Qualifiers& qualifiers) {
    tokens_.expect(TokenKind::LeftParen);
    parse_requirements();
    if (which == SpirvQualifier::Instruction) {
        qualifiers.intrinsic = tree_.arena.make(parse_instruction_name());
        tokens_.expect(TokenKind::RightParen);
        return;
    }

    const uint32_t number = known_count(parse_conditional(), "the enumerant").value_or(0);
    const std::span<const ir::ValueId> operands =
        parse_spirv_operands(which == SpirvQualifier::ModeId || which == SpirvQualifier::DecorateId);
    tokens_.expect(TokenKind::RightParen);

    if (which == SpirvQualifier::StorageClass) {
        qualifiers.storage = Storage::Spirv;
        qualifiers.storage_class = static_cast<spv::StorageClass>(number);
    } else if (which == SpirvQualifier::Mode || which == SpirvQualifier::ModeId) {
        unit_.interface.modes.push_back({static_cast<spv::ExecutionMode>(number), operands});
        qualifiers.declares_mode = true;
    } else {
        ir::Decorations decorations(qualifiers.decorations);
        decorations.push_back({static_cast<spv::Decoration>(number), operands});
        qualifiers.decorations = tree_.arena.copy(decorations);
    }
}

const Type* Parser::parse_spirv_type() {
    const front::TokenStream::Nesting nesting(tokens_, 2);
    const SourceLoc loc = tokens_.advance().loc;
    tokens_.expect(TokenKind::LeftParen);
    parse_requirements();
    const front::Intrinsic name = parse_instruction_name();

    ir::ValueList operands;
    while (tokens_.accept(TokenKind::Comma)) {
        const bool is_id =
            at_name() && unit_.text(tokens_.peek().symbol) == "spirv_id" && tokens_.accept(TokenKind::Identifier);
        const bool is_type = at(Keyword::SpirvType) || (at_type() && at_declaration());
        operands.push_back(is_type ? unit_.module.type_name(tree_.lowered_types.of(parse_type()))
                                   : parse_spirv_operand(is_id));
    }
    tokens_.expect(TokenKind::RightParen);

    if (!name.set.empty()) {
        unit_.error(loc, "a type from an extended instruction set is not supported");
    }
    return unit_.types.spirv_type(TypeKind::Handle, static_cast<spv::Op>(name.id), "spirv_type", operands);
}

}  // namespace sheen::glsl
