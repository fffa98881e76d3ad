#include "pieces.h"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace sheen::fuzz {
namespace {

/// Cuts off one piece after another. `length_of_first` sees all that remains.
template <typename Length>
Pieces cut(std::string_view bytes, Length length_of_first) {
    Pieces pieces;
    while (!bytes.empty()) {
        pieces.push_back(bytes.substr(0, std::max<size_t>(length_of_first(bytes), 1)));
        bytes.remove_prefix(pieces.back().size());
    }
    return pieces;
}

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '%';
}

size_t length_of_token(std::string_view text) {
    return static_cast<size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin());
}

size_t length_of_line(std::string_view text) {
    return std::min(text.find('\n'), text.size()) + 1;
}

/// Up to the end of a statement, an argument or a bracket, whichever comes first.
size_t length_of_phrase(std::string_view text) {
    return text.find_first_of(",;=(){}[]\n");
}

size_t length_of_instruction(std::string_view bytes) {
    constexpr uint32_t magic = 0x07230203;
    constexpr size_t header_words = 5;
    uint32_t word = 0;
    std::memcpy(&word, bytes.data(), std::min(bytes.size(), sizeof word));
    return sizeof word * (word == magic ? header_words : std::max(word >> 16, 1U));
}

}  // namespace

Pieces pieces_of(std::string_view bytes, Form form, Grain grain) {
    if (form == Form::Words) {
        return grain == Grain::Large ? cut(bytes, length_of_instruction)
                                     : cut(bytes, [](std::string_view) { return sizeof(uint32_t); });
    }
    Pieces pieces = cut(bytes, grain == Grain::Large    ? length_of_line
                               : grain == Grain::Medium ? length_of_phrase
                                                        : length_of_token);
    std::erase(pieces, " ");
    return pieces;
}

int class_of(std::string_view piece, Form form) {
    const auto first = static_cast<unsigned char>(piece.front());
    if (form == Form::Words) {
        return piece.size() > 2 ? piece[2] : 0;
    }
    if (std::isdigit(first) != 0) {
        return number_class;
    }
    return first == '%' ? '%' : std::ranges::any_of(piece, is_in_word) ? name_class : '+';
}

}  // namespace sheen::fuzz
