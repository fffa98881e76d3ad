#include "front/hlsl/declare/entry_point.h"

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/check/places.h"
#include "front/hlsl/declare/signatures.h"

namespace sheen::hlsl {
namespace {

using spv::ExecutionMode;
using spv::StorageClass;

struct Primitive {
    Modifier modifier;
    ExecutionMode mode;
    uint32_t vertices;
};

constexpr Primitive input_primitives[] = {
    {Modifier::Point, ExecutionMode::InputPoints, 1},
    {Modifier::Line, ExecutionMode::InputLines, 2},
    {Modifier::Triangle, ExecutionMode::Triangles, 3},
    {Modifier::LineAdjacency, ExecutionMode::InputLinesAdjacency, 4},
    {Modifier::TriangleAdjacency, ExecutionMode::InputTrianglesAdjacency, 6},
};

/// The declaration of a stream or a patch, as the vertices in it see it.
Declarator as_container(const Unit& unit, Declarator parameter) {
    parameter.semantic = unit.rules.streams_and_patches_lend_semantics ? parameter.semantic : Symbol();
    return parameter;
}

ExecutionMode interlock_mode(const StageInterface& stage) {
    const auto reads = [&](spv::BuiltIn built_in) {
        return std::ranges::find(stage.varyings, built_in, &Varying::built_in) != stage.varyings.end();
    };
    if (reads(spv::BuiltIn::ShadingRateKHR)) {
        return ExecutionMode::ShadingRateInterlockOrderedEXT;
    }
    return reads(spv::BuiltIn::SampleId) ? ExecutionMode::SampleInterlockOrderedEXT
                                         : ExecutionMode::PixelInterlockOrderedEXT;
}

/// An invocation may move to another wave whenever it traces a ray or calls a shader, and a reported hit shortens its
/// ray.
void mark_changing_built_ins(Unit& unit, Stage stage) {
    using enum spv::BuiltIn;
    constexpr spv::BuiltIn of_wave[] = {SubgroupSize,   SubgroupLocalInvocationId,
                                        SubgroupEqMask, SubgroupGeMask,
                                        SubgroupGtMask, SubgroupLeMask,
                                        SubgroupLtMask, SMIDNV,
                                        WarpIDNV};
    for (Variable* global : unit.program.globals) {
        const std::optional<uint32_t> word = unit.module.decoration_word(global->decorations, spv::Decoration::BuiltIn);
        if (!word) {
            continue;
        }
        const auto built_in = static_cast<spv::BuiltIn>(*word);
        const bool follows_wave = std::ranges::find(of_wave, built_in) != std::end(of_wave);
        if ((follows_wave && stage != Stage::AnyHit) || (built_in == RayTmaxKHR && stage == Stage::Intersection)) {
            global->memory |= front::Memory::Volatile;
        }
    }
}

}  // namespace

EntryPoint::EntryPoint(Unit& unit, Routine& routine, Stage stage)
    : unit_(unit), stage_{stage, &routine, {info(stage).model}}, main_{&routine} {
    unit.stage = &stage_;
    unit.built_ins = unit.lasting_built_ins;
    unit.tree.loc = routine.result.loc;
    if (routine.result.has(Modifier::Inline) && !unit.rules.has_inline_entry_points) {
        unit.error("from shader model 6, Direct3D has no inline entry points");
    }
    apply_stage_attributes(unit, stage_);

    if (const Attribute* count = routine.result.attribute("outputcontrolpoints");
        count != nullptr && stage == Stage::TessControl) {
        output_vertices_ = number_in(unit, *count);
        const bool has_outputs = !routine.result.type->is(TypeKind::Void) ||
                                 std::ranges::any_of(routine.parameters, [](const Parameter& parameter) {
                                     return parameter.has(Modifier::Out);
                                 });
        if (output_vertices_ > max_control_points || (output_vertices_ == 0 && has_outputs)) {
            unit.error_at(count->loc, "a hull shader with outputs has 1 to {} control points", max_control_points);
        }
    }
    declare(main_, false);
    clip_planes_.declare(unit, stage_);
    if (stage == Stage::TessControl) {
        find_patch_constant_function();
        const bool has_outputs =
            main_.result != nullptr || std::ranges::any_of(main_.arguments, &Callee::Argument::output);
        if (unit.rules.has_direct3d_interface && !has_outputs && input_vertices_ == nullptr) {
            unit.error_at(routine.result.loc,
                          "a hull shader without outputs passes on an InputPatch, and so needs one");
        }
    }
    const bool lacks_stream = stage_.streams.empty() && !unit.rules.has_direct3d_interface;
    if (stage == Stage::Geometry && (input_vertices_ == nullptr || lacks_stream)) {
        unit.error("a geometry shader needs an array of vertices with a primitive type, and a stream");
    }
    if (stage == Stage::Mesh) {
        stage_.add_mode(unit.module, ExecutionMode::OutputVertices, {1});
        stage_.add_mode(unit.module, ExecutionMode::OutputPrimitivesEXT, {1});
    }
    if (unit.context.diagnostics.has_errors()) {
        return;
    }

    place_varyings(unit);
    unit.tree.loc = routine.result.loc;
    check_modes_agree(unit, stage_);
    for (size_t kind = 0; kind < mesh_outputs_.size(); ++kind) {
        if (mesh_outputs_[kind] != nullptr) {
            stage_.mesh_outputs[kind] = make_proxy(unit, {.kind = Proxy::Kind::Output, .output = mesh_outputs_[kind]});
        }
    }
}

void EntryPoint::declare(Callee& callee, bool is_per_patch) {
    Routine& routine = *callee.routine;
    if (routine.function != nullptr) {
        unit_.error_at(routine.result.loc, "an entry point that is also called is not supported");
    }
    const Port output{.is_output = true, .vertices = is_per_patch ? 0 : output_vertices_, .is_per_patch = is_per_patch};
    if (!routine.result.type->is(TypeKind::Void)) {
        callee.result = add_varying(unit_, routine.result, routine.result.type, output,
                                    is_per_patch ? "@patchConstantOutput" : "@entryPointOutput");
    } else if (routine.result.semantic && !unit_.rules.void_results_may_have_semantics) {
        unit_.error_at(routine.result.loc, "a function that returns nothing cannot have a semantic");
    }
    for (Parameter& parameter : routine.parameters) {
        unit_.tree.loc = parameter.loc;
        callee.arguments.push_back(declare_parameter(parameter, output));
    }
    unit_.function_of(routine);
}

EntryPoint::Callee::Argument EntryPoint::declare_parameter(Parameter& parameter, Port output) {
    const Type* type = parameter.type;
    if (parameter.has(Modifier::Uniform) || (is_resource(innermost(type)) && !parameter.has(Modifier::Out))) {
        if (!unit_.rules.has_uniform_parameters) {
            unit_.error("from shader model 6, Direct3D has no uniform parameters");
        }
        return {.value = declare_uniform_parameter(unit_, parameter)};
    }
    if (stage_.stage >= Stage::RayGeneration || parameter.has(Modifier::Payload)) {
        return {.value = parameter.alias = declare_payload(parameter)};
    }
    if (parameter.has(mesh_outputs)) {
        declare_mesh_output(parameter);
        return {.value = unit_.zero(unit_.types.scalar(Base::Uint))};
    }
    if (const Object* stream = object_of(type, ObjectKind::Stream);
        stream != nullptr && stage_.stage == Stage::Geometry) {
        output.stream = static_cast<uint32_t>(stage_.streams.size());
        stage_.streams.push_back(add_varying(unit_, as_container(unit_, parameter), stream->element, output));
        stage_.add_mode(unit_.module, static_cast<ExecutionMode>(stream->of->detail));
        if (unit_.rules.has_direct3d_interface && stage_.streams.size() > (unit_.options.profile.major < 5 ? 1 : 4)) {
            unit_.error("a geometry shader has at most four streams, and before shader model 5.0 only one");
        }
        return {.value = unit_.retype(unit_.tree.u32(output.stream), type)};
    }
    if (parameter.has({Modifier::InputPatch, Modifier::OutputPatch}) ||
        std::ranges::any_of(input_primitives,
                            [&](const Primitive& primitive) { return parameter.has(primitive.modifier); })) {
        return declare_vertices(parameter);
    }

    Callee::Argument argument;
    if (parameter.has(Modifier::In)) {
        argument.input = parameter.input =
            add_varying(unit_, parameter, type, {.is_per_patch = stage_.stage == Stage::TessEvaluation});
    }
    if (parameter.has(Modifier::Out)) {
        argument.output = add_varying(unit_, parameter, type, output);
    }
    return argument;
}

EntryPoint::Callee::Argument EntryPoint::declare_vertices(Parameter& parameter) {
    const Type* type = parameter.type;
    if (!is_array(type) || type->is_unsized_array()) {
        return {.value = unit_.error("the vertices of a primitive must be an array")};
    }
    const bool is_tessellation = stage_.stage == Stage::TessControl || stage_.stage == Stage::TessEvaluation;
    if (!is_tessellation && stage_.stage != Stage::Geometry) {
        return {.value = unit_.error("the {} stage takes no primitive or patch", name_of(stage_.stage))};
    }
    if (!is_tessellation && parameter.has({Modifier::InputPatch, Modifier::OutputPatch}) &&
        !unit_.rules.has_direct3d_interface) {
        unit_.refuse("a patch as the input of a geometry shader is not supported");
    }
    for (const Primitive& primitive : input_primitives) {
        if (parameter.has(primitive.modifier) && !is_tessellation) {
            stage_.add_mode(unit_.module, primitive.mode);
            if (type->count != primitive.vertices) {
                unit_.error("this primitive has {} vertices, not {}", primitive.vertices, type->count);
            }
        }
    }
    if (stage_.stage == Stage::TessControl && parameter.has(Modifier::OutputPatch)) {
        if (main_.result != nullptr && type->count != output_vertices_) {
            unit_.error("the hull shader writes {} control points, not {}", output_vertices_, type->count);
        }
        return main_.result != nullptr
                   ? Callee::Argument{.input = main_.result}
                   : Callee::Argument{.value = unit_.error("the hull shader returns no control point for this patch")};
    }
    if (input_vertices_ == nullptr || stage_.stage != Stage::TessControl) {
        const bool is_patch = parameter.has({Modifier::InputPatch, Modifier::OutputPatch});
        const Declarator declarator = is_patch ? as_container(unit_, parameter) : parameter;
        input_vertices_ = add_varying(unit_, declarator, type->element, {.vertices = type->count});
    } else if (type->count != input_vertices_->port.vertices) {
        unit_.error("the hull shader reads {} control points, not {}", input_vertices_->port.vertices, type->count);
    }
    return {.input = input_vertices_};
}

void EntryPoint::declare_mesh_output(const Parameter& parameter) {
    const Type* type = parameter.type;
    if (stage_.stage != Stage::Mesh || !is_array(type) || type->is_unsized_array()) {
        unit_.error("'vertices', 'indices' and 'primitives' are for the arrays that a mesh shader writes");
        return;
    }
    const bool is_vertices = parameter.has(Modifier::Vertices);
    for (const Varying* other : std::span(mesh_outputs_).subspan(is_vertices ? 0 : 1, is_vertices ? 1 : 2)) {
        if (other != nullptr && other->port.vertices != type->count) {
            unit_.error("the mesh already has {} {}", other->port.vertices, is_vertices ? "vertices" : "primitives");
            return;
        }
    }
    const Port port{
        .is_output = true, .vertices = type->count, .is_per_primitive = parameter.has(Modifier::Primitives)};
    const size_t of_primitives = parameter.has(Modifier::Indices) ? 1 : 2;
    mesh_outputs_[is_vertices ? 0 : of_primitives] = add_varying(unit_, parameter, type->element, port);
    stage_.add_mode(unit_.module, is_vertices ? ExecutionMode::OutputVertices : ExecutionMode::OutputPrimitivesEXT,
                    {type->count});
}

Expr* EntryPoint::declare_payload(const Parameter& parameter) {
    StorageClass storage =
        parameter.has(Modifier::Out) ? StorageClass::IncomingRayPayloadKHR : StorageClass::HitAttributeKHR;
    if (stage_.stage == Stage::Mesh) {
        storage = StorageClass::TaskPayloadWorkgroupEXT;
    } else if (stage_.stage == Stage::Callable) {
        storage = StorageClass::IncomingCallableDataKHR;
    } else if (&parameter == stage_.routine->parameters.data()) {
        storage = StorageClass::IncomingRayPayloadKHR;
    }
    if (stage_.stage < Stage::Mesh || stage_.stage == Stage::RayGeneration || stage_.stage == Stage::Intersection) {
        return unit_.error("the {} stage takes no payload", name_of(stage_.stage));
    }
    if (!unit_.can_pass_on(parameter.type)) {
        return unit_.tree.error();
    }
    Variable* variable = unit_.add_global(unit_.text(parameter.name), parameter.type, storage, parameter.loc);
    if (storage == StorageClass::HitAttributeKHR || storage == StorageClass::TaskPayloadWorkgroupEXT) {
        variable->flags = VariableFlag::ReadOnly;
    }
    return unit_.tree.variable(variable);
}

void EntryPoint::find_patch_constant_function() {
    const Attribute* attribute = stage_.routine->result.attribute("patchconstantfunc");
    if (attribute == nullptr) {
        unit_.error("a hull shader needs the attribute 'patchconstantfunc'");
        return;
    }
    const std::string_view name = text_in(unit_, *attribute);
    for (Routine& routine : unit_.routines) {
        if (unit_.text(routine.result.name) == name && routine.body_position != 0 && routine.owner == nullptr) {
            patch_constants_.routine = &routine;
        }
    }
    if (patch_constants_.routine == nullptr) {
        unit_.error_at(attribute->loc, "the patch constant function '{}' is not defined", name);
        return;
    }
    declare(patch_constants_, true);
}

Expr* EntryPoint::call(const Callee& callee, Expr* vertex) {
    front::TreeBuilder& tree = unit_.tree;
    Routine& routine = *callee.routine;
    Steps steps(tree);
    ExprList passed;
    ExprList copies(callee.arguments.size(), nullptr);
    for (size_t index = 0; index < callee.arguments.size(); ++index) {
        const Parameter& parameter = routine.parameters[index];
        const Callee::Argument& argument = callee.arguments[index];
        if (!parameter.is_passed()) {
            continue;
        }
        Expr* value = argument.input != nullptr ? read_varying(unit_, *argument.input, nullptr) : argument.value;
        value = value != nullptr ? convert(unit_, value, parameter.type) : nullptr;
        if (parameter.has(Modifier::Out)) {
            copies[index] = steps.place(tree.scratch(parameter.type));
            if (value != nullptr) {
                steps.run(tree.assign(copies[index], value));
            }
            value = tree.address_of(copies[index]);
        }
        passed.push_back(value);
    }

    Expr* result = steps.value(tree.call_with(routine.function, passed));
    if (callee.result != nullptr) {
        write_varying(unit_, steps, *callee.result, vertex, result);
    }
    for (size_t index = 0; index < copies.size(); ++index) {
        if (const Varying* output = callee.arguments[index].output) {
            write_varying(unit_, steps, *output, vertex, steps.value(copies[index]));
        }
    }
    clip_planes_.write(unit_, steps);
    return steps.finish(tree.nothing());
}

void EntryPoint::finish(std::string_view name) {
    front::TreeBuilder& tree = unit_.tree;
    front::Program& program = unit_.program;
    const SourceLoc loc = tree.loc = stage_.routine->result.loc;
    const auto instruction = [&](front::Instruction opcode, Exprs operands = {}) {
        return tree.operation(opcode, tree.types.void_type(), operands);
    };

    const bool is_in_library = !unit_.options.profile.stage && stage_.stage != Stage::TessControl;
    const Initialisers::Prologue prologue =
        is_in_library ? unit_.initialisers.needed_by(*stage_.routine->function) : unit_.initialisers.all();
    const auto add_wrapper = [&](std::string_view wrapper_name, const Callee& callee) -> front::Function& {
        front::Function& added =
            program.functions.emplace_back(front::Function{.name = wrapper_name,
                                                           .loc = loc,
                                                           .result = tree.types.void_type(),
                                                           .number = static_cast<uint32_t>(program.functions.size()),
                                                           .calls = prologue.calls});
        added.calls.push_back({callee.routine->function, loc});
        return added;
    };
    front::Function& wrapper = add_wrapper(name, main_);
    stage_.routine->function->name = unit_.join({"src.", stage_.routine->function->name});

    ExprList steps = prologue.steps;
    if (unit_.rules.has_direct3d_interface) {
        // A hull shader can write only its own control point, so any number will do for that.
        steps.push_back(call(main_, stage_.stage == Stage::TessControl ? tree.u32(0) : nullptr));
    } else if (stage_.stage == Stage::TessControl) {
        // The first invocation computes the patch's constants, once it can see every control point.
        Expr* vertex = built_in_input(unit_, spv::BuiltIn::InvocationId, unit_.types.scalar(Base::Uint));
        steps.push_back(call(main_, vertex));
        steps.push_back(instruction(Op::ControlBarrier, {tree.u32(spv::word(spv::Scope::Workgroup)),
                                                         tree.u32(spv::word(spv::Scope::Invocation)), tree.u32(0)}));
        steps.push_back(tree.conditional(tree.compare(front::equal_to, vertex, tree.u32(0)),
                                         call(patch_constants_, nullptr), tree.nothing()));
        wrapper.calls.push_back({patch_constants_.routine->function, loc});
    } else if (stage_.uses_interlock && stage_.stage == Stage::Fragment) {
        stage_.add_mode(unit_.module, interlock_mode(stage_));
        steps.append(ExprList{instruction(spv::Op::BeginInvocationInterlockEXT), call(main_, nullptr),
                              instruction(spv::Op::EndInvocationInterlockEXT)});
    } else {
        steps.push_back(call(main_, nullptr));
    }
    if (stage_.stage == Stage::Task) {
        steps.push_back(instruction(Op::EmitMeshTasks, {tree.u32(0), tree.u32(0), tree.u32(0)}));
    }
    wrapper.body = tree.statement(tree.sequence(steps));
    unit_.needs.check(wrapper, stage_);
    for (const front::Entry& other : program.entries) {
        if (other.point.name == name && other.point.model == stage_.entry_point.model) {
            unit_.error("there is already a {} shader named '{}'", name_of(stage_.stage), name);
        }
    }

    if (ray_stages.has(stage_.stage)) {
        mark_changing_built_ins(unit_, stage_.stage);
    }
    if (stage_.derivative_groups && (stage_.uses_derivatives || unit_.needs.uses_quads(wrapper))) {
        stage_.add_mode(unit_.module, *stage_.derivative_groups);
    }
    stage_.entry_point.name = unit_.module.arena.copy_text(name);
    front::Entry& entry = program.entries.emplace_back(front::Entry{&wrapper, stage_.entry_point});
    for (const Varying& varying : stage_.varyings) {
        if (varying.variable != nullptr) {
            entry.interface.push_back(varying.variable);
        }
    }

    if (unit_.rules.has_direct3d_interface && stage_.stage == Stage::TessControl) {
        front::Function& for_patch = add_wrapper("patch.constants", patch_constants_);
        ExprList patch_steps = prologue.steps;
        patch_steps.push_back(call(patch_constants_, nullptr));
        for_patch.body = tree.statement(tree.sequence(patch_steps));
        program.entries.push_back({&for_patch, {stage_.entry_point.model, for_patch.name}});
    }
    if (unit_.rules.has_direct3d_interface) {
        describe_stage(unit_, stage_);
    }
    unit_.stage = nullptr;
}

uint32_t EntryPoint::render_target_count() const {
    uint32_t count = 0;
    for (const Varying& varying : stage_.varyings) {
        count = varying.semantic == "sv_target" ? std::max(count, varying.index + 1) : count;
    }
    return count;
}

}  // namespace sheen::hlsl
