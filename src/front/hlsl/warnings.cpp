#include "front/hlsl/warnings.h"

#include <algorithm>

#include "front/hlsl/rules.h"

namespace sheen::hlsl {
namespace {

struct Subgroup {
    std::string_view name;
    std::string_view parent;
};

struct FxcWarning {
    uint32_t number;
    std::string_view group;
};

constexpr Subgroup subgroups[] = {
    {"literal-conversion", "conversion"},
    {"constant-conversion", "conversion"},
    {"shift-op-parentheses", "parentheses"},
    {"unused-comparison", "unused-value"},
    {"unused-value", "unused"},
    {"unknown-attributes", "attributes"},
};

/// FXC gives no warning of any other group.
constexpr FxcWarning fxc_warnings[] = {
    {3206, "conversion"},         {3205, "conversion"},          {3078, "for-redefinition"},
    {3554, "unknown-attributes"}, {3554, "attribute-statement"}, {1519, "macro-redefined"},
};

/// Whether a setting for `named` applies to a warning of `group`.
bool includes(std::string_view named, std::string_view group) {
    if (named == "everything" || named == group) {
        return true;
    }
    const Subgroup* subgroup = std::ranges::find(subgroups, group, &Subgroup::name);
    return subgroup != std::end(subgroups) && includes(named, subgroup->parent);
}

bool strip_prefix(std::string_view& text, std::string_view prefix) {
    const bool has_prefix = text.starts_with(prefix);
    text.remove_prefix(has_prefix ? prefix.size() : 0);
    return has_prefix;
}

}  // namespace

std::optional<uint32_t> fxc_number_of_warning(std::string_view group) {
    const auto found = std::ranges::find_if(fxc_warnings, [&](FxcWarning row) { return includes(row.group, group); });
    return found != std::end(fxc_warnings) ? std::optional(found->number) : std::nullopt;
}

WarningControl::WarningControl(const Options& options) : is_as_in_fxc_(rules_for(options).has_fxc_warnings) {
    const bool warns_of_all = rules_for(options).warns_by_default && !is_as_in_fxc_;
    settings_.push_back({"everything", warns_of_all ? Action::Enable : Action::Ignore, 0});
    stretches_.push_back({0, 0});
    if (is_as_in_fxc_) {
        std::ranges::for_each(fxc_warnings, [&](FxcWarning row) { add_setting(row.group, Action::Enable, 0); });
        add_setting("literal-conversion", Action::Ignore, 0);
        add_setting("constant-conversion", Action::Ignore, 0);
    }
    add_setting("return-type", Action::Fail, 0);
    for (const std::string& flag : options.warning_flags) {
        read_flag(flag);
    }
}

void WarningControl::read_flag(std::string_view flag) {
    if (flag == "all") {
        // It asks for no more than the default, so it does not undo a `-Wno-`.
        settings_.front().action = Action::Enable;
    } else if (flag == "error") {
        add_setting("everything", Action::Fail, 0);
    } else if (strip_prefix(flag, "error=")) {
        add_setting(flag, Action::Enable, 0);
        add_setting(flag, Action::Fail, 0);
    } else if (strip_prefix(flag, "no-error=")) {
        add_setting(flag, Action::NeverFail, 0);
    } else if (strip_prefix(flag, "no-")) {
        add_setting(flag, Action::Ignore, 0);
    } else {
        add_setting(flag, Action::Enable, 0);
    }
}

void WarningControl::add_setting(std::string_view group, Action action, size_t position) {
    settings_.push_back({group, action, stretches_.back().setting});
    if (stretches_.back().position != position) {
        stretches_.push_back({position, 0});
    }
    stretches_.back().setting = settings_.size() - 1;
}

/// As in `warning(disable: 3206 3205; error: 3078)`.
void WarningControl::read_fxc_pragma(const front::Directive& pragma, const SymbolTable& symbols,
                                     std::vector<size_t>& pushed) {
    std::string_view verb;
    for (const front::Token& token : pragma.tokens) {
        const std::string_view word = symbols[token.symbol];
        if (word == "push") {
            pushed.push_back(stretches_.back().setting);
        } else if (word == "pop" && !pushed.empty()) {
            stretches_.push_back({pragma.position, pushed.back()});
            pushed.pop_back();
        } else if (token.kind == TokenKind::Identifier) {
            verb = word;
        }
        for (const FxcWarning& row : fxc_warnings) {
            if (token.kind != TokenKind::Number || word != std::to_string(row.number)) {
                continue;
            }
            add_setting(row.group, verb == "disable" ? Action::Ignore : Action::Enable, pragma.position);
            if (verb == "error") {
                add_setting(row.group, Action::Fail, pragma.position);
            }
        }
    }
}

void WarningControl::read_pragmas(const front::Preprocessed& source, front::Context& context) {
    tokens_ = source.tokens;
    std::vector<size_t> pushed;
    for (const front::Directive& pragma : source.directives) {
        const auto word = [&](size_t index) {
            return index < pragma.tokens.size() ? context.symbols[pragma.tokens[index].symbol] : "";
        };
        if (word(0) == "warning" && is_as_in_fxc_) {
            read_fxc_pragma(pragma, context.symbols, pushed);
        }
        if ((word(0) != "dxc" && word(0) != "clang" && word(0) != "GCC") || word(1) != "diagnostic") {
            continue;
        }

        const std::string_view verb = word(2);
        std::string_view group = word(3);
        const bool names_group = strip_prefix(group, "\"-W") && group.ends_with('"');
        group.remove_suffix(names_group ? 1 : 0);
        if (verb == "push") {
            pushed.push_back(stretches_.back().setting);
        } else if (verb == "pop" && !pushed.empty()) {
            stretches_.push_back({pragma.position, pushed.back()});
            pushed.pop_back();
        } else if (names_group && verb == "ignored") {
            add_setting(group, Action::Ignore, pragma.position);
        } else if (names_group && verb == "warning") {
            add_setting(group, Action::Warn, pragma.position);
        } else if (names_group && (verb == "error" || verb == "fatal")) {
            add_setting(group, Action::Enable, pragma.position);
            add_setting(group, Action::Fail, pragma.position);
        } else {
            context.diagnostics.warn("unknown-pragmas", pragma.loc,
                                     "this pragma takes 'push', a 'pop' after one, or 'ignored', 'warning' or 'error' "
                                     "with a flag such as \"-Wconversion\"");
        }
    }
}

size_t WarningControl::setting_at(SourceLoc loc) {
    if (stretches_.size() == 1) {
        return stretches_.front().setting;
    }
    if (positions_.empty()) {
        for (size_t position = 0; position < tokens_.size(); ++position) {
            positions_.emplace_back(tokens_[position].loc, position);
        }
        std::ranges::sort(positions_);
    }
    const auto token = std::ranges::lower_bound(positions_, loc, {}, &std::pair<SourceLoc, size_t>::first);
    const size_t position = token != positions_.end() ? token->second : tokens_.size();
    return std::prev(std::ranges::upper_bound(stretches_, position, {}, &Stretch::position))->setting;
}

bool WarningControl::is_ignored(size_t setting, std::string_view group) const {
    for (;; setting = settings_[setting].previous) {
        const auto [named, action, previous] = settings_[setting];
        if (action != Action::Fail && action != Action::NeverFail && includes(named, group)) {
            return action == Action::Ignore;
        }
    }
}

bool WarningControl::may_want(std::string_view group) const {
    constexpr size_t most_worth_asking = 16;
    const auto ignores = [&](const Stretch& stretch) { return is_ignored(stretch.setting, group); };
    return stretches_.size() > most_worth_asking || !std::ranges::all_of(stretches_, ignores);
}

bool WarningControl::apply_to(Diagnostic& warning) {
    if (warning.group.empty()) {
        return true;
    }
    if (!may_want(warning.group)) {
        return false;
    }
    const size_t last = setting_at(warning.loc);
    if (is_ignored(last, warning.group)) {
        return false;
    }

    for (size_t setting = last; setting != 0; setting = settings_[setting].previous) {
        const auto [named, action, previous] = settings_[setting];
        const bool decides_severity = action != Action::Ignore && action != Action::Enable;
        if (decides_severity && includes(named, warning.group)) {
            warning.severity = action == Action::Fail ? Severity::Error : Severity::Warning;
            warning.is_remark = action != Action::Fail;
            break;
        }
    }
    if (!is_as_in_fxc_) {
        append_format(warning.message, " [-W{}]", warning.group);
    }
    return true;
}

}  // namespace sheen::hlsl
