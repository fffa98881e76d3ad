// What the passes after allocation share: sets of physical registers, their liveness, and a visitor.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <vector>

#include "back/machine/ir.h"

namespace sheen::machine {

class RegisterSet {
public:
    static RegisterSet read_by(const Instruction& inst);
    static RegisterSet written_by(const Instruction& inst);

    bool has(Register reg) const { return bits_[position_of(reg)]; }
    bool meets(const RegisterSet& other) const { return (bits_ & other.bits_).any(); }
    void add(Register reg) { bits_.set(position_of(reg)); }
    void add(const RegisterSet& other) { bits_ |= other.bits_; }

    /// From what is live after an instruction to what is live before it. A predicated write ends no life.
    void step_back_over(const Instruction& inst);

    friend bool operator==(const RegisterSet&, const RegisterSet&) = default;

private:
    static constexpr uint32_t most_general = 128;
    static constexpr uint32_t most_in_small_file = 8;

    static uint32_t position_of(Register reg) {
        const uint32_t first_small = reg.file == File::Flags ? most_general : most_general + most_in_small_file;
        return (reg.is_general() ? 0 : first_small) + reg.number;
    }

    std::bitset<most_general + 2 * most_in_small_file> bits_;
};

/// For each block, the registers that are live at its start.
std::vector<RegisterSet> find_live_in(const Function& function);

/// Whether two neighbouring instructions may change places.
bool commute(const Instruction& first, const Instruction& second);

/// One instruction, as a folding sees it.
class Site {
public:
    Site(Block& block, size_t index, const RegisterSet& live_out) : block_(block), index_(index), live_out_(live_out) {}

    Instruction& instruction() const { return block_.instructions[index_]; }

    /// All that read its first result. Nothing if one may be in another block, or may see another value there.
    std::optional<std::vector<Instruction*>> readers() const;

private:
    Block& block_;
    size_t index_;
    const RegisterSet& live_out_;
};

/// Rewrites instructions in place, and makes no register live for longer. What it leaves unused is for
/// `remove_dead_instructions`.
using Folding = void (*)(const Site& site);

/// Offers each instruction in turn to each folding.
void visit_sites(Function& function, std::span<const Folding> foldings);

void remove_dead_instructions(Function& function);

}  // namespace sheen::machine
