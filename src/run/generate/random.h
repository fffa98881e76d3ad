// Random choices that are the same on every platform, which those of the standard distributions are not.
#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace sheen::generate {

class Random {
public:
    explicit Random(uint64_t seed) : engine_(seed) {}

    uint64_t bits() { return engine_(); }
    uint32_t below(size_t limit) { return static_cast<uint32_t>(bits() % limit); }

    /// Both ends included.
    int32_t between(int32_t least, int32_t most) { return least + static_cast<int32_t>(below(most - least + 1)); }

    bool chance(uint32_t percent) { return below(100) < percent; }

    template <typename Choices>
    const auto& pick(const Choices& choices) {
        return std::data(choices)[below(std::size(choices))];
    }

    template <typename T>
    T one_of(std::initializer_list<T> choices) {
        return pick(choices);
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace sheen::generate
