// The sections of a SPIR-V module while it is being written.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "grammar/format.h"
#include "ir/scalar.h"
#include "support/diagnostics.h"
#include "support/small_vector.h"

namespace sheen::spirv {

/// A result id of SPIR-V. Zero is none.
using SpirvId = uint32_t;

using Words = SmallVector<uint32_t, 16>;
using Section = SmallVector<uint32_t, 64>;

namespace limits = spv::limits;
using spv::append_string;

class Output {
public:
    explicit Output(Diagnostics& reports) : diagnostics(reports) {}

    // In the order of a module.
    Section requirements;
    Section imports;
    Section entry_points;  ///< After the memory model.
    Section modes;
    Section sources;
    Section names;
    Section annotations;
    Section declarations;
    Section functions;

    Diagnostics& diagnostics;
    SourceLoc loc;  ///< Of what is being written, which takes the blame for all that it needs.

    SpirvId new_id() { return id_bound_++; }

    void emit(Section& section, spv::Op opcode, std::span<const uint32_t> operands);

    void emit(Section& section, spv::Op opcode, std::initializer_list<uint32_t> operands) {
        emit(section, opcode, std::span(operands.begin(), operands.size()));
    }

    void check_limit(size_t count, size_t limit, std::string_view what) {
        if (count > limit) [[unlikely]] {
            diagnostics.error(loc, "SPIR-V allows at most {} {}", limit, what);
        }
    }

    /// The header and all sections.
    std::vector<uint32_t> assemble(uint32_t spirv_minor);

private:
    SpirvId id_bound_ = 1;
};

}  // namespace sheen::spirv
