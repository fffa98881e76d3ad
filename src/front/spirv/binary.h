// A module as a list of instructions, before any of them has a meaning.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/format.h"
#include "support/diagnostics.h"

namespace sheen::spirv::reading {

using ResultId = Id<struct ResultIdTag>;

struct Instruction {
    spv::Op opcode = spv::Op::Nop;
    ResultId type;
    ResultId result;
    SourceLoc loc;
    std::span<const uint32_t> operands;  ///< What follows the type and the result.

    std::string_view name() const { return spv::find(opcode)->name; }
};

struct Binary {
    uint8_t minor_version = 0;
    std::vector<uint32_t> words;  ///< In the host's byte order.
    std::vector<Instruction> instructions;
    SourceLoc end;
};

/// Every instruction that it gives is whole, has an opcode of the grammar, and has its result within the bound.
Binary decode(std::string name, std::string_view bytes, Sources& sources, Diagnostics& diagnostics);

/// Reports the first fault of a module. What is said after that would only be its consequences.
template <typename... Args>
void fail(Diagnostics& diagnostics, SourceLoc loc, fmt::format_string<Args...> pattern, Args&&... arguments) {
    if (!diagnostics.has_errors()) {
        diagnostics.error(loc, pattern, std::forward<Args>(arguments)...);
    }
}

/// The operands of an instruction that are still to be read. Reading past their end is a fault, and gives zero.
class Operands {
public:
    Operands(const Instruction& source, Diagnostics& diagnostics)
        : instruction(source), rest_(source.operands), diagnostics_(diagnostics) {}

    const Instruction& instruction;

    bool empty() const { return rest_.empty(); }
    std::span<const uint32_t> rest() const { return rest_; }

    uint32_t word();
    ResultId id() { return ResultId(word()); }
    std::string string();

    /// A literal number of this many bits.
    uint64_t number(uint32_t width);

    /// One that the grammar does not have is a fault.
    template <spv::Enumeration Enum>
    Enum enumerant() {
        return static_cast<Enum>(enumerant(kind_of(Enum{})));
    }

    uint32_t enumerant(spv::Kind kind);

private:
    std::span<const uint32_t> rest_;
    Diagnostics& diagnostics_;
};

}  // namespace sheen::spirv::reading
