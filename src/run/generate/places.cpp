// Types by name, and the choice of a place to read or write.

#include <algorithm>
#include <bit>

#include "run/generate/generator.h"
#include "support/format.h"

namespace sheen::generate {
namespace {

/// By `Base`, then by size.
constexpr std::string_view type_names[] = {"bool", "bvec2", "bvec3", "bvec4", "int",   "ivec2", "ivec3", "ivec4",
                                           "uint", "uvec2", "uvec3", "uvec4", "float", "vec2",  "vec3",  "vec4"};

}  // namespace

std::string Type::name() const {
    return std::string(type_names[static_cast<size_t>(base) * 4 + size - 1]);
}

std::optional<Type> type_named(std::string_view name) {
    const auto number = static_cast<uint32_t>(std::ranges::find(type_names, name) - type_names);
    return number < std::size(type_names) ? std::optional(Type{static_cast<Base>(number / 4), number % 4 + 1})
                                          : std::nullopt;
}

/// Null if none suits. Those declared last are favoured, so that values flow from one statement to the next.
const Place* Generator::choose_place(bool is_written, const std::function<bool(const Place&)>& suits) {
    std::vector<const Place*> suitable;
    for (const Place& place : places_) {
        const bool is_writable =
            place.access == Access::Local || (place.access == Access::Global && !is_in_pure_function());
        if ((!is_written || is_writable) && suits(place)) {
            suitable.push_back(&place);
        }
    }
    if (suitable.empty()) {
        return nullptr;
    }
    const uint32_t first = random_.below(suitable.size());
    return suitable[std::max(first, random_.below(suitable.size()))];
}

Piece Generator::indexed(const Place& place, uint32_t percent_constant) {
    Piece piece{place.pattern};
    for (const uint32_t extent : place.extents) {
        piece.parts.push_back(index(extent, percent_constant));
    }
    return piece;
}

Piece Generator::index(uint32_t extent, uint32_t percent_constant) {
    if (random_.chance(percent_constant)) {
        return {std::to_string(random_.below(extent)), {}, Sort::Index, "0"};
    }
    const std::string pattern = std::has_single_bit(extent) ? format_text("($0 & {})", extent - 1)
                                                            : format_text("clamp($0, 0, {})", extent - 1);
    return {pattern, {leaf({Base::Int}).piece}, Sort::Index, "0"};
}

std::string Generator::swizzle(uint32_t from, uint32_t size, bool is_written) {
    std::string letters = std::string("xyzw").substr(0, from);
    std::string chosen = ".";
    for (uint32_t lane = 0; lane < size; ++lane) {
        const uint32_t position = random_.below(letters.size());
        chosen += letters[position];
        letters.erase(position, is_written ? 1 : 0);
    }
    return chosen;
}

/// A scalar or vector, or some components of a longer one.
std::optional<Piece> Generator::part_of_type(Type type, bool is_written) {
    const Place* place = choose_place(is_written, [&](const Place& candidate) {
        const std::optional<Type> found = type_named(candidate.type);
        return found && found->base == type.base && found->size >= type.size;
    });
    if (place == nullptr) {
        return std::nullopt;
    }

    Piece piece = indexed(*place);
    const uint32_t size = type_named(place->type)->size;
    if (size > 1 && type.size == 1 && random_.chance(15)) {
        return Piece{"$0[$1]", {std::move(piece), index(size)}};
    }
    if (size > type.size || (size > 1 && random_.chance(25))) {
        piece.pattern += swizzle(size, type.size, is_written);
    }
    return piece;
}

std::optional<Piece> Generator::whole_of_type(std::string_view type, bool is_written) {
    const Place* place = choose_place(is_written, [&](const Place& candidate) { return candidate.type == type; });
    return place != nullptr ? std::optional(indexed(*place)) : std::nullopt;
}

}  // namespace sheen::generate
