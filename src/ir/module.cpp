#include "ir/module.h"

#include <algorithm>

#include "support/compiler.h"

namespace sheen::ir {

void Module::set_operands(ValueId value, Values operands) {
    Inst& inst = insts_[value];
    if (operands.size() > inst.operand_count) {
        inst.operand_data = arena.copy(operands).data();
    } else {
        std::ranges::copy(operands, inst.operand_data);
    }
    inst.operand_count = static_cast<uint32_t>(operands.size());
    is_edited = true;
}

SHEEN_NOINLINE ValueId Module::follow_replacements(ValueId value) const {
    ValueId current = value;
    while (current && insts_[current].op == Op::Replaced) {
        current = ValueId(insts_[current].detail);
    }
    while (value != current) {
        value = ValueId(std::exchange(insts_[value].detail, current.index()));
    }
    return current;
}

std::span<const ValueId> Module::jumps_to(ValueId target) {
    auto& jumps = construct(target).jumps;
    jumps.erase_if([&](ValueId jump) { return !insts_[jump].is(Trait::Jump) || insts_[jump].target() != target; });

    // A jump that was sent elsewhere and back is listed twice.
    std::ranges::sort(jumps);
    jumps.resize(static_cast<size_t>(std::unique(jumps.begin(), jumps.end()) - jumps.begin()));
    return jumps;
}

ValueId Module::undef(TypeId type) {
    return intern(Op::Undef, type, {}, 0);
}

ValueId Module::constant(TypeId scalar_type, uint64_t bits) {
    assert(types[scalar_type].kind == TypeKind::Scalar);
    bits = truncate_to(types[scalar_type].scalar, bits);
    return interned_.intern(
        Hasher().add(scalar_type.index()).add(bits).finish(),
        [&](ValueId known) {
            const Inst& inst = insts_[known];
            return inst.op == Op::Constant && inst.type == scalar_type && inst.bits == bits;
        },
        [&] { return insts_.add({.op = Op::Constant, .type = scalar_type, .bits = bits}); });
}

ValueId Module::number(TypeId type, double number) {
    const Scalar scalar = types[type].scalar;
    const uint64_t bits =
        is_float(scalar) ? encode_float(scalar, number) : static_cast<uint64_t>(static_cast<int64_t>(number));
    return splat(type, constant(scalar, bits));
}

ValueId Module::composite(TypeId type, Values parts) {
    assert(std::ranges::all_of(parts, [&](ValueId part) { return is_constant(part); }));
    return intern(Op::Composite, type, parts, 0);
}

ValueId Module::splat(TypeId type, ValueId scalar) {
    return types[type].kind == TypeKind::Scalar ? scalar : composite(type, ValueList(types[type].count, scalar));
}

ValueId Module::zero(TypeId type) {
    const Type& shape = types[type];
    if (shape.kind == TypeKind::Scalar) {
        return constant(type, 0);
    }
    return shape.is_numeric() ? splat(type, zero(shape.element)) : intern(Op::Null, type, {}, 0);
}

ValueId Module::literal(uint32_t word) {
    if (word >= small_literals_.size()) {
        return intern(Op::Literal, {}, {}, word);
    }
    ValueId& known = small_literals_[word];
    return known ? known : known = create(Op::Literal, {}, {}, word);
}

ValueId Module::string(std::string_view text) {
    return interned_.intern(
        hash_text(text), [&](ValueId known) { return insts_[known].op == Op::String && text_of(known) == text; },
        [&] {
            strings_.push_back(arena.copy_text(text));
            return create(Op::String, {}, {}, static_cast<uint32_t>(strings_.size() - 1));
        });
}

ValueId Module::type_name(TypeId type) {
    return intern(Op::TypeName, {}, {}, type.index());
}

ValueId Module::spec_operation(Op op, TypeId type, Values operands, uint32_t detail) {
    assert(std::ranges::none_of(operands, [&](ValueId operand) { return bool(insts_[operand].parent); }));
    return intern(op, type, operands, detail);
}

ValueId Module::intern(Op op, TypeId type, Values operands, uint32_t detail) {
    Hasher hasher;
    hasher.add(static_cast<uint64_t>(op) << 32 | type.index()).add(detail);
    for (const ValueId operand : operands) {
        hasher.add(operand.index());
    }
    return interned_.intern(
        hasher.finish(),
        [&](ValueId known) {
            const Inst& inst = insts_[known];
            return inst.op == op && inst.type == type && inst.detail == detail &&
                   std::ranges::equal(this->operands(known), operands);
        },
        [&] { return create(op, type, operands, detail); });
}

ValueId Module::constant_part(ValueId constant, uint32_t index) {
    const Inst& inst = insts_[constant];
    return inst.op == Op::Null ? zero(types.part(inst.type, index)) : operand(constant, index);
}

std::optional<uint32_t> Module::part_count(TypeId type) const {
    const Type& composite = types[type];
    switch (composite.kind) {
    case TypeKind::Vector:
    case TypeKind::Matrix:
        return composite.count;
    case TypeKind::Struct:
        return static_cast<uint32_t>(types.definition(type).members.size());
    case TypeKind::Array:
        if (insts_[composite.length].op == Op::Constant) {
            return static_cast<uint32_t>(insts_[composite.length].bits);
        }
        return std::nullopt;
    default:
        return std::nullopt;
    }
}

ValueId Module::add_global(TypeId pointer_type, ValueId initialiser, SourceLoc loc) {
    const Values operands(&initialiser, initialiser ? 1 : 0);
    return globals.emplace_back(create(Op::Variable, pointer_type, operands, 0, loc));
}

ValueId Module::add_spec_constant(ValueId default_value, SourceLoc loc) {
    return globals.emplace_back(create(Op::SpecConstant, insts_[default_value].type, {default_value}, 0, loc));
}

ValueId Module::add_function(TypeId return_type, std::span<const TypeId> parameter_types, SourceLoc loc) {
    const ValueId function = functions.emplace_back(create(Op::Function, return_type, {}, 0, loc));
    const RegionId region = add_region(function);
    for (const TypeId type : parameter_types) {
        create_parameter(region, type);
    }
    return function;
}

std::span<const ValueId> Module::literals(std::span<const uint32_t> words) {
    const std::span<ValueId> values = arena.make_array<ValueId>(words.size());
    std::ranges::transform(words, values.begin(), [&](uint32_t word) { return literal(word); });
    return values;
}

std::optional<uint32_t> Module::decoration_word(std::span<const Decoration> decorations, spv::Decoration kind) const {
    const Decoration* found = find_decoration(decorations, kind);
    return found != nullptr ? std::optional(word_of(found->operands[0])) : std::nullopt;
}

Resource& Module::edit_resource(ValueId global) {
    Resource*& resource = annotations_of(global).resource;
    if (resource == nullptr) {
        resource = arena.make(Resource());
    }
    return *resource;
}

Varying& Module::edit_varying(ValueId global) {
    Varying*& varying = annotations_of(global).varying;
    if (varying == nullptr) {
        varying = arena.make(Varying());
    }
    return *varying;
}

Module::Annotations& Module::annotations_of(ValueId value) {
    AnnotationId& id = annotation_ids_[value];
    if (!id) {
        id = annotations_.add({});
    }
    return annotations_[id];
}

ValueId Module::create(Op op, TypeId type, Values operands, uint32_t detail, SourceLoc loc) {
    if (op == Op::Generic) [[unlikely]] {
        op = row_or_generic(static_cast<spv::Op>(detail));
        detail = op == Op::Generic ? detail : 0;
    }
    const Traits traits = info(op).traits;
    note_opcode(op);

    // It is filled in place, which is quicker than copying in one whose small fields were just written.
    const ValueId value = insts_.add({});
    Inst& inst = insts_[value];
    inst.op = op;
    inst.type = type;
    inst.loc = loc;
    inst.detail = traits.has(Trait::HasRegions) ? constructs_.add({}).index() : detail;
    inst.operand_count = static_cast<uint32_t>(operands.size());
    inst.operand_data = arena.copy(operands).data();
    if (traits.has(Trait::Jump)) {
        construct(ValueId(detail)).jumps.push_back(value);
    }
    return value;
}

RegionId Module::add_region(ValueId owner) {
    auto& siblings = construct(owner).regions;
    const RegionId region = regions_.add({.owner = owner, .position = static_cast<uint32_t>(siblings.size())});
    siblings.push_back(region);
    return region;
}

ValueId Module::create_parameter(RegionId region, TypeId type, Values initial_value) {
    const ValueId parameter = create(Op::Parameter, type, initial_value, 0, insts_[regions_[region].owner].loc);
    insts_[parameter].parent = region;
    regions_[region].parameters.push_back(parameter);
    return parameter;
}

ValueId Module::create_result(ValueId owner, TypeId type) {
    const ValueId result = create(Op::Result, type, {}, owner.index(), insts_[owner].loc);
    insts_[result].parent = insts_[owner].parent;
    construct(owner).results.push_back(result);
    return result;
}

}  // namespace sheen::ir
