// The text form of a module, which docs/ir.md describes. Reading what was printed gives a module that prints the same.
#pragma once

#include <string>

#include "ir/module.h"
#include "support/diagnostics.h"

namespace sheen::ir {

std::string print_module(const Module& module);

/// Adds what `file` describes to an empty module, which is of no use if an error was reported. It does not validate.
void read_module(const SourceFile& file, Module& module, Diagnostics& diagnostics);

}  // namespace sheen::ir
