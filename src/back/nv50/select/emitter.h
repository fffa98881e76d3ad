// Makes machine instructions, and remembers them: asking twice for one computation gives one register.
#pragma once

#include <vector>

#include "back/nv50/isa.h"
#include "support/hash.h"
#include "support/id.h"

namespace sheen::nv50 {

class Emitter {
public:
    /// Stands for a block that may not have started yet. Until `finish`, an instruction's target is one of these.
    using Label = uint32_t;

    /// Where an instruction is.
    struct Position {
        machine::BlockIndex block = 0;
        uint32_t index = 0;
    };

    machine::Function function;
    uint32_t loop_depth = 0;

    Emitter() { start_block(new_label()); }

    Label new_label();
    void start_block(Label label);
    machine::Function finish() &&;

    Position append(Instruction inst);
    Instruction& at(Position position) { return function.blocks[position.block].instructions[position.index]; }

    /// Appends an instruction with that many new results, and gives them.
    SmallVector<Operand, 4> append_with_results(Instruction inst, uint32_t count);

    /// The result of a pure instruction.
    Operand compute(Instruction inst, File file = File::General);

    Operand compute(Op op, Operands sources, Settings settings = {}) { return compute(make(op, sources, settings)); }

    /// Null unless `operand` is a register that an instruction gives. It lasts until the next one is made.
    Instruction* writer_of(const Operand& operand);

    /// What is computed between these two is not known afterwards.
    void open_scope();
    void close_scope();

private:
    using KnownId = Id<struct KnownTag>;

    struct Known {
        Position position;
        uint32_t scope = 0;
    };

    std::vector<machine::BlockIndex> blocks_by_label_;
    std::vector<std::optional<Position>> writers_;

    IdTable<KnownId, Known> known_;
    InternTable<KnownId> index_;
    std::vector<uint32_t> open_scopes_ = {0};
    std::vector<bool> is_open_ = {true};
};

}  // namespace sheen::nv50
