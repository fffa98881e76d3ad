// The state of one warp, and what each instruction does to it.
#pragma once

#include "run/nv50/simulator.h"

namespace sheen::nv50 {

/// What the warps of a compute block have in common.
struct SharedMemory {
    run::Buffer bytes;
    std::vector<uint32_t> locks;  ///< The addresses that a thread holds.
};

class Warp {
public:
    Warp(const Simulator& simulator, const Bindings& bindings, WarpSignals& signals, SharedMemory& shared);

    /// Runs to the end, a barrier or a fault.
    Fault resume();

    bool has_ended() const { return active_ == 0; }
    std::vector<Lanes>& registers() { return registers_; }

private:
    /// An entry of the reconvergence stack: the other side of a branch, or what `joinat` or `breakaddr` pushed.
    struct Pending {
        Op pushed_by;
        uint32_t address;
        LaneMask threads;
    };

    // warp.cpp

    void execute(const Instruction& inst);
    void branch(uint32_t target, LaneMask taken);
    const Pending* innermost(Op pushed_by) const;
    void pop();
    LaneMask enabled_by(Predicate predicate) const;

    void compute(const Instruction& inst, LaneMask threads);
    void access_memory(const Instruction& inst, uint32_t lane);

    Lanes read(const Operand& operand);
    uint32_t read(const Operand& operand, uint32_t lane);
    void write(const Operand& operand, uint32_t lane, uint32_t bits);
    const Lanes& lanes_of(Register reg) const;
    uint32_t address_of(const Operand& operand, uint32_t lane) const;

    /// Local, shared or global memory.
    std::span<std::byte> writable_space(const Operand& operand, uint32_t lane);

    // texture_unit.cpp

    void sample(const Instruction& inst, LaneMask threads);

    const Simulator& simulator_;
    const Bindings& bindings_;
    WarpSignals& signals_;
    SharedMemory& shared_;

    std::vector<Lanes> registers_;
    std::array<Lanes, flags_registers> flags_{};
    std::array<Lanes, address_registers + 1> addresses_{};
    const Lanes zeros_{};
    run::Buffer local_;  ///< Thread after thread.

    uint32_t next_address_ = 0;
    LaneMask active_;
    LaneMask exited_ = 0;
    LaneMask broken_ = 0;  ///< Those that wait at the end of a loop.
    std::vector<Pending> stack_;
    bool has_just_joined_ = false;
    uint32_t backward_branches_ = 0;
    Fault fault_;
};

/// Calls `visit(lane)` for each, in rising order.
template <typename Visit>
void for_each_lane(LaneMask threads, Visit visit) {
    for (uint32_t lane = 0; lane < warp_size; ++lane) {
        if ((threads >> lane & 1) != 0) {
            visit(lane);
        }
    }
}

}  // namespace sheen::nv50
