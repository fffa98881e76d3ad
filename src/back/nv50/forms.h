// The one table of Tesla's encodings. The encoder, the decoder and the disassembler all walk its rows, and the compiler
// asks it what is legal. An instruction's two words are taken as one number, with the first word in the low half.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "back/nv50/isa.h"

namespace sheen::nv50 {

/// A number in an instruction, in up to two pieces. The first has the low bits.
struct Bits {
    uint8_t at = 0;
    uint8_t width = 0;
    uint8_t rest_at = 0;
    uint8_t rest_width = 0;

    constexpr uint64_t largest() const { return ones(width + rest_width); }
    constexpr uint64_t mask() const { return spread(largest()); }
    constexpr uint64_t spread(uint64_t value) const { return (value & ones(width)) << at | value >> width << rest_at; }

    constexpr uint32_t read(uint64_t code) const {
        return static_cast<uint32_t>((code >> at & ones(width)) | (code >> rest_at & ones(rest_width)) << width);
    }

    static constexpr uint64_t ones(int count) { return (uint64_t{1} << count) - 1; }
};

/// One way in which an operand can stand in an instruction.
struct Place {
    Operand::Kind kind = Operand::Kind::None;
    File file = File::None;  ///< Of the register, or of memory's index.
    Space space = Space::Constant;
    bool is_half = false;

    /// The bits that choose this place among its slot's, and what they must be.
    uint64_t selector_mask = 0;
    uint64_t selector = 0;

    Bits number;  ///< The register, the immediate, or the offset in units of `unit` bytes.
    uint8_t unit = 1;
    Bits bank;
    Bits index;

    const char* affix = "";  ///< Written before memory, or after a register.
};

/// All the ways. The decoder takes the first whose selector matches.
using Slot = std::span<const Place>;

/// A piece of an instruction's text, and of its encoding. A form lists them in the order of the text.
struct Field {
    enum class Kind : uint8_t {
        End,
        Word,       ///< Only text.
        Attribute,  ///< Its text is its values' names between bars, with `?` for an invalid one, or a number's prefix.
        Offset,     ///< A signed attribute.
        Modifier,
        Result,
        FlagsResult,
        Source,
        Addend,  ///< The third source, which must be the result's register.
        TexResults,
        TexSources,
        Target,
    };

    Kind kind = Kind::End;
    uint8_t which = 0;  ///< The attribute, or the source.
    Modifier modifier = Modifier::Negate;
    Bits bits;
    const char* text = "";
    Slot slot;
};

enum class Layout : uint8_t { Short, Long, Immediate, Control };
using Layouts = Flags<Layout, uint8_t>;

struct Form {
    Op op;
    Layout layout;
    uint64_t opcode;
    std::array<Field, 14> fields;
    bool is_predicated = layout == Layout::Long;

    /// With the bits that give the layout.
    uint64_t fixed_bits() const;
};

/// In the order of their operations.
std::span<const Form> all_forms();
std::span<const Form> forms_of(Op op);

// The fields that are in the same place wherever a form has them.

inline constexpr Bits flow_bits = {32, 2};
inline constexpr Bits condition_bits = {39, 5};
inline constexpr Bits flags_source_bits = {44, 2};
inline constexpr Bits flags_result_bits = {36, 2};
inline constexpr Bits flags_enable_bit = {38, 1};
inline constexpr Bits texture_source_count_bits = {22, 2};

inline constexpr const char* flow_names = "|exit|join|?";
inline constexpr const char* condition_names =
    "?|l|e|le|g|lg|ge|lge|u|lu|eu|leu|gu|lgu|geu|always|o|c|a|s|?|?|?|?|?|?|?|?|ns|na|nc|no";

/// One of the names between bars. Nothing if it is `?`, or if there are too few.
std::optional<std::string_view> name_in(std::string_view names, uint32_t value);

}  // namespace sheen::nv50
