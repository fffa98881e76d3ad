#include "front/common/preprocessor/reader.h"

#include "front/common/preprocessor/expression.h"
#include "support/spelling.h"

namespace sheen::front {

Preprocessed preprocess(PreprocessorInput input, Dialect& dialect, Context& context) {
    pp::Reader reader(dialect, input.includes, context);
    return reader.read(std::move(input));
}

}  // namespace sheen::front

namespace sheen::front::pp {
namespace {

/// In the order of `Reader::Keyword`.
constexpr std::array<std::string_view, 15> directive_names = {
    "define",  "if",        "ifdef",  "ifndef", "elif",  "else",    "endif",   "undef",
    "include", "extension", "pragma", "line",   "error", "warning", "version",
};

}  // namespace

Preprocessed Reader::read(PreprocessorInput input) {
    ignores_line_directives_ = input.ignores_line_directives;
    lexed_files_ = input.lexed_files;
    if (!enter_file(std::move(input.name), std::move(input.bytes), {})) {
        dialect_.begin({}, {});
        return {.tokens = {Token{}}};
    }
    constexpr size_t usual_bytes_in_token = 3;
    constexpr size_t usual_bytes_for_symbol = 16;
    context_.symbols.expect(static_cast<uint32_t>(std::clamp<size_t>(source_size_ / usual_bytes_for_symbol, 64, 1024)));

    read_version();
    define_all(input.definitions);
    if (!input.preamble.empty() &&
        !enter_file(std::string(preamble_name), std::string(input.preamble), lexer().loc())) {
        stop();
    }

    std::vector<Token>& tokens = result_.tokens;
    tokens.reserve(source_size_ / usual_bytes_in_token);

    for (;;) {
        const Token token = take_token();
        if (token.kind == TokenKind::Identifier && macros_.find(token.symbol) != nullptr) {
            expander_.expand_use(token, tokens);
            is_stopped_ |= expander_.has_given_up();
            continue;
        }
        tokens.push_back(token);
        if (token.kind == TokenKind::End) {
            break;
        }
        take_plain_tokens();
    }
    if (!input.watched_macro.empty()) {
        const Symbol name = context_.symbols.intern(input.watched_macro);
        if (const Macro* macro = macros_.find(name)) {
            const Token use{.kind = TokenKind::Identifier, .symbol = name, .loc = macro->loc};
            expander_.expand_line({&use, 1}, result_.watched.emplace());
        }
    }
    return std::move(result_);
}

void Reader::take_plain_tokens() {
    if (current_.replay != nullptr) {
        current_.replay->take_plain_tokens(lexer(), macros_, result_.tokens);
    } else {
        lexer().take_plain_tokens(macros_, result_.tokens);
    }
}

Token Reader::take_token() {
    while (!is_stopped_) {
        const Token token = lexer().next();
        if (token.kind == TokenKind::End) {
            if (!lexer().skip_blank_lines() && !leave_file()) {
                stop();
            }
        } else if (token.kind == TokenKind::Hash && token.flags.has(TokenFlag::StartsLine)) {
            read_directive(token.loc);
            is_stopped_ |= expander_.has_given_up() || context_.diagnostics.is_full();
        } else {
            return token;
        }
    }
    return {.loc = lexer().loc()};
}

bool Reader::is_left_paren_next() const {
    Lexer ahead = current_.lexer;
    if (dialect_.follows_fxc()) {
        return ahead.next().kind == TokenKind::LeftParen;  // It looks no further than this line.
    }
    return ahead.skip_blank_lines() && ahead.is_at('(');
}

Token Reader::describe_file(BuiltInMacro question) {
    if (question == BuiltInMacro::IncludeLevel) {
        return {.kind = TokenKind::Number, .symbol = context_.symbols.intern(std::to_string(includers_.size()))};
    }
    if (question == BuiltInMacro::File && current_.file_token.symbol) {
        return current_.file_token;
    }
    if (question == BuiltInMacro::File && !dialect_.follows_clang()) {
        return {.kind = TokenKind::Number, .symbol = context_.symbols.intern("0")};
    }

    const bool wants_main_file = question == BuiltInMacro::BaseFile && !includers_.empty();
    std::string string = "\"";
    for (const char letter : wants_main_file ? includer_names_.front() : file_names_[current_.name]) {
        string.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
    }
    return {.kind = TokenKind::String, .symbol = context_.symbols.intern(string + '"')};
}

void Reader::read_version() {
    Lexer ahead = lexer();
    const Token first = ahead.next();
    if (first.kind != TokenKind::Hash || keyword_of(ahead.next()) != Keyword::Version) {
        dialect_.begin({}, first.loc);
        return;
    }
    lexer() = ahead;
    const std::span<const Token> version = read_line();
    if (version.empty()) {
        context_.diagnostics.error(lexer().loc(), "expected a number after '#version'");
    }
    record(Directive::Kind::Version, first.loc, version);
    dialect_.begin(version, first.loc);
}

/// The definitions become the lines of a file of their own, so that a message can point into one.
void Reader::define_all(std::span<const std::string> definitions) {
    if (definitions.empty()) {
        return;
    }
    std::string text;
    for (std::string line : definitions) {
        if (const size_t equals = line.find('='); equals != std::string::npos) {
            line[equals] = ' ';
        }
        for (const std::string_view splice : {"\\\r\n", "\\\n"}) {
            for (size_t at = line.find(splice); at != std::string::npos; at = line.find(splice, at)) {
                line.erase(at, splice.size());
            }
        }
        std::ranges::replace_if(
            line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
        text.append("#define ").append(line).append(line.ends_with('\\') ? " \n" : "\n");
    }

    const SourceFile& file = context_.sources.add("<command line>", context_.sources.keep(std::move(text)));
    const Lexer main_lexer = std::exchange(lexer(), Lexer(file.text, file.start, context_.symbols));
    for (; lexer().skip_blank_lines(); lexer().skip_line()) {
        lexer().next();
        lexer().next();
        if (const std::optional<Token> name = read_macro_name(Keyword::Define)) {
            macros_.define(*name, lexer(), Redefinition::Replaces);
        }
    }
    check_comments_closed();
    lexer() = main_lexer;
}

void Reader::read_directive(SourceLoc hash) {
    const Token name = lexer().next();
    switch (const Keyword keyword = keyword_of(name)) {
    case Keyword::Define:
        if (const std::optional<Token> macro = read_macro_name(keyword)) {
            macros_.define(*macro, lexer(), Redefinition::MustMatch);
        }
        break;
    case Keyword::Undef:
        if (const std::optional<Token> macro = read_macro_name(keyword)) {
            macros_.undefine(*macro);
            expect_line_end(lexer().next(), keyword);
        }
        break;
    case Keyword::If:
    case Keyword::Ifdef:
    case Keyword::Ifndef:
        open_conditional(keyword, hash);
        break;
    case Keyword::Elif:
    case Keyword::Else:
    case Keyword::Endif:
        if (!continue_conditional(keyword, hash)) {
            skip_groups();
        }
        break;
    case Keyword::Include:
        read_include(hash);
        break;
    case Keyword::Extension: {
        const auto& tokens = read_line();
        if (dialect_.frees_reserved_macros(tokens)) {
            macros_.free_reserved_names();
        }
        record(Directive::Kind::Extension, hash, tokens);
        break;
    }
    case Keyword::Pragma:
        carry_out_pragma(read_line(), hash);
        break;
    case Keyword::Line:
        if (ignores_line_directives_) {
            lexer().skip_line();
        } else {
            renumber(expand(read_line()));
        }
        break;
    case Keyword::Error:
        context_.diagnostics.error(hash, "'#error' : {}", spell(read_line()));
        break;
    case Keyword::Warning:
        context_.diagnostics.warn("#warnings", hash, "{}", spell(read_line()));
        break;
    case Keyword::Version:
        context_.diagnostics.error(hash, "'#version' must come first in a shader, before all but comments");
        stop();
        break;
    case Keyword::Unknown:
        if (name.kind == TokenKind::Number && dialect_.has_lenient_macros() && !dialect_.follows_fxc()) {
            read_line_marker(name);
        } else if (name.kind != TokenKind::End) {
            report_unknown_directive(name);
        }
        break;
    }
}

/// `# LINE "NAME" FLAGS`, as C's preprocessors write it. The flags mean nothing here.
void Reader::read_line_marker(const Token& number) {
    std::vector<Token> operands = {number};
    if (const std::span<const Token> line = read_line(); !line.empty()) {
        operands.push_back(line[0]);
    }
    operands.push_back({.loc = lexer().loc()});
    renumber(operands);
}

/// `#line LINE`, `#line LINE SOURCE-NUMBER` or `#line LINE "NAME"`.
void Reader::renumber(std::span<const Token> operands) {
    ExpressionReader expressions(operands, macros_, UnknownNames::AreErrors, context_);
    const auto read_number = [&]() -> std::optional<uint32_t> {
        const SourceLoc loc = expressions.peek().loc;
        const std::optional<int64_t> value = expander_.has_given_up() ? std::nullopt : expressions.read();
        if (value && (*value < 0 || *value > INT32_MAX)) {
            context_.diagnostics.error(loc, "{} is out of range for '#line'", *value);
            return std::nullopt;
        }
        return value;
    };

    const std::optional<uint32_t> number = read_number();
    if (!number) {
        return;
    }
    std::string name;
    if (expressions.peek().kind == TokenKind::String) {
        current_.file_token = expressions.take();
        const std::string_view quoted = context_.symbols[current_.file_token.symbol];
        name = quoted.substr(1, quoted.size() - 2);
    } else if (expressions.peek().kind != TokenKind::End) {
        const std::optional<uint32_t> source_number = read_number();
        if (!source_number) {
            return;
        }
        name = std::to_string(*source_number);
        current_.file_token = {.kind = TokenKind::Number, .symbol = context_.symbols.intern(name)};
    }
    expect_line_end(expressions.peek(), Keyword::Line);
    context_.sources.renumber_after(lexer().loc(), *number + (dialect_.line_directive_numbers_itself() ? 1 : 0), name);
}

void Reader::report_unknown_directive(const Token& name) {
    const std::string_view spelling = spelling_of(name, context_.symbols);
    SpellingGuess guess(spelling);
    for (const std::string_view known : directive_names) {
        if (known != spelling) {
            guess.consider(known);
        }
    }
    context_.diagnostics.error(name.loc, "unknown directive '#{}'{}", spelling, guess.hint());
    lexer().skip_line();
}

std::string_view Reader::name_of(Keyword keyword) {
    return directive_names[static_cast<size_t>(keyword)];
}

Reader::Keyword Reader::keyword_of(const Token& token) const {
    static_assert(directive_names.size() == static_cast<size_t>(Keyword::Unknown));
    const auto keyword = static_cast<Keyword>(std::ranges::find(directive_names, context_.symbols[token.symbol]) -
                                              directive_names.begin());
    const bool has_warnings = dialect_.has_lenient_macros() && !dialect_.follows_fxc();
    return keyword == Keyword::Warning && !has_warnings ? Keyword::Unknown : keyword;
}

std::optional<Token> Reader::read_macro_name(Keyword directive) {
    const Token name = lexer().next();
    if (name.kind == TokenKind::Identifier) {
        return name;
    }
    context_.diagnostics.error(name.loc, "expected a macro's name after '#{}'", name_of(directive));
    lexer().skip_line();
    return std::nullopt;
}

void Reader::expect_line_end(const Token& token, Keyword directive) {
    if (token.kind == TokenKind::End) {
        return;
    }
    const std::string message =
        format_text("unexpected '{}' at the end of '#{}'", spelling_of(token, context_.symbols), name_of(directive));
    const bool ends_condition = directive == Keyword::If || directive == Keyword::Elif;
    const bool is_forgiven = dialect_.follows_fxc() ? dialect_.forgives_imbalance() : dialect_.has_lenient_macros();
    if (is_forgiven && !ends_condition) {
        context_.diagnostics.warn("extra-tokens", token.loc, "{}", message);
    } else {
        context_.diagnostics.error(token.loc, "{}", message);
    }
    lexer().skip_line();
}

/// The rest of the line, which lasts until the next call.
std::span<const Token> Reader::read_line() {
    line_.clear();
    for (Token token = lexer().next(); token.kind != TokenKind::End; token = lexer().next()) {
        line_.push_back(token);
    }
    return line_;
}

/// The last token is `End`.
std::span<const Token> Reader::expand(std::span<const Token> line) {
    expanded_line_.clear();
    expander_.expand_line(line, expanded_line_);
    expanded_line_.push_back({.loc = lexer().loc()});
    return expanded_line_;
}

std::string Reader::spell(std::span<const Token> tokens) const {
    std::string text;
    for (const Token& token : tokens) {
        if (!text.empty() && token.flags.has(TokenFlag::FollowsSpace)) {
            text += ' ';
        }
        text += spelling_of(token, context_.symbols);
    }
    return text;
}

void Reader::record(Directive::Kind kind, SourceLoc hash, std::span<const Token> tokens) {
    result_.directives.push_back({kind, hash, result_.tokens.size(), {tokens.begin(), tokens.end()}});
}

}  // namespace sheen::front::pp
