// "Did you mean": finds the known name that a mistyped one is nearest to.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sheen {

class SpellingGuess {
public:
    explicit SpellingGuess(std::string_view mistyped);

    /// Of equally near candidates, the first wins.
    void consider(std::string_view candidate);

    /// `; did you mean 'NAME'?` for the end of a message, or nothing if no candidate was near enough.
    std::string hint() const;

private:
    std::string_view mistyped_;
    std::string best_;
    size_t best_distance_;
};

}  // namespace sheen
