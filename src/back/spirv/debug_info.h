// Where a module came from: its language, source texts and lines, and for debuggers its scopes, variables and types.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "back/spirv/declarations.h"

namespace sheen::spirv {

/// Each function does nothing unless the options ask for what it writes.
class DebugInfo {
public:
    DebugInfo(ir::Module& module, const WriterOptions& options, Output& output, Declarations& declarations)
        : module_(module),
          options_(options),
          output_(output),
          declarations_(declarations),
          is_for_debugger_(options.debug_sources != nullptr && options.debug_form != DebugForm::Lines) {}

    void emit_sources();
    void describe_global(ir::ValueId global);
    void describe_entry_points();

    /// Before a function's first instruction, and after its first label.
    void announce_function(Section& code, ir::ValueId function);
    void open_function(Section& code, ir::ValueId function);

    void describe_local(Section& code, ir::ValueId variable);

    void enter_scope() {
        if (is_for_debugger_) {
            scopes_.push_back({.id = scopes_.back().id});
        }
    }

    void leave_scope() {
        if (is_for_debugger_) {
            scopes_.pop_back();
        }
    }

    /// Says where the instructions that follow come from, if that has changed.
    void emit_line(Section& code, SourceLoc loc) {
        if (options_.debug_sources != nullptr && loc) {
            emit_line_if_new(code, loc);
        }
    }

    /// A line or a scope holds only to the end of its block.
    void forget_line() {
        line_ = 0;
        stated_scope_ = 0;
    }

private:
    /// A region gets a lexical block of its own when it first declares a variable.
    struct Scope {
        SpirvId id;
        bool is_own = false;
    };

    /// As operands.
    struct Place {
        SpirvId source;
        SpirvId line;
    };

    // debug_info.cpp
    ir::ValueId path_of(std::string_view name);
    void emit_source(const SourceFile& file);
    void emit_line_if_new(Section& code, SourceLoc loc);

    // debugger_info.cpp
    SpirvId emit(Section& section, spv::DebugInfo instruction, const Words& operands);
    SpirvId declare(spv::DebugInfo instruction, const Words& operands);
    SpirvId number(uint32_t value) { return declarations_.value(module_.u32(value)); }
    SpirvId string(std::string_view text) { return declarations_.value(module_.string(text)); }
    void describe_unit();
    SpirvId source_named(std::string_view name, std::string_view text = {});
    Place place_of(SourceLoc loc);
    void emit_debugger_line(Section& code, SourceLoc loc);
    void describe_variable(Section& code, ir::ValueId variable, std::optional<uint32_t> position);
    SpirvId describe(ir::TypeId type);
    SpirvId describe_new(ir::TypeId type);
    SpirvId describe_scalar(ir::Scalar scalar);
    SpirvId describe_struct(std::string_view name, std::span<const ir::Member> members);

    ir::Module& module_;
    const WriterOptions& options_;
    Output& output_;
    Declarations& declarations_;
    SpirvId file_ = 0;
    uint32_t line_ = 0;

    bool is_for_debugger_;
    SpirvId unit_ = 0;
    SpirvId main_source_ = 0;
    SpirvId empty_expression_ = 0;
    SpirvId stated_scope_ = 0;
    std::vector<Scope> scopes_;
    SideTable<ir::ValueId, SpirvId> descriptions_;  ///< Of functions, and of files by their paths.
    SideTable<ir::TypeId, SpirvId> type_descriptions_;
};

/// Takes as much off the front of `text` as one instruction can hold, without splitting a UTF-8 sequence.
std::string_view take_piece(std::string_view& text);

}  // namespace sheen::spirv
