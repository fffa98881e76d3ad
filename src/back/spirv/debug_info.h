// The source language, source texts and lines.
#pragma once

#include "back/spirv/declarations.h"

namespace sheen::spirv {

class DebugInfo {
public:
    DebugInfo(ir::Module& module, const WriterOptions& options, Output& output, Declarations& declarations)
        : module_(module), options_(options), output_(output), declarations_(declarations) {}

    void emit_sources();

    /// Says where the instructions that follow come from, if that is wanted and has changed.
    void emit_line(Section& code, SourceLoc loc) {
        if (options_.debug_sources != nullptr && loc) {
            emit_line_if_new(code, loc);
        }
    }

    /// A line holds only to the end of its block.
    void forget_line() { line_ = 0; }

private:
    SpirvId file_id(std::string_view name) { return declarations_.value(module_.string(name)); }
    void emit_source(const SourceFile& file);
    void emit_line_if_new(Section& code, SourceLoc loc);

    ir::Module& module_;
    const WriterOptions& options_;
    Output& output_;
    Declarations& declarations_;
    SpirvId file_ = 0;
    uint32_t line_ = 0;
};

}  // namespace sheen::spirv
