#include "back/spirv/output.h"

namespace sheen::spirv {

void append_string(Words& words, std::string_view text) {
    text = text.substr(0, text.find('\0'));  // A zero byte ends a string in SPIR-V.
    const size_t start = words.size();
    words.resize(start + text.size() / 4 + 1, 0);
    for (size_t index = 0; index < text.size(); ++index) {
        words[start + index / 4] |= uint32_t{static_cast<unsigned char>(text[index])} << (index % 4 * 8);
    }
}

void append_number(Words& words, ir::Scalar scalar, uint64_t bits) {
    words.push_back(static_cast<uint32_t>(is_signed(scalar) ? static_cast<uint64_t>(sign_extend(scalar, bits)) : bits));
    if (bit_width(scalar) == 64) {
        words.push_back(static_cast<uint32_t>(bits >> 32));
    }
}

void Output::emit(Section& section, spv::Op opcode, std::span<const uint32_t> operands) {
    check_limit(operands.size() + 1, limits::instruction_words, "words in an instruction");
    section.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | spv::word(opcode));
    section.insert(section.end(), operands.begin(), operands.end());
}

std::vector<uint32_t> Output::assemble(uint32_t spirv_minor) {
    constexpr uint32_t unregistered_generator = 0;
    check_limit(id_bound_, limits::id_bound, "ids");

    std::vector<uint32_t> words = {spv::magic_number, 1 << 16 | spirv_minor << 8, unregistered_generator, id_bound_, 0};
    for (const Section* section :
         {&requirements, &imports, &entry_points, &modes, &sources, &names, &annotations, &declarations, &functions}) {
        words.insert(words.end(), section->begin(), section->end());
    }
    return words;
}

}  // namespace sheen::spirv
