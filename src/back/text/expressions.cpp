// The writer's values, places in memory, and whatever only moves numbers about.

#include "back/text/writer.h"
#include "ir/fold.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"

namespace sheen::text {

using namespace ir;

Expression Writer::expression(ValueId value) {
    if (plan_.is_inlined(value)) {
        return compute(value);
    }
    if (plan_.is_held(value)) {
        return variable_of(value).name;
    }
    if (shader_.is_reference(module_[value].type) || !module_[value].type) {
        return type_name(module_[value].type);
    }
    return module_[value].op == Op::Parameter ? named_[value] : constant(value);
}

Expression Writer::compute(ValueId inst) {
    const Inst& made = module_[inst];
    loc_ = made.loc ? made.loc : loc_;
    if (shader_.is_reference(made.type) || shader_.is_handle(made.type)) {
        return type_name(made.type);
    }
    if (std::optional<Expression> own = spell_own(inst)) {
        return std::move(*own);
    }
    if (is_in(made.op, image_uses)) {
        return spell_texture(texture_use_of(inst));
    }
    if (is_in(made.op, Family::Atomic)) {
        return spell_atomic(inst);
    }

    // Cooperative matrices and long vectors take ordinary opcodes. To ask for the name of their type refuses it.
    const Values operands = module_.operands(inst);
    const auto is_generic = [&](ValueId value) { return module_.type_of(value).kind == TypeKind::Generic; };
    if (const auto generic = std::ranges::find_if(operands, is_generic); generic != operands.end()) {
        return type_name(module_[*generic].type);
    }

    switch (made.op) {
    case Op::Load:
        return load(inst);
    case Op::Call:
        return call_function(inst);
    case Op::Construct:
        return construct(inst);
    case Op::Shuffle:
        return shuffle(inst);
    case Op::Bitcast:
        return bitcast(inst);
    case Op::CopyLogical:
        return copy_logical(expression(operands[0]), module_[operands[0]].type, made.type);
    case Op::Extract: {
        const ValueId whole = operands[0];
        const bool has_its_parts = module_[whole].op == Op::Construct && !module_[whole].parent &&
                                   module_[whole].operand_count == module_.part_count(module_[whole].type);
        if (has_its_parts) {
            const ValueId part = module_.operand(whole, module_.word_of(operands[1]));
            return extract(expression(part), module_[part].type, operands.subspan(2));
        }
        return extract(expression(whole), module_[whole].type, operands.subspan(1));
    }
    case Op::ExtractDynamic: {
        const Expression vector = expression(operands[0]);
        return element(vector, spell_index(operands[1], module_[operands[0]].type).text);
    }
    case Op::Select: {
        const Expression test = expression(operands[0]);
        const Expression if_true = expression(operands[1]);
        return choice(test, if_true, expression(operands[2]));
    }
    default:
        return spell_operation(inst);
    }
}

// Conversions.

Expression Writer::convert(const Expression& value, TypeId from, Scalar scalar) {
    const Scalar given = module_[from].scalar;
    if (given == scalar) {
        return value;
    }
    if (value.origin && value.origin->scalar == scalar) {
        const size_t start = value.origin->start;
        return {value.text.substr(start, value.text.size() - start - 1), value.origin->level};
    }
    const std::string& name = type_name(module_.types.with_scalar(from, scalar));
    Expression result = call(name, {value});
    if (is_integer(given) && is_integer(scalar) && bit_width(given) == bit_width(scalar)) {
        result.origin = {given, value.level, name.size() + 1};
    }
    return result;
}

Expression Writer::converted(ValueId value, Scalar scalar) {
    const TypeId type = module_[value].type;
    const Scalar given = module_[type].scalar;
    if (given != scalar && module_.is_constant(value) && is_integer(given) && is_integer(scalar)) {
        const Op widening = is_signed(given) ? Op::SConvert : Op::UConvert;
        const Op op = bit_width(given) == bit_width(scalar) ? Op::Bitcast : widening;
        return constant(fold(module_, op, module_.types.with_scalar(type, scalar), {value}));
    }
    return convert(expression(value), type, scalar);
}

Expression Writer::with_sign(ValueId value, bool is_signed) {
    const Type& type = module_.type_of(value);
    const bool is_whole = type.is_scalar_or_vector() && is_integer(type.scalar);
    return is_whole ? converted(value, integer_scalar(bit_width(type.scalar), is_signed)) : expression(value);
}

Expression Writer::bitcast(ValueId inst) {
    const ValueId value = module_.operand(inst, 0);
    const Type& from = module_.type_of(value);
    const Type& to = module_.type_of(inst);
    if (!from.is_scalar_or_vector()) {
        return expression(value);
    }
    if (from.scalar == to.scalar || (from.count == to.count && is_integer(from.scalar) && is_integer(to.scalar))) {
        return converted(value, to.scalar);
    }
    if (const ValueId folded = fold(module_, Op::Bitcast, module_[inst].type, {value})) {
        return constant(folded);
    }
    return reinterpret(expression(value), module_[value].type, module_[inst].type);
}

Expression Writer::copy_logical(const Expression& value, TypeId from, TypeId to) {
    if (type_name(from) == type_name(to)) {
        return value;
    }
    const std::optional<uint32_t> count = module_.part_count(to);
    if (!count) {
        refuse("a copy of this array, whose length is not fixed,");
    }
    const Expression whole = pin(value, from);
    Expressions parts;
    for (uint32_t index = 0; index < count.value_or(0); ++index) {
        const Expression part = extract(whole, from, {module_.literal(index)});
        parts.push_back(copy_logical(part, module_.types.part(from, index), module_.types.part(to, index)));
    }
    return make(to, parts);
}

// Memory.

Expression Writer::spell_index(ValueId index, TypeId composite) {
    if (module_[index].op != Op::Constant) {
        const Scalar scalar = module_.type_of(index).scalar;
        if (bit_width(scalar) != 32) {
            return converted(index, Scalar::I32);
        }
        // Either sign will do.
        const Expression spelt = expression(index);
        return spelt.origin ? convert(spelt, module_[index].type, spelt.origin->scalar) : spelt;
    }
    // A constant that is out of range may stand in code that never runs, but no compiler would let it pass.
    const int64_t number = sign_extend(module_.type_of(index).scalar, module_[index].bits);
    const bool is_array = module_[composite].kind == TypeKind::Array;
    const uint32_t length = is_array ? shader_.length_of(composite) : module_[composite].count;
    const bool is_in_range = number >= 0 && number <= INT32_MAX && (number < length || (is_array && length == 0));
    return is_in_range ? format_text("{}", number) : keep(converted(index, Scalar::I32), vector_of(Scalar::I32, 1));
}

Expression Writer::use_place(const Place& global) {
    if (global.carrier) {
        carry(*global.carrier);
    }
    return global.text;
}

Expression Writer::place(ValueId pointer) {
    const passes::Address address = passes::address_of(module_, pointer);
    return place(address.root, address.indices);
}

Expression Writer::place(ValueId root, Values indices) {
    const auto global = places_.find(root);
    if (global == places_.end() && !named_.contains(root)) {
        refuse("pointers as values, such as buffer references,");
        return {};
    }
    Expression result = global != places_.end() ? use_place(global->second) : named_[root];
    std::string_view suffix = global != places_.end() ? std::string_view(global->second.after_first_index) : "";
    TypeId type = shader_.pointee_of(root);
    bool is_packed = false;
    for (const ValueId index : indices) {
        const std::optional<uint32_t> number = passes::constant_index(module_, type, index);
        if (module_[type].kind == TypeKind::Struct) {
            is_packed = shader_.note_of(type, *number).is_packed;
            result = member(result, member_names(type)[*number]);
        } else if (module_[type].kind == TypeKind::Vector && number && !is_packed) {
            result = components(result, *number, 1);
        } else {
            Expression spelt = spell_index(index, type);
            if (type == shader_.pointee_of(root) && !module_.is_constant(index) &&
                passes::is_descriptor_array(module_, module_.type_of(root))) {
                spelt = spell_resource_index(spelt, root);
            }
            result = element(result, spelt.text);
            result.text += std::exchange(suffix, "");
        }
        type = module_.types.part(type, number.value_or(0));
    }
    return result;
}

Expression Writer::load(ValueId inst) {
    const ValueId pointer = module_.operand(inst, 0);
    const auto global = places_.find(root_of(module_, pointer));
    if (global == places_.end() || !global->second.scalar) {
        return place(pointer);
    }
    const TypeId held = module_.types.with_scalar(module_[inst].type, *global->second.scalar);
    return convert(place(pointer), held, module_.type_of(inst).scalar);
}

Expression Writer::keep(const Expression& value, TypeId type) {
    if (is_at_module_scope_) {
        return value;
    }
    std::string name = names_.local("");
    statement(declare_local(type, name, value.text, {.is_fixed = true}));
    return name;
}

Expression Writer::pin(const Expression& value, TypeId type) {
    return value.is_simple() ? value : keep(value, type);
}

// Composites.

Expression Writer::call(std::string_view function, const Expressions& arguments) const {
    std::string text(function);
    text += '(';
    for (const Expression& argument : arguments) {
        // WGSL would read `f(a < b, c > d)` as holding a template.
        const bool is_last = &argument == &arguments.back();
        const bool may_open_template = is_wgsl_ && !is_last && argument.level >= Level::Comparison &&
                                       argument.text.find(" < ") != std::string::npos;
        text.append(may_open_template ? argument.within(Level::Primary) : argument.text).append(is_last ? "" : ", ");
    }
    return text + ')';
}

Expression Writer::make_aggregate(TypeId type, const Expressions& parts) {
    return call(type_name(type), parts);
}

Expression Writer::make(TypeId type, const Expressions& parts) {
    if (parts.empty()) {
        return make_zero(type);
    }
    return module_[type].is_aggregate() ? make_aggregate(type, parts) : call(type_name(type), parts);
}

Expression Writer::extract(Expression whole, TypeId type, Values path) {
    for (const ValueId literal : path) {
        const uint32_t index = module_.word_of(literal);
        if (module_[type].kind == TypeKind::Struct) {
            whole = member(whole, member_names(type)[index]);
        } else if (module_[type].kind == TypeKind::Vector) {
            whole = components(whole, index, 1);
        } else {
            whole = element(whole, format_text("{}", index));
        }
        type = module_.types.part(type, index);
    }
    return whole;
}

Expression Writer::construct(ValueId inst) {
    const TypeId type = module_[inst].type;
    if (is_splat(module_, inst)) {
        return make(type, {operand(inst, 0)});
    }
    if (module_[type].kind != TypeKind::Vector) {
        Expressions parts;
        for (const ValueId part : module_.operands(inst)) {
            parts.push_back(expression(part));
        }
        return make(type, parts);
    }

    SmallVector<Lane, 4> lanes;
    for (const ValueId part : module_.operands(inst)) {
        const bool is_component = module_[part].op == Op::Extract && plan_.is_inlined(part) &&
                                  module_.type_of(module_.operand(part, 0)).kind == TypeKind::Vector;
        lanes.push_back(is_component ? Lane{module_.operand(part, 0), module_.word_of(module_.operand(part, 1))}
                                     : Lane{part, std::nullopt});
    }
    return gather(type, lanes);
}

Expression Writer::shuffle(ValueId inst) {
    const Values operands = module_.operands(inst);
    const uint32_t first_count = module_.type_of(operands[0]).count;
    SmallVector<Lane, 4> lanes;
    for (const ValueId literal : operands.subspan(2)) {
        const uint32_t number = module_.word_of(literal);
        Lane lane = number < first_count ? Lane{operands[0], number} : Lane{operands[1], number - first_count};
        if (number == UINT32_MAX || module_[lane.source].op == Op::Undef) {
            lane = lanes.empty() ? Lane{operands[0], 0} : lanes.back();
        }
        if (lane.index && module_.is_constant(lane.source)) {
            lane = {module_.constant_part(lane.source, *lane.index), std::nullopt};
        }
        lanes.push_back(lane);
    }
    return gather(module_[inst].type, lanes);
}

/// Neighbouring components of one vector become a swizzle.
Expression Writer::gather(TypeId type, std::span<const Lane> lanes) {
    std::map<ValueId, Expression> pinned;
    Expressions parts;
    while (!lanes.empty()) {
        const ValueId source = lanes[0].source;
        std::string letters;
        for (; !lanes.empty() && lanes[0].source == source && lanes[0].index; lanes = lanes.subspan(1)) {
            letters += "xyzw"[*lanes[0].index];
        }
        lanes = lanes.subspan(letters.empty() ? 1 : 0);

        const bool comes_again = !letters.empty() && std::ranges::count(lanes, source, &Lane::source) > 0;
        if (comes_again && !pinned.contains(source)) {
            pinned[source] = pin(source);
        }
        const Expression whole = pinned.contains(source) ? pinned[source] : expression(source);
        const bool is_whole = letters.empty() || letters == std::string_view("xyzw", module_.type_of(source).count);
        parts.push_back(is_whole ? whole : member(whole, letters));
    }
    return parts.size() == 1 ? parts[0] : make(type, parts);
}

}  // namespace sheen::text
