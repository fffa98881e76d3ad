#include "assembly/assembly.h"
#include "assembly/id_names.h"
#include "assembly/numbers.h"
#include "assembly/syntax.h"

namespace sheen::assembly {
namespace {

using spv::Kind;

/// The names of an enumerant or of the bits of a mask; empty if one has none.
std::string spell_enumerant(Kind kind, uint32_t value) {
    if (const spv::Enumerant* row = spv::find(kind, value)) {
        return std::string(row->name);
    }
    std::string text;
    for (; value != 0 && info(kind).category == spv::Category::BitEnum; value &= value - 1) {
        const spv::Enumerant* bit = spv::find(kind, value & -value);
        if (bit == nullptr) {
            return {};
        }
        text.append(text.empty() ? "" : "|").append(bit->name);
    }
    return text;
}

size_t required_words(const spv::Enumerant& opcode) {
    return static_cast<size_t>(std::ranges::count(opcode.operands(), spv::Quantifier::One, &spv::Operand::quantifier));
}

std::string in_quotes(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        quoted.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
    }
    return quoted + '"';
}

class Disassembler {
public:
    std::string run(std::span<const uint32_t> words) {
        append_format(text_, "; SPIR-V\n; Version: 1.{}\n; Generator: sheen\n; Bound: {}\n; Schema: 0\n",
                      words[1] >> 8 & 0xFF, words[3]);

        // An id may be mentioned before it is declared.
        for_each_instruction(words, [&](std::span<const uint32_t> instruction) {
            if (opcode_ != nullptr && instruction.size() > required_words(*opcode_)) {
                syntax_.end(instruction);
                names_.learn(instruction, syntax_);
            }
        });
        for_each_instruction(words, [&](std::span<const uint32_t> instruction) { write(instruction); });
        return std::move(text_);
    }

private:
    template <typename Visit>
    void for_each_instruction(std::span<const uint32_t> words, Visit visit) {
        for (words = words.subspan(spv::header_words); !words.empty(); words = words.subspan(words[0] >> 16)) {
            opcode_ = spv::find(Kind::Op, words[0] & spv::opcode_mask);
            const std::span<const uint32_t> instruction = words.first(words[0] >> 16);
            if (opcode_ != nullptr) {
                syntax_.begin(*opcode_);
            }
            visit(instruction);
        }
    }

    void write(std::span<const uint32_t> instruction) {
        constexpr size_t opcode_column = 15;
        std::string result;
        std::string operands;
        bool is_raw = opcode_ == nullptr;

        for (size_t at = 1; at < instruction.size();) {
            const std::optional<Kind> kind = is_raw ? std::nullopt : syntax_.take();
            if (kind == Kind::IdResult) {
                result = format_text("%{} = ", names_[instruction[at++]]);
                continue;
            }
            const std::string operand = kind ? take_operand(*kind, instruction, at) : "";
            is_raw = operand.empty() && kind != Kind::LiteralExtInstInteger;
            operands += " " + (operand.empty() ? format_text("!{}", instruction[at++]) : operand);
        }

        const std::string opcode =
            opcode_ != nullptr ? format_text("Op{}", opcode_->name) : format_text("!{}", instruction[0]);
        append_format(text_, "{:>{}}{}{}\n", result, opcode_column, opcode, operands);
    }

    /// Empty, with nothing taken, for a word that has no spelling.
    std::string take_operand(Kind kind, std::span<const uint32_t> instruction, size_t& at) {
        const uint32_t word = instruction[at];
        std::string text;
        size_t size = 1;

        if (info(kind).category == spv::Category::Id) {
            text = "%" + names_[word];
        } else if (kind == Kind::LiteralString) {
            const std::string string = spv::string_in(instruction.subspan(at));
            text = in_quotes(string);
            size = string.size() / 4 + 1;
        } else if (kind == Kind::LiteralContextDependentNumber) {
            const ir::Scalar scalar = syntax_.number_type(instruction.first(at)).value_or(ir::Scalar::U32);
            size = bit_width(scalar) == 64 && at + 1 < instruction.size() ? 2 : 1;
            text = spell_number(scalar, uint64_t{size == 2 ? instruction[at + 1] : 0} << 32 | word);
        } else if (kind == Kind::LiteralInteger || kind == Kind::LiteralFloat) {
            text = spell_number(kind == Kind::LiteralFloat ? ir::Scalar::F32 : ir::Scalar::U32, word);
        } else if (kind == Kind::LiteralExtInstInteger) {
            const std::optional<Kind> set = syntax_.instruction_set(instruction.first(at));
            text = set ? spell_enumerant(*set, word) : "";
        } else {
            text = spell_enumerant(kind == Kind::LiteralSpecConstantOpInteger ? Kind::Op : kind, word);
            syntax_.note(kind, word);
        }
        at += text.empty() ? 0 : size;
        return text;
    }

    Syntax syntax_;
    IdNames names_;
    const spv::Enumerant* opcode_ = nullptr;
    std::string text_;
};

}  // namespace

std::string disassemble(std::span<const uint32_t> words) {
    return Disassembler().run(words);
}

}  // namespace sheen::assembly
