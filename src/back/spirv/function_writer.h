// Writes functions whose exits have been legalised.
#pragma once

#include <optional>
#include <vector>

#include "back/spirv/debug_info.h"
#include "back/spirv/declarations.h"
#include "back/spirv/legalise.h"

namespace sheen::spirv {

class FunctionWriter {
public:
    FunctionWriter(ir::Module& module, spv::Target target, const ContinueBlocks& continue_blocks, Output& output,
                   Features& features, Declarations& declarations, DebugInfo& debug_info)
        : module_(module),
          target_(target),
          continue_blocks_(continue_blocks),
          output_(output),
          features_(features),
          declarations_(declarations),
          debug_info_(debug_info) {}

    /// Gives the global variables and functions that it names.
    std::vector<ir::ValueId> write(ir::ValueId function);

private:
    /// A block that branches lead to, and what they bring for its phis.
    struct Join {
        SpirvId label = 0;
        Words edges;  ///< For each: the label of the block that it leaves, then an id for each argument.
    };

    /// Where the jumps to a construct lead, while it is being written.
    struct Targets {
        Join exit;
        Join entry;  ///< The header of a loop, or the case after the current one.
    };

    struct Loop {
        SpirvId header = 0;
        SpirvId merge = 0;
        SpirvId continue_target = 0;  ///< Zero until it is known.
        std::span<const uint32_t> hints;
        size_t continue_word = 0;  ///< Where `OpLoopMerge` names the continue target.
    };

    /// The conditional branch that leads to the current block, which can skip the block if it only branches on.
    struct Shortcut {
        size_t label_word;
        size_t block_start;
        SpirvId from;
        bool from_is_merge;
        SpirvId other_target;
    };

    // function_writer.cpp
    void write_operation(ir::ValueId value);
    void write_variable(ir::ValueId variable);
    void emit_operation(ir::ValueId value);
    uint32_t operand(ir::ValueId value);

    // control_flow.cpp
    void write_region(ir::RegionId region);
    void write_block(ir::ValueId block);
    void write_if(ir::ValueId construct);
    void write_guard(ir::ValueId construct, size_t leaving_arm);
    void write_loop(ir::ValueId construct);
    void write_switch(ir::ValueId construct);
    void write_terminator(ir::ValueId terminator);
    void write_repeat(ir::ValueId repeat);

    Words case_labels(ir::ValueId construct, Join& merge);
    void emit_switch(ir::ValueId construct, const Words& labels, SpirvId merge);
    void emit_selection_merge(SpirvId merge, uint32_t hint_mask);
    void emit_loop_merge();
    void leave_loop_header();
    void emit_branch(spv::Op opcode, std::initializer_list<uint32_t> operands);
    void branch_to(Join& join, ir::Values arguments, bool may_shortcut);
    bool take_shortcut(SpirvId target);
    void add_edge(Join& join, SpirvId from, ir::Values arguments);
    void open_block(SpirvId label, bool is_merge = false);
    void open_join(const Join& join, ir::Values receivers, bool is_merge);
    SpirvId define_phi(ir::ValueId receiver);

    /// The exit that is all there is in a region, or none.
    ir::ValueId lone_exit(ir::RegionId region) const;

    void enter(ir::ValueId construct, Targets& targets);
    void leave(ir::ValueId construct, Targets& targets);

    ir::Module& module_;
    spv::Target target_;
    const ContinueBlocks& continue_blocks_;
    Output& output_;
    Features& features_;
    Declarations& declarations_;
    DebugInfo& debug_info_;

    ir::ValueId function_;
    std::vector<ir::ValueId> named_;
    SideTable<ir::ValueId, ir::ValueId> last_named_by_;
    SideTable<ir::ValueId, SpirvId> made_in_block_;  ///< Of a sampled image.
    Section variables_;
    size_t variable_count_ = 0;
    Section code_;

    SpirvId block_ = 0;  ///< Zero after a terminator.
    bool block_is_merge_ = false;
    std::optional<Shortcut> shortcut_;
    SideTable<ir::ValueId, Targets*> targets_;
    Loop* loop_ = nullptr;
    size_t nesting_ = 0;
};

}  // namespace sheen::spirv
