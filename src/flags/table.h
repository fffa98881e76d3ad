// Reads a command line by a table of flags, and makes help text from the same table.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "support/compiler.h"
#include "support/format.h"
#include "support/spelling.h"

namespace sheen::flags {

/// The words of a command line that are still to be read, and the first fault found in those before.
class Arguments {
public:
    explicit Arguments(std::span<const char* const> words) : words_(words) {}

    bool has_more() const { return !words_.empty() && error_.empty(); }

    /// Takes a word that is not a flag's value.
    std::string_view take_next();

    /// Takes a further word for the current flag.
    std::string_view take_value();

    /// The next word, which is not taken. Empty if there is none.
    std::string_view peek() const { return words_.empty() ? "" : words_.front(); }

    /// Decimal or hexadecimal. Anything else is rejected.
    uint32_t number_in(std::string_view value);
    uint32_t take_number() { return number_in(take_value()); }

    /// Says that the current flag cannot have this value.
    void reject(std::string_view value, std::string_view hint = "");

    void fail(std::string message);
    const std::string& error() const { return error_; }

private:
    std::span<const char* const> words_;
    std::string_view current_;
    std::string error_;
};

enum class FlagForm : uint8_t {
    Alone,
    Joined,    ///< `-std=450`
    Separate,  ///< `-MF FILE`
    JoinedOrSeparate,
};

struct FlagSyntax {
    std::string_view name;
    FlagForm form = FlagForm::Alone;
    std::string_view value_name;

    /// Each word meets every row of a table, and one letter turns nearly all of them away.
    SHEEN_ALWAYS_INLINE bool matches(std::string_view word) const {
        return name.size() <= word.size() && word[name.size() - 1] == name.back() && matches_whole(word);
    }

    bool matches_whole(std::string_view word) const;
    std::string_view take_value(std::string_view word, Arguments& arguments) const;
    void append_help(std::string& text, std::string_view help) const;
};

/// `State` has a member `arguments`.
template <typename State>
struct Flag {
    FlagSyntax syntax;
    std::string_view help;
    void (*apply)(State& state, std::string_view value);
};

template <typename State>
void append_help(std::string& text, std::span<const Flag<State>> flags) {
    for (const Flag<State>& flag : flags) {
        flag.syntax.append_help(text, flag.help);
    }
}

/// Applies the first flag that matches `word`. Gives whether there was one.
template <typename State>
bool apply_flag(std::span<const Flag<State>> flags, std::string_view word, State& state) {
    for (const Flag<State>& flag : flags) {
        if (flag.syntax.matches(word)) {
            flag.apply(state, flag.syntax.take_value(word, state.arguments));
            return true;
        }
    }
    return false;
}

template <typename T>
struct Choice {
    std::string_view name;
    T value;
};

/// Sets `field` to the choice called `name`.
template <typename T, typename State, typename Field>
void choose(State& state, std::string_view name, std::initializer_list<Choice<T>> choices, Field& field) {
    if (const auto chosen = std::ranges::find(choices, name, &Choice<T>::name); chosen != choices.end()) {
        field = chosen->value;
        return;
    }
    std::string hint;
    for (const Choice<T>& choice : choices) {
        if (!choice.name.empty()) {
            hint.append(hint.empty() ? "; the values are " : ", ").append(choice.name);
        }
    }
    state.arguments.reject(name, hint);
}

/// `word` up to and including any `=`.
std::string_view flag_name_in(std::string_view word);

template <typename State>
SpellingGuess consider_flags(std::span<const Flag<State>> flags, SpellingGuess guess) {
    for (const Flag<State>& flag : flags) {
        guess.consider(flag.syntax.name);
    }
    return guess;
}

/// `guess` has considered any other flags that there are.
template <typename State>
std::string describe_unknown_flag(std::span<const Flag<State>> flags, std::string_view word,
                                  const SpellingGuess& guess) {
    constexpr size_t shortest_worth_guessing = 5;
    const std::string hint = word.size() >= shortest_worth_guessing ? consider_flags(flags, guess).hint() : "";
    return format_text("unknown argument: '{}'{}", word, hint);
}

template <typename State>
std::string describe_unknown_flag(std::span<const Flag<State>> flags, std::string_view word) {
    return describe_unknown_flag(flags, word, SpellingGuess(flag_name_in(word)));
}

}  // namespace sheen::flags
