#include "front/glsl/check/access.h"

#include "front/glsl/check/operators.h"
#include "front/glsl/link/struct_resources.h"
#include "support/spelling.h"

namespace sheen::glsl {
namespace {

using spv::StorageClass;

Expr* select_member(Unit& unit, Expr* base, Symbol name) {
    const front::Record& record = *base->type->record;
    if (const std::optional<uint32_t> field = record.find(name)) {
        Expr* member = unit.tree.member(base, *field);
        const bool has_moved = has_lost_resources(unit, base) && member->type->holds.has(Holds::Opaque) &&
                               !has_lost_resources(unit, member);
        return has_moved ? moved_resource(unit, member) : member;
    }
    SpellingGuess guess(unit.text(name));
    for (const Field& field : record.fields) {
        guess.consider(unit.text(field.name));
    }
    return unit.refuse("'{}' has no member '{}'{}", name_of(base->type), unit.text(name), guess.hint());
}

Expr* select_components(Unit& unit, Expr* base, std::string_view letters) {
    constexpr std::string_view all_letters = "xyzwrgbastpq";
    constexpr size_t set_size = 4;

    if (base->type->is(TypeKind::Scalar) && !unit.require(feature::glsl420, unit.tree.loc, "a swizzle of a scalar")) {
        return unit.tree.error();
    }
    if (letters.size() > set_size || letters.find_first_not_of(all_letters) != std::string_view::npos) {
        return unit.refuse("'{}' has no component '{}'", name_of(base->type), letters);
    }

    front::Lanes lanes;
    for (const char letter : letters) {
        const size_t position = all_letters.find(letter);
        if (position / set_size != all_letters.find(letters[0]) / set_size) {
            return unit.refuse("the swizzle '{}' mixes letters of xyzw, rgba and stpq", letters);
        }
        if (position % set_size >= base->type->count) {
            return unit.refuse("'{}' has no component '{}'", name_of(base->type), letter);
        }
        lanes.push_back(position % set_size);
    }
    Expr* selected = unit.tree.swizzle(base, lanes);
    unit.last_swizzle = selected;
    return selected;
}

/// Whether it is the last member of a buffer, whose size is known only at run time.
bool is_run_time_member(const Expr* expr) {
    if (!expr->is(ExprKind::Member) || expr->detail + 1 != expr->operands[0]->type->record->fields.size()) {
        return false;
    }
    const std::optional<StorageClass> storage = storage_of(expr);
    return storage == StorageClass::StorageBuffer || storage == StorageClass::PhysicalStorageBuffer;
}

/// An array without a size takes one from its highest constant index. An array of resources may do without.
bool note_index_of_unsized(Unit& unit, Expr* base, const Expr* index) {
    if (is_run_time_member(base)) {
        return true;
    }
    Variable* variable = base->is(ExprKind::Variable) ? base->variable : nullptr;
    if (variable == nullptr && !base->is(ExprKind::Member)) {
        unit.error(unit.tree.loc, "only the first size of an array may be left out");
        return false;
    }

    uint32_t& length = variable != nullptr ? variable->indexed_length
                                           : base->operands[0]->type->record->fields[base->detail].indexed_length;
    if (unit.tree.is_known(index)) {
        length = std::max(length, static_cast<uint32_t>(unit.module[index->value()].bits) + 1);
        return true;
    }
    if (length == Interface::run_time_length || (variable != nullptr && unit.interface.is_sized_by_stage(variable))) {
        return true;
    }
    if (variable != nullptr && is_resource(*variable)) {
        length = Interface::run_time_length;
        return unit.require(feature::with(Extension::EXT_nonuniform_qualifier), unit.tree.loc,
                            "an array of resources without a size");
    }
    unit.error(unit.tree.loc, "an array must be declared with a size before it is indexed by a variable");
    return false;
}

/// GLSL 4.60, section 4.1.9: it is no constant expression, and is settled when the stage is linked.
Expr* late_length_of(Unit& unit, const Expr* array, Scalar scalar) {
    const bool waits_for_layout = array->is(ExprKind::Variable) && unit.interface.is_sized_by_stage(array->variable);
    if (front::root_variable(array) == nullptr || waits_for_layout ||
        !unit.language.has(feature::since(430).or_with(Extension::ARB_shader_storage_buffer_object))) {
        return unit.refuse("the array has no size yet");
    }
    Expr* constant = unit.tree.number(unit.types.scalar(scalar), 0);
    unit.interface.late_lengths.push_back({array, constant});
    return unit.tree.sequence({constant});
}

/// Early versions fix at compile time which resource or colour output is meant.
void check_dynamic_index(Unit& unit, const Expr* base) {
    const Language& language = unit.language;
    const Type* element = base->type->without_arrays();
    const std::optional<StorageClass> storage = storage_of(base);
    if (!base->type->is(TypeKind::Array) || language.is_vulkan()) {
        return;
    }
    if ((element->is(TypeKind::SampledImage) && language.has(feature::glsl130)) ||
        (element->is_block() && storage == StorageClass::Uniform)) {
        unit.require(feature::gpu_shader5, unit.tree.loc, "indexing an array of resources by a variable");
    } else if (language.is_es() && language.stage() == Stage::Fragment && storage == StorageClass::Output &&
               !front::root_variable(base)->flags.has(VariableFlag::BuiltIn)) {
        unit.error(unit.tree.loc, "an array of fragment outputs must be indexed by a constant");
    }
}

std::string_view why_read_only(const Unit& unit, const Variable& variable) {
    if (variable.flags.has(VariableFlag::ReadOnly)) {
        return "it is a constant";
    }
    switch (variable.storage) {
    case StorageClass::Input:
        return "it is an input";
    case StorageClass::Uniform:
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant:
    case StorageClass::AtomicCounter:
        return "it is a uniform";
    case StorageClass::ShaderRecordBufferKHR:
        return "it is in the shader record";
    case StorageClass::HitAttributeKHR:
        return unit.language.stage() == Stage::Intersection ? "" : "only an intersection shader sets hit attributes";
    case StorageClass::TaskPayloadWorkgroupEXT:
        return unit.language.stage() == Stage::Task ? "" : "only a task shader sets the payload";
    default:
        return "";
    }
}

bool repeats_a_lane(front::Lanes lanes) {
    uint32_t seen = 0;
    for (uint32_t position = 0; position < lanes.size(); ++position) {
        seen |= 1U << lanes[position];
    }
    return static_cast<uint32_t>(std::popcount(seen)) < lanes.size();
}

/// A tessellation control invocation writes only its own vertex.
bool is_another_invocations(const Unit& unit, const Expr* place) {
    if (unit.language.stage() != Stage::TessControl || !place->is(ExprKind::Index) ||
        !place->operands[0]->is(ExprKind::Variable)) {
        return false;
    }
    const Expr* index = place->operands[1];
    return unit.interface.is_sized_by_stage(place->operands[0]->variable) &&
           !(index->is(ExprKind::Variable) && index->variable->name == "gl_InvocationID");
}

/// What the source calls the place: the member, for a block without an instance name.
std::string_view name_of_place(const Unit& unit, const Expr* place) {
    std::string_view name;
    for (; place->has_base(); place = place->operands[0]) {
        if (place->is(ExprKind::Member)) {
            name = unit.text(place->operands[0]->type->record->fields[place->detail].name);
        }
    }
    return place->is(ExprKind::Variable) && !place->variable->name.empty() ? place->variable->name : name;
}

}  // namespace

Expr* select(Unit& unit, Expr* base, Symbol name) {
    if (base->type->is(TypeKind::Reference)) {
        base = unit.tree.dereference(base);
    }
    if (base->type->is(TypeKind::Struct)) {
        return select_member(unit, base, name);
    }
    if (base->type->is_scalar_or_vector()) {
        return select_components(unit, base, unit.text(name));
    }
    return base->is_error() ? base : unit.refuse("'{}' has no member '{}'", name_of(base->type), unit.text(name));
}

Expr* subscript(Unit& unit, Expr* base, Expr* index) {
    const Type* type = base->type;
    if (!index->type->is_integer_scalar()) {
        return unit.refuse("an index must be an integer, not '{}'", name_of(index->type));
    }
    if (!check_readable(unit, index)) {
        return unit.tree.error();
    }
    if (type->is(TypeKind::Reference)) {
        return binary_operator(unit, TokenKind::Plus, base, index);
    }
    if (type->element == nullptr || type->is(TypeKind::Handle)) {
        return unit.refuse("'{}' cannot be indexed", name_of(type));
    }

    // The length of an array may be specialized to any number.
    const std::optional<int64_t> fixed = unit.tree.is_known(index) ? unit.tree.integer_value(index) : std::nullopt;
    const bool has_bound = type->is_numeric() || unit.module.is_constant(type->length);
    const bool is_wide =
        type->is_unsized_array() && is_run_time_member(base) && unit.language.has(feature::wide_indices);
    if (fixed && (*fixed < 0 || (!is_wide && *fixed >= (has_bound ? type->count : INT32_MAX)))) {
        return unit.refuse("index {} is out of range for '{}'", *fixed, name_of(type));
    }
    if (type->is_unsized_array() && !note_index_of_unsized(unit, base, index)) {
        return unit.tree.error();
    }
    if (!fixed) {
        check_dynamic_index(unit, base);
    }

    return unit.tree.index(base, widen_index(unit, base, index));
}

/// An index is signed or unsigned by its type in GLSL, but always signed in SPIR-V.
Expr* widen_index(Unit& unit, const Expr* base, Expr* index) {
    const Scalar scalar = index->type->scalar;
    const bool may_be_large =
        unit.language.promotes_indices() || (unit.tree.is_known(index) && unit.tree.integer_value(index) > INT32_MAX);
    if (scalar == Scalar::U32 && may_be_large && base->type->is_unsized_array() && is_run_time_member(base)) {
        return unit.tree.convert(index, Scalar::U64);
    }
    return ir::bit_width(scalar) < 32 ? unit.tree.convert(index, front::word_sized(scalar)) : index;
}

Expr* length_of(Unit& unit, Expr* base, Scalar scalar) {
    front::TreeBuilder& tree = unit.tree;
    const Type* type = base->type;

    if (type->is_cooperative_matrix()) {
        Expr* name = tree.constant(unit.types.void_type(), unit.module.type_name(tree.lowered_types.of(type)));
        return tree.convert(tree.operation(spv::Op::CooperativeMatrixLengthKHR, unit.types.scalar(Scalar::U32), {name}),
                            scalar);
    }
    if (type->is(TypeKind::Vector) || type->is(TypeKind::Matrix)) {
        unit.require(feature::since(420, 300).or_with(Extension::ARB_shading_language_420pack), tree.loc,
                     "the length of a vector or matrix");
        return tree.number(unit.types.scalar(scalar), type->count);
    }
    if (!type->is(TypeKind::Array) && !type->is_long_vector()) {
        return base->is_error() ? base : unit.refuse("'{}' has no length", name_of(type));
    }

    unit.require(feature::glsl120, tree.loc, "the length of an array");
    if (type->length) {
        const Type* length_type = unit.types.scalar(unit.module.type_of(type->length).scalar);
        return tree.convert(tree.constant(length_type, type->length), scalar);
    }
    if (!is_run_time_member(base)) {
        return late_length_of(unit, base, scalar);
    }
    if (storage_of(base) == StorageClass::PhysicalStorageBuffer) {
        return unit.refuse("the length of an array behind a reference is not known");
    }
    const Type* count_type = unit.types.scalar(ir::integer_scalar(ir::bit_width(scalar), false));
    Expr* block = tree.address_of(base->operands[0]);
    return tree.convert(tree.operation(ir::Op::ArrayLength, count_type, {block, tree.literal(base->detail)}), scalar);
}

bool check_writable(Unit& unit, const Expr* place) {
    const SourceLoc loc = unit.tree.loc;
    const Expr* root = place;
    for (; root->has_base(); root = root->operands[0]) {
        if (root->is(ExprKind::Swizzle) && repeats_a_lane(root->lanes())) {
            unit.error(loc, "cannot assign to a swizzle that repeats a component");
            return false;
        }
        if (storage_of(root) == StorageClass::Output && is_another_invocations(unit, root)) {
            unit.error(loc, "an output of a vertex can be assigned to only at the index gl_InvocationID");
            return false;
        }
    }

    std::string_view reason;
    if (root->is(ExprKind::Constant) && root->variable != nullptr) {
        unit.error(loc, "cannot assign to '{}': it is a constant", root->variable->name);
        return false;
    }
    if (root->is(ExprKind::Variable)) {
        reason = why_read_only(unit, *root->variable);
    } else if (!root->is(ExprKind::Dereference)) {
        unit.error(loc, "cannot assign to this expression: it is not a variable or a part of one");
        return false;
    }
    if (reason.empty() && place->type->holds.has(Holds::Opaque)) {
        reason = "its type is opaque";
    }
    // glslc does not look behind a reference, and shaders that it accepts must go on compiling.
    if (reason.empty() && front::memory_qualifiers(place).has(Memory::ReadOnly) && !root->is(ExprKind::Dereference)) {
        reason = "it is readonly";
    }
    if (reason.empty() && place->type->holds.has(Holds::UnsizedArray)) {
        reason = "it has no size";
    }
    if (!reason.empty()) {
        unit.error(loc, "cannot assign to '{}': {}", name_of_place(unit, place), reason);
    }
    return reason.empty();
}

bool check_readable(Unit& unit, const Expr* expr, bool is_argument) {
    const Type* type = expr->type;
    if (type->is(TypeKind::Void) || type->is(TypeKind::String)) {
        unit.error(expr->loc, "an expression of type '{}' cannot be used as a value", name_of(type));
        return false;
    }
    if (has_lost_resources(unit, expr)) {
        unit.error(expr->loc, "a struct that holds a sampler or image can be used as a whole only as an argument");
        return false;
    }
    if (type->holds.has(Holds::Opaque)) {
        return true;
    }
    if (type->holds.has(Holds::UnsizedArray) || type->without_arrays()->is_block()) {
        unit.error(expr->loc, "{} cannot be used as a whole",
                   type->is_unsized_array() ? "an array without a size" : "a block");
        return false;
    }
    if (!front::memory_qualifiers(expr).has(Memory::WriteOnly)) {
        return true;
    }
    if (is_argument && !unit.options.opengl_rules) {
        unit.context.diagnostics.warning(expr->loc, "'{}' is read, but it is writeonly", name_of_place(unit, expr));
        return true;
    }
    unit.error(expr->loc, "cannot read '{}': it is writeonly", name_of_place(unit, expr));
    return false;
}

std::optional<StorageClass> storage_of(const Expr* expr) {
    while (expr->has_base()) {
        expr = expr->operands[0];
    }
    if (expr->is(ExprKind::Dereference)) {
        return StorageClass::PhysicalStorageBuffer;
    }
    return expr->is(ExprKind::Variable) ? std::optional(expr->variable->storage) : std::nullopt;
}

}  // namespace sheen::glsl
