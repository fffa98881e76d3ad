#include "grammar/grammar.h"

#include <algorithm>
#include <array>

namespace sheen::spv {
namespace {

struct Alias {
    std::string_view name;
    Kind kind;
    uint32_t value;
};

struct InstructionSet {
    std::string_view name;
    Kind kind;
};

#include "grammar/generated/tables.inc"

template <typename T, size_t Size>
std::span<const T> rows(const T (&table)[Size], Slice slice) {
    return std::span(table).subspan(slice.start, slice.size);
}

/// The row of each opcode of the core, counting from 1. Reading a module asks for these several times an instruction.
constexpr auto opcode_positions = [] {
    std::array<uint16_t, 512> positions{};
    const Slice opcodes = kind_rows[static_cast<size_t>(Kind::Op)].enumerant_slice;
    for (uint16_t row = opcodes.start; enumerant_rows[row].value < positions.size(); ++row) {
        positions[enumerant_rows[row].value] = row + 1;
    }
    return positions;
}();

}  // namespace

std::span<const Capability> Enumerant::capabilities() const {
    return rows(capability_pool, capability_slice);
}

std::span<const std::string_view> Enumerant::extensions() const {
    return rows(extension_pool, extension_slice);
}

std::span<const Operand> Enumerant::operands() const {
    return rows(operand_pool, operand_slice);
}

std::span<const Enumerant> KindInfo::enumerants() const {
    return rows(enumerant_rows, enumerant_slice);
}

const KindInfo& info(Kind kind) {
    return kind_rows[static_cast<size_t>(kind)];
}

const Enumerant* find(Kind kind, uint32_t value) {
    if (kind == Kind::Op && value < opcode_positions.size()) {
        return opcode_positions[value] != 0 ? &enumerant_rows[opcode_positions[value] - 1] : nullptr;
    }
    const std::span<const Enumerant> enumerants = info(kind).enumerants();
    if (value < enumerants.size() && enumerants[value].value == value) {
        return &enumerants[value];  // Most kinds count from 0 without a gap.
    }
    const auto found = std::ranges::lower_bound(enumerants, value, {}, &Enumerant::value);
    return found != enumerants.end() && found->value == value ? &*found : nullptr;
}

const Enumerant* find(Kind kind, std::string_view name) {
    const std::span<const Enumerant> enumerants = info(kind).enumerants();
    if (const auto found = std::ranges::find(enumerants, name, &Enumerant::name); found != enumerants.end()) {
        return &*found;
    }
    const Alias* alias =
        std::ranges::find_if(alias_rows, [&](const Alias& row) { return row.kind == kind && row.name == name; });
    return alias != std::end(alias_rows) ? find(kind, alias->value) : nullptr;
}

std::optional<Kind> instruction_set_named(std::string_view name) {
    const InstructionSet* found = std::ranges::find(instruction_set_rows, name, &InstructionSet::name);
    return found != std::end(instruction_set_rows) ? std::optional(found->kind) : std::nullopt;
}

}  // namespace sheen::spv
