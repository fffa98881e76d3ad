// Macro definitions.
#pragma once

#include <span>

#include "front/common/preprocessor.h"
#include "front/common/preprocessor/built_in_macros.h"
#include "front/common/preprocessor/lexer.h"

namespace sheen::front::pp {

/// One step of a macro's body. The operators `#` and `##` are folded into the parts that they apply to.
struct BodyPart {
    enum class Kind : uint8_t {
        Literal,
        ExpandedArgument,
        RawArgument,  ///< An operand of `##`.
        QuotedArgument,
        Optional,  ///< `__VA_OPT__`, whose contents are the parts after it.
        QuotedOptional,
    };

    Token token;
    uint32_t parameter = 0;  ///< For `__VA_OPT__`, how many parts it holds.
    Kind kind = Kind::Literal;
    bool is_pasted = false;  ///< Onto the part before it.
};

struct Macro {
    enum class Kind : uint8_t { Object, Function };

    Kind kind = Kind::Object;
    std::optional<BuiltInMacro> built_in;
    bool is_variadic = false;  ///< The last parameter takes all further arguments.
    bool is_expanding = false;
    bool is_body_read = false;

    /// The body asks whether an argument expands to nothing, or pastes what one expands to.
    bool expands_arguments_first = false;
    SourceLoc loc;  ///< Of its name; none if it is predefined.
    std::span<const Symbol> parameters;
    std::span<const BodyPart> body;  ///< Use `MacroTable::body_of`.
    Lexer body_text;
};

enum class Redefinition : uint8_t { MustMatch, Replaces };

/// Most macros of a large header are never used, so a definition only notes where its body is.
class MacroTable {
public:
    MacroTable(const Dialect& dialect, Context& context) : dialect_(dialect), context_(context) {}

    /// Null if `name` is not a macro. A macro outlives its `#undef`.
    Macro* find(Symbol name) {
        const Entry entry = entries_.get(name);
        return entry.is_known ? entry.macro : find_predefined(name);
    }

    /// Whether the token is a macro's name, or may begin a directive.
    bool may_act_on(const Token& token) {
        return token.kind == TokenKind::Identifier ? find(token.symbol) != nullptr : token.kind == TokenKind::Hash;
    }

    /// Reads the rest of a `#define` line.
    void define(const Token& name, Lexer& lexer, Redefinition redefinition);
    void undefine(const Token& name);
    void free_reserved_names() { reserves_names_ = false; }

    std::span<const BodyPart> body_of(Macro& macro) { return macro.is_body_read ? macro.body : read_body(macro); }

private:
    struct Entry {
        Macro* macro = nullptr;
        bool is_known = false;  ///< The dialect need not be asked.
    };

    using BodyParts = SmallVector<BodyPart, 64>;

    Macro* find_predefined(Symbol name);
    Macro* make_built_in(BuiltInMacro built_in);
    Macro* make_constant(std::string_view body);
    std::span<const BodyPart> read_body(Macro& macro);
    void read_parts(Macro& macro, BodyParts& parts, bool is_in_optional);
    void read_optional(Macro& macro, BodyParts& parts);
    bool opens_optional(const Token& token, const Macro& macro) const;
    bool check_name(const Token& name);
    bool read_parameters(Macro& macro, Lexer& lexer);
    bool have_same_definition(Macro& first, Macro& second);

    /// One more than the index of the parameter that `token` names, or 0.
    uint32_t parameter_number(const Token& token) const { return parameter_numbers_.get(token.symbol); }
    void forget_parameters(std::span<const Symbol> parameters);

    const Dialect& dialect_;
    Context& context_;
    Arena arena_;
    bool reserves_names_ = true;
    SideTable<Symbol, Entry> entries_;
    SideTable<Symbol, uint32_t> parameter_numbers_;  ///< For the macro being read; otherwise all 0.
};

}  // namespace sheen::front::pp
