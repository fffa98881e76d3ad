// Which cell is which among a stage's inputs or outputs.
#pragma once

#include <vector>

#include "run/interp/plan.h"

namespace sheen::interp {

enum class Interpolation : uint8_t { Perspective, Linear, Flat };

inline constexpr uint32_t components_in_location = 4;

/// One scalar at a location.
struct Varying {
    uint32_t slot;  ///< Counts components through all locations. A 64-bit scalar takes the next one too.
    Cell cell;
    ir::Scalar scalar;
    Interpolation interpolation;
};

struct BuiltInCells {
    spv::BuiltIn kind;
    Cells cells;
    SourceLoc loc;
};

struct Interface {
    std::vector<Varying> varyings;  ///< In order of slot.
    std::vector<BuiltInCells> built_ins;

    /// Null if nothing starts there.
    const Varying* at(uint32_t slot) const;

    /// Empty if the stage does not have it.
    Cells built_in(spv::BuiltIn kind) const;
};

Interface interface_of(const ir::Module& module, const Plan& plan, spv::StorageClass storage);

/// Whether a built-in input has a meaning in the interpreter and its back end.
bool is_supplied(spv::BuiltIn kind);

}  // namespace sheen::interp
