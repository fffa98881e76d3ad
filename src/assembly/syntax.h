// What each word of an instruction is, which depends on the words and instructions before it.
#pragma once

#include <optional>
#include <span>

#include "grammar/format.h"
#include "ir/scalar.h"
#include "support/id.h"
#include "support/small_vector.h"

namespace sheen::assembly {

using ResultId = Id<struct ResultIdTag>;

class Syntax {
public:
    void begin(const spv::Enumerant& opcode);

    /// The kind of the next operand, which is never a pair; nothing if the instruction can have no more.
    std::optional<spv::Kind> take();

    /// Whether the instruction may end here.
    bool is_complete() const { return pending_.empty() || pending_.back().quantifier != spv::Quantifier::One; }

    /// Says that the operand just taken has this value, which may bring parameters with it.
    void note(spv::Kind kind, uint32_t value);

    /// Remembers what a whole instruction declares.
    void end(std::span<const uint32_t> instruction);

    /// The type of a literal number that follows these words of an instruction, if it has a numeric one.
    std::optional<ir::Scalar> number_type(std::span<const uint32_t> so_far) const;

    /// The names for the instruction number that follows these words of an extended instruction.
    std::optional<spv::Kind> instruction_set(std::span<const uint32_t> so_far) const {
        return declared_.get(ResultId(so_far.back())).instructions;
    }

    /// Of a scalar type, or of a value that has one.
    std::optional<ir::Scalar> scalar_of(uint32_t id) const { return declared_.get(ResultId(id)).scalar; }

private:
    struct Declared {
        std::optional<ir::Scalar> scalar;
        std::optional<spv::Kind> instructions;
    };

    void expect(std::span<const spv::Operand> operands);

    const spv::Enumerant* opcode_ = nullptr;
    SmallVector<spv::Operand, 16> pending_;  ///< Last first.
    SideTable<ResultId, Declared> declared_;
};

}  // namespace sheen::assembly
