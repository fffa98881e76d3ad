#include "back/spirv/output.h"

namespace sheen::spirv {

void Output::emit(Section& section, spv::Op opcode, std::span<const uint32_t> operands) {
    check_limit(operands.size() + 1, limits::instruction_words, "words in an instruction");
    uint32_t* word = section.append_unset(static_cast<uint32_t>(operands.size() + 1));
    *word = static_cast<uint32_t>(operands.size() + 1) << 16 | spv::word(opcode);
    std::ranges::copy(operands, word + 1);
}

std::vector<uint32_t> Output::assemble(uint32_t spirv_minor) {
    check_limit(id_bound_, limits::id_bound, "ids");

    const auto header = spv::module_header(spirv_minor, id_bound_);
    const std::array sections = {&requirements, &imports,     &entry_points, &modes,    &sources,
                                 &names,        &annotations, &declarations, &functions};
    size_t size = header.size();
    for (const Section* section : sections) {
        size += section->size();
    }

    std::vector<uint32_t> words;
    words.reserve(size);
    words.assign(header.begin(), header.end());
    for (const Section* section : sections) {
        words.insert(words.end(), section->begin(), section->end());
    }
    return words;
}

}  // namespace sheen::spirv
