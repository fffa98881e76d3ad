#include "front/spirv/debug_info.h"

#include <algorithm>

namespace sheen::spirv::reading {
namespace {

class DebugInfoReader {
public:
    DebugInfoReader(const ReaderOptions& options, Sources& sources, ir::Module& module, Diagnostics& diagnostics)
        : is_wanted_(!options.strip_debug_info), sources_(sources), module_(module), diagnostics_(diagnostics) {}

    /// Gives whether the instruction has been dealt with.
    bool take(const Instruction& instruction) {
        Operands operands(instruction, diagnostics_);
        switch (instruction.opcode) {
        case spv::Op::String:
        case spv::Op::ExtInstImport:
            strings_[instruction.result] = sources_.keep(operands.string());
            return false;
        case spv::Op::ExtInst:
        case spv::Op::ExtInstWithForwardRefsKHR:
            return take_extended(instruction, strings_.get(operands.id()));
        case spv::Op::Source:
            read_source(operands);
            return true;
        case spv::Op::SourceContinued:
            if (!files_.empty()) {
                files_.back().text += operands.string();
            }
            return true;
        case spv::Op::Line:
            mark(instruction.loc, {strings_.get(operands.id()), operands.word(), operands.word()});
            return true;
        case spv::Op::NoLine:
            mark(instruction.loc, {});
            return true;
        case spv::Op::Label:
            mark(instruction.loc, {});
            is_in_functions_ = true;
            return false;
        case spv::Op::Name:
        case spv::Op::MemberName:
            return !is_wanted_;
        default:
            return instruction.opcode == spv::Op::Nop || instruction.opcode == spv::Op::SourceExtension ||
                   instruction.opcode == spv::Op::ModuleProcessed;
        }
    }

    bool finish() {
        for (File& file : files_) {
            sources_.add(std::string(file.name), sources_.keep(std::move(file.text)));
        }
        return !files_.empty() || has_lines_;
    }

private:
    struct File {
        std::string_view name;
        std::string text;
    };

    void read_source(Operands& operands) {
        module_.source_language = static_cast<spv::SourceLanguage>(operands.word());
        module_.source_version = operands.word();
        if (is_wanted_ && !operands.empty()) {
            files_.push_back({strings_.get(operands.id()), operands.empty() ? "" : operands.string()});
        }
    }

    void mark(SourceLoc loc, const SourcePosition& origin) {
        if (is_wanted_ && (has_lines_ || origin.line != 0)) {
            has_lines_ = true;
            sources_.mark_origin(loc, origin);
        }
    }

    /// In a function, any other instruction without semantics is carried like an unknown one: it may be a `printf`.
    bool take_extended(const Instruction& instruction, std::string_view set) {
        const bool is_debug_info = set.find("DebugInfo") != std::string_view::npos;
        if (!is_debug_info && (is_in_functions_ || !set.starts_with("NonSemantic."))) {
            return false;
        }
        if (is_wanted_ && std::ranges::find(dropped_sets_, set) == dropped_sets_.end()) {
            dropped_sets_.push_back(set);
            diagnostics_.warning(instruction.loc, "{} is not supported, and is left out", set);
        }
        return true;
    }

    bool is_wanted_;
    Sources& sources_;
    ir::Module& module_;
    Diagnostics& diagnostics_;

    SideTable<ResultId, std::string_view> strings_;
    std::vector<File> files_;
    std::vector<std::string_view> dropped_sets_;
    bool has_lines_ = false;
    bool is_in_functions_ = false;
};

}  // namespace

bool take_debug_info(Binary& binary, const ReaderOptions& options, Sources& sources, ir::Module& module,
                     Diagnostics& diagnostics) {
    DebugInfoReader reader(options, sources, module, diagnostics);
    std::erase_if(binary.instructions, [&](const Instruction& instruction) { return reader.take(instruction); });
    return reader.finish();
}

}  // namespace sheen::spirv::reading
