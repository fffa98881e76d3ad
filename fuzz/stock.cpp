#include "stock.h"

#include <array>

#include "pieces.h"

namespace sheen::fuzz {
namespace {

/// The names of the families that a word belongs to where it stands.
std::array<std::string, 6> families_of(const Pieces& tokens, size_t index) {
    const std::string_view word = tokens[index];
    const auto start = [&](size_t length) { return std::string(word.substr(0, length)) + "*"; };
    const auto end = [&](size_t length) {
        return "*" + std::string(word.substr(word.size() - std::min(length, word.size())));
    };

    const std::string before(index > 0 ? tokens[index - 1] : "");
    const std::string_view after = index + 1 < tokens.size() ? tokens[index + 1] : " ";
    return {start(3),
            start(7),
            end(2),
            end(4),
            before + " * " + std::string(after),
            before + " * " + static_cast<char>(class_of(after, Form::Text))};
}

}  // namespace

bool Stock::offer(std::string_view input, bool is_text) {
    if (!accepted_.contains(hash_(input))) {
        return false;
    }
    if (!stocked_.insert(hash_(input)).second) {
        return true;
    }

    const std::string_view kept = inputs_.emplace_back(input);
    const Pieces tokens = is_text ? pieces_of(kept, Form::Text, Grain::Small) : Pieces();
    for (size_t index = 0; index < tokens.size(); ++index) {
        if (class_of(tokens[index], Form::Text) != name_class) {
            continue;
        }
        for (const std::string& name : families_of(tokens, index)) {
            if (Family& family = families_[name]; family.known.insert(tokens[index]).second) {
                family.words.push_back({tokens[index], kept});
            }
        }
    }
    return true;
}

const Stock::Word* Stock::pick_like(const Pieces& tokens, size_t index, Random& random) const {
    const auto names = families_of(tokens, index);
    const auto found = families_.find(names[random() % names.size()]);
    return found != families_.end() ? &found->second.words[random() % found->second.words.size()] : nullptr;
}

}  // namespace sheen::fuzz
