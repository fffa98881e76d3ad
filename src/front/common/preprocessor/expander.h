// Macro expansion, by the rules of C++ ([cpp.replace]).
#pragma once

#include <span>
#include <vector>

#include "front/common/preprocessor/macros.h"
#include "support/small_vector.h"

namespace sheen::front::pp {

/// The text around a use of a macro.
class Surroundings {
public:
    virtual ~Surroundings() = default;

    /// The next token, after carrying out any directives before it; `End` after the last.
    virtual Token take_token() = 0;
    virtual bool is_left_paren_next() const = 0;

    /// What `__FILE__` stands for.
    virtual Token file_token() = 0;
};

/// Replacements wait on a stack to be rescanned, and a macro counts as expanding until a token from beneath its
/// replacement is taken. Only the expansion of arguments recurses.
class Expander {
public:
    Expander(MacroTable& macros, Surroundings& surroundings, Context& context)
        : macros_(macros), surroundings_(surroundings), context_(context) {}

    /// Appends all that a macro's name becomes, taking any arguments from the surroundings.
    void expand_use(const Token& name, std::vector<Token>& output);

    /// Appends the expansion of a directive's tokens. The operands of `defined` are left alone.
    void expand_line(std::span<const Token> line, std::vector<Token>& output);

    /// Whether a limit was passed. Nothing expands after that.
    bool has_given_up() const { return has_given_up_; }

private:
    /// Indices into `work_`.
    struct Range {
        uint32_t begin = 0;
        uint32_t end = 0;
    };

    struct Argument {
        Range raw;
        std::optional<Range> expanded;
    };

    using Arguments = SmallVector<Argument, 4>;

    struct Replacement {
        Macro* macro;
        size_t floor;  ///< How many pending tokens lie beneath it.
    };

    Token take();
    void close_finished_replacements();
    bool is_left_paren_next() const;
    void push_in_isolation(std::span<const Token> tokens);

    void emit_or_replace(Token token, std::vector<Token>& output);
    void replace(const Token& name, Macro& macro);
    bool collect_arguments(const Token& name, const Macro& macro, Arguments& arguments);
    void substitute(const Token& name, Macro& macro, Arguments& arguments);
    void append_part(const BodyPart& part, SourceLoc loc, Arguments& arguments);
    void append_copy(Range range);
    void append_expanded(Argument& argument, SourceLoc loc);
    Token quote(Range range, SourceLoc loc);
    void paste_at(uint32_t right, SourceLoc loc);

    void spend(size_t tokens, SourceLoc loc);
    uint32_t work_size() const { return static_cast<uint32_t>(work_.size()); }

    MacroTable& macros_;
    Surroundings& surroundings_;
    Context& context_;

    std::vector<Token> pending_;  ///< Last first. An `End` fences off what is being expanded in isolation.
    std::vector<Replacement> replacements_;
    std::vector<Token> work_;  ///< The arguments, then the replacement so far, of each call in progress.
    size_t nesting_ = 0;
    size_t spent_ = 0;
    uint32_t counter_ = 0;  ///< The next value of `__COUNTER__`.
    bool has_given_up_ = false;
};

}  // namespace sheen::front::pp
