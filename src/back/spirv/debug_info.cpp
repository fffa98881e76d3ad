// The debug instructions of SPIR-V's core.

#include "back/spirv/debug_info.h"

namespace sheen::spirv {

std::string_view take_piece(std::string_view& text) {
    constexpr size_t other_words = 5;
    constexpr size_t most = (limits::instruction_words - other_words) * 4;
    constexpr size_t longest_sequence = 4;
    size_t size = std::min(text.size(), most);
    while (size < text.size() && size > most - longest_sequence &&
           (static_cast<unsigned char>(text[size]) & 0xC0) == 0x80) {
        --size;
    }
    const std::string_view piece = text.substr(0, size);
    text.remove_prefix(size);
    return piece;
}

ir::ValueId DebugInfo::path_of(std::string_view name) {
    const auto applies = [&](const PrefixMapping& mapping) { return name.starts_with(mapping.from); };
    const auto mapping = std::find_if(options_.path_mappings.rbegin(), options_.path_mappings.rend(), applies);
    if (mapping == options_.path_mappings.rend()) {
        return module_.string(name);
    }
    return module_.string(format_text("{}{}", mapping->to, name.substr(mapping->from.size())));
}

void DebugInfo::emit_sources() {
    const Sources* sources = options_.debug_sources;
    if (sources == nullptr || is_for_debugger_) {
        if (options_.keep_names && module_.source_language != spv::SourceLanguage::Unknown) {
            output_.emit(output_.sources, spv::Op::Source,
                         {spv::word(module_.source_language), module_.source_version});
        }
        if (is_for_debugger_) {
            describe_unit();
        }
        return;
    }

    SideTable<ir::ValueId, bool> is_emitted;
    for (size_t index = 0; index < sources->file_count(); ++index) {
        const SourceFile& file = sources->file(index);
        if (!file.is_binary && !std::exchange(is_emitted[path_of(file.name)], true)) {
            emit_source(file);
        }
    }
}

void DebugInfo::emit_source(const SourceFile& file) {
    std::string_view text = file.text.substr(0, file.text.find('\0'));
    Words words = {spv::word(module_.source_language), module_.source_version, declarations_.value(path_of(file.name))};
    append_string(words, take_piece(text));
    output_.emit(output_.sources, spv::Op::Source, words);
    while (!text.empty()) {
        words.clear();
        append_string(words, take_piece(text));
        output_.emit(output_.sources, spv::Op::SourceContinued, words);
    }
}

void DebugInfo::announce_function(Section& code, ir::ValueId function) {
    forget_line();
    if (!is_for_debugger_) {
        emit_line(code, module_[function].loc);
    }
}

void DebugInfo::emit_line_if_new(Section& code, SourceLoc loc) {
    if (is_for_debugger_) {
        return emit_debugger_line(code, loc);
    }
    const SourcePosition position = options_.debug_sources->position_of(loc);
    if (position.file_name.empty()) {
        return;
    }
    const SpirvId file = declarations_.value(path_of(position.file_name));
    if (file != file_ || position.line != line_) {
        file_ = file;
        line_ = position.line;
        output_.emit(code, spv::Op::Line, {file, position.line, position.column});
    }
}

}  // namespace sheen::spirv
