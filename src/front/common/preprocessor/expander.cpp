#include "front/common/preprocessor/expander.h"

#include "front/common/preprocessor/limits.h"

namespace sheen::front::pp {
namespace {

/// Spaces `token` as the name or parameter that it replaces was.
void take_spacing(Token& token, const Token& replaced) {
    constexpr Flags<TokenFlag, uint8_t> spacing = {TokenFlag::StartsLine, TokenFlag::FollowsSpace};
    token.flags = token.flags.without(spacing) | (replaced.flags & spacing);
}

}  // namespace

void Expander::expand_use(const Token& name, std::vector<Token>& output) {
    emit_or_replace(name, output);
    while (!pending_.empty() && !has_given_up_) {
        if (const Token token = take(); token.kind != TokenKind::End) {
            emit_or_replace(token, output);
        }
    }
    close_finished_replacements();
}

void Expander::expand_line(std::span<const Token> line, std::vector<Token>& output) {
    const Symbol defined = context_.symbols.intern("defined");
    bool is_operand = false;

    push_in_isolation(line);
    for (Token token = take(); token.kind != TokenKind::End; token = take()) {
        if (is_operand) {
            token.flags |= TokenFlag::NotExpanded;
        }
        is_operand = token.symbol == defined || (is_operand && token.kind == TokenKind::LeftParen);
        emit_or_replace(token, output);
    }
}

inline Token Expander::take() {
    if (has_given_up_) [[unlikely]] {
        return {};
    }
    close_finished_replacements();
    if (pending_.empty()) {
        return surroundings_.take_token();
    }
    const Token token = pending_.back();
    pending_.pop_back();
    return token;
}

inline void Expander::close_finished_replacements() {
    while (!replacements_.empty() && replacements_.back().floor >= pending_.size()) {
        replacements_.back().macro->is_expanding = false;
        replacements_.pop_back();
    }
}

bool Expander::is_left_paren_next() const {
    return pending_.empty() ? surroundings_.is_left_paren_next() : pending_.back().kind == TokenKind::LeftParen;
}

void Expander::push_in_isolation(std::span<const Token> tokens) {
    pending_.emplace_back();
    pending_.insert(pending_.end(), tokens.rbegin(), tokens.rend());
}

inline void Expander::emit_or_replace(Token token, std::vector<Token>& output) {
    if (token.kind == TokenKind::Identifier && !token.flags.has(TokenFlag::NotExpanded)) {
        if (Macro* const macro = macros_.find(token.symbol)) {
            if (macro->is_expanding) {
                token.flags |= TokenFlag::NotExpanded;
            } else if (macro->kind != Macro::Kind::Function || is_left_paren_next()) {
                replace(token, *macro);
                return;
            }
        }
    }
    output.push_back(token);
}

/// Takes the arguments, if `macro` has any, and leaves the replacement pending.
void Expander::replace(const Token& name, Macro& macro) {
    const uint32_t base = work_size();
    Arguments arguments;
    if (macro.kind == Macro::Kind::Function && !collect_arguments(name, macro, arguments)) {
        work_.resize(base);
        return;
    }

    const uint32_t first = work_size();
    spend(1 + first - base, name.loc);
    if (macro.kind == Macro::Kind::Line || macro.kind == Macro::Kind::Counter) {
        const uint32_t number =
            macro.kind == Macro::Kind::Line ? context_.sources.position_of(name.loc).line : counter_++;
        work_.push_back({TokenKind::Number, {}, context_.symbols.intern(std::to_string(number)), name.loc});
    } else if (macro.kind == Macro::Kind::File) {
        work_.push_back(surroundings_.file_token());
        work_.back().loc = name.loc;
    } else {
        substitute(name, macro, arguments);
    }

    if (work_size() > first) {
        take_spacing(work_[first], name);
        macro.is_expanding = true;
        replacements_.push_back({&macro, pending_.size()});
        pending_.insert(pending_.end(), work_.rbegin(), work_.rend() - first);
    }
    work_.resize(base);
}

bool Expander::collect_arguments(const Token& name, const Macro& macro, Arguments& arguments) {
    const size_t wanted = macro.parameters.size();
    uint32_t begin = work_size();
    size_t depth = 0;

    take();
    for (Token token = take(); token.kind != TokenKind::RightParen || depth > 0; token = take()) {
        if (token.kind == TokenKind::End) {
            if (!has_given_up_) {
                context_.diagnostics.error(name.loc, "the arguments of macro '{}' have no closing ')'",
                                           context_.symbols[name.symbol]);
            }
            pending_.push_back(token);
            return false;
        }
        if (token.kind == TokenKind::Comma && depth == 0 && !(macro.is_variadic && arguments.size() + 1 == wanted)) {
            arguments.push_back({.raw = {begin, work_size()}});
            begin = work_size();
            continue;
        }
        if (token.kind == TokenKind::LeftParen) {
            ++depth;
        } else if (token.kind == TokenKind::RightParen) {
            --depth;
        } else if (token.kind == TokenKind::Identifier) {
            // The replacement that this name comes from may be closed by the time that the argument is expanded.
            const Macro* const named = macros_.find(token.symbol);
            if (named != nullptr && named->is_expanding) {
                token.flags |= TokenFlag::NotExpanded;
            }
        }
        work_.push_back(token);
    }

    if (wanted > 0 || !arguments.empty() || begin != work_size()) {
        arguments.push_back({.raw = {begin, work_size()}});
    }
    if (macro.is_variadic && arguments.size() + 1 == wanted) {
        arguments.push_back({});
    }
    if (arguments.size() != wanted) {
        const size_t least = macro.is_variadic ? wanted - 1 : wanted;
        context_.diagnostics
            .error(name.loc, "macro '{}' takes {}{} argument{}, but is given {}", context_.symbols[name.symbol],
                   macro.is_variadic ? "at least " : "", least, least == 1 ? "" : "s", arguments.size())
            .note(macro.loc, "it is defined here");
        return false;
    }
    return true;
}

void Expander::substitute(const Token& name, Macro& macro, Arguments& arguments) {
    uint32_t left_operand = work_size();  // Where the tokens begin that a `##` would paste onto.
    Token spacing;                        // The first part of a run that `##` joins.

    for (const BodyPart& part : macros_.body_of(macro)) {
        const uint32_t first = work_size();
        append_part(part, name.loc, arguments);
        spend(1 + work_size() - first, name.loc);
        if (has_given_up_) {
            return;
        }

        const bool is_empty = work_size() == first;
        if (!part.is_pasted || left_operand != first) {
            spacing = part.token;
        }
        if (!is_empty) {
            take_spacing(work_[first], spacing);
        }
        if (!part.is_pasted || left_operand == first) {
            left_operand = first;
            continue;
        }

        // As in GCC and Clang, `, ## __VA_ARGS__` pastes nothing, and drops the comma if nothing follows it.
        const bool is_optional_comma = work_[first - 1].kind == TokenKind::Comma && macro.is_variadic &&
                                       part.kind == BodyPart::Kind::RawArgument &&
                                       part.parameter + 1 == arguments.size();
        if (is_optional_comma && is_empty) {
            work_.pop_back();
        } else if (!is_optional_comma && !is_empty) {
            paste_at(first, name.loc);
        }
    }
}

inline void Expander::append_part(const BodyPart& part, SourceLoc loc, Arguments& arguments) {
    switch (part.kind) {
    case BodyPart::Kind::Literal:
        work_.push_back({part.token.kind, part.token.flags, part.token.symbol, loc});
        break;
    case BodyPart::Kind::ExpandedArgument:
        append_expanded(arguments[part.parameter], loc);
        break;
    case BodyPart::Kind::RawArgument:
        append_copy(arguments[part.parameter].raw);
        break;
    case BodyPart::Kind::QuotedArgument:
        work_.push_back(quote(arguments[part.parameter].raw, loc));
        break;
    }
}

void Expander::append_copy(Range range) {
    for (uint32_t index = range.begin; index < range.end; ++index) {
        work_.push_back(work_[index]);
    }
}

/// The first use expands the argument straight into the replacement, and later ones copy it from there.
void Expander::append_expanded(Argument& argument, SourceLoc loc) {
    if (argument.expanded) {
        append_copy(*argument.expanded);
        return;
    }
    if (nesting_ == max_nesting) {
        context_.diagnostics.error(loc, "macro calls are nested more than {} deep", max_nesting);
        has_given_up_ = true;
        return;
    }

    const uint32_t first = work_size();
    ++nesting_;
    push_in_isolation({work_.data() + argument.raw.begin, work_.data() + argument.raw.end});
    for (Token token = take(); token.kind != TokenKind::End; token = take()) {
        emit_or_replace(token, work_);
    }
    --nesting_;
    argument.expanded = {first, work_size()};
}

Token Expander::quote(Range range, SourceLoc loc) {
    std::string text = "\"";
    for (uint32_t index = range.begin; index < range.end && !has_given_up_; ++index) {
        const Token& token = work_[index];
        if (index != range.begin && token.flags.has(TokenFlag::FollowsSpace)) {
            text += ' ';
        }
        const std::string_view spelling = spelling_of(token, context_.symbols);
        spend(spelling.size(), loc);
        for (const char letter : spelling) {
            if (letter == '"' || letter == '\\') {
                text += '\\';
            }
            text += letter;
        }
    }
    text += '"';
    return {TokenKind::String, {}, context_.symbols.intern(text), loc};
}

/// Joins the token at `right` to the one before it.
void Expander::paste_at(uint32_t right, SourceLoc loc) {
    Token& left = work_[right - 1];
    const std::string_view left_spelling = spelling_of(left, context_.symbols);
    const std::string_view right_spelling = spelling_of(work_[right], context_.symbols);
    const std::string text = std::string(left_spelling).append(right_spelling);
    spend(text.size(), loc);

    Lexer lexer(text, {}, context_.symbols);
    Token pasted = lexer.next();
    if (spelling_of(pasted, context_.symbols) != text) {
        context_.diagnostics.error(loc, "pasting '{}' and '{}' does not give one token", left_spelling, right_spelling);
        return;
    }
    take_spacing(pasted, left);
    pasted.loc = loc;
    left = pasted;
    work_.erase(work_.begin() + right);
}

/// Spellings that `#` and `##` make are charged by the byte, because they can double without adding a token.
inline void Expander::spend(size_t tokens, SourceLoc loc) {
    spent_ += tokens;
    if (spent_ > max_expanded_tokens && !has_given_up_) [[unlikely]] {
        context_.diagnostics.error(loc, "macros expand to more than {} tokens", max_expanded_tokens);
        has_given_up_ = true;
    }
}

}  // namespace sheen::front::pp
