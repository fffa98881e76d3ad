#include "flags/table.h"

#include <charconv>

#include "support/numbers.h"

namespace sheen::flags {

std::string_view Arguments::take_next() {
    current_ = take_value();
    return current_;
}

std::string_view Arguments::take_value() {
    if (words_.empty()) {
        fail(format_text("argument to '{}' is missing", current_));
        return {};
    }
    const std::string_view word = words_.front();
    words_ = words_.subspan(1);
    return word;
}

uint32_t Arguments::number_in(std::string_view value) {
    const bool is_hex = value.starts_with("0x");
    uint32_t number = 0;
    if (!parse_number(value.substr(is_hex ? 2 : 0), number, is_hex ? 16 : 10).is_whole()) {
        reject(value, "; it must be a number");
    }
    return number;
}

void Arguments::reject(std::string_view value, std::string_view hint) {
    fail(format_text("invalid value '{}' in '{}'{}", value, current_, hint));
}

void Arguments::fail(std::string message) {
    if (error_.empty()) {
        error_ = std::move(message);
    }
}

bool FlagSyntax::matches_whole(std::string_view word) const {
    return form == FlagForm::Alone || form == FlagForm::Separate ? word == name : word.starts_with(name);
}

std::string_view FlagSyntax::take_value(std::string_view word, Arguments& arguments) const {
    const bool is_separate = form == FlagForm::Separate || (form == FlagForm::JoinedOrSeparate && word == name);
    return is_separate ? arguments.take_value() : word.substr(name.size());
}

void FlagSyntax::append_help(std::string& text, std::string_view help) const {
    constexpr size_t help_column = 26;
    std::string usage =
        format_text("  {}{}{}", name, form == FlagForm::Alone || form == FlagForm::Joined ? "" : " ", value_name);
    if (usage.size() + 2 > help_column) {
        text.append(usage).append("\n");
        usage.clear();
    }
    append_format(text, "{:{}}{}\n", usage, help_column, help);
}

std::string_view flag_name_in(std::string_view word) {
    const size_t equals = word.find('=');
    return equals == std::string_view::npos ? word : word.substr(0, equals + 1);
}

}  // namespace sheen::flags
