#include <cmath>

#include "back/text/wgsl/wgsl.h"

namespace sheen::text {

using namespace ir;

namespace {

struct WgslBuiltIn {
    spv::BuiltIn built_in;
    std::string_view name;
    Scalar scalar = Scalar::U32;
    std::string_view directive;
};

constexpr WgslBuiltIn wgsl_built_ins[] = {
    {spv::BuiltIn::Position, "position", Scalar::F32},
    {spv::BuiltIn::ClipDistance, "clip_distances", Scalar::F32, "enable clip_distances"},
    {spv::BuiltIn::VertexIndex, "vertex_index"},
    {spv::BuiltIn::VertexId, "vertex_index"},
    {spv::BuiltIn::InstanceIndex, "instance_index"},
    {spv::BuiltIn::FragCoord, "position", Scalar::F32},
    {spv::BuiltIn::FrontFacing, "front_facing", Scalar::Bool},
    {spv::BuiltIn::FragDepth, "frag_depth", Scalar::F32},
    {spv::BuiltIn::SampleId, "sample_index"},
    {spv::BuiltIn::SampleMask, "sample_mask"},
    {spv::BuiltIn::PrimitiveId, "primitive_index", Scalar::U32, "enable primitive_index"},
    {spv::BuiltIn::NumWorkgroups, "num_workgroups"},
    {spv::BuiltIn::WorkgroupId, "workgroup_id"},
    {spv::BuiltIn::LocalInvocationId, "local_invocation_id"},
    {spv::BuiltIn::GlobalInvocationId, "global_invocation_id"},
    {spv::BuiltIn::LocalInvocationIndex, "local_invocation_index"},
    {spv::BuiltIn::SubgroupSize, "subgroup_size", Scalar::U32, "enable subgroups"},
    {spv::BuiltIn::SubgroupLocalInvocationId, "subgroup_invocation_id", Scalar::U32, "enable subgroups"},
    {spv::BuiltIn::SubgroupId, "subgroup_id", Scalar::U32, "enable subgroups"},
    {spv::BuiltIn::NumSubgroups, "num_subgroups", Scalar::U32, "enable subgroups"},
};

/// How far above its texture's binding a sampler that was split from it has its own.
constexpr uint32_t split_sampler_offset = 128;

const WgslBuiltIn* wgsl_row_of(std::optional<spv::BuiltIn> built_in) {
    const WgslBuiltIn* row = std::ranges::find(wgsl_built_ins, built_in, &WgslBuiltIn::built_in);
    return row != std::end(wgsl_built_ins) ? row : nullptr;
}

bool is_finite_constant(const Module& module, ValueId value) {
    const Scalar scalar = module.type_of(value).scalar;
    if (module[value].op == Op::Constant) {
        return !is_float(scalar) || std::isfinite(decode_float(scalar, module[value].bits));
    }
    return module[value].op != Op::Composite ||
           std::ranges::all_of(module.operands(value), [&](ValueId part) { return is_finite_constant(module, part); });
}

bool holds_array(const Module& module, TypeId type) {
    if (module[type].kind != TypeKind::Struct) {
        return module[type].kind == TypeKind::Array;
    }
    return std::ranges::any_of(module.types.definition(type).members,
                               [&](const Member& member) { return holds_array(module, member.type); });
}

/// Whether a sampler has the binding of a texture, as HLSL's `s0` and `t0` do.
bool shares_binding_with_texture(const Module& module, const Descriptor& sampler) {
    return std::ranges::any_of(descriptors_of(module), [&](const Descriptor& other) {
        return other.kind == DescriptorKind::Texture && other.set == sampler.set && other.binding == sampler.binding;
    });
}

}  // namespace

void WgslWriter::declare_interface() {
    // These modes only let the device do less work.
    using enum spv::ExecutionMode;
    shader_.check_modes(std::to_array({DepthGreater, DepthLess, DepthUnchanged, EarlyFragmentTests}));
    const auto is_written = [&](ValueId global) {
        const bool is_seen_outside = describe_resource(module_, global) || shader_.built_in_of(global);
        return is_seen_outside && shader_.usage.get(global).has(Usage::Written);
    };
    if (shader_.mode(EarlyFragmentTests) != nullptr && std::ranges::any_of(module_.globals, is_written)) {
        refuse("early fragment tests in a shader that writes to memory or to the depth");
    }

    entry_name_ = names_.global(options_.entry_name.empty() ? shader_.entry().name : options_.entry_name, "main");
    is_length_ = find_lengths(true);
    const std::vector<ValueId> globals = globals_to_declare();
    std::vector<ValueId> outputs;
    for (const ValueId global : globals) {
        if (shader_.storage_of(global) == Storage::Output) {
            outputs.push_back(global);
        } else {
            const WgslBuiltIn* row = wgsl_row_of(shader_.built_in_of(global));
            places_[global].text = row != nullptr ? names_.global(row->name) : name_global(global);
        }
    }

    for (const ValueId global : globals) {
        loc_ = module_[global].loc;
        if (shader_.storage_of(global) == Storage::Input) {
            declare_input(global);
        } else if (const std::optional<Descriptor> descriptor = describe_resource(module_, global)) {
            declare_resource(*descriptor);
        } else if (shader_.storage_of(global) != Storage::Output) {
            declare_variable(global);
        }
    }
    declare_outputs(outputs);
}

/// Also settles the variable's type, if it is a built-in.
std::string WgslWriter::attributes_of_varying(ValueId variable) {
    using enum spv::Decoration;
    const bool is_input = shader_.storage_of(variable) == Storage::Input;
    if (const std::optional<spv::BuiltIn> built_in = shader_.built_in_of(variable)) {
        const WgslBuiltIn* row = wgsl_row_of(built_in);
        if (row == nullptr || (is_input && built_in == spv::BuiltIn::ClipDistance)) {
            refuse(format_text("the built-in {}", spirv_name_of(*built_in)));
            return "";
        }
        if (!row->directive.empty()) {
            directives_.insert(row->directive);
        }
        places_[variable].scalar = row->scalar;
        const bool is_invariant = built_in == spv::BuiltIn::Position && shader_.has(variable, Invariant);
        return format_text("@builtin({}) {}", row->name, is_invariant ? "@invariant " : "");
    }

    if (shader_.word_of(variable, Component).value_or(0) != 0) {
        refuse("the component of a location");
    } else if (shader_.has(variable, PerVertexKHR)) {
        refuse("inputs for each vertex of a fragment");
    }
    std::string text = format_text("@location({}) ", shader_.word_of(variable, Location).value_or(0));
    if (shader_.stage() == (is_input ? Stage::Vertex : Stage::Fragment)) {
        return text;
    }
    const auto [is_flat, is_linear, place] = shader_.interpolation_of(variable);
    if (is_flat) {
        return text + "@interpolate(flat) ";
    }
    if (is_linear || !place.empty()) {
        append_format(text, "@interpolate({}{}{}) ", is_linear ? "linear" : "perspective", place.empty() ? "" : ", ",
                      place);
    }
    return text;
}

void WgslWriter::declare_input(ValueId variable) {
    const std::string attributes = attributes_of_varying(variable);
    Place& named = places_[variable];
    const TypeId type = shader_.pointee_of(variable);
    const std::string declaration =
        declare(named.scalar ? module_.types.with_scalar(type, *named.scalar) : type, named.text);
    parameters_.push_back(attributes + declaration);
    named.carrier = add_carrier(declaration, named.text);

    if (shader_.built_in_of(variable) == spv::BuiltIn::FragCoord) {
        position_ = named;
    } else if (!shader_.built_in_of(variable)) {
        declared_.push_back(
            {Declared::List::Inputs, variable, named.text, "", shader_.word_of(variable, spv::Decoration::Location)});
    }
}

Expression WgslWriter::fragment_position() {
    if (!position_) {
        const std::string name = names_.global("position");
        parameters_.push_back(format_text("@builtin(position) {}: vec4f", name));
        position_ = {.text = name, .carrier = add_carrier(name + ": vec4f", name)};
    }
    carry(*position_->carrier);
    return position_->text;
}

void WgslWriter::declare_outputs(std::span<const ValueId> outputs) {
    const auto source_of = [&](ValueId output) { return shader_.word_of(output, spv::Decoration::Index).value_or(0); };
    const bool has_two_sources = std::ranges::any_of(outputs, source_of);
    if (has_two_sources) {
        directives_.insert("enable dual_source_blending");
    }
    const std::string holder = names_.global("out");
    Names members(Language::Wgsl, Scope::Member);
    std::string lines;
    bool lacks_position = shader_.stage() == Stage::Vertex;

    for (const ValueId output : outputs) {
        loc_ = module_[output].loc;
        const std::optional<spv::BuiltIn> built_in = shader_.built_in_of(output);
        if (built_in == spv::BuiltIn::PointSize || (built_in && !shader_.is_used(output))) {
            continue;
        }
        lacks_position = lacks_position && built_in != spv::BuiltIn::Position;
        const WgslBuiltIn* row = wgsl_row_of(built_in);
        const std::string name = members.global(row != nullptr ? row->name : module_.name_of(output));
        lines += attributes_of_varying(output);
        lines += has_two_sources && !built_in ? format_text("@blend_src({}) ", source_of(output)) : "";
        const TypeId type = shader_.pointee_of(output);
        const bool has_own_type = row != nullptr && module_[type].is_scalar_or_vector();
        lines += declare(has_own_type ? module_.types.with_scalar(type, row->scalar) : type, name) + ",\n";
        places_[output].text = format_text("{}.{}", holder, name);
        if (!built_in) {
            declared_.push_back(
                {Declared::List::Outputs, output, name, "", shader_.word_of(output, spv::Decoration::Location)});
        }
    }
    if (lacks_position) {
        append_format(lines, "@builtin(position) {}: vec4f,\n", members.global("position"));
    }
    if (lines.empty()) {
        return;
    }

    outputs_name_ = holder;
    outputs_type_ = names_.global("Outputs");
    add_struct(format_text("struct {} {{\n{}}}", outputs_type_, lines));
    if (module_.functions.size() > 1) {
        append_format(globals_, "var<private> {}: {};\n", holder, outputs_type_);
    } else {
        prologue_.insert(0, format_text("var {}: {};\n", holder, outputs_type_));
    }
}

void WgslWriter::declare_variable(ValueId variable) {
    const Storage storage = shader_.storage_of(variable);
    const TypeId type = shader_.pointee_of(variable);
    const std::string& name = places_[variable].text;
    if (storage == Storage::Workgroup) {
        const std::string spelt = shader_.holds_atomics.get(variable) ? atomic_type(type) : type_name(type);
        return append_format(globals_, "var<workgroup> {}: {};\n", name, spelt);
    }
    if (storage != Storage::Private) {
        return refuse(format_text("{} variables", spirv_name_of(storage)));
    }

    const ValueId value = module_[variable].operand_count > 0 ? module_.operand(variable, 0) : ValueId();
    if (value && is_finite_constant(module_, value)) {
        const std::string given = constant(value).text;
        return append_format(globals_, "var<private> {} = {};\n", name, given);
    }
    const std::string declaration = declare(type, name);
    append_format(globals_, "var<private> {};\n", declaration);
    if (value) {
        is_at_module_scope_ = false;
        append_format(prologue_, "{} = {};\n", name, constant(value).text);
        is_at_module_scope_ = true;
    }
}

void WgslWriter::bind(const Descriptor& descriptor, uint32_t binding, std::string_view kind, const std::string& name,
                      std::string_view declaration) {
    if (!bindings_.emplace(descriptor.set, binding).second) {
        refuse(format_text("two resources at binding {} of set {}", binding, descriptor.set));
    }
    append_format(globals_, "@group({}) @binding({}) {};\n", descriptor.set, binding, declaration);
    declared_.push_back({Declared::List::Resources, descriptor.variable, name, kind, binding});
}

void WgslWriter::declare_push_constants(const Descriptor& descriptor) {
    const std::string& name = places_[descriptor.variable].text;
    const std::string declaration = declare(descriptor.type, name);
    if (options_.push_constant_slot) {
        return bind(descriptor, *options_.push_constant_slot, "uniform_block", name, "var<uniform> " + declaration);
    }
    if (holds_array(module_, descriptor.type)) {
        refuse("push constants that hold an array, unless --slot=push=N makes them a uniform block,");
    }
    declared_.push_back({Declared::List::Resources, descriptor.variable, name, kind_of(descriptor)});
    append_format(globals_, "var<immediate> {};\n", declaration);
}

void WgslWriter::declare_resource(const Descriptor& descriptor) {
    const ValueId variable = descriptor.variable;
    const std::string& name = places_[variable].text;
    const auto usage = shader_.usage.get(variable);
    const ChosenSlot* chosen = chosen_slot(options_, descriptor);
    const auto declare_as = [&](std::string_view space, const std::string& type) {
        const uint32_t binding = chosen != nullptr ? chosen->slot : descriptor.binding;
        bind(descriptor, binding, kind_of(descriptor), name, format_text("var{} {}: {}", space, name, type));
    };
    const auto sampler_type = [&] {
        if (usage.has_all({Usage::Compared, Usage::Sampled})) {
            refuse("a sampler that is used both with and without a comparison");
        }
        return usage.has(Usage::Compared) ? "sampler_comparison" : "sampler";
    };
    const auto declare_split_sampler = [&](const std::string& sampler) {
        const uint32_t usual = descriptor.binding + split_sampler_offset;
        bind(descriptor, chosen != nullptr ? chosen->sampler_slot.value_or(usual) : usual, "sampler", sampler,
             format_text("var {}: {}", sampler, sampler_type()));
    };

    if (descriptor.kind == DescriptorKind::Other && !shader_.is_handle(shader_.pointee_of(variable))) {
        return refuse("a uniform that is in no block");
    }
    if (module_[shader_.pointee_of(variable)].kind == TypeKind::Array) {
        return refuse("an array of resources");
    }
    switch (descriptor.kind) {
    case DescriptorKind::UniformBlock:
        return declare_as("<uniform>", type_name(descriptor.type));
    case DescriptorKind::StorageBlock: {
        const bool is_in_vertex_stage = shader_.stage() == Stage::Vertex;
        const bool has_atomics = shader_.usage.get(variable).has(Usage::Atomic);
        if (is_in_vertex_stage && (usage.has(Usage::Written) || has_atomics)) {
            refuse("a vertex shader that writes to a buffer");
        }
        const bool is_read_only =
            (descriptor.qualifiers.has(Qualifier::ReadOnly) || is_in_vertex_stage) && !has_atomics;
        return declare_as(is_read_only ? "<storage, read>" : "<storage, read_write>", type_name(descriptor.type));
    }
    case DescriptorKind::PushConstants:
        return declare_push_constants(descriptor);
    case DescriptorKind::Sampler:
        return shares_binding_with_texture(module_, descriptor) ? declare_split_sampler(name)
                                                                : declare_as("", sampler_type());
    case DescriptorKind::Texture:
    case DescriptorKind::StorageImage:
    case DescriptorKind::SubpassInput:
        return declare_as("", texture_type(descriptor));
    case DescriptorKind::SampledTexture:
        declare_as("", texture_type(descriptor));
        if (usage.has({Usage::Sampled, Usage::Compared})) {
            samplers_[variable] = names_.global(joined_name(options_.split_sampler_name, name, ""));
            declare_split_sampler(samplers_[variable]);
        }
        return;
    default:
        return refuse(descriptor.kind == DescriptorKind::AtomicCounter ? "atomic counters" : "ray tracing");
    }
}

std::string WgslWriter::write_entry_point(const std::string& body) {
    std::string stage = shader_.stage() == Stage::Vertex ? "@vertex" : "@fragment";
    if (shader_.stage() == Stage::GLCompute) {
        Expressions sizes;
        for (const ValueId size : shader_.workgroup_size()) {
            sizes.push_back(module_.is_constant(size) ? format_text("{}", module_[size].bits)
                                                      : converted(size, Scalar::U32));
        }
        stage = "@compute " + call("@workgroup_size", sizes).text;
    }
    return format_text("{}\nfn {}{}{} {{\n{}{}}}\n", stage, entry_name_, parameter_list(parameters_),
                       outputs_type_.empty() ? "" : " -> " + outputs_type_, prologue_, body);
}

}  // namespace sheen::text
