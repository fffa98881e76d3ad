#include "ir/builder.h"

#include "ir/edit.h"

namespace sheen::ir {

ValueId Builder::emit(Op op, TypeId type, Values operands, uint32_t detail) {
    const ValueId value = module.create(op, type, operands, detail, loc);
    module[value].flags = flags;
    cursor = ir::insert(module, value, cursor);
    return value;
}

ValueId Builder::compare(Op op, ValueId left, ValueId right) {
    return emit(op, module.types.with_scalar(module[left].type, Scalar::Bool), {left, right});
}

ValueId Builder::select(ValueId condition, ValueId if_true, ValueId if_false) {
    return emit(Op::Select, module[if_true].type, {condition, if_true, if_false});
}

ValueId Builder::extract(ValueId composite, std::span<const uint32_t> path) {
    TypeId type = module[composite].type;
    for (const uint32_t index : path) {
        type = module.types.part(type, index);
    }
    return emit_with_literals(Op::Extract, type, {composite}, path);
}

ValueId Builder::insert(ValueId part, ValueId composite, std::span<const uint32_t> path) {
    return emit_with_literals(Op::Insert, module[composite].type, {part, composite}, path);
}

ValueId Builder::shuffle(ValueId first, ValueId second, std::span<const uint32_t> lanes) {
    const TypeId type = module.types.vector(module.type_of(first).scalar, static_cast<uint32_t>(lanes.size()));
    return emit_with_literals(Op::Shuffle, type, {first, second}, lanes);
}

ValueId Builder::access(ValueId base, Values indices) {
    const Type& pointer = module.type_of(base);
    TypeId pointee = pointer.element;
    for (const ValueId index : indices) {
        const bool is_member = module[pointee].kind == TypeKind::Struct;
        pointee = module.types.part(pointee, is_member ? static_cast<uint32_t>(module[index].bits) : 0);
    }

    ValueList operands = {base};
    operands.append(indices);
    return emit(Op::Access, module.types.pointer(pointer.storage, pointee), operands);
}

ValueId Builder::call(ValueId function, Values arguments) {
    ValueList operands = {function};
    operands.append(arguments);
    return emit(Op::Call, module[function].type, operands);
}

ValueId Builder::block(std::span<const TypeId> result_types) {
    return emit_construct(Op::Block, {}, 1, result_types);
}

ValueId Builder::if_else(ValueId condition, std::span<const TypeId> result_types) {
    return emit_construct(Op::If, {condition}, 2, result_types);
}

ValueId Builder::loop(Values initial_values, std::span<const TypeId> result_types) {
    const ValueId loop = emit_construct(Op::Loop, {}, 1, result_types);
    add_parameters(module, module.body(loop), initial_values);
    return loop;
}

ValueId Builder::switch_on(ValueId selector, std::span<const TypeId> result_types) {
    return emit_construct(Op::Switch, {selector}, 0, result_types);
}

RegionId Builder::add_case(ValueId switch_inst, std::span<const uint64_t> values, bool is_default) {
    const RegionId region = module.add_region(switch_inst);
    module[region].case_values = module.arena.copy(values);
    module[region].is_default = is_default;
    return region;
}

ValueId Builder::exit(ValueId target, Values arguments) {
    return emit(module[target].op == Op::Function ? Op::Return : Op::Exit, {}, arguments, target.index());
}

ValueId Builder::emit_construct(Op op, Values operands, size_t region_count, std::span<const TypeId> result_types) {
    const ValueId construct = emit(op, {}, operands);
    for (size_t index = 0; index < region_count; ++index) {
        module.add_region(construct);
    }
    for (const TypeId type : result_types) {
        module.create_result(construct, type);
    }
    return construct;
}

ValueId Builder::emit_with_literals(Op op, TypeId type, Values values, std::span<const uint32_t> words) {
    ValueList operands(values);
    for (const uint32_t word : words) {
        operands.push_back(module.literal(word));
    }
    return emit(op, type, operands);
}

}  // namespace sheen::ir
