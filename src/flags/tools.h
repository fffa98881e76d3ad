// The command lines of the tools that sheen stands in for. One grammar cannot serve them all: `-E`, `-S`, `-x` and a
// bare `-D` each mean two things.
#pragma once

#include <span>

#include "flags/invocation.h"

namespace sheen::flags {

/// `Check` and `Link` are sheen's own commands, in glslc's grammar. `Reflect` takes that or dxc's.
enum class Tool : uint8_t { Glslc, Glslang, Dxc, SpirvOpt, Fxc, SpirvCross, Check, Link, Reflect };

using Words = std::span<const char* const>;

/// The release of glslang whose flags sheen follows, as that spells it. Builds choose their flags by it.
inline constexpr std::string_view glslang_version = "11:16.6.0";

/// For a command that takes either glslc's flags or dxc's: the latter if the words begin with `dxc` or name a profile.
/// That first word is then taken off.
Tool take_choice_of_grammar(Words& words);

/// The flag that names the main output.
const char* output_flag_of(Tool tool);

/// `words` lacks the names of the program and the command. No file is touched.
Invocation read_command_line(Tool tool, Words words);

/// `sheen dxc` writes SPIR-V unless it is given a target. This is for whatever stands in for dxc itself, which writes
/// DXIL unless it is given `-spirv`.
void choose_dxil_as_dxc_does(Invocation& invocation);

/// The same as `read_command_line`, for a caller that has its one input apart from the flags. There is exactly one job,
/// or else an error.
Invocation read_flags_for(std::string_view input, Tool tool, std::vector<const char*> words);

}  // namespace sheen::flags
