// The blocks of one function, as SPIR-V lists them.
#pragma once

#include <span>
#include <vector>

#include "front/spirv/definitions.h"

namespace sheen::spirv::reading {

using BlockId = Id<struct BlockTag>;

struct Block {
    /// What a branch from this block gives to one phi of another.
    struct Argument {
        BlockId to;
        ResultId value;
    };

    const Instruction* label = nullptr;
    std::span<const Instruction> phis;
    std::span<const Instruction> code;
    const Instruction* terminator = nullptr;

    BlockId merge;            ///< If it is the header of a construct,
    BlockId continue_target;  ///< and if that is a loop.
    std::span<const uint32_t> hints;

    /// The targets of a plain or conditional branch.
    SmallVector<BlockId, 2> successors;

    SmallVector<Argument, 2> arguments;  ///< In order of block, and then of phi.
};

class Blocks {
public:
    explicit Blocks(Definitions& definitions) : definitions_(definitions) {}

    /// Takes the blocks of a function off the front of `rest`, with its end. Gives the first.
    BlockId read_function(std::span<const Instruction>& rest);

    const Block& operator[](BlockId block) const { return blocks_[block]; }

    /// A label that is not in the latest function is a fault, and gives none.
    BlockId find(ResultId label);

    std::span<const Block::Argument> arguments(BlockId from, BlockId to) const;

private:
    void read_block(std::span<const Instruction>& rest);
    void link(BlockId id);

    Definitions& definitions_;
    IdTable<BlockId, Block> blocks_;
    SideTable<ResultId, BlockId> labelled_;
    BlockId first_;
};

}  // namespace sheen::spirv::reading
