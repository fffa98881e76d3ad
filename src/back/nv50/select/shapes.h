// The IR's types as the chip sees them: so many 32-bit scalars, one after another.
#pragma once

#include <string>

#include "back/nv50/passes.h"

namespace sheen::nv50 {

/// A value in memory, or in a variable.
struct Stored {
    ir::TypeId type;
    uint32_t offset = 0;       ///< In bytes.
    bool is_laid_out = false;  ///< By its offsets and strides; otherwise its scalars are packed.

    uint32_t matrix_stride = 0;
    bool row_major = false;
};

class Shapes {
public:
    /// No value or variable may have more scalars, since no memory but a buffer could hold them.
    static constexpr uint32_t most_scalars = addressable_bytes / word_bytes;

    Shapes(const ir::Module& module, const Defaults& defaults, Refusals& refusals)
        : module_(module), defaults_(defaults), refusals_(refusals) {}

    /// Of an integer constant, or a specialization constant.
    uint32_t number_in(ir::ValueId constant);

    /// Members, elements, columns or components. None for a run-time array.
    uint32_t part_count(ir::TypeId id);

    /// It refuses a type that has a scalar of another width, or is too large. Handles have none.
    uint32_t scalar_count(ir::TypeId type);

    /// How many scalars come before one part.
    uint32_t first_scalar(ir::TypeId type, uint32_t part);

    /// The bytes from one element, column or component to the next.
    uint32_t stride_in(const Stored& whole);
    Stored part_of(const Stored& whole, uint32_t index);

    /// Calls `visit(offset, scalar)` for each scalar in order.
    template <typename Visit>
    void for_each_scalar(const Stored& whole, Visit visit) {
        if (module_[whole.type].kind == ir::TypeKind::Scalar) {
            visit(whole.offset, module_[whole.type].scalar);
            return;
        }
        for (uint32_t index = 0, count = scalar_count(whole.type) > 0 ? part_count(whole.type) : 0; index < count;
             ++index) {
            for_each_scalar(part_of(whole, index), visit);
        }
    }

    /// As GLSL writes it.
    std::string spelling_of(ir::TypeId id);

private:
    uint64_t count_scalars(ir::TypeId id);

    const ir::Module& module_;
    const Defaults& defaults_;
    Refusals& refusals_;
    SideTable<ir::TypeId, uint32_t> scalar_counts_;
};

}  // namespace sheen::nv50
