#include "support/spelling.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/format.h"

namespace sheen {
namespace {

/// Longer names are not typed by hand, and comparing them costs the square of their length.
constexpr size_t longest_compared = 100;

/// How many insertions, deletions, substitutions and swaps of neighbours turn one text into the other.
size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> older(to.size() + 1);
    std::vector<size_t> previous(to.size() + 1);
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);

    for (size_t i = 1; i <= from.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= to.size(); ++j) {
            const size_t substitution = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, substitution});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

// A guess may change up to a third of the letters.
SpellingGuess::SpellingGuess(std::string_view mistyped)
    : mistyped_(mistyped), best_distance_(mistyped.size() / 3 + 1) {}

void SpellingGuess::consider(std::string_view candidate) {
    const size_t longer = std::max(candidate.size(), mistyped_.size());
    const size_t shorter = std::min(candidate.size(), mistyped_.size());
    if (longer - shorter >= best_distance_ || longer > longest_compared || candidate == mistyped_) {
        return;
    }
    const size_t distance = edit_distance(mistyped_, candidate);
    if (distance < best_distance_) {
        best_distance_ = distance;
        best_ = candidate;
    }
}

std::string SpellingGuess::hint() const {
    return best_.empty() ? std::string() : format_text("; did you mean '{}'?", best_);
}

}  // namespace sheen
