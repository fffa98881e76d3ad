#include "mutate.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <random>
#include <vector>

namespace sheen::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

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

enum class Grain : uint8_t { Small, Medium, Large };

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

/// Pieces of one class can stand for each other with some hope: a number for a number, an opcode for an opcode.
int class_of(std::string_view piece, Form form) {
    const auto first = static_cast<unsigned char>(piece.front());
    if (form == Form::Words) {
        return piece.size() > 2 ? piece[2] : 0;
    }
    return std::isdigit(first) != 0 ? '0' : first == '%' ? '%' : std::ranges::any_of(piece, is_in_word) ? 'a' : '+';
}

/// How likely a gift is to fit a place. It should be another piece of the same class, with like neighbours, and best of
/// all begin or end alike, as `vec3` and `ivec3` do.
int likeness(const Pieces& places, size_t place, const Pieces& gifts, size_t gift, Form form) {
    const std::string_view old = places[place];
    const std::string_view fresh = gifts[gift];
    if (old == fresh || class_of(old, form) != class_of(fresh, form)) {
        return 0;
    }
    constexpr size_t stem = 3;
    int score = 1 + int{fresh.starts_with(old.substr(0, stem))} +
                int{fresh.ends_with(old.substr(old.size() - std::min(stem, old.size())))};
    for (const size_t step : {SIZE_MAX, size_t{1}}) {
        if (place + step < places.size() && gift + step < gifts.size()) {
            score += int{places[place + step] == gifts[gift + step]} +
                     int{class_of(places[place + step], form) == class_of(gifts[gift + step], form)};
        }
    }
    return score;
}

constexpr std::array<std::string_view, 10> awkward_numbers = {
    "0", "1", "5", "33", "255", "65536", "2147483647", "4294967295", "(-1)", "1e39",
};

}  // namespace

std::string splice(std::string_view input, std::string_view donor, Form form, unsigned seed) {
    std::minstd_rand random(seed);

    const auto grain = static_cast<Grain>(random() % 3);
    const Pieces places = pieces_of(input, form, grain);
    const Pieces gifts = pieces_of(donor, form, grain);
    if (places.empty() || gifts.empty()) {
        return std::string(donor);
    }

    const size_t place_index = random() % places.size();
    const std::string_view place = places[place_index];
    std::string_view gift;
    int best = -1;
    for (size_t tries = size_t{2} << (random() % 5); tries > 0; --tries) {
        const size_t index = random() % gifts.size();
        if (const int score = likeness(places, place_index, gifts, index, form); score > best) {
            best = score;
            gift = gifts[index];
        }
    }
    if (form == Form::Text && grain == Grain::Small && class_of(place, form) == '0' && random() % 2 == 0) {
        gift = awkward_numbers[random() % awkward_numbers.size()];
    }

    // Only a large piece can go or come without breaking what is around it.
    enum Edit { Replace, Insert, Remove };
    const auto edit = grain == Grain::Large ? static_cast<Edit>(random() % 3) : Replace;
    return std::string(input).replace(static_cast<size_t>(place.data() - input.data()),
                                      edit == Insert ? 0 : place.size(), edit == Remove ? "" : gift);
}

}  // namespace sheen::fuzz
