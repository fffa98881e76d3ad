// Turns the blocks of a function into nested regions.
//
// SPIR-V declares its structure: a header names the block where its construct ends, and a loop's header names the block
// where its step begins. So no dominator tree is needed. One walk follows the branches. At a header it makes a
// construct and lets it *claim* the merge block, so that a branch there is an exit; when the construct is finished the
// walk goes on from that block, whose phis are the construct's results.
//
//     loop (the header's phis) {
//         the header's code
//         block { the body }         claims the continue target
//         the continue construct
//         repeat
//     }
//
// Blocks that no branch reaches are never read. The cost is linear.
#pragma once

#include "front/spirv/blocks.h"
#include "front/spirv/code.h"

namespace sheen::spirv::reading {

class StructureReader {
public:
    explicit StructureReader(Definitions& definitions)
        : definitions_(definitions),
          module_(definitions.module),
          blocks_(definitions),
          code_(definitions),
          builder_(code_.builder) {}

    /// Takes the body of `function` off the front of `rest`.
    void read_body(ir::ValueId function, std::span<const Instruction>& rest);

private:
    /// A branch, and what it brings for the phis. None if control goes no further.
    struct Edge {
        BlockId to;
        ir::ValueList arguments;
    };

    /// What a branch to a block becomes.
    struct Claim {
        ir::Op jump = ir::Op::Exit;
        ir::ValueId construct;
    };

    struct Note {
        Claim claim;
        bool is_read = false;
        BlockId scanned_for;    ///< The header that last followed a chain through it.
        BlockId case_of;        ///< The header of the switch in which it starts a case,
        uint32_t position = 0;  ///< and which of them it is.
    };

    struct Case {
        BlockId block;
        SmallVector<uint64_t, 2> values;
        bool is_default = false;
        Edge entry;
        BlockId falls_to;
        bool is_fallen_into = false;
    };

    // structure.cpp
    void enter(ir::RegionId region);
    void leave(ir::RegionId region);
    bool is_claimed(BlockId block) const { return bool(notes_.get(block).claim.construct); }
    BlockId claim_exit(BlockId block, ir::ValueId construct);
    Edge finish(ir::ValueId construct, BlockId claimed);
    void define_phis(BlockId block, ir::Values values);
    void set_hints(ir::ValueId construct, BlockId header);

    Edge edge_between(BlockId from, BlockId to);
    void follow(Edge edge);
    void read_region(ir::RegionId region, BlockId from, BlockId to);
    void read_code(BlockId block);
    Edge read_terminator(BlockId block);

    Edge read_conditional(BlockId block, ir::ValueId condition);
    Edge read_guard(BlockId block, ir::ValueId condition, size_t leaving);
    Edge read_selection(BlockId block, ir::ValueId condition, BlockId merge);
    Edge read_arms(BlockId block, ir::ValueId condition, BlockId end);
    BlockId next_in_chain(BlockId block, BlockId header) const;
    BlockId find_early_join(BlockId header, BlockId merge);

    Edge read_loop(const Edge& entry);
    Edge read_loop_body(BlockId header);

    // switches.cpp
    std::vector<Case> list_cases(BlockId header, Operands& operands, ir::Scalar selector);
    std::vector<Case> order_cases(BlockId header, std::vector<Case> cases);
    Edge read_switch(BlockId block);
    void read_case(ir::ValueId choice, Case& arm);

    Definitions& definitions_;
    ir::Module& module_;
    Blocks blocks_;
    CodeReader code_;
    ir::Builder& builder_;

    ir::ValueId function_;
    SideTable<BlockId, Note> notes_;
    SideTable<ir::ValueId, BlockId> made_for_;  ///< The block whose phi a result or parameter stands for.
    uint32_t depth_ = 0;
};

}  // namespace sheen::spirv::reading
