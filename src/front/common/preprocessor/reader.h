// Walks a file and its includes, carrying out the directives.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "front/common/preprocessor/expander.h"
#include "front/common/preprocessor/lexed_text.h"

namespace sheen::front::pp {

/// Its functions are in reader.cpp, but for those of conditionals.cpp, includes.cpp and pragmas.cpp.
class Reader final : private Surroundings {
public:
    Reader(Dialect& dialect, IncludeResolver* resolver, Context& context)
        : dialect_(dialect),
          resolver_(resolver),
          context_(context),
          macros_(dialect, context),
          expander_(macros_, *this, dialect, context) {}

    Preprocessed read(PreprocessorInput input);

private:
    /// What is remembered of a file between its inclusions.
    struct File {
        std::optional<std::string_view> text;
        Symbol guard;  ///< The macro whose `#ifndef` spans the whole text.
        bool is_once_only = false;
        Replay* replay = nullptr;
    };

    struct Inclusion {
        Lexer lexer;
        Symbol name;
        Replay* replay = nullptr;  ///< Null unless another compile has lexed it.
        SourceLoc first_token;
        size_t outer_conditionals = 0;
        Token file_token;  ///< Set by `#line`.
    };

    struct Conditional {
        SourceLoc loc;
        SourceLoc else_loc;
        Symbol guard;             ///< Set while it may still turn out to be an include guard.
        bool is_settled = false;  ///< None of its further groups is to be read.
        bool takes_else = false;
    };

    enum class Keyword : uint8_t {
        Define,
        If,
        Ifdef,
        Ifndef,
        Elif,
        Else,
        Endif,
        Undef,
        Include,
        Extension,
        Pragma,
        Line,
        Error,
        Warning,
        Version,
        Unknown,
    };

    Token take_token() override;
    bool is_left_paren_next() const override;
    Token describe_file(BuiltInMacro question) override;

    void take_plain_tokens();
    void read_version();
    void define_all(std::span<const std::string> definitions);
    void read_directive(SourceLoc hash);
    void read_line_marker(const Token& number);
    void renumber(std::span<const Token> operands);
    void report_unknown_directive(const Token& name);

    static std::string_view name_of(Keyword keyword);
    Keyword keyword_of(const Token& token) const;
    std::optional<Token> read_macro_name(Keyword directive);
    void expect_line_end(const Token& token, Keyword directive);
    std::span<const Token> read_line();
    std::span<const Token> expand(std::span<const Token> line);
    std::string spell(std::span<const Token> tokens) const;
    void record(Directive::Kind kind, SourceLoc hash, std::span<const Token> tokens);
    void stop() { is_stopped_ = true; }
    Lexer& lexer() { return current_.lexer; }

    // conditionals.cpp
    void open_conditional(Keyword keyword, SourceLoc hash);
    bool continue_conditional(Keyword keyword, SourceLoc hash);
    void begin_group(Conditional& conditional, Keyword keyword, SourceLoc hash);
    void skip_groups();
    SourceLoc skip_to_directive();
    bool evaluate_condition(std::span<const Token> line, Keyword directive);
    Symbol macro_required_absent(std::span<const Token> condition) const;

    // includes.cpp
    void read_include(SourceLoc hash);
    bool has_include(std::span<const Token> header, SourceLoc loc) override;
    std::optional<std::string> read_header_name();
    std::optional<std::string> header_name_in(std::span<const Token> tokens) const;
    IncludeResolver::Answer seek(std::string_view header);
    std::string_view text_of(Symbol name, std::string bytes);
    bool admit_source(std::string_view text, SourceLoc loc);
    bool enter_file(std::string name, std::string bytes, SourceLoc included_from);
    bool leave_file();
    bool check_comments_closed();

    // pragmas.cpp
    void carry_out_pragma(std::span<const Token> line, SourceLoc loc);
    void carry_out_pragma_operator(const Token& string, SourceLoc loc) override;
    void show_pragma_message(std::span<const Token> operands, SourceLoc loc);

    Dialect& dialect_;
    IncludeResolver* resolver_;
    LexedFiles* lexed_files_ = nullptr;
    Context& context_;
    MacroTable macros_;
    Expander expander_;
    Preprocessed result_;

    SymbolTable file_names_;
    SideTable<Symbol, File> files_;
    std::vector<std::unique_ptr<Replay>> replays_;
    Inclusion current_;
    std::vector<Inclusion> includers_;
    std::vector<std::string_view> includer_names_;
    std::vector<Conditional> conditionals_;
    size_t source_size_ = 0;
    bool ignores_line_directives_ = false;
    bool is_stopped_ = false;  ///< By an error after which any other would be invented.

    // The tokens of the current directive.
    std::vector<Token> line_;
    std::vector<Token> expanded_line_;
};

}  // namespace sheen::front::pp
