// What each id of a module stands for in the IR, and what the module says about it.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "front/spirv/binary.h"
#include "ir/module.h"
#include "ir/operand_kinds.h"

namespace sheen::spirv::reading {

/// A name or a decoration, of an id or of one of its members.
struct Annotation {
    const Instruction* source = nullptr;
    std::optional<uint32_t> member;
    std::optional<spv::Decoration> kind;  ///< None for a name.
    uint32_t skipped = 0;                 ///< How many operands of `source` come before the text or the parameters.
};

class Definitions {
public:
    Definitions(const Binary& binary, ir::Module& target, Diagnostics& reports);

    ir::Module& module;
    Diagnostics& diagnostics;

    /// Takes the blame for faults.
    SourceLoc loc;

    template <typename... Args>
    void fail(fmt::format_string<Args...> pattern, Args&&... arguments) {
        reading::fail(diagnostics, loc, pattern, std::forward<Args>(arguments)...);
    }

    bool has_failed() const { return diagnostics.has_errors(); }

    /// Starts on an instruction.
    Operands open(const Instruction& instruction) {
        loc = instruction.loc;
        return {instruction, diagnostics};
    }

    // Ids. Asking for one that is not what it should be is a fault, and gives none.

    /// The instruction that defines it, wherever that stands.
    const Instruction* source_of(ResultId id, spv::Op opcode);

    ir::TypeId type(ResultId id);

    /// A type is a value too: its name.
    ir::ValueId value(ResultId id);

    bool is_defined(ResultId id) const { return bool(entries_.get(id).value); }
    void define(ResultId id, ir::ValueId value);
    void define(ResultId id, ir::TypeId type);

    /// For a struct whose members are still to come. Until then, only a pointer to physical storage may mention it.
    void define_ahead(ResultId id, ir::TypeId type);
    ir::TypeId type_defined_ahead(ResultId id) const {
        return is_defined(id) ? module.type_named_by(entries_.get(id).value) : ir::TypeId();
    }

    /// A declaration nests as deep as the deepest id that it mentions from here on, and a type one more.
    void begin_declaration() { deepest_mention_ = 0; }

    /// Reads all that is left of an instruction as the grammar divides it.
    ir::ValueList read_operands(Operands& operands, ir::OperandKinds kinds);

    // Names and decorations.

    /// Takes in an instruction that names or decorates; gives false for any other.
    bool read_annotation(const Instruction& instruction);

    std::span<const Annotation> annotations_of(ResultId id) const { return annotations_[entries_.get(id).annotations]; }
    std::string_view name_in(const Annotation& annotation);
    ir::Decoration decoration_in(const Annotation& annotation);

    /// Gives `value` the name and decorations of `id`, as flags where the IR has them.
    void annotate(ResultId id, ir::ValueId value);

    /// Whether anything in the module is decorated `Volatile` or `Coherent`.
    bool has_volatile_memory() const { return has_volatile_memory_; }

private:
    struct Entry {
        const Instruction* source = nullptr;
        ir::ValueId value;
        uint32_t annotations = 0;
        uint32_t depth = 0;
    };

    void add_annotation(ResultId target, const Annotation& annotation);
    bool is_repeated(ResultId target, const Annotation& annotation);
    void read_group_decoration(Operands& operands);
    Operands rest_of(const Annotation& annotation);

    SideTable<ResultId, Entry> entries_;
    std::vector<std::vector<Annotation>> annotations_;  ///< The first list is empty.
    std::set<std::vector<uint32_t>> seen_annotations_;  ///< Only kept if there are groups.
    uint32_t deepest_mention_ = 0;
    bool has_groups_ = false;
    bool has_volatile_memory_ = false;
};

}  // namespace sheen::spirv::reading
