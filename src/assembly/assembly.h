// SPIR-V as text, in the syntax of spirv-as and spirv-dis. Neither direction checks what a module means.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/diagnostics.h"

namespace sheen::assembly {

/// `words` is a module that sheen has written or assembled.
std::string disassemble(std::span<const uint32_t> words);

/// Numbers ids in the order that they are first mentioned. It stops at the first fault.
std::vector<uint32_t> assemble(const SourceFile& file, uint8_t spirv_minor, Diagnostics& diagnostics);

}  // namespace sheen::assembly
