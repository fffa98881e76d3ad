// Instruction selection. It scalarises as it goes: each value of the IR stands for a list of operands, one for each of
// its scalars, so whatever only moves components about costs nothing.
#pragma once

#include <deque>

#include "back/nv50/select/arithmetic.h"
#include "back/nv50/select/convergence.h"
#include "back/nv50/select/resources.h"

namespace sheen::nv50 {

/// Column after column. An undefined scalar is none.
using Scalars = SmallVector<Operand, 4>;

/// What a chain of `access` instructions comes to.
struct Pointer {
    /// An index that is not a constant.
    struct Term {
        Operand index;
        uint32_t stride;  ///< In bytes, or in descriptors.
        uint32_t count;
    };

    using Terms = SmallVector<Term, 2>;

    ir::ValueId variable;
    spv::StorageClass storage = spv::StorageClass::Function;
    Stored place;
    Terms terms;

    uint32_t element = 0;  ///< Of an array of resources.
    Terms element_terms;
};

class Selector {
public:
    Selector(ir::Module& module, const Defaults& defaults, const Options& options, Program& program,
             Refusals& refusals);

    machine::Function run() &&;

private:
    using Label = Emitter::Label;

    /// A place that jumps lead to, before its block has started.
    struct Destination {
        Label label = 0;
        SmallVector<Emitter::Position, 2> jumps;
    };

    /// Of a construct that is being compiled.
    struct Open {
        Destination end;
        Destination next_case;
        Label top = 0;
    };

    // control.cpp

    void read_modes();
    void begin_stage();
    void select_region(ir::RegionId region);
    bool select_construct(ir::ValueId construct);
    void select_if(ir::ValueId construct);
    void select_loop(ir::ValueId construct);
    void select_switch(ir::ValueId construct);
    void select_terminator(ir::ValueId value);
    void select_return();

    Emitter::Position jump(Label label, const Scalars& arguments = {}, Predicate predicate = {}, Op op = Op::Bra);
    void branch(const Operand& condition, Label if_true, Label if_false);
    void leave(ir::ValueId construct, const Scalars& arguments);
    void arrive(const Destination& destination, ir::Values receivers, Bracket bracket);
    Scalars initial_values(ir::RegionId region);
    Open& open(ir::ValueId construct) { return open_[depths_.get(construct)]; }

    // values.cpp

    const Scalars& scalars_of(ir::ValueId value);
    Scalars scalars_of_all(ir::Values values);
    void define(ir::ValueId value, Scalars scalars);
    void define_all(ir::Values values, std::span<const Operand> scalars);

    /// An operand's scalars, with zero for what is undefined.
    Scalars defined_operand(ir::ValueId value, size_t index);

    Scalars select_value(ir::ValueId value);
    std::optional<Scalars> select_rearrangement(ir::ValueId value);
    std::optional<Scalars> select_product(ir::ValueId value);
    std::optional<Scalars> select_pair(ir::ValueId value);
    std::pair<Operand, Operand> split_float(const Operand& x);
    Scalars select_componentwise(ir::ValueId value);
    void refuse_operation(ir::ValueId value);

    // memory.cpp

    Pointer pointer_for(ir::ValueId value);
    void step(Pointer& pointer, ir::ValueId index);
    Operand address_of(const Pointer& pointer);
    uint32_t base_of(ir::ValueId variable);
    Scalars load(const Pointer& pointer);
    void store(const Pointer& pointer, const Scalars& scalars);
    Scalars select_atomic(ir::ValueId value);
    Operand shared_atomic(const Operand& place, AtomicOp op, const Operand& operand, const Operand& comparator);
    Scalars select_array_length(ir::ValueId value);

    /// For what the chip cannot index: gives `make(offset)` for each value of the terms, and chooses among them.
    template <typename Make>
    Scalars choose_by(std::span<const Pointer::Term> terms, uint32_t offset, Make make) {
        if (terms.empty()) {
            return make(offset);
        }
        if (terms[0].count == 0 || terms[0].count > most_choices / choices_) {
            refusals_.refuse("a varying index among so many inputs or resources");
            return make(offset);
        }
        choices_ *= terms[0].count;
        Scalars chosen = choose_by(terms.subspan(1), offset, make);
        for (uint32_t index = 1; index < terms[0].count; ++index) {
            const Scalars other = choose_by(terms.subspan(1), offset + index * terms[0].stride, make);
            chosen = select_each(out_.icompare(Condition::Equal, terms[0].index, integer(index)), other, chosen);
        }
        choices_ /= terms[0].count;
        return chosen;
    }

    Scalars select_each(const Operand& condition, const Scalars& if_true, const Scalars& if_false);

    // signals.cpp

    Scalars load_input(const Pointer& pointer, bool at_centroid = false);
    Operand read_input(Resources::SignalPart part, bool at_centroid);
    Operand read_compute_built_in(spv::BuiltIn built_in, uint32_t axis);
    Operand read_launch_value(uint32_t offset, uint32_t axis);
    void write_output(Resources::SignalPart part, const Operand& value);

    // textures.cpp

    struct Lookup;

    Scalars select_texture(ir::ValueId value);
    Lookup read_lookup(ir::ValueId value, ir::ImageShape shape);
    Scalars look_up(const Lookup& lookup, const TextureUse& use);
    Scalars query_size(const TextureUse& use, const Operand& level);
    Operand level_from_gradients(const Lookup& lookup, const TextureUse& use);
    Scalars sample_lane_by_lane(const Instruction& inst);

    static constexpr uint32_t most_choices = 128;

    ir::Module& module_;
    const Options& options_;
    Program& program_;
    Refusals& refusals_;
    const ir::ValueId function_;
    const Convergence convergence_;
    Shapes shapes_;
    Resources resources_;
    Arithmetic out_;

    std::deque<Scalars> values_ = {{}};
    SideTable<ir::ValueId, uint32_t> value_places_;
    SideTable<ir::ValueId, std::optional<uint32_t>> bases_;  ///< Of variables in local, shared and constant memory.

    std::deque<Open> open_;
    SideTable<ir::ValueId, uint32_t> depths_;
    uint32_t choices_ = 1;

    Operand thread_id_;
    Operand perspective_;  ///< What a smooth input is multiplied by.
    Scalars colours_;
    std::optional<std::pair<Resources::SignalPart, Operand>> depth_;
};

}  // namespace sheen::nv50
