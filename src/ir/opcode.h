// What opcodes.def says of each opcode.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "grammar/grammar.h"
#include "support/flags.h"

namespace sheen::ir {

enum class Op : uint16_t {
#define SHEEN_OP(enumerator, ...) enumerator,
#include "ir/opcodes.def"
#undef SHEEN_OP
};

/// An instruction with none of the first five traits is pure: a function of its operands that may be moved, merged or
/// removed freely.
enum class Trait : uint8_t {
    Reads,       ///< What it gives or does depends on memory that can change.
    Writes,      ///< It has an effect, and stays even if its result is unused.
    Convergent,  ///< It depends on which invocations reach it, so it may not move across control flow.
    MayTrap,     ///< It is not safe where the program would not have run it.
    Distinct,    ///< Two with the same operands are still two things.

    Commutative,
    Componentwise,  ///< Each component of the result depends only on the same component of each vector operand.

    Interned,    ///< It has no place in any region.
    HasRegions,  ///< A construct or a function.
    Terminator,  ///< It ends its region.
    Jump,        ///< A terminator that names a construct or function and passes it arguments.
};

using Traits = Flags<Trait, uint16_t>;

/// The SPIR-V instruction that does the same, if there is one.
struct Counterpart {
    spv::Op opcode = spv::Op::Nop;
    spv::GlslStd450 std450{};  ///< Not zero for an instruction of GLSL.std.450, whose opcode is `ExtInst`.
};

struct OpInfo {
    std::string_view name;
    Counterpart counterpart;
    std::string_view signature;
    Traits traits;
};

namespace opcode_rows {

using enum Trait;

inline constexpr OpInfo table[] = {
#define NONE Counterpart()
#define CORE(name)    \
    Counterpart {     \
        spv::Op::name \
    }
#define STD450(name)                            \
    Counterpart {                               \
        spv::Op::ExtInst, spv::GlslStd450::name \
    }
#define SHEEN_OP(enumerator, name, counterpart, signature, ...) {name, counterpart, signature, Traits{__VA_ARGS__}},
#include "ir/opcodes.def"
#undef SHEEN_OP
#undef STD450
#undef CORE
#undef NONE
};

}  // namespace opcode_rows

inline constexpr size_t op_count = std::size(opcode_rows::table);

constexpr const OpInfo& info(Op op) {
    return opcode_rows::table[static_cast<size_t>(op)];
}

constexpr std::optional<Op> op_named(std::string_view name) {
    for (size_t index = 0; index < op_count; ++index) {
        if (opcode_rows::table[index].name == name) {
            return static_cast<Op>(index);
        }
    }
    return std::nullopt;
}

/// The traits of a SPIR-V opcode in the long tail. One that nobody has classified reads and writes everything and is
/// convergent.
Traits generic_traits(spv::Op opcode);

}  // namespace sheen::ir
