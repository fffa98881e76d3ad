// What the Khronos grammar says of each SPIR-V opcode and enumerant. The IR borrows this vocabulary for storage
// classes, decorations and the like, whatever the target. An opcode is an enumerant of `Kind::Op`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "grammar/generated/enums.h"

namespace sheen::spv {

enum class Category : uint8_t { ValueEnum, BitEnum, Id, Literal, Composite };
enum class Quantifier : uint8_t { One, Optional, Any };

struct Operand {
    Kind kind;
    Quantifier quantifier;
};

/// A run of rows in one of the generated tables.
struct Slice {
    uint16_t start = 0;
    uint16_t size = 0;
};

struct Enumerant {
    std::string_view name;  ///< Opcodes have no `Op` in front.
    uint32_t value;         ///< The mask, for a `BitEnum`.
    uint8_t core_since;     ///< The N of the first SPIR-V 1.N that needs no extension for it; 255 if all do.
    Slice capability_slice;
    Slice extension_slice;
    Slice operand_slice;

    /// Any one of these enables it. For a capability: those that it implies.
    std::span<const Capability> capabilities() const;

    /// Any one of these provides it before `core_since`.
    std::span<const std::string_view> extensions() const;

    /// What follows it in an instruction; for an opcode, the result type and the result too.
    std::span<const Operand> operands() const;
};

struct KindInfo {
    std::string_view name;
    Category category;
    Slice enumerant_slice;

    /// In order of value.
    std::span<const Enumerant> enumerants() const;
};

const KindInfo& info(Kind kind);

/// Null if the grammar has no such enumerant.
const Enumerant* find(Kind kind, uint32_t value);
const Enumerant* find(Kind kind, std::string_view name);  ///< Or by an older name.

/// The enumeration of an extended instruction set, if the tables have it.
std::optional<Kind> instruction_set_named(std::string_view name);

template <typename Enum>
concept Enumeration = requires(Enum value) {
    kind_of(value);
};

template <Enumeration Enum>
const Enumerant* find(Enum value) {
    return find(kind_of(value), static_cast<uint32_t>(value));
}

/// The number that stands for an enumerant in a module. Masks combine as words.
template <Enumeration Enum>
constexpr uint32_t word(Enum value) {
    return static_cast<uint32_t>(value);
}

}  // namespace sheen::spv
