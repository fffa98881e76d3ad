// From instructions to words and text, and back. Registers here are physical, and a target is an address in bytes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "back/nv50/forms.h"

namespace sheen::nv50 {

inline constexpr Layouts long_layouts = {Layout::Long, Layout::Immediate, Layout::Control};

/// Nothing unless the form can say all that the instruction does.
std::optional<uint64_t> encode(const Instruction& inst, const Form& form);

/// In the first form with one of these layouts that fits.
std::optional<uint64_t> encode(const Instruction& inst, Layouts layouts);

inline bool can_be_short(const Instruction& inst) {
    return encode(inst, Layout::Short).has_value();
}

struct Decoded {
    Instruction inst;
    const Form* form = nullptr;  ///< Null if no form accounts for every bit.
    uint32_t address = 0;
    uint32_t size = 0;  ///< In bytes.
};

/// A long instruction that is cut off, or is not at a multiple of 8, has no form.
std::vector<Decoded> decode(std::span<const uint32_t> code, Stage stage);

/// `???` for one without a form.
std::string text_of(const Decoded& decoded);

/// A line for each instruction: its address, its words, `B` if another names it, and its text.
std::string disassemble(std::span<const uint32_t> code, Stage stage);

}  // namespace sheen::nv50
