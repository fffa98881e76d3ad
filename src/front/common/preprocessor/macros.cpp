#include "front/common/preprocessor/macros.h"

#include "support/small_vector.h"

namespace sheen::front::pp {

void MacroTable::define(const Token& name, Lexer& lexer, Redefinition redefinition) {
    Macro macro{.loc = name.loc};
    if (!check_name(name) || (lexer.is_at('(') && !read_parameters(macro, lexer))) {
        lexer.skip_line();
        return;
    }

    macro.body_text = lexer;
    if (lexer.skip_line()) {
        body_of(macro);  // Only `#` and `##` can make a body wrong, and that is an error even if it is never used.
    }

    Macro* const earlier = find(name.symbol);
    if (earlier == nullptr || redefinition == Redefinition::Replaces) {
        entries_[name.symbol].macro = arena_.make(macro);
    } else if (dialect_.has_lenient_macros()) {
        if (!have_same_definition(*earlier, macro)) {
            context_.diagnostics.warn("macro-redefined", name.loc, "macro '{}' is redefined",
                                      context_.symbols[name.symbol]);
        }
        entries_[name.symbol].macro = arena_.make(macro);
    } else if (!have_same_definition(*earlier, macro)) {
        context_.diagnostics.error(name.loc, "macro '{}' is redefined differently", context_.symbols[name.symbol])
            .note(earlier->loc, "{}", earlier->loc ? "the earlier definition is here" : "it is predefined");
    }
}

void MacroTable::undefine(const Token& name) {
    if (check_name(name)) {
        entries_[name.symbol] = {.is_known = true};
    }
}

std::span<const BodyPart> MacroTable::read_body(Macro& macro) {
    for (uint32_t index = 0; index < macro.parameters.size(); ++index) {
        parameter_numbers_[macro.parameters[index]] = index + 1;
    }

    BodyParts parts;
    read_parts(macro, parts, false);
    forget_parameters(macro.parameters);
    macro.body = arena_.copy(parts);
    macro.is_body_read = true;
    return macro.body;
}

/// To the end of the line, or past the parenthesis that closes `__VA_OPT__`.
void MacroTable::read_parts(Macro& macro, BodyParts& parts, bool is_in_optional) {
    const size_t first = parts.size();
    const bool pastes_raw = !dialect_.expands_before_pasting();
    size_t last = first;  // The latest part that is not within a further `__VA_OPT__`.
    size_t depth = 0;
    SourceLoc open_paste;

    Token token = macro.body_text.next();
    for (; token.kind != TokenKind::End; token = macro.body_text.next()) {
        if (is_in_optional && token.kind == TokenKind::RightParen && depth-- == 0) {
            break;
        }
        depth += token.kind == TokenKind::LeftParen ? 1 : 0;

        if (token.kind == TokenKind::HashHash) {
            if (parts.size() == first) {
                context_.diagnostics.error(token.loc, "'##' cannot begin a macro's body");
                return;
            }
            if (parts[last].kind == BodyPart::Kind::ExpandedArgument && pastes_raw) {
                parts[last].kind = BodyPart::Kind::RawArgument;
            }
            macro.expands_arguments_first |= !pastes_raw;
            open_paste = token.loc;
            continue;
        }

        BodyPart part{.token = token, .is_pasted = static_cast<bool>(std::exchange(open_paste, {}))};
        const bool is_quoted = token.kind == TokenKind::Hash && macro.kind == Macro::Kind::Function;
        const Token operand = is_quoted ? macro.body_text.next() : token;
        const bool is_optional = opens_optional(operand, macro);
        if (is_optional && is_in_optional) {
            context_.diagnostics.error(operand.loc, "one '__VA_OPT__' cannot hold another");
            return;
        }
        if (is_optional) {
            part.kind = is_quoted ? BodyPart::Kind::QuotedOptional : BodyPart::Kind::Optional;
        } else if (const uint32_t number = parameter_number(operand)) {
            part.kind = part.is_pasted && pastes_raw ? BodyPart::Kind::RawArgument : BodyPart::Kind::ExpandedArgument;
            part.kind = is_quoted ? BodyPart::Kind::QuotedArgument : part.kind;
            part.parameter = number - 1;
        } else if (is_quoted) {
            context_.diagnostics.error(token.loc, "'#' must be followed by a parameter of the macro");
            return;
        }
        if (parts.empty()) {
            part.token.flags = {};
        }
        last = parts.size();
        parts.push_back(part);
        if (is_optional) {
            read_optional(macro, parts);
        }
    }

    if (open_paste) {
        context_.diagnostics.error(open_paste, "'##' cannot end a macro's body");
    } else if (is_in_optional && token.kind == TokenKind::End) {
        context_.diagnostics.error(token.loc, "'__VA_OPT__' has no closing ')'");
    }
}

/// After the name, which is the last of `parts`.
void MacroTable::read_optional(Macro& macro, BodyParts& parts) {
    const size_t name = parts.size() - 1;
    macro.expands_arguments_first = true;
    if (macro.body_text.next().kind != TokenKind::LeftParen) {
        context_.diagnostics.error(parts[name].token.loc, "expected '(' after '__VA_OPT__'");
        return;
    }
    read_parts(macro, parts, true);
    parts[name].parameter = static_cast<uint32_t>(parts.size() - name - 1);

    // The contents are spaced and pasted as the name is.
    if (parts[name].parameter > 0 && parts[name].kind == BodyPart::Kind::Optional) {
        parts[name + 1].is_pasted = parts[name].is_pasted;
        parts[name + 1].token.flags = parts[name].token.flags;
    }
}

bool MacroTable::opens_optional(const Token& token, const Macro& macro) const {
    return macro.is_variadic && dialect_.has_lenient_macros() && context_.symbols[token.symbol] == "__VA_OPT__";
}

Macro* MacroTable::find_predefined(Symbol name) {
    const std::string_view spelling = context_.symbols[name];
    const bool may_be_preprocessors = spelling.starts_with('_');
    const std::optional<BuiltInMacro> built_in =
        may_be_preprocessors ? built_in_macro_named(spelling, dialect_) : std::nullopt;

    Macro* macro = nullptr;
    if (built_in) {
        macro = make_built_in(*built_in);
    } else if (const std::optional<int> value = dialect_.predefined_macro(spelling)) {
        macro = make_constant(std::to_string(*value));
    } else if (may_be_preprocessors && dialect_.follows_clang() && !clang_macro_named(spelling).empty()) {
        macro = make_constant(clang_macro_named(spelling));
    }
    entries_[name] = {macro, true};
    return macro;
}

Macro* MacroTable::make_built_in(BuiltInMacro built_in) {
    Macro macro{.built_in = built_in, .is_body_read = true};
    if (takes_operand(built_in)) {
        macro.kind = Macro::Kind::Function;
        macro.is_variadic = true;
        macro.parameters = arena_.make_array<Symbol>(1);
    }
    return arena_.make(macro);
}

/// A zero byte must follow `body`.
Macro* MacroTable::make_constant(std::string_view body) {
    Macro* const macro = arena_.make(Macro{.body_text = Lexer(body, {}, context_.symbols)});
    read_body(*macro);
    return macro;
}

bool MacroTable::check_name(const Token& name) {
    const std::string_view spelling = context_.symbols[name.symbol];
    if (reserves_names_ && spelling.starts_with("GL_") && !dialect_.has_lenient_macros()) {
        context_.diagnostics.error(name.loc, "'{}' is reserved, like every macro name that begins with 'GL_'",
                                   spelling);
        return false;
    }
    const bool is_glsl_built_in = spelling == "__LINE__" || spelling == "__FILE__" || spelling == "__VERSION__";
    if (spelling == "defined" || (is_glsl_built_in && !dialect_.has_lenient_macros())) {
        context_.diagnostics.error(name.loc, "'{}' cannot be defined or undefined", spelling);
        return false;
    }
    return true;
}

/// At the opening parenthesis.
bool MacroTable::read_parameters(Macro& macro, Lexer& lexer) {
    SmallVector<Symbol> parameters;
    const auto read_list = [&] {
        Token token = lexer.next();
        if (token.kind == TokenKind::RightParen) {
            return true;
        }
        for (;; token = lexer.next()) {
            if (token.kind == TokenKind::Ellipsis && !dialect_.follows_fxc()) {
                macro.is_variadic = true;
                token.symbol = context_.symbols.intern("__VA_ARGS__");
            } else if (token.kind != TokenKind::Identifier) {
                context_.diagnostics.error(token.loc, "expected the name of a macro parameter");
                return false;
            }
            if (parameter_number(token) != 0) {
                context_.diagnostics.error(token.loc, "two macro parameters are named '{}'",
                                           context_.symbols[token.symbol]);
                return false;
            }
            parameters.push_back(token.symbol);
            parameter_numbers_[token.symbol] = static_cast<uint32_t>(parameters.size());

            token = lexer.next();
            if (token.kind == TokenKind::Ellipsis && !macro.is_variadic && dialect_.has_lenient_macros()) {
                macro.is_variadic = true;
                token = lexer.next();
            }
            if (token.kind == TokenKind::RightParen) {
                return true;
            }
            if (token.kind != TokenKind::Comma || macro.is_variadic) {
                context_.diagnostics.error(token.loc, "expected ')' after the macro's parameters");
                return false;
            }
        }
    };

    lexer.next();
    const bool is_sound = read_list();
    forget_parameters(parameters);
    macro.kind = Macro::Kind::Function;
    macro.parameters = arena_.copy(parameters);
    return is_sound;
}

bool MacroTable::have_same_definition(Macro& first, Macro& second) {
    const auto same_part = [](const BodyPart& left, const BodyPart& right) {
        return left.kind == right.kind && left.parameter == right.parameter && left.is_pasted == right.is_pasted &&
               left.token.kind == right.token.kind && left.token.symbol == right.token.symbol &&
               left.token.flags == right.token.flags;
    };
    return first.kind == second.kind && first.built_in == second.built_in &&
           std::ranges::equal(first.parameters, second.parameters) &&
           std::ranges::equal(body_of(first), body_of(second), same_part);
}

void MacroTable::forget_parameters(std::span<const Symbol> parameters) {
    for (const Symbol parameter : parameters) {
        parameter_numbers_[parameter] = 0;
    }
}

}  // namespace sheen::front::pp
