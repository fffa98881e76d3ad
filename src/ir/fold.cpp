#include "ir/fold.h"

#include <algorithm>

#include "ir/evaluate.h"

namespace sheen::ir {
namespace {

/// The most parts that a `null` aggregate is spelt out into: its type alone must not cost unbounded time.
constexpr uint32_t max_null_parts = 4096;

/// A `Numeric` of that type, without its bits. The type must be numeric.
Numeric shape_of(const Module& module, TypeId type) {
    const Type& shape = module[type];
    const auto count = static_cast<uint8_t>(shape.count);
    if (shape.kind == TypeKind::Matrix) {
        return {.scalar = shape.scalar, .rows = static_cast<uint8_t>(module[shape.element].count), .columns = count};
    }
    return {.scalar = shape.scalar, .rows = count};
}

/// Writes the components of a numeric constant from `next` on, and gives where they end.
uint64_t* flatten(const Module& module, ValueId constant, uint64_t* next) {
    if (module[constant].op == Op::Constant) {
        *next = module[constant].bits;
        return next + 1;
    }
    for (const ValueId part : module.operands(constant)) {
        next = flatten(module, part, next);
    }
    return next;
}

/// The reverse of `flatten`.
ValueId constant_from(Module& module, TypeId type, const uint64_t*& next) {
    const Type& shape = module[type];
    if (shape.kind == TypeKind::Scalar) {
        return module.constant(type, *next++);
    }
    ValueList parts;
    for (uint32_t index = 0; index < shape.count; ++index) {
        parts.push_back(constant_from(module, shape.element, next));
    }
    return module.composite(type, parts);
}

/// The usual case, such as the conversion of a literal or its negation, needs no lists.
ValueId fold_on_one_scalar(Module& module, Op op, TypeId type, const Inst& operand) {
    const Numeric input = {.scalar = module[operand.type].scalar, .bits = {operand.bits}};
    Numeric output = {.scalar = module[type].scalar};
    return evaluate(op, {&input, 1}, {&output, 1}) ? module.constant(type, output.bits[0]) : ValueId();
}

ValueId fold_numeric(Module& module, Op op, TypeId type, Values operands) {
    if (operands.size() == 1 && module[operands[0]].op == Op::Constant && module[type].kind == TypeKind::Scalar) {
        return fold_on_one_scalar(module, op, type, module[operands[0]]);
    }
    const auto is_numeric = [&](TypeId candidate) { return module[candidate].is_numeric(); };

    SmallVector<TypeId, 2> result_types = {type};
    const bool gives_struct = module[type].kind == TypeKind::Struct && module.part_count(type) == 2;
    if (gives_struct) {
        result_types = {module.types.part(type, 0), module.types.part(type, 1)};
    }
    if (!std::ranges::all_of(result_types, is_numeric)) {
        return {};
    }

    SmallVector<Numeric, 4> inputs;
    for (const ValueId operand : operands) {
        if (!is_numeric(module[operand].type)) {
            return {};
        }
        inputs.push_back(shape_of(module, module[operand].type));
        flatten(module, operand, inputs.back().bits.data());
    }

    SmallVector<Numeric, 2> outputs;
    for (const TypeId result_type : result_types) {
        outputs.push_back(shape_of(module, result_type));
    }
    if (!evaluate(op, inputs, outputs)) {
        return {};
    }

    ValueList results;
    for (size_t index = 0; index < outputs.size(); ++index) {
        const uint64_t* bits = outputs[index].bits.data();
        results.push_back(constant_from(module, result_types[index], bits));
    }
    return gives_struct ? module.composite(type, results) : results[0];
}

/// Empty if the constant cannot be taken apart.
ValueList parts_of(Module& module, ValueId constant) {
    const uint32_t count = module.part_count(module[constant].type).value_or(0);
    ValueList parts;
    if (module[constant].op != Op::Null || count <= max_null_parts) {
        for (uint32_t index = 0; index < count; ++index) {
            parts.push_back(module.constant_part(constant, index));
        }
    }
    return parts;
}

/// The components of scalars and vectors, one after another.
ValueList components_of(const Module& module, Values constants) {
    ValueList components;
    for (const ValueId constant : constants) {
        if (module[constant].op == Op::Constant) {
            components.push_back(constant);
        } else {
            components.append(module.operands(constant));
        }
    }
    return components;
}

ValueId fold_extract(Module& module, TypeId type, ValueId constant, Values path) {
    for (const ValueId step : path) {
        if (module[constant].op == Op::Null) {
            return module.zero(type);
        }
        if (module.word_of(step) >= module.part_count(module[constant].type).value_or(0)) {
            return {};
        }
        constant = module.constant_part(constant, module.word_of(step));
    }
    return constant;
}

ValueId fold_insert(Module& module, ValueId part, ValueId constant, std::span<const ValueId> path) {
    if (path.empty()) {
        return part;
    }
    ValueList parts = parts_of(module, constant);
    const uint32_t index = module.word_of(path[0]);
    if (index >= parts.size()) {
        return {};
    }
    parts[index] = fold_insert(module, part, parts[index], path.subspan(1));
    return parts[index] ? module.composite(module[constant].type, parts) : ValueId();
}

ValueId fold_shuffle(Module& module, TypeId type, Values operands) {
    const ValueList sources = components_of(module, operands.first(2));
    ValueList parts;
    for (const ValueId lane : operands.subspan(2)) {
        parts.push_back(module.word_of(lane) < sources.size() ? sources[module.word_of(lane)] : sources[0]);
    }
    return module.composite(type, parts);
}

ValueId fold_select(Module& module, TypeId type, ValueId condition, ValueId if_true, ValueId if_false) {
    if (module[condition].op == Op::Constant) {
        return module[condition].bits != 0 ? if_true : if_false;
    }
    if (module[condition].op == Op::Null) {
        return if_false;
    }
    ValueList parts;
    for (uint32_t index = 0; index < module[type].count; ++index) {
        const bool holds = module[module.operand(condition, index)].bits != 0;
        parts.push_back(module.operand(holds ? if_true : if_false, index));
    }
    return module.composite(type, parts);
}

ValueId fold_copy_logical(Module& module, TypeId type, ValueId constant) {
    if (module[constant].type == type) {
        return constant;
    }
    if (module[constant].op == Op::Null) {
        return module.zero(type);
    }
    ValueList parts(module.operands(constant));
    for (uint32_t index = 0; index < parts.size(); ++index) {
        parts[index] = fold_copy_logical(module, module.types.part(type, index), parts[index]);
    }
    return module.composite(type, parts);
}

/// An index past the end stands for the last component.
uint32_t dynamic_lane(const Module& module, ValueId vector, ValueId index) {
    return static_cast<uint32_t>(std::min<uint64_t>(module[index].bits, module.type_of(vector).count - 1));
}

}  // namespace

ValueId fold(Module& module, Op op, TypeId type, Values operands) {
    const auto is_known = [&](ValueId value) {
        return (module.is_constant(value) && module.type_of(value).kind != TypeKind::Generic) ||
               module[value].op == Op::Literal;
    };
    if (operands.empty() || !std::ranges::all_of(operands, is_known)) {
        return {};
    }

    switch (op) {
    case Op::Construct:
        if (module[type].kind == TypeKind::Vector) {
            return module.composite(type, components_of(module, operands));
        }
        return module[type].kind == TypeKind::Generic ? ValueId() : module.composite(type, operands);
    case Op::Extract:
        return fold_extract(module, type, operands[0], operands.subspan(1));
    case Op::Insert:
        return fold_insert(module, operands[0], operands[1], operands.subspan(2));
    case Op::Shuffle:
        return fold_shuffle(module, type, operands);
    case Op::ExtractDynamic:
        return module.constant_part(operands[0], dynamic_lane(module, operands[0], operands[1]));
    case Op::InsertDynamic:
        return fold_insert(module, operands[1], operands[0],
                           Values{module.literal(dynamic_lane(module, operands[0], operands[2]))});
    case Op::Select:
        return fold_select(module, type, operands[0], operands[1], operands[2]);
    case Op::CopyLogical:
        return fold_copy_logical(module, type, operands[0]);
    default:
        return fold_numeric(module, op, type, operands);
    }
}

}  // namespace sheen::ir
