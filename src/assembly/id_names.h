// Readable names for ids: those that the module gives, and for types and constants ones that describe them.
#pragma once

#include <string>

#include "assembly/syntax.h"
#include "support/symbol.h"

namespace sheen::assembly {

class IdNames {
public:
    /// Takes each instruction in turn, once `syntax` has. The first name for an id stays.
    void learn(std::span<const uint32_t> instruction, const Syntax& syntax);

    /// Without the `%`. No two ids have the same.
    std::string operator[](uint32_t id) const;

private:
    std::string describe_type(spv::Op opcode, std::span<const uint32_t> operands, const Syntax& syntax) const;
    void give(uint32_t id, std::string name);

    SymbolTable taken_;
    SideTable<ResultId, Symbol> names_;
};

}  // namespace sheen::assembly
