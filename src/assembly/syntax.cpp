#include "assembly/syntax.h"

namespace sheen::assembly {
namespace {

using ir::Scalar;
using spv::Kind;

/// From the operands of `OpTypeFloat` after its result.
Scalar float_type(std::span<const uint32_t> operands) {
    if (operands.size() == 1) {
        return operands[0] == 16 ? Scalar::F16 : (operands[0] == 64 ? Scalar::F64 : Scalar::F32);
    }
    switch (static_cast<spv::FPEncoding>(operands[1])) {
    case spv::FPEncoding::Float8E4M3EXT:
        return Scalar::F8E4M3;
    case spv::FPEncoding::Float8E5M2EXT:
        return Scalar::F8E5M2;
    default:
        return Scalar::BF16;
    }
}

}  // namespace

void Syntax::begin(const spv::Enumerant& opcode) {
    opcode_ = &opcode;
    pending_.clear();
    expect(opcode.operands());
}

void Syntax::expect(std::span<const spv::Operand> operands) {
    for (size_t index = operands.size(); index-- > 0;) {
        pending_.push_back(operands[index]);
    }
}

std::optional<Kind> Syntax::take() {
    if (pending_.empty()) {
        return std::nullopt;
    }
    const spv::Operand next = pending_.back();
    if (next.quantifier != spv::Quantifier::Any) {
        pending_.pop_back();
    }

    const auto pair = [&](Kind first, Kind second) {
        pending_.push_back({second, spv::Quantifier::One});
        return first;
    };
    switch (next.kind) {
    case Kind::PairLiteralIntegerIdRef:
        return pair(Kind::LiteralContextDependentNumber, Kind::IdRef);
    case Kind::PairIdRefLiteralInteger:
        return pair(Kind::IdRef, Kind::LiteralInteger);
    case Kind::PairIdRefIdRef:
        return pair(Kind::IdRef, Kind::IdRef);
    default:
        return next.kind;
    }
}

void Syntax::note(Kind kind, uint32_t value) {
    const auto expect_parameters_of = [&](const spv::Enumerant* row, size_t skipped = 0) {
        if (row != nullptr && row->operands().size() > skipped) {
            expect(row->operands().subspan(skipped));
        }
    };

    if (kind == Kind::LiteralSpecConstantOpInteger) {
        constexpr size_t type_and_result = 2;
        expect_parameters_of(spv::find(Kind::Op, value), type_and_result);
    } else if (info(kind).category == spv::Category::ValueEnum) {
        expect_parameters_of(spv::find(kind, value));
    } else if (info(kind).category == spv::Category::BitEnum) {
        for (uint32_t bit = uint32_t{1} << 31; bit != 0; bit >>= 1) {
            expect_parameters_of((value & bit) != 0 ? spv::find(kind, bit) : nullptr);
        }
    }
}

void Syntax::end(std::span<const uint32_t> instruction) {
    if (instruction.size() < 3) {
        return;
    }
    const auto opcode = static_cast<spv::Op>(opcode_->value);
    const std::span<const uint32_t> after_result = instruction.subspan(2);
    if (opcode == spv::Op::TypeInt) {
        declared_[ResultId(instruction[1])].scalar = ir::integer_scalar(after_result[0], after_result.back() == 1);
    } else if (opcode == spv::Op::TypeFloat) {
        declared_[ResultId(instruction[1])].scalar = float_type(after_result);
    } else if (opcode == spv::Op::ExtInstImport) {
        declared_[ResultId(instruction[1])].instructions = spv::instruction_set_named(spv::string_in(after_result));
    } else if (!opcode_->operands().empty() && opcode_->operands()[0].kind == Kind::IdResultType) {
        const std::optional<Scalar> scalar = scalar_of(instruction[1]);
        declared_[ResultId(instruction[2])].scalar = scalar;
    }
}

std::optional<Scalar> Syntax::number_type(std::span<const uint32_t> so_far) const {
    // That is the type of a constant, or the selector of a switch.
    return so_far.size() > 1 ? scalar_of(so_far[1]) : std::nullopt;
}

}  // namespace sheen::assembly
