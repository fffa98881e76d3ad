// The grammar of GLSL. It reads the source once, and hands each piece to the checks as soon as it is complete.
#pragma once

#include <vector>

#include "front/common/statement_parser.h"
#include "front/glsl/declare/records.h"
#include "front/glsl/declare/variables.h"
#include "front/glsl/unit.h"

namespace sheen::glsl {

class Parser final : front::StatementParser {
public:
    Parser(Unit& unit, std::span<const front::Directive> directives)
        : StatementParser(unit.tokens, unit.tree, unit.context.diagnostics), unit_(unit), directives_(directives) {}

    /// Gives false if a syntax error kept it from seeing every declaration.
    bool parse_shader();

private:
    using Stmt = front::Stmt;
    using StatementList = front::StatementList;

    struct ArraySize {
        ir::ValueId length;  ///< None if it is left out.
        uint32_t count = 0;
    };

    /// What `[[...]]` asks of the statement after it, as SPIR-V's control masks.
    struct Attributes {
        SmallVector<uint32_t, 2> for_loop;
        SmallVector<uint32_t, 2> for_selection;
    };

    // Words: parser.cpp.
    const Word& word_at(size_t ahead = 0) {
        static constexpr Word no_word;
        const front::Token& token = tokens_.peek(ahead);
        return token.kind == TokenKind::Identifier ? unit_.words[token.symbol] : no_word;
    }
    bool at(Keyword keyword) { return word_at().keyword == keyword; }
    bool accept(Keyword keyword);
    bool at_name(size_t ahead = 0);
    Name expect_name();
    void report_reserved_word();
    void apply_directives();

    // Expressions: expressions.cpp.
    Expr* parse_operand() override;
    Expr* parse_selection(Expr* base) override;
    Expr* subscript(Expr* base, Expr* index) override;
    Expr* unary(TokenKind op, Expr* operand) override;
    Expr* increment(TokenKind op, Expr* operand, bool is_prefix) override;
    Expr* binary(TokenKind op, Expr* left, Expr* right) override;
    Expr* conditional(Expr* condition, Expr* if_true, Expr* if_false) override;
    Expr* assignment(TokenKind op, Expr* left, Expr* right) override;
    Expr* parse_word_operand();
    Expr* parse_constructor();
    Expr* parse_non_uniform();
    ExprList parse_call_arguments();
    Expr* parse_initialiser(const Type* type);

    /// A constant that is known now and fits in 31 bits. Nothing after an error.
    std::optional<uint32_t> known_count(const Expr* expr, std::string_view what);

    // Types and qualifiers: types.cpp.
    const Type* type_at(size_t ahead = 0);
    bool at_type();
    const Type* parse_type();
    const Type* parse_array_sizes(const Type* element);
    ArraySize parse_array_size();
    const Type* parse_template();
    const Type* parse_struct();
    std::vector<MemberDeclaration> parse_members();
    Qualifiers parse_qualifiers();
    void add_qualifier(const Word& word, SourceLoc loc, Qualifiers& qualifiers);
    void parse_layout(LayoutQualifiers& layout);

    // Declarations: declarations.cpp.
    bool at_declaration();
    void parse_declaration(StatementList& statements);
    void parse_default_precision();
    bool parse_declaration_without_type(const Qualifiers& qualifiers);
    void parse_block(const Qualifiers& qualifiers);
    Declarator parse_declarator(const Type* type, Name name);
    Variable* add_local(const Qualifiers& qualifiers, Declarator declarator, StatementList& statements);
    void parse_function(const Qualifiers& qualifiers, const Type* result, Name name, uint32_t control);

    void parse_body(Function* function, std::span<const Name> parameter_names);

    // Statements: statements.cpp.
    void parse_statement(StatementList& statements) override;
    const Stmt* parse_control(const Attributes& attributes);
    const Stmt* parse_substatement(bool has_own_scope);
    const Stmt* parse_if(const Attributes& attributes);
    const Stmt* parse_loop(const Attributes& attributes);
    void parse_loop_condition(front::LoopStmt& loop);
    void parse_body_of(front::LoopStmt& loop);
    const Stmt* parse_switch(const Attributes& attributes);
    bool at_label() override { return at(Keyword::Case) || at(Keyword::Default); }
    CaseLabel parse_case_label(const Type* selector) override;
    void end_case(front::Statements statements, bool is_empty) override;
    const Stmt* parse_jump();
    const Stmt* parse_return();
    const Expr* parse_parenthesised_condition();

    // Attributes: attributes.cpp.
    bool at_attributes() const;
    Attributes parse_attributes();
    uint32_t parse_function_attributes();  ///< Gives a function control mask.
    void warn_of_unknown_attribute(Name name);

    // SPIR-V spelt out in the source: intrinsics.cpp.
    void parse_spirv_qualifier(SpirvQualifier which, Qualifiers& qualifiers);
    const Type* parse_spirv_type();
    bool accept_setting(std::string_view name);
    std::string_view parse_string();
    void parse_requirements();
    front::Intrinsic parse_instruction_name();
    ir::ValueId parse_spirv_operand(bool is_id);
    std::span<const ir::ValueId> parse_spirv_operands(bool are_ids);

    Unit& unit_;
    std::span<const front::Directive> directives_;  ///< Those that have not been reached yet.

    uint32_t member_depth_ = 0;
};

}  // namespace sheen::glsl
