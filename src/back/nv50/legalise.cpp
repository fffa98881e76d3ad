// Selection lets any source be an immediate, or be read from constant or input space, with any modifier. This brings
// into registers just those for which there is no form, trying the sources in either order.
//
//     %s = mad a[0] a[4] c0[8]   =>   %t = mov a[4]
//                                     %s = mad a[0] %t c0[8]
//
// Where there is a choice, it takes what is in a register already, or else what will soon be wanted again.

#include <utility>

#include "back/nv50/encoding.h"
#include "back/nv50/passes.h"

namespace sheen::nv50 {
namespace {

/// A register that has not been read for this many instructions is not worth keeping; its value is fetched anew.
constexpr size_t patience = 32;

/// Stands for any register, until `fits` numbers it.
constexpr Register any_source = {File::General, 0};

/// Tries the highest registers within reach. The result's is not a source's, so that no form passes that ties the two.
bool fits(Instruction inst, Layouts layouts, uint32_t reach) {
    machine::for_each_read(inst, [&](Register& reg) { reg.number = reg.is_general() ? reach - 2 : 1; });
    machine::for_each_write(inst, [&](Register& reg) { reg.number = reg.is_general() ? reach - 1 : 1; });
    return encode(inst, layouts).has_value();
}

/// With each immediate zero read from `zero`. The chip skips a store of a register that the program does not have.
Instruction with_zeros_from(Instruction inst, Register zero) {
    for (Operand& source : inst.sources) {
        source = is_zero(source) && !inst.is(Trait::Writes) ? source.redirected_to(Operand::of(zero)) : source;
    }
    return inst;
}

/// Whether it is the memory that the operation is about, or something else that no general register could stand for.
bool is_fixed(const Instruction& inst, size_t index) {
    const Operand& source = inst.sources[index];
    const bool is_fetched = space_of(source) == Space::Constant || space_of(source) == Space::Attribute;
    return source.is_memory() ? !is_fetched
                              : source.reg.file == File::Flags || (op_of(inst) == Op::SetAddress && index == 1);
}

Instruction with_plain_registers(Instruction inst) {
    for (size_t index = 0; index < inst.sources.size(); ++index) {
        if (!is_fixed(inst, index)) {
            inst.sources[index] = {
                .kind = Operand::Kind::Register, .part = inst.sources[index].part, .reg = any_source};
        }
    }
    return inst;
}

class Legaliser {
public:
    Legaliser(machine::Function& function, uint32_t reach) : function_(function), reach_(reach) {}

    void run() {
        for (machine::Block& block : function_.blocks) {
            original_ = std::exchange(block.instructions, {});
            output_ = &block.instructions;
            held_.clear();
            for (position_ = 0; position_ < original_.size(); ++position_) {
                std::erase_if(held_, [&](const Held& held) { return held.last_read + patience < position_; });
                add(original_[position_]);
            }
        }
    }

private:
    struct Held {
        Operand value;
        Register reg;
        size_t last_read;
    };

    bool is_legal(const Instruction& inst) const {
        return fits(inst, long_layouts, reach_) || fits(with_zeros_from(inst, any_source), long_layouts, reach_);
    }

    /// A new register with the value of `source`, modifiers and all.
    Operand load(const Operand& source) {
        Instruction inst = source.modifiers.has(Modifier::Invert)
                               ? make(Op::Logic, {Operand::immediate(0), source}, {{Attribute::Variant, Bitwise::Or}})
                               : make(source.modifiers.empty() ? Op::Mov : Op::FConvert, {source});
        inst.results = {Operand::of(function_.new_register())};
        add(inst);
        return inst.results[0];
    }

    Operand hold(const Operand& source) {
        const auto held = std::ranges::find(held_, source, &Held::value);
        if (held != held_.end()) {
            held->last_read = position_;
            return Operand::of(held->reg);
        }
        const Operand loaded = load(source);
        held_.push_back({source, loaded.reg, position_});
        return loaded;
    }

    /// In parts of an instruction, shared among the readers to come.
    uint32_t cost_of_holding(const Operand& source) const {
        constexpr uint32_t whole_instruction = 120;
        if (std::ranges::count(held_, source, &Held::value) != 0) {
            return 1;
        }
        uint32_t readers = 0;
        for (size_t index = position_; index < std::min(position_ + patience, original_.size()); ++index) {
            readers += std::ranges::count(original_[index].sources, source, &Operand::plain);
        }
        return whole_instruction / 2 + whole_instruction / 2 / std::max(readers, 1U);
    }

    void add(Instruction inst) {
        // An exchange has no form without a result.
        if (op_of(inst) == Op::Atomic && inst.results[0].is_none()) {
            inst.results[0] = Operand::of(function_.new_register());
        }
        // The allocator copies these to their places, and merges the copies with the ones that are made here.
        const auto copy_unless_ready = [&](Operand& source) {
            source = source.is_none() || (source.is_register() && source.is_plain()) ? source : load(source);
        };
        if (inst.is({Trait::Jump, Trait::InRun, Trait::FromZero})) {
            std::ranges::for_each(inst.sources, copy_unless_ready);
        } else if (!inst.sources.empty() && !is_legal(inst)) {
            apply_lacking_modifiers(inst);
            hold_cheapest(inst);
        }
        copy_unless_ready(inst.fallback);
        output_->push_back(std::move(inst));
    }

    void apply_lacking_modifiers(Instruction& inst) {
        for (size_t index = 0; index < inst.sources.size(); ++index) {
            Operand& source = inst.sources[index];
            Instruction probe = with_plain_registers(inst);
            probe.sources[index].modifiers = source.modifiers;
            if (!source.modifiers.empty() && !is_legal(probe)) {
                source = hold(source);
            }
        }
    }

    void hold_cheapest(Instruction& inst) {
        struct Choice {
            Instruction arranged;
            uint32_t sources = 0;  ///< A bit for each one that is to be held.
            uint32_t cost = UINT32_MAX;
        };

        Choice best;
        const auto consider = [&](const Instruction& arranged) {
            for (uint32_t sources = 0; sources < 1U << arranged.sources.size(); ++sources) {
                Instruction probe = arranged;
                uint32_t cost = 0;
                for (size_t index = 0; index < probe.sources.size() && cost < best.cost; ++index) {
                    Operand& source = probe.sources[index];
                    if ((sources >> index & 1) != 0) {
                        cost = source.is_register() || is_fixed(probe, index) ? UINT32_MAX
                                                                              : cost + cost_of_holding(source.plain());
                        source = source.redirected_to(Operand::of(any_source));
                    }
                }
                if (cost < best.cost && is_legal(probe)) {
                    best = {arranged, sources, cost};
                }
            }
        };
        consider(inst);
        if (commute_sources(inst)) {
            consider(inst);
        }
        assert(best.cost != UINT32_MAX);

        inst = std::move(best.arranged);
        for (size_t index = 0; index < inst.sources.size(); ++index) {
            if ((best.sources >> index & 1) != 0) {
                inst.sources[index] = inst.sources[index].redirected_to(hold(inst.sources[index].plain()));
            }
        }
    }

    machine::Function& function_;
    const uint32_t reach_;

    // Of the block in hand.
    std::vector<Instruction> original_;
    std::vector<Instruction>* output_ = nullptr;
    size_t position_ = 0;
    std::vector<Held> held_;
};

}  // namespace

bool fits_with_register_sources(Instruction inst) {
    return fits(with_plain_registers(std::move(inst)), Layout::Long, near_registers);
}

void legalise(machine::Function& function, uint32_t reach) {
    Legaliser(function, reach).run();
}

void use_zero_register(machine::Function& function, uint32_t register_count) {
    const Register zero = {File::General, (register_count < near_registers ? near_registers : all_registers) - 1};
    for (machine::Block& block : function.blocks) {
        for (Instruction& inst : block.instructions) {
            if (std::ranges::any_of(inst.sources, is_zero)) {
                const Instruction reading = with_zeros_from(inst, zero);
                inst = encode(reading, long_layouts) ? reading : inst;
            }
        }
    }
}

}  // namespace sheen::nv50
