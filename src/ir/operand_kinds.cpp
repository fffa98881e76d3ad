#include "ir/operand_kinds.h"

#include <bit>

namespace sheen::ir {

OperandKinds::OperandKinds(Op op, uint32_t detail) {
    const Counterpart counterpart = info(op).counterpart;
    if (op == Op::Generic) {
        expect_operands_of(spv::find(spv::Kind::Op, detail));
    } else if (counterpart.std450 != spv::GlslStd450{}) {
        expect_operands_of(spv::find(counterpart.std450));
    } else if (op != Op::Variable && op != Op::SpecConstant) {
        expect_operands_of(spv::find(counterpart.opcode));
    }
}

void OperandKinds::pass(const Module& module, ValueId operand) {
    if (pending_.empty()) {
        return;
    }

    const spv::Operand passed = pending_.back();
    if (passed.quantifier != spv::Quantifier::Any) {
        pending_.pop_back();
    }
    if (module[operand].op != Op::Literal) {
        return;
    }

    const spv::Category category = spv::info(passed.kind).category;
    uint32_t word = module.word_of(operand);
    if (category == spv::Category::ValueEnum) {
        expect_operands_of(spv::find(passed.kind, word));
    } else if (category == spv::Category::BitEnum) {
        // The operands of lower bits come first.
        for (; word != 0; word -= std::bit_floor(word)) {
            expect_operands_of(spv::find(passed.kind, std::bit_floor(word)));
        }
    }
}

void OperandKinds::expect_operands_of(const spv::Enumerant* enumerant) {
    if (enumerant == nullptr) {
        return;
    }
    const std::span<const spv::Operand> operands = enumerant->operands();
    for (size_t index = operands.size(); index-- > 0;) {
        if (operands[index].kind != spv::Kind::IdResultType && operands[index].kind != spv::Kind::IdResult) {
            pending_.push_back(operands[index]);
        }
    }
}

}  // namespace sheen::ir
