#include "assembly/id_names.h"

#include "assembly/numbers.h"
#include "support/format.h"

namespace sheen::assembly {
namespace {

/// In the order of `ir::Scalar`.
constexpr std::array<std::string_view, ir::scalar_table.size()> scalar_names = {
    "bool",  "char", "short", "int",    "long",     "uchar",   "ushort",  "uint",
    "ulong", "half", "float", "double", "bfloat16", "fp8e4m3", "fp8e5m2",
};

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

}  // namespace

void IdNames::learn(std::span<const uint32_t> instruction, const Syntax& syntax) {
    const auto opcode = static_cast<spv::Op>(instruction[0] & spv::opcode_mask);
    const std::span<const uint32_t> operands = instruction.subspan(1);
    if (opcode == spv::Op::Name) {
        give(operands[0], spv::string_in(operands.subspan(1)));
    } else if (opcode == spv::Op::ConstantTrue || opcode == spv::Op::ConstantFalse) {
        give(operands[1], opcode == spv::Op::ConstantTrue ? "true" : "false");
    } else if (opcode == spv::Op::Constant) {
        const uint64_t high = operands.size() > 3 ? operands[3] : 0;
        std::string number =
            spell_number(syntax.scalar_of(operands[0]).value_or(ir::Scalar::U32), high << 32 | operands[2]);
        std::ranges::replace(number, '-', 'n');
        give(operands[1], format_text("{}_{}", (*this)[operands[0]], number));
    } else if (!operands.empty()) {
        give(operands[0], describe_type(opcode, operands, syntax));
    }
}

std::string IdNames::describe_type(spv::Op opcode, std::span<const uint32_t> operands, const Syntax& syntax) const {
    const IdNames& name = *this;
    switch (opcode) {
    case spv::Op::TypeVoid:
        return "void";
    case spv::Op::TypeBool:
    case spv::Op::TypeInt:
    case spv::Op::TypeFloat:
        return std::string(scalar_names[static_cast<size_t>(syntax.scalar_of(operands[0]).value_or(ir::Scalar::Bool))]);
    case spv::Op::TypeVector:
        return format_text("v{}{}", operands[2], name[operands[1]]);
    case spv::Op::TypeMatrix:
        return format_text("mat{}{}", operands[2], name[operands[1]]);
    case spv::Op::TypeArray:
        return format_text("_arr_{}_{}", name[operands[1]], name[operands[2]]);
    case spv::Op::TypeRuntimeArray:
        return format_text("_runtimearr_{}", name[operands[1]]);
    case spv::Op::TypeStruct:
        return format_text("_struct_{}", operands[0]);
    case spv::Op::TypePointer: {
        const spv::Enumerant* storage = spv::find(spv::Kind::StorageClass, operands[1]);
        return format_text("_ptr_{}_{}", storage != nullptr ? storage->name : "", name[operands[2]]);
    }
    default:
        return {};
    }
}

void IdNames::give(uint32_t id, std::string name) {
    constexpr size_t longest = 200;
    if (name.empty() || name.size() > longest || names_.get(ResultId(id))) {
        return;
    }
    const auto is_unfit = [](char letter) {
        return !is_digit(letter) && ((letter | ' ') < 'a' || (letter | ' ') > 'z');
    };
    std::ranges::replace_if(name, is_unfit, '_');
    name.insert(0, is_digit(name[0]) ? "_" : "");

    while (taken_.find(name)) {
        append_format(name, "_{}", id);
    }
    names_[ResultId(id)] = taken_.intern(name);
}

std::string IdNames::operator[](uint32_t id) const {
    const Symbol name = names_.get(ResultId(id));
    return name ? std::string(taken_[name]) : format_text("{}", id);
}

}  // namespace sheen::assembly
