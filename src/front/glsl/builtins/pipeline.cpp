// Built-ins that reach into other parts of the pipeline: derivatives, interpolation, mesh tasks and rays.

#include "front/glsl/builtins/expanders.h"
#include "front/glsl/check/access.h"

namespace sheen::glsl {

namespace {

/// Null if there is none.
Variable* find_located(BuiltInCall& call) {
    const std::optional<int64_t> location = call.tree.integer_value(call.arguments.back());
    const auto wanted = static_cast<spv::StorageClass>(call.meaning.detail);
    for (const Global& global : call.unit.interface.globals) {
        if (outgoing_form(global.variable->storage) == wanted && global.layout[Layout::Location] == location) {
            return global.variable;
        }
    }
    return nullptr;
}

}  // namespace

/// Derivatives exist only for 32-bit floats.
Expr* expand_derivative(BuiltInCall& call) {
    Expr* value = call.tree.convert(call.arguments[0], Scalar::F32);
    if (!call.unit.interface.has_derivatives(call.unit.language)) {
        return call.unit.refuse("outside a fragment shader, derivatives need a derivative_group layout first");
    }
    if (call.tree.is_known(value)) {
        return call.tree.number(call.result(), 0);
    }
    return call.tree.convert(call.tree.operation(call.instruction(), value->type, {value}), call.result());
}

Expr* expand_interpolation(BuiltInCall& call) {
    Expr* interpolant = call.arguments[0];
    if (storage_of(interpolant) != spv::StorageClass::Input) {
        return call.unit.refuse("only an input, or a part of one, can be interpolated");
    }

    if (interpolant == call.unit.last_swizzle && call.unit.options.opengl_rules && !call.unit.language.is_es()) {
        call.unit.require(feature::since(440), interpolant->loc, "interpolating a swizzle");
    }

    // SPIR-V cannot interpolate doubles, but they are flat and so the same everywhere.
    if (interpolant->type->scalar == Scalar::F64) {
        Steps steps(call.tree);
        call.evaluate_in_order(steps);
        return steps.finish(call.arguments[0]);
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
            break;
        }
    }
    return call.emit(call.arguments);
}

Expr* expand_located(BuiltInCall& call) {
    Variable* variable = find_located(call);
    if (variable == nullptr) {
        return call.unit.refuse("no {} variable is declared with layout(location = {})",
                                spelling_of(storage_for(static_cast<spv::StorageClass>(call.meaning.detail))),
                                call.tree.integer_value(call.arguments.back()).value_or(0));
    }
    call.arguments.back() = call.tree.address_of(call.unit.use(variable));
    return expand_directly(call);
}

Expr* expand_numbered(BuiltInCall& call) {
    Variable* variable = find_located(call);
    if (variable == nullptr) {
        return call.emit(call.arguments);
    }

    // The instruction does not name the variable, so a read that cannot be removed keeps it in the module.
    variable->memory |= Memory::Volatile;
    Steps steps(call.tree);
    steps.value(call.unit.use(variable));
    return steps.finish(call.emit(call.arguments));
}

Expr* expand_image_processing(BuiltInCall& call) {
    const auto opcode = static_cast<spv::Op>(call.instruction().generic);
    const bool is_weighted = opcode == spv::Op::ImageSampleWeightedQCOM;
    const auto mark = [&](const Expr* resource, spv::Decoration kind) {
        Variable* variable = front::root_variable(resource);
        if (variable == nullptr || !variable->is_global()) {
            call.unit.error(resource->loc, "only a uniform is supported here, not a parameter");
        } else if (ir::find_decoration(variable->decorations, kind) == nullptr) {
            variable->decorations.push_back({kind});
        }
    };

    for (size_t index = is_weighted ? 2 : 0; index <= 2; index += 2) {
        const Expr* sampled = call.arguments[index];
        const bool is_paired = sampled->op == ir::Op::SampledImage;
        mark(is_paired ? sampled->operands[0] : sampled,
             is_weighted ? spv::Decoration::WeightTextureQCOM : spv::Decoration::BlockMatchTextureQCOM);
        if (opcode == spv::Op::ImageBlockMatchWindowSADQCOM || opcode == spv::Op::ImageBlockMatchWindowSSDQCOM) {
            mark(is_paired ? sampled->operands[1] : sampled, spv::Decoration::BlockMatchSamplerQCOM);
        }
    }
    return call.emit(call.arguments);
}

Expr* expand_ray_query(BuiltInCall& call) {
    call.arguments[1] = call.tree.convert(call.arguments[1], Scalar::I32);
    return call.signature.parameters.back().passing == Passing::Out ? expand_into_last(call) : expand_directly(call);
}

Expr* expand_into_last(BuiltInCall& call) {
    front::TreeBuilder& tree = call.tree;
    Expr* target = call.arguments.back();
    call.arguments.pop_back();
    call.arguments[0] = tree.address_of(call.arguments[0]);
    return call.emit_into(target, call.arguments);
}

Expr* expand_debug_printf(BuiltInCall& call) {
    constexpr uint32_t debug_printf = 1;
    for (const Expr* argument : call.arguments) {
        if (argument->type->holds.has(Holds::Opaque) || argument->is(ExprKind::FunctionName)) {
            return call.unit.refuse("a '{}' cannot be printed", name_of(argument->type));
        }
    }
    return call.tree.extended("NonSemantic.DebugPrintf", debug_printf, call.result(), call.arguments);
}

}  // namespace sheen::glsl
