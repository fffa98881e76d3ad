// NonSemantic.Shader.DebugInfo.100, which debuggers such as RenderDoc read. Every operand of it is an id, numbers too.

#include <algorithm>

#include "back/spirv/debug_info.h"
#include "back/spirv/source_types.h"

namespace sheen::spirv {
namespace {

using namespace ir;
using enum spv::DebugInfo;

// From the set's specification.
constexpr std::string_view debugger_set = "NonSemantic.Shader.DebugInfo.100";
constexpr uint32_t set_version = 1;
constexpr uint32_t dwarf_version = 4;
constexpr uint32_t flag_public = 3;
constexpr uint32_t flag_local = 4;
constexpr uint32_t flag_definition = 8;
constexpr uint32_t tag_structure = 1;

uint32_t encoding_of(Scalar scalar) {
    enum Encoding : uint32_t { Boolean = 2, Float = 3, Signed = 4, Unsigned = 6 };
    if (is_integer(scalar)) {
        return is_signed(scalar) ? Signed : Unsigned;
    }
    return is_float(scalar) ? Float : Boolean;
}

/// Readers take only a line feed for the end of a line.
std::string with_line_feeds(std::string_view source) {
    std::string text(source.substr(0, source.find('\0')));
    for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
        text[at] = text[at + 1] == '\n' ? '\r' : '\n';
    }
    return text;
}

}  // namespace

SpirvId DebugInfo::emit(Section& section, spv::DebugInfo instruction, const Words& operands) {
    Words words = {declarations_.type({}), output_.new_id(), declarations_.instruction_set(debugger_set),
                   spv::word(instruction)};
    words.append(operands);
    output_.emit(section, spv::Op::ExtInst, words);
    return words[1];
}

SpirvId DebugInfo::declare(spv::DebugInfo instruction, const Words& operands) {
    return emit(output_.declarations, instruction, operands);
}

// Sources.

void DebugInfo::describe_unit() {
    const Sources& sources = *options_.debug_sources;
    const bool has_text = options_.debug_form == DebugForm::NonSemanticWithSource;
    for (size_t index = 0; index < sources.file_count(); ++index) {
        const SpirvId source = source_named(sources.file(index).name, has_text ? sources.file(index).text : "");
        main_source_ = index == 0 ? source : main_source_;
    }
    unit_ = declare(DebugCompilationUnit, {number(set_version), number(dwarf_version), main_source_,
                                           number(spv::word(module_.source_language))});
    empty_expression_ = declare(DebugExpression, {});
}

SpirvId DebugInfo::source_named(std::string_view name, std::string_view text) {
    const ValueId path = path_of(name);
    if (const SpirvId known = descriptions_.get(path)) {
        return known;
    }

    const std::string whole = with_line_feeds(text);
    std::string_view rest = whole;
    Words operands = {declarations_.value(path)};
    if (!rest.empty()) {
        operands.push_back(string(take_piece(rest)));
    }
    const SpirvId source = declare(DebugSource, operands);
    while (!rest.empty()) {
        declare(DebugSourceContinued, {string(take_piece(rest))});
    }
    return descriptions_[path] = source;
}

/// Where the module holds the text, places must be in that, whatever `#line` says.
DebugInfo::Place DebugInfo::place_of(SourceLoc loc) {
    const Sources& sources = *options_.debug_sources;
    const SourcePosition position = loc ? sources.position_of(loc) : SourcePosition();
    if (position.file_name.empty()) {
        return {main_source_, number(1)};
    }
    if (options_.debug_form == DebugForm::NonSemanticWithSource && position.physical_line != 0) {
        return {source_named(sources.file_of(loc).name), number(position.physical_line)};
    }
    return {source_named(position.file_name), number(std::max(position.line, 1U))};
}

void DebugInfo::emit_debugger_line(Section& code, SourceLoc loc) {
    if (std::exchange(stated_scope_, scopes_.back().id) != stated_scope_) {
        emit(code, DebugScope, {stated_scope_});
    }
    const Place place = place_of(loc);
    if (place.source != file_ || place.line != line_) {
        file_ = place.source;
        line_ = place.line;
        emit(code, DebugLine, {place.source, place.line, place.line, number(0), number(0)});
    }
}

// Functions and variables.

void DebugInfo::open_function(Section& code, ValueId function) {
    forget_line();
    if (!is_for_debugger_) {
        return;
    }

    const Inst& inst = module_[function];
    const Values parameters = module_[module_.body(function)].parameters;
    Words signature = {number(flag_public), inst.type ? describe(inst.type) : declarations_.type({})};
    for (const ValueId parameter : parameters) {
        signature.push_back(describe(module_[parameter].type));
    }

    const SpirvId name = string(module_.name_of(function));
    const Place place = place_of(inst.loc);
    const SpirvId described =
        declare(DebugFunction, {name, declare(DebugTypeFunction, signature), place.source, place.line, number(0), unit_,
                                name, number(flag_public), place.line});
    descriptions_[function] = described;
    scopes_ = {{described}};

    emit_debugger_line(code, inst.loc);
    emit(code, DebugFunctionDefinition, {described, declarations_.value(function)});
    for (uint32_t index = 0; index < parameters.size(); ++index) {
        describe_variable(code, parameters[index], index + 1);
    }
}

void DebugInfo::describe_entry_points() {
    for (size_t index = 0; is_for_debugger_ && index < module_.entry_points.size(); ++index) {
        const SpirvId function = descriptions_.get(module_.entry_points[index].function);
        declare(DebugEntryPoint, {function, unit_, string("sheen"), string("")});
    }
}

void DebugInfo::describe_global(ValueId global) {
    const Inst& inst = module_[global];
    if (!is_for_debugger_ || inst.op != Op::Variable || module_[inst.type].kind != TypeKind::Pointer ||
        declarations_.heaps.is_view(global)) {
        return;
    }
    const SpirvId name = string(module_.name_of(global));
    const Place place = place_of(inst.loc);
    declare(DebugGlobalVariable, {name, describe(inst.type), place.source, place.line, number(0), unit_, name,
                                  declarations_.value(global), number(flag_definition)});
}

void DebugInfo::describe_local(Section& code, ValueId variable) {
    if (!is_for_debugger_ || module_.name_of(variable).empty()) {
        return;
    }
    if (Scope& scope = scopes_.back(); !scope.is_own) {
        const Place place = place_of(module_[variable].loc);
        scope = {declare(DebugLexicalBlock, {place.source, place.line, number(0), scope.id}), true};
    }
    describe_variable(code, variable, std::nullopt);
}

/// `position` counts parameters from 1.
void DebugInfo::describe_variable(Section& code, ValueId variable, std::optional<uint32_t> position) {
    const Inst& inst = module_[variable];
    const Place place = place_of(inst.loc);
    Words operands = {string(module_.name_of(variable)),
                      describe(inst.type),
                      place.source,
                      place.line,
                      number(0),
                      scopes_.back().id,
                      number(flag_local)};
    if (position) {
        operands.push_back(number(*position));
    }

    const Type& type = module_[inst.type];
    const bool is_in_memory =
        type.kind == TypeKind::Pointer && type.storage != spv::StorageClass::PhysicalStorageBuffer;
    emit_debugger_line(code, inst.loc);
    emit(code, is_in_memory ? DebugDeclare : DebugValue,
         {declare(DebugLocalVariable, operands), declarations_.value(variable), empty_expression_});
}

// Types.

SpirvId DebugInfo::describe(TypeId type) {
    if (type_descriptions_.get(type) == 0) {
        const SpirvId described = describe_new(type);
        type_descriptions_[type] = described;
    }
    return type_descriptions_[type];
}

SpirvId DebugInfo::describe_new(TypeId type) {
    const Type& shape = module_[type];
    switch (shape.kind) {
    case TypeKind::Scalar:
        return describe_scalar(shape.scalar);
    case TypeKind::Vector:
        return declare(DebugTypeVector, {describe(shape.element), number(shape.count)});
    case TypeKind::Matrix:
        return declare(DebugTypeMatrix,
                       {describe(shape.element), number(shape.count), declarations_.value(module_.boolean(true))});
    case TypeKind::Array:
        return declare(DebugTypeArray, {describe(shape.element), number(default_length(module_, type))});
    case TypeKind::Struct:
        return describe_struct(module_.types.definition(type).name, module_.types.definition(type).members);
    case TypeKind::Pointer:
        // An address shows as a number, since what it points to may lead back here.
        return describe(shape.storage == spv::StorageClass::PhysicalStorageBuffer ? module_.types.scalar(Scalar::U64)
                                                                                  : shape.element);
    default:
        // The at sign marks a type as opaque.
        return describe_struct("@" + glsl_name_of(module_, type), {});
    }
}

SpirvId DebugInfo::describe_scalar(Scalar scalar) {
    const uint32_t bits = scalar == Scalar::Bool ? 32 : bit_width(scalar);
    return declare(DebugTypeBasic, {string(glsl_name_of(module_, module_.types.scalar(scalar))), number(bits),
                                    number(encoding_of(scalar)), number(0)});
}

/// The IR keeps no place for a type.
SpirvId DebugInfo::describe_struct(std::string_view name, std::span<const Member> members) {
    const Place place = place_of({});
    Words operands = {string(name), number(tag_structure), place.source, place.line,         number(0),
                      unit_,        string(name),          number(0),    number(flag_public)};
    for (const Member& member : members) {
        operands.push_back(
            declare(DebugTypeMember, {string(member.name), describe(member.type), place.source, place.line, number(0),
                                      number(8 * member.offset.value_or(0)), number(0), number(flag_public)}));
    }
    return declare(DebugTypeComposite, operands);
}

}  // namespace sheen::spirv
