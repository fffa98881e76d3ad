// A set of enumerators, one bit each.
#pragma once

#include <concepts>
#include <cstdint>

namespace sheen {

/// `Enum` counts from 0 as usual; its values are bit positions, not masks.
template <typename Enum, typename Bits = uint32_t>
class Flags {
public:
    constexpr Flags() = default;
    constexpr Flags(Enum flag) : bits_(Bits{1} << static_cast<unsigned>(flag)) {}

    /// The flags are separate parameters, since a loop over a list would be left to run each time.
    template <std::same_as<Enum>... More>
    constexpr Flags(Enum first, Enum second, More... more) : Flags(((Flags(first) | second) | ... | more)) {}

    /// Whether any of `flags` is in the set.
    constexpr bool has(Flags flags) const { return (bits_ & flags.bits_) != 0; }
    constexpr bool has_all(Flags flags) const { return (bits_ & flags.bits_) == flags.bits_; }
    constexpr bool empty() const { return bits_ == 0; }
    constexpr Bits bits() const { return bits_; }

    constexpr Flags without(Flags flags) const { return from_bits(bits_ & ~flags.bits_); }
    constexpr Flags operator|(Flags flags) const { return from_bits(bits_ | flags.bits_); }
    constexpr Flags operator&(Flags flags) const { return from_bits(bits_ & flags.bits_); }
    constexpr Flags& operator|=(Flags flags) { return *this = *this | flags; }

    friend constexpr bool operator==(Flags, Flags) = default;

private:
    static constexpr Flags from_bits(uint64_t bits) {
        Flags flags;
        flags.bits_ = static_cast<Bits>(bits);
        return flags;
    }

    Bits bits_ = 0;
};

}  // namespace sheen
