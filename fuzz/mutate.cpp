#include "mutate.h"

#include <algorithm>
#include <array>

namespace sheen::fuzz {
namespace {

constexpr size_t option_bytes = 2;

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

/// `input` with one small or large piece removed, or replaced or joined by a piece of `donor`.
std::string splice(std::string_view input, std::string_view donor, Form form, Random& random) {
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
    if (form != Form::Words && grain == Grain::Small && class_of(place, form) == number_class && random() % 2 == 0) {
        gift = awkward_numbers[random() % awkward_numbers.size()];
    }

    // Only a large piece can go or come without breaking what is around it.
    enum Edit { Replace, Insert, Remove };
    const auto edit = grain == Grain::Large ? static_cast<Edit>(random() % 3) : Replace;
    return std::string(input).replace(static_cast<size_t>(place.data() - input.data()),
                                      edit == Insert ? 0 : place.size(), edit == Remove ? "" : gift);
}

/// What came from a GLSL shader may need the extensions that it had there.
std::string with_extensions_of(std::string_view donor, std::string text) {
    const size_t version = text.find("#version");
    const size_t line_end = text.find('\n', version);
    for (const std::string_view line :
         line_end != std::string::npos ? pieces_of(donor, Form::Text, Grain::Large) : Pieces()) {
        if (line.starts_with("#extension") && text.find(line) == std::string::npos) {
            text.insert(line_end + 1, line);
        }
    }
    return text;
}

/// Exchanges a word for one like it, in one place or everywhere: a type is mostly only right if all its uses change.
std::string reword(std::string_view input, const Stock& stock, Random& random) {
    const Pieces tokens = pieces_of(input, Form::Text, Grain::Small);
    for (int tries = 0; tries < 20 && !tokens.empty(); ++tries) {
        const size_t index = random() % tokens.size();
        const std::string_view old = tokens[index];
        const Stock::Word* fresh =
            class_of(old, Form::Text) == name_class ? stock.pick_like(tokens, index, random) : nullptr;
        if (fresh == nullptr || fresh->text == old) {
            continue;
        }

        const bool is_everywhere = random() % 3 == 0;
        std::string text(input);
        for (size_t each = tokens.size(); each-- > 0;) {
            if (each == index || (is_everywhere && tokens[each] == old)) {
                text.replace(static_cast<size_t>(tokens[each].data() - input.data()), old.size(), fresh->text);
            }
        }
        return with_extensions_of(fresh->source, std::move(text));
    }
    return std::string(input);
}

std::string mutate_once(std::string_view input, Form form, const Stock& stock, Random& random) {
    const auto choice = random() % 8;
    if (stock.empty() || choice < 2) {
        return splice(input, input, form, random);
    }
    if (form != Form::Words && choice < 6) {
        return reword(input, stock, random);
    }
    std::string_view donor = stock.pick(random);
    donor.remove_prefix(std::min(form == Form::Source ? option_bytes : 0, donor.size()));
    std::string child = splice(input, donor, form, random);
    return form == Form::Source ? with_extensions_of(donor, std::move(child)) : child;
}

}  // namespace

std::string mutate(std::string_view input, Form form, Stock& stock, Random& random) {
    if (form == Form::Source && input.size() < option_bytes) {
        return std::string(option_bytes, '@');
    }
    if (!stock.offer(input, form != Form::Words) && !stock.empty() && random() % 8 != 0) {
        input = stock.pick(random);
    }

    std::string options(input.substr(0, form == Form::Source ? option_bytes : 0));
    std::string body(input.substr(options.size()));
    do {
        if (!options.empty() && random() % 8 == 0) {
            char& byte = options[random() % option_bytes];
            byte = static_cast<char>(byte ^ (random() % 2 == 0 ? random() % 16 : 1U << random() % 8));
        } else {
            body = mutate_once(body, form, stock, random);
        }
    } while (random() % 4 == 0);
    return options + body;
}

}  // namespace sheen::fuzz
