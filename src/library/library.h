// Built-in functions written in GLSL, for targets that lack them. docs/built-ins.md lists them.
#pragma once

#include <span>

#include "ir/module.h"
#include "support/diagnostics.h"

namespace sheen::library {

bool has_body(ir::Op op);

/// Replaces each instruction with one of the `lacking` opcodes by calls to its body, which is compiled and added to
/// the module at its first use. Bodies are treated likewise, so afterwards none of those opcodes is left. Run the
/// passes next, with the same opcodes in their options, to inline the calls.
///
/// Reports each instruction that there is no body for, leaves it in place, and gives false.
bool link_bodies(ir::Module& module, std::span<const ir::Op> lacking, Diagnostics& diagnostics);

}  // namespace sheen::library
