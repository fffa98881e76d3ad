#include "front/spirv/definitions.h"

#include "ir/limits.h"

namespace sheen::spirv::reading {

using namespace ir;

namespace {

std::optional<Flag> flag_for(spv::Decoration decoration) {
    switch (decoration) {
    case spv::Decoration::NoContraction:
        return Flag::Precise;
    case spv::Decoration::NonUniform:
        return Flag::NonUniform;
    case spv::Decoration::RelaxedPrecision:
        return Flag::Relaxed;
    default:
        return std::nullopt;
    }
}

}  // namespace

Definitions::Definitions(const Binary& binary, Module& target, Diagnostics& reports)
    : module(target), diagnostics(reports), annotations_(1) {
    for (const Instruction& instruction : binary.instructions) {
        if (instruction.result && std::exchange(entries_[instruction.result].source, &instruction) != nullptr) {
            loc = instruction.loc;
            fail("%{} is defined twice", instruction.result.index());
        }
        has_groups_ |= instruction.opcode == spv::Op::DecorationGroup;
    }
}

// Ids.

const Instruction* Definitions::source_of(ResultId id, spv::Op opcode) {
    const Instruction* source = entries_.get(id).source;
    if (source == nullptr || source->opcode != opcode) {
        fail("%{} is not an Op{}", id.index(), spv::find(opcode)->name);
        return nullptr;
    }
    return source;
}

TypeId Definitions::type(ResultId id) {
    const ValueId name = value(id);
    if (module[name].op != Op::TypeName) {
        fail("%{} is not a type", id.index());
        return {};
    }
    return module.type_named_by(name);
}

ValueId Definitions::value(ResultId id) {
    const Entry entry = entries_.get(id);
    if (!entry.value && entry.source == nullptr) {
        fail("%{} is never defined", id.index());
    } else if (!entry.value) {
        fail("%{}, an Op{}, cannot be used here", id.index(), entry.source->name());
    }
    deepest_mention_ = std::max(deepest_mention_, entry.depth);
    return entry.value;
}

void Definitions::define(ResultId id, ValueId value) {
    entries_[id].value = value;
    entries_[id].depth = deepest_mention_;
}

void Definitions::define(ResultId id, TypeId type) {
    const bool is_physical = module[type].storage == spv::StorageClass::PhysicalStorageBuffer &&
                             module[module[type].element].kind == TypeKind::Struct;
    deepest_mention_ = is_physical ? 1 : deepest_mention_ + 1;
    if (deepest_mention_ > max_type_depth) {
        fail("the type holds itself, or nests more than {} deep", max_type_depth);
    }
    define(id, module.type_name(type));
}

void Definitions::define_ahead(ResultId id, TypeId type) {
    entries_[id].value = module.type_name(type);
    entries_[id].depth = max_type_depth;
}

ValueList Definitions::read_operands(Operands& operands, OperandKinds kinds) {
    ValueList values;
    while (!operands.empty() && !has_failed()) {
        const spv::Category category = kinds.next_category();
        if (category == spv::Category::Id) {
            values.push_back(value(operands.id()));
        } else if (kinds.next() == spv::Kind::LiteralString) {
            values.push_back(module.string(operands.string()));
        } else {
            const bool is_enumerant = category == spv::Category::ValueEnum || category == spv::Category::BitEnum;
            values.push_back(module.literal(is_enumerant ? operands.enumerant(kinds.next()) : operands.word()));
        }
        kinds.pass(module, values.back());
    }
    if (kinds.needs_more()) {
        operands.word();
    }
    return values;
}

// Names and decorations.

bool Definitions::read_annotation(const Instruction& instruction) {
    using enum spv::Op;
    const spv::Op opcode = instruction.opcode;
    Operands operands = open(instruction);
    if (opcode == GroupDecorate || opcode == GroupMemberDecorate) {
        read_group_decoration(operands);
        return true;
    }

    const bool is_name = opcode == Name || opcode == MemberName;
    const bool is_of_member = opcode == MemberName || opcode == MemberDecorate || opcode == MemberDecorateString ||
                              opcode == MemberDecorateIdEXT;
    if (!is_name && !is_of_member && opcode != Decorate && opcode != DecorateString && opcode != DecorateId) {
        return opcode == DecorationGroup;
    }

    const ResultId target = operands.id();
    Annotation annotation{.source = &instruction};
    if (is_of_member) {
        annotation.member = operands.word();
    }
    if (!is_name) {
        annotation.kind = operands.enumerant<spv::Decoration>();
    }
    annotation.skipped = static_cast<uint32_t>(instruction.operands.size() - operands.rest().size());
    has_volatile_memory_ |=
        annotation.kind == spv::Decoration::Volatile || annotation.kind == spv::Decoration::Coherent;
    add_annotation(target, annotation);
    return true;
}

void Definitions::read_group_decoration(Operands& operands) {
    const std::span<const Annotation> listed = annotations_of(operands.id());
    const std::vector<Annotation> group(listed.begin(), listed.end());
    while (!operands.empty()) {
        const ResultId target = operands.id();
        const bool is_of_member = operands.instruction.opcode == spv::Op::GroupMemberDecorate;
        const std::optional<uint32_t> member = is_of_member ? std::optional(operands.word()) : std::nullopt;
        for (Annotation annotation : group) {
            annotation.member = member;
            if (annotation.kind) {
                add_annotation(target, annotation);
            }
        }
    }
}

/// An id that nothing defines may have been taken out with the debug information, so that is no fault.
void Definitions::add_annotation(ResultId target, const Annotation& annotation) {
    if (entries_.get(target).source == nullptr || (has_groups_ && is_repeated(target, annotation))) {
        return;
    }
    uint32_t& list = entries_[target].annotations;
    if (list == 0) {
        list = static_cast<uint32_t>(annotations_.size());
        annotations_.emplace_back();
    }
    annotations_[list].push_back(annotation);
}

/// Groups may give one decoration twice, which nothing else may.
bool Definitions::is_repeated(ResultId target, const Annotation& annotation) {
    const std::span<const uint32_t> parameters = rest_of(annotation).rest();
    std::vector<uint32_t> key = {target.index(), annotation.member.value_or(UINT32_MAX),
                                 annotation.kind ? spv::word(*annotation.kind) : UINT32_MAX};
    key.insert(key.end(), parameters.begin(), parameters.end());
    return !seen_annotations_.insert(std::move(key)).second;
}

Operands Definitions::rest_of(const Annotation& annotation) {
    Operands operands(*annotation.source, diagnostics);
    for (uint32_t count = 0; count < annotation.skipped; ++count) {
        operands.word();
    }
    return operands;
}

std::string_view Definitions::name_in(const Annotation& annotation) {
    return module.arena.copy_text(rest_of(annotation).string());
}

Decoration Definitions::decoration_in(const Annotation& annotation) {
    const SourceLoc outer = std::exchange(loc, annotation.source->loc);
    Operands operands = rest_of(annotation);
    const ValueList parameters = read_operands(operands, OperandKinds(spv::find(*annotation.kind)));
    loc = outer;
    return {*annotation.kind, module.arena.copy(Values(parameters))};
}

void Definitions::annotate(ResultId id, ValueId value) {
    for (const Annotation& annotation : annotations_of(id)) {
        if (!annotation.kind) {
            module.set_name(value, rest_of(annotation).string());
        } else if (const std::optional<Flag> flag = flag_for(*annotation.kind)) {
            module[value].flags |= *flag;
        } else {
            module.decorate(value, decoration_in(annotation));
        }
    }
}

}  // namespace sheen::spirv::reading
