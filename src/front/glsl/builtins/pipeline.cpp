// Built-ins that reach into other parts of the pipeline: derivatives, interpolation, mesh tasks and rays.

#include "front/glsl/builtins/expanders.h"
#include "front/glsl/check/access.h"

namespace sheen::glsl {

/// Derivatives exist only for 32-bit floats.
Expr* expand_derivative(BuiltInCall& call) {
    Expr* value = call.tree.convert(call.arguments[0], Scalar::F32);
    if (!call.unit.interface.has_derivatives(call.unit.language)) {
        return call.unit.refuse("outside a fragment shader, derivatives need a derivative_group layout first");
    }
    return call.tree.convert(call.tree.operation(call.instruction(), value->type, {value}), call.result());
}

Expr* expand_interpolation(BuiltInCall& call) {
    Expr* interpolant = call.arguments[0];
    if (storage_of(interpolant) != spv::StorageClass::Input) {
        return call.unit.refuse("only an input, or a part of one, can be interpolated");
    }

    // There is no pointer to a swizzle, so the whole vector is interpolated.
    const bool is_swizzled = interpolant->is(ExprKind::Swizzle);
    Expr* whole = is_swizzled ? interpolant->operands[0] : interpolant;
    call.arguments[0] = call.tree.address_of(whole);
    Expr* value = call.tree.operation(call.instruction(), whole->type, call.arguments);
    return is_swizzled ? call.tree.swizzle(value, interpolant->lanes()) : value;
}

Expr* expand_emit_mesh_tasks(BuiltInCall& call) {
    for (const Global& global : call.unit.interface.globals) {
        if (global.variable->storage == spv::StorageClass::TaskPayloadWorkgroupEXT) {
            call.arguments.push_back(call.tree.address_of(call.unit.use(global.variable)));
        }
    }
    return call.emit(call.arguments);
}

Expr* expand_located(BuiltInCall& call) {
    const std::optional<int64_t> location = call.tree.integer_value(call.arguments.back());
    const auto wanted = static_cast<spv::StorageClass>(call.meaning.detail);
    for (const Global& global : call.unit.interface.globals) {
        if (outgoing_form(global.variable->storage) == wanted && global.layout[Layout::Location] == location) {
            call.arguments.back() = call.tree.address_of(call.unit.use(global.variable));
            return expand_directly(call);
        }
    }
    return call.unit.refuse("no {} variable is declared with layout(location = {})", spelling_of(storage_for(wanted)),
                            location.value_or(0));
}

Expr* expand_ray_query(BuiltInCall& call) {
    call.arguments[1] = call.tree.convert(call.arguments[1], Scalar::I32);
    if (call.instruction().generic == spv::word(spv::Op::RayQueryGetIntersectionTriangleVertexPositionsKHR)) {
        return expand_into_last(call);
    }
    return expand_directly(call);
}

Expr* expand_into_last(BuiltInCall& call) {
    front::TreeBuilder& tree = call.tree;
    Expr* target = call.arguments.back();
    call.arguments.pop_back();
    call.arguments[0] = tree.address_of(call.arguments[0]);
    return tree.sequence(
        {tree.assign(target, tree.operation(call.instruction(), target->type, call.arguments)), tree.nothing()});
}

Expr* expand_debug_printf(BuiltInCall& call) {
    constexpr uint32_t debug_printf = 1;
    front::TreeBuilder& tree = call.tree;
    ExprList operands = {tree.constant(tree.types.string(), call.unit.module.string("NonSemantic.DebugPrintf")),
                         tree.literal(debug_printf)};
    operands.append(call.arguments);
    return call.emit(operands);
}

}  // namespace sheen::glsl
