// The machine IR: blocks of scalar instructions, for any target. docs/nv50.md describes its life.
//
// Before allocation it is in SSA form, with parameters on blocks and arguments on jumps. Afterwards the same structures
// name physical registers. Opcodes, attributes, conditions and memory spaces are numbers that only the target
// understands; what the generic passes must know of an instruction is in its traits.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "support/flags.h"
#include "support/small_vector.h"

namespace sheen::machine {

enum class File : uint8_t { None, General, Flags, Address };

/// Virtual registers are numbered through all files, and physical ones within theirs.
struct Register {
    File file = File::None;
    uint32_t number = 0;

    explicit operator bool() const { return file != File::None; }
    bool is_general() const { return file == File::General; }

    friend bool operator==(Register, Register) = default;
};

/// What an instruction does to a source as it reads it. The absolute value is taken first.
enum class Modifier : uint8_t { Negate, Absolute, Invert };
using Modifiers = Flags<Modifier, uint8_t>;

enum class Part : uint8_t { Whole, Low, High };

struct Operand {
    /// `None` is an undefined source, or a result that is thrown away.
    enum class Kind : uint8_t { None, Register, Immediate, Memory };

    Kind kind = Kind::None;
    Part part = Part::Whole;  ///< All 32 bits, or 16 of them.
    Modifiers modifiers;
    uint8_t space = 0;  ///< Of memory,
    uint8_t bank = 0;   ///< and which of several such spaces.
    Register reg;       ///< The register itself, or one that is added to a memory offset.
    uint32_t bits = 0;  ///< An immediate, or an offset in bytes.

    static Operand of(Register reg) { return {.kind = Kind::Register, .reg = reg}; }
    static Operand immediate(uint32_t bits) { return {.kind = Kind::Immediate, .bits = bits}; }

    bool is_none() const { return kind == Kind::None; }
    bool is_register() const { return kind == Kind::Register; }
    bool is_immediate() const { return kind == Kind::Immediate; }
    bool is_memory() const { return kind == Kind::Memory; }
    bool is_plain() const { return part == Part::Whole && modifiers.empty(); }

    /// Without its part and modifiers.
    Operand plain() const { return {kind, Part::Whole, {}, space, bank, reg, bits}; }

    /// `other`, read as this is read.
    Operand redirected_to(const Operand& other) const {
        return {other.kind, part, modifiers, other.space, other.bank, other.reg, other.bits};
    }

    uint64_t digest() const;

    friend bool operator==(const Operand&, const Operand&) = default;
};

enum class Trait : uint8_t {
    Reads,       ///< It reads memory that can change.
    Writes,      ///< It has an effect, whose order among all that reads or writes matters.
    Fetches,     ///< It only brings in an input, which may as well wait where it is.
    Precise,     ///< It must round just as it does now.
    Convergent,  ///< It looks at other threads.
    Leading,     ///< It stays at the start of its block.
    Terminator,  ///< It stays at the end of its block.
    Jump,        ///< A terminator that goes to its target, and passes its sources to that block's parameters.
    InRun,       ///< Its sources are consecutive registers, and its results take their place.
    FromZero,    ///< Its sources, and its results, are the registers from 0 up.
};

using Traits = Flags<Trait, uint16_t>;

/// A place in `Function::blocks`.
using BlockIndex = uint32_t;

/// Holds where the target's `condition` is true of the flags. Without flags, it always holds.
struct Predicate {
    Register flags;
    uint8_t condition = 0;

    explicit operator bool() const { return static_cast<bool>(flags); }

    friend bool operator==(Predicate, Predicate) = default;
};

/// A move from any one operand. It is the only opcode that all targets share.
inline constexpr uint8_t copy_opcode = 0;

struct Instruction {
    uint8_t opcode = copy_opcode;
    Traits traits;
    std::array<uint8_t, 20> attributes{};

    SmallVector<Operand, 1> results;  ///< Registers, or memory that is written once and never read.
    SmallVector<Operand, 3> sources;
    Register flags_result;

    Predicate predicate;
    Operand fallback;  ///< In SSA form, the result where the predicate fails.

    std::optional<BlockIndex> target;  ///< Of a jump, or a block that is only named.

    static Instruction copy(const Operand& to, const Operand& from) { return {.results = {to}, .sources = {from}}; }

    bool is(Traits any) const { return traits.has(any); }
    bool is_copy() const { return opcode == copy_opcode && !predicate; }

    /// Whether it must stay even if no register that it writes is read.
    bool has_effect() const;

    friend bool operator==(const Instruction&, const Instruction&) = default;
};

/// Calls `visit` with a reference to each register that `inst` reads.
template <typename AnyInstruction, typename Visit>
void for_each_read(AnyInstruction& inst, Visit visit) {
    for (auto& source : inst.sources) {
        if (source.reg) {
            visit(source.reg);
        }
    }
    if (inst.fallback.reg) {
        visit(inst.fallback.reg);
    }
    if (inst.predicate) {
        visit(inst.predicate.flags);
    }
}

template <typename AnyInstruction, typename Visit>
void for_each_write(AnyInstruction& inst, Visit visit) {
    for (auto& result : inst.results) {
        if (result.is_register()) {
            visit(result.reg);
        }
    }
    if (inst.flags_result) {
        visit(inst.flags_result);
    }
}

/// It ends with a terminator that has no predicate, and perhaps a predicated jump before that.
struct Block {
    SmallVector<Register, 2> parameters;
    std::vector<Instruction> instructions;
    uint32_t loop_depth = 0;
};

using BlockList = SmallVector<BlockIndex, 2>;

struct Function {
    /// The entry is first, and each block follows those that dominate it. One without instructions has been removed.
    std::vector<Block> blocks;

    uint32_t register_count = 0;  ///< Of virtual registers.
    uint32_t local_bytes = 0;     ///< Of each thread's own memory.

    Register new_register(File file = File::General) { return {file, register_count++}; }

    /// For each block, the blocks that jump to it: once for each jump.
    std::vector<BlockList> predecessors() const;

    /// For each virtual register, how many operands read it.
    std::vector<uint32_t> count_reads() const;

    /// For each virtual register, an instruction that writes it. Null for a parameter.
    std::vector<Instruction*> writers();
};

}  // namespace sheen::machine
