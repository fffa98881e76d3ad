// The grammar of HLSL. One pass reads the declarations and steps over the bodies of functions and templates. A body is
// parsed and checked when something needs it. The others wait until the module is complete, and are never lowered.
#pragma once

#include "front/common/statement_parser.h"
#include "front/hlsl/check/overloads.h"
#include "front/hlsl/declare/variables.h"

namespace sheen::hlsl {

class Parser final : public front::StatementParser, private Rereader {
public:
    Parser(Unit& unit, front::TokenStream& tokens, const front::Preprocessed& source);

    void parse_declarations();

    /// Checks the bodies that are in line, and those that they call.
    void check_bodies();

    /// Checks the functions that nothing has called, but not templates. What is not supported is passed over there.
    /// `sound` is null unless compiles share their work.
    void check_unused_bodies(SoundBodies* sound);

private:
    /// Where a declaration stands.
    struct Site {
        UniformBlock* block = nullptr;
        ExtendedType* owner = nullptr;
        StatementList* statements = nullptr;

        Entity* instance = nullptr;        ///< For an instance of a template: it receives what is declared.
        bool replaces_definition = false;  ///< It specializes one member of an instance.
    };

    struct ProfileRegister {
        std::string_view profile;  ///< Such as `ps` or `ps_5_0`; empty for all.
        Register place;
    };

    /// A variable whose initialiser is being read.
    struct Initialised {
        const Declarator* declarator = nullptr;
        StatementList* statements = nullptr;  ///< Null unless it is a local.
        Variable* stand_in = nullptr;
    };

    /// Parses somewhere else for as long as it lives.
    class Excursion {
    public:
        Excursion(Parser& parser, size_t position, Names::View view, uint32_t levels = 2);
        Excursion(Parser& parser, Bookmark place);
        Excursion(const Excursion&) = delete;
        Excursion& operator=(const Excursion&) = delete;
        ~Excursion();

    private:
        Parser& parser_;
        front::TokenStream::Nesting nesting_;
        size_t position_;
        size_t destination_;
        bool had_failed_;
        Names::View view_;
        SourceLoc loc_;
        size_t half_closed_;
        Initialised initialised_;
    };

    // Tokens: parser.cpp.
    const Word& word_at() { return words_[tokens_.at(TokenKind::Identifier) ? tokens_.peek().symbol : Symbol()]; }
    bool at(Keyword keyword) { return word_at().keyword == keyword; }
    bool accept(Keyword keyword) { return at(keyword) && tokens_.accept(TokenKind::Identifier); }
    bool at_name() { return tokens_.at(TokenKind::Identifier) && word_at().is_name(); }
    Symbol expect_name();
    void refuse(std::string_view what);
    void lacks_in_fxc(bool is_here, std::string_view what);
    void skip_balanced();
    void close_angle();
    void go_back_to(size_t position);
    void note_amendment() { unit_.latest_amendment = std::max(unit_.latest_amendment, tokens_.position()); }
    Modifiers matrix_order_here() const;
    bool is_row_major_here() const;

    // Attributes, semantics and registers: annotations.cpp.
    Attributes parse_attributes();
    bool at_layout_qualifiers();
    Attributes parse_layout_qualifiers();
    Attribute parse_attribute();
    void parse_annotations(Declarator& declarator, bool may_be_bit_field);
    Register register_named(std::string_view text);
    Register parse_register();
    std::span<const Register> choose_registers(std::span<const ProfileRegister> given);
    uint32_t parse_pack_offset();

    // Names and types: types.cpp.
    Name parse_name();
    Name parse_qualified_name();
    Scope* scope_named(const Name& name);
    void resolve_name(Name& name);
    TypeSpec parse_decltype();
    TypeSpec parse_built_in_type(Name& name);
    TemplateArguments parse_arguments_of_built_in_type();
    TypeSpec parse_generic_type(Shape shape);
    TypeSpec parse_object_type(const ObjectClass& of);
    const Type* built_in_struct(std::string_view name);
    bool at_modifier();
    Modifiers parse_modifiers(Attributes& attributes);
    TypeSpec parse_specifiers(Attributes& attributes);
    TypeSpec try_type();
    TypeSpec try_type_name();
    TypeSpec finish_type_name(TypeSpec spec);
    TypeSpec as_alias(TypeSpec spec, Attributes attributes);
    const Type* parse_dimensions(const Type* element);
    uint32_t size_in(const Expr* size, uint32_t most);
    Expr* report_undeclared(const Name& name, bool is_called = false);

    // Declarations: declarations.cpp.
    void parse_declaration(const Site& site);
    void parse_declarators(TypeSpec spec, Attributes attributes, const Site& site);
    Declarator begin_declarator(TypeSpec spec, Attributes attributes);
    Scope* parse_qualifier();
    Scope* scope_inside(Scope* qualifier) const;
    Symbol parse_declared_name();
    Expr* parse_initialiser(Declarator& declarator);
    Expr* initialised_local();
    void parse_initialiser_list(ExprList& values);
    void parse_value_of_variable(Declarator& declarator, const Site& site, Scope* qualifier);
    void parse_variable(Declarator declarator, const Site& site, Scope* qualifier);
    void parse_typedef(Attributes attributes);
    void parse_using(const Site& site);
    bool can_nest_scope();
    void parse_namespace();
    void parse_buffer(Attributes attributes);
    void parse_static_assert();
    Entity* declare(const Entity& entity, const Site& site);

    // What effects add to a shader's source: effects.cpp.
    void parse_effect_annotations();
    void parse_technique();
    void parse_state_blocks(const Declarator& owner);
    void parse_state_block();
    void parse_state();
    void parse_state_call(std::string_view name);
    void parse_state_value();
    Expr* parse_effect_operand();
    void parse_compiled_call();

    // What Direct3D 12 reads beside the code: subobjects.cpp.
    void take_root_signature(std::span<const front::Token> tokens);
    bool parse_subobjects();

    // Functions: functions.cpp.
    void parse_function(Declarator result, const Site& site, Scope* qualifier);
    Parameter parse_parameter();
    Expr* parse_default(Parameter& parameter);
    void declare_function(Routine& routine, size_t position, const Site& site, Scope* qualifier);
    void declare_function_in_block(const Routine& routine);

    // Structs and enums: records.cpp.
    const Type* parse_struct();
    ExtendedType* struct_named(Symbol name, SourceLoc loc, bool is_defined_here);
    void parse_struct_definition(ExtendedType& type, Symbol name);
    void parse_base(ExtendedType& type);
    void add_member(ExtendedType& type, const Declarator& declarator, uint32_t bit_count);
    void parse_padding(ExtendedType& type, const Declarator& declarator);
    const Type* parse_enum();

    // Templates: templates.cpp.
    void parse_template(const Site& site);
    Template* template_of_qualifier(Template& pattern);
    void declare_template(Template& pattern, Scope* qualifier);
    void declare_specialization(Template& pattern, Scope* qualifier);
    bool is_redeclaration(const Template& first, const Template& later);
    std::vector<uint64_t> signature_of(const Template& pattern);
    void parse_template_parameters(Template& pattern);
    Template::Parameter parse_template_parameter(const Template& pattern);
    Symbol skip_constant_parameter(const Template& pattern);
    void survey_template(Template& pattern);
    void skip_template_content(Template& pattern);
    TemplateArguments parse_template_arguments();
    TemplateArgument parse_template_argument();

    // For templates and calls: rereading.cpp.
    TypeSpec type_at(Bookmark place) override;
    TemplateArgument argument_at(Bookmark place) override;
    TemplateArguments arguments_at(Bookmark place) override;
    Entity instance_at(Bookmark place, ExtendedType* owner) override;
    void define_struct_at(Bookmark place, ExtendedType& type) override;
    void define_member_at(Bookmark place) override;
    Expr* default_of(const Parameter& parameter) override;

    // Statements: statements.cpp.
    void check_body(Routine& routine) override;
    Expr* value_of_parameter(const Parameter& parameter);
    void parse_statement(StatementList& statements) override;
    const front::Stmt* parse_control(Attributes attributes);
    const front::Stmt* parse_substatement();
    const front::Stmt* parse_if(Attributes attributes);
    const front::Stmt* parse_loop(Attributes attributes);
    const front::Stmt* parse_for(front::LoopStmt& loop);
    const front::Stmt* parse_while(front::LoopStmt& loop);
    uint32_t most_trips_in(const Attribute& unroll);
    const front::Stmt* limit_trips(front::LoopStmt& loop, uint32_t most);
    const front::Stmt* parse_switch(Attributes attributes);
    const front::Stmt* parse_return();
    Expr* parse_tested(const front::Stmt** prelude);
    const Expr* parse_condition(const front::Stmt** prelude);
    bool at_label() override { return at(Keyword::Case) || at(Keyword::Default); }
    CaseLabel parse_case_label(const Type* selector) override;
    void end_case(front::Statements statements, bool is_empty) override;
    front::Hints hints_of(Attributes attributes, bool is_loop);
    bool at_declaration();

    // unused_bodies.cpp.
    void check_unused_body(Routine& routine);
    void check_unless_sound(std::span<Routine* const> unused, SoundBodies& sound);

    // Warnings: suspicions.cpp.
    bool is_spelt_out(size_t begin, size_t end) const;
    size_t find_outer_operator(size_t begin, size_t end, bool (*is_wanted)(TokenKind)) const;
    void warn_of_assignment_as_condition(size_t begin, const Expr* condition);
    void warn_of_empty_body();
    void warn_of_unused_value(size_t begin, const Expr* value);
    void note_precedence(const front::Token& outer, TokenKind inner) override;

    // Literals: literals.cpp.
    Expr* parse_number();
    Expr* parse_string();

    // Expressions: expressions.cpp.
    Expr* parse_operand() override;
    Expr* parse_cast() override;
    Expr* parse_selection(Expr* base) override;
    Expr* parse_call_of(Expr* callee) override;
    Expr* subscript(Expr* base, Expr* index) override;
    Expr* unary(TokenKind op, Expr* operand) override;
    Expr* increment(TokenKind op, Expr* operand, bool is_prefix) override;
    Expr* binary(TokenKind op, Expr* left, Expr* right) override;
    Expr* conditional(Expr* condition, Expr* if_true, Expr* if_false) override;
    Expr* assignment(TokenKind op, Expr* left, Expr* right) override;
    Expr* after_fault(Expr* fault, Expr* value);
    Expr* parse_sizeof();
    Expr* parse_named();
    void stop_at_unknown_template();
    Expr* parse_construction(const Type* type);
    Expr* parse_object_member(Expr* object, Symbol name);
    Expr* value_of(const Name& name);
    Expr* note_named(Expr* value, Modifiers modifiers);

    Unit& unit_;
    const front::Preprocessed& source_;
    Names& names_;
    Words words_;
    Outline outline_;
    Templates templates_;
    Overloads overloads_;
    std::vector<std::pair<size_t, Modifiers>> matrix_orders_;  ///< What pragmas say, and from which token on.
    SmallVector<size_t, 32> declaration_ends_;                 ///< Of the outermost ones.
    std::vector<const ExtendedType*> built_in_structs_;
    size_t half_closed_ = 0;  ///< The `>>` of which one `>` has been taken.
    Initialised initialised_;
    std::pair<const Expr*, Modifiers> last_named_;  ///< With its declared qualifiers, for `__decltype`.
    bool is_in_instance_ = false;
    bool is_in_state_block_ = false;
    uint32_t effect_operand_count_ = 0;
    bool is_directly_in_switch_ = false;  ///< Rather than in a loop inside it.
};

}  // namespace sheen::hlsl
