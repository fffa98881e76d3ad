// Sets of lanes. A lane is one invocation of a shader.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <iterator>

namespace sheen::interp {

/// The most lanes that run together, and so the largest workgroup.
inline constexpr uint32_t max_lanes = 1024;

/// Each four lanes in a row are a quad of pixels: bit 0 of a lane steps in x, and bit 1 in y.
inline constexpr uint32_t quad_size = 4;

class LaneSet {
    static constexpr uint32_t word_count = max_lanes / 64;

public:
    /// Visits the lanes in rising order.
    class Iterator {
    public:
        explicit Iterator(const LaneSet& set) : set_(&set), rest_(set.words_[0]) { skip_empty_words(); }

        uint32_t operator*() const { return word_ * 64 + static_cast<uint32_t>(std::countr_zero(rest_)); }
        bool operator==(std::default_sentinel_t) const { return rest_ == 0; }

        void operator++() {
            rest_ &= rest_ - 1;
            skip_empty_words();
        }

    private:
        void skip_empty_words() {
            while (rest_ == 0 && ++word_ < word_count) {
                rest_ = set_->words_[word_];
            }
        }

        const LaneSet* set_;
        uint64_t rest_;
        uint32_t word_ = 0;
    };

    /// The lanes below `count`.
    static LaneSet first(uint32_t count) {
        LaneSet set;
        for (uint32_t word = 0; word * 64 < count; ++word) {
            set.words_[word] = count - word * 64 >= 64 ? ~uint64_t{0} : (uint64_t{1} << count % 64) - 1;
        }
        return set;
    }

    Iterator begin() const { return Iterator(*this); }
    static std::default_sentinel_t end() { return {}; }

    bool empty() const { return begin() == end(); }
    uint32_t front() const { return *begin(); }
    bool has(uint32_t lane) const { return (words_[lane / 64] >> lane % 64 & 1) != 0; }
    void add(uint32_t lane) { words_[lane / 64] |= uint64_t{1} << lane % 64; }

    LaneSet& operator|=(const LaneSet& other) {
        for (uint32_t word = 0; word < word_count; ++word) {
            words_[word] |= other.words_[word];
        }
        return *this;
    }

    LaneSet without(const LaneSet& other) const {
        LaneSet rest;
        for (uint32_t word = 0; word < word_count; ++word) {
            rest.words_[word] = words_[word] & ~other.words_[word];
        }
        return rest;
    }

    /// All four lanes of each quad that has one in this set.
    LaneSet whole_quads() const {
        constexpr uint64_t first_lanes = 0x1111'1111'1111'1111;
        LaneSet quads;
        for (uint32_t word = 0; word < word_count; ++word) {
            const uint64_t pairs = words_[word] | words_[word] >> 1;
            quads.words_[word] = ((pairs | pairs >> 2) & first_lanes) * 0xf;
        }
        return quads;
    }

    friend bool operator==(const LaneSet&, const LaneSet&) = default;

private:
    std::array<uint64_t, word_count> words_{};
};

}  // namespace sheen::interp
