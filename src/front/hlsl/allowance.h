#pragma once

#include "front/hlsl/types.h"

namespace sheen::hlsl {

class Unit;

/// Templates, guesses at the grammar and casts of aggregates let a short source ask for any amount of work. So that
/// time stays linear, each token that is read late or again, and each component of a large value, is paid for here.
class Allowance {
public:
    explicit Allowance(Unit& unit) : unit_(unit) {}

    void allow_work_for(size_t token_count);

    /// Gives false, after an error, once the allowance is spent.
    bool afford(uint64_t work);

    uint64_t spent() const { return work_; }

    /// Whether so much would be left that it cannot matter in which order the work is done.
    bool is_ample_after(uint64_t work) const { return work_ + work <= allowance_ / 2; }

    /// Whether `copies` values of a type may be built from, or cut into, their components. If not, it is reported.
    bool can_take_apart(const Type* type, uint64_t copies = 1);

private:
    Unit& unit_;
    uint64_t allowance_ = 0;
    uint64_t work_ = 0;
};

}  // namespace sheen::hlsl
