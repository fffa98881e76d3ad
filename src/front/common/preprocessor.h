// The preprocessor of GLSL and HLSL: a file and its includes in, one list of tokens out.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "front/common/token.h"
#include "grammar/target.h"
#include "support/diagnostics.h"

namespace sheen::front {

class LexedFiles;

/// What the rest of the compiler asks of any front end.
struct Settings {
    spv::Target environment;       ///< For its macros, and to refuse what it lacks.
    bool discard_demotes = false;  ///< The invocation runs on as a helper, so that derivatives stay defined.

    /// Name local variables and parameters too. Globals, functions and structs always have their names.
    bool names_locals = true;

    friend bool operator==(const Settings&, const Settings&) = default;
};

/// What every stage of a front end shares.
struct Context {
    Sources& sources;
    Diagnostics& diagnostics;
    Settings settings;
    SymbolTable symbols;
};

/// Finds the text that an `#include` names.
class IncludeResolver {
public:
    struct Request {
        std::string_view name;
        bool is_quoted;  ///< `"name"` rather than `<name>`.
        std::string_view includer;

        /// The files through which `includer` was reached, the main one first.
        std::span<const std::string_view> outer_includers;
    };

    struct Answer {
        /// One name for each file, as messages and dependency lists show it. Empty on failure.
        std::string name;

        /// The file as it is stored; on failure, the reason. They are not needed for a name that was given before.
        std::string bytes;
    };

    virtual ~IncludeResolver() = default;
    virtual Answer resolve(const Request& request) = 0;
};

/// What differs between languages.
class Dialect {
public:
    virtual ~Dialect() = default;

    /// Called once, before any macro is looked up: with the tokens after `#version`, or with none if the text does not
    /// begin with that directive.
    virtual void begin(std::span<const Token> version, SourceLoc loc) = 0;

    /// The value of a macro that the language predefines. Asked at most once for a name, and only for names that occur,
    /// so that hundreds of extension macros cost nothing.
    virtual std::optional<int> predefined_macro(std::string_view name) const = 0;

    /// Whether `#line N` numbers the next line N + 1, as GLSL did before 3.30.
    virtual bool line_directive_numbers_itself() const = 0;

    /// Whether `#if` takes an unknown name for 0. In OpenGL ES it is an error.
    virtual bool allows_undefined_in_condition() const = 0;

    /// Whether, as in C's compilers, no name of a macro is reserved, a macro may be defined anew with a warning, and
    /// there are `__COUNTER__`, `__has_include`, `_Pragma`, `#warning` and their kin.
    virtual bool has_lenient_macros() const { return false; }

    /// Whether Clang's own macros are defined, `true` is 1 in a condition, `#pragma message` is shown, and spaces may
    /// follow the backslash that joins two lines.
    virtual bool follows_clang() const { return false; }

    /// Whether conditions are computed in 32 bits without a sign and lack `%`, `~` and shifts, no macro has a variable
    /// number of arguments or an empty one, and nothing that C's compilers have added is known.
    virtual bool follows_fxc() const { return false; }

    /// What `__has_warning` says of a name, without its `-W`.
    virtual bool has_warning(std::string_view /*name*/) const { return false; }

    /// Whether the operands of `##` are expanded first, as FXC does it.
    virtual bool expands_before_pasting() const { return false; }

    /// Whether a file may end inside a conditional or a comment, and a stray `#else` or `#endif` is passed over,
    /// as is a call of a macro with the wrong arguments.
    virtual bool forgives_imbalance() const { return false; }

    /// Called with the tokens after each `#pragma`, since one may decide which macros are predefined.
    virtual void notice_pragma(std::span<const Token> /*pragma*/) {}

    /// Whether, after `#extension` with these tokens, macros may have names that begin with `GL_`.
    virtual bool frees_reserved_macros(std::span<const Token> /*extension*/) const { return false; }
};

/// What messages call `PreprocessorInput::preamble`, which is no file that a build depends on.
inline constexpr std::string_view preamble_name = "<preamble>";

struct PreprocessorInput {
    std::string name;
    std::string bytes;  ///< As stored: any byte-order mark and line ends.

    /// Each as after `-D`, with the value spelt out: `NAME=`, `NAME=VALUE` or `NAME(a, b)=BODY`.
    std::span<const std::string> definitions;

    IncludeResolver* includes = nullptr;
    LexedFiles* lexed_files = nullptr;  ///< Null unless compiles share their work.

    /// Text that is read after `#version` and the definitions.
    std::string_view preamble;

    bool ignores_line_directives = false;

    /// The name of a macro whose expansion at the end of the text is wanted.
    std::string_view watched_macro;
};

/// A directive that is the language's business. Its tokens are not expanded.
struct Directive {
    enum class Kind : uint8_t { Version, Extension, Pragma };

    Kind kind;
    SourceLoc loc;
    size_t position;            ///< The index of the first token after it.
    std::vector<Token> tokens;  ///< Those after its name.
};

struct Preprocessed {
    std::vector<Token> tokens;  ///< The last is `End`.
    std::vector<Directive> directives;
    std::optional<std::vector<Token>> watched;  ///< None unless that macro is defined.
};

/// Reports a `#version` that does not come first, so `directives` holds at most one. The tokens may stop short after an
/// error, and are then not worth parsing.
Preprocessed preprocess(PreprocessorInput input, Dialect& dialect, Context& context);

/// The text that `-E` writes. Compiling it gives the same module.
std::string print_preprocessed(const Preprocessed& preprocessed, const Dialect& dialect, const Context& context);

}  // namespace sheen::front
