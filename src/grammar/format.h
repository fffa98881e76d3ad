// What the specification says of a SPIR-V module and its grammar does not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "grammar/grammar.h"

namespace sheen::spv {

inline constexpr uint32_t magic_number = 0x07230203;
inline constexpr uint8_t newest_minor_version = 6;
inline constexpr std::string_view glsl_instruction_set = "GLSL.std.450";

/// SPIR-V's universal limits, from section 2.17 of its specification.
namespace limits {
inline constexpr size_t instruction_words = 65535;
inline constexpr size_t id_bound = 4194303;
inline constexpr size_t nesting = 1023;
inline constexpr size_t global_variables = 65535;
inline constexpr size_t local_variables = 524287;
inline constexpr size_t indices = 255;
inline constexpr size_t parameters = 255;
inline constexpr size_t cases = 16383;
inline constexpr size_t members = 16383;
inline constexpr size_t struct_nesting = 255;
}  // namespace limits

/// Whether an instruction makes a constant or a specialization constant, and so stands outside functions.
inline bool declares_constant(Op opcode) {
    const Enumerant* row = find(opcode);
    return row != nullptr && (row->name.starts_with("Constant") || row->name.starts_with("SpecConstant"));
}

}  // namespace sheen::spv
