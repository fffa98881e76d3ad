// MSL's entry point, its inputs and outputs, and the globals that become its variables.

#include "back/text/msl/msl.h"

namespace sheen::text {

using namespace ir;

namespace {

struct MslBuiltIn {
    spv::BuiltIn built_in;
    std::string_view attribute;
    Scalar scalar = Scalar::U32;
    uint32_t count = 1;
    uint32_t version = 200;
};

constexpr MslBuiltIn msl_built_ins[] = {
    {spv::BuiltIn::Position, "position", Scalar::F32, 4},
    {spv::BuiltIn::PointSize, "point_size", Scalar::F32},
    {spv::BuiltIn::ClipDistance, "clip_distance", Scalar::F32},
    {spv::BuiltIn::VertexIndex, "vertex_id"},
    {spv::BuiltIn::VertexId, "vertex_id"},
    {spv::BuiltIn::InstanceIndex, "instance_id"},
    {spv::BuiltIn::BaseVertex, "base_vertex"},
    {spv::BuiltIn::BaseInstance, "base_instance"},
    {spv::BuiltIn::Layer, "render_target_array_index"},
    {spv::BuiltIn::ViewportIndex, "viewport_array_index"},
    {spv::BuiltIn::PrimitiveId, "primitive_id", Scalar::U32, 1, 220},
    {spv::BuiltIn::BaryCoordKHR, "barycentric_coord", Scalar::F32, 3, 220},
    {spv::BuiltIn::FragCoord, "position", Scalar::F32, 4},
    {spv::BuiltIn::PointCoord, "point_coord", Scalar::F32, 2},
    {spv::BuiltIn::FrontFacing, "front_facing", Scalar::Bool},
    {spv::BuiltIn::SampleId, "sample_id"},
    {spv::BuiltIn::SampleMask, "sample_mask"},
    {spv::BuiltIn::FragDepth, "depth", Scalar::F32},
    {spv::BuiltIn::FragStencilRefEXT, "stencil", Scalar::U32, 1, 210},
    {spv::BuiltIn::NumWorkgroups, "threadgroups_per_grid", Scalar::U32, 3},
    {spv::BuiltIn::WorkgroupId, "threadgroup_position_in_grid", Scalar::U32, 3},
    {spv::BuiltIn::LocalInvocationId, "thread_position_in_threadgroup", Scalar::U32, 3},
    {spv::BuiltIn::GlobalInvocationId, "thread_position_in_grid", Scalar::U32, 3},
    {spv::BuiltIn::LocalInvocationIndex, "thread_index_in_threadgroup"},
    {spv::BuiltIn::SubgroupSize, "threads_per_simdgroup", Scalar::U32, 1, 220},
    {spv::BuiltIn::SubgroupLocalInvocationId, "thread_index_in_simdgroup", Scalar::U32, 1, 220},
    {spv::BuiltIn::SubgroupId, "simdgroup_index_in_threadgroup", Scalar::U32, 1, 220},
    {spv::BuiltIn::NumSubgroups, "simdgroups_per_threadgroup", Scalar::U32, 1, 220},
};

const MslBuiltIn* msl_row_of(spv::BuiltIn built_in) {
    const MslBuiltIn* row = std::ranges::find(msl_built_ins, built_in, &MslBuiltIn::built_in);
    return row != std::end(msl_built_ins) ? row : nullptr;
}

}  // namespace

void MslWriter::declare_interface() {
    using enum spv::ExecutionMode;
    shader_.check_modes(std::to_array({DepthGreater, DepthLess, DepthUnchanged, EarlyFragmentTests}));
    const std::string_view wanted = options_.entry_name.empty() ? shader_.entry().name : options_.entry_name;
    entry_name_ = names_.global(wanted == "main" ? "main0" : wanted, "main0");
    is_length_ = find_lengths(false);

    // An application may set those that only give the size of the workgroup.
    for (const ValueId global : module_.globals) {
        if (module_[global].op == Op::SpecConstant) {
            constant(global);
        }
    }

    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    std::vector<ValueId> others;
    for (const ValueId global : globals_to_declare()) {
        const std::optional<spv::BuiltIn> built_in = shader_.built_in_of(global);
        const Storage storage = shader_.storage_of(global);
        if (storage == Storage::Output && (!built_in || shader_.is_used(global))) {
            outputs.push_back(global);
        } else if (storage == Storage::Input && (!built_in || built_in == spv::BuiltIn::ClipDistance)) {
            inputs.push_back(global);
        } else if (storage != Storage::Output && !describe_resource(module_, global)) {
            others.push_back(global);
        }
    }
    declare_varyings(inputs, true);
    declare_varyings(outputs, false);
    declare_resources();
    for (const ValueId global : others) {
        loc_ = module_[global].loc;
        const std::optional<spv::BuiltIn> built_in = shader_.built_in_of(global);
        built_in ? declare_built_in_input(global, *built_in) : declare_variable(global);
    }
}

/// Makes it a parameter of the entry point, the first time that it is asked for.
Place MslWriter::built_in_input(spv::BuiltIn built_in) {
    const auto [found, is_new] = built_ins_.try_emplace(built_in);
    const MslBuiltIn* row = msl_row_of(built_in);
    const bool is_of_lanes = row != nullptr && row->attribute.find("simd") != std::string_view::npos;
    if (row == nullptr || (is_of_lanes && shader_.stage() == Stage::Vertex)) {
        refuse(format_text("the built-in {}", spirv_name_of(built_in)));
    } else if (is_new) {
        require(row->version, format_text("the built-in {}", spirv_name_of(built_in)));
        const bool is_width =
            built_in == spv::BuiltIn::SubgroupSize && shader_.stage() == Stage::GLCompute && shader_.version() < 300;
        const std::string name = names_.global(format_text("gl_{}", spirv_name_of(built_in)));
        const std::string declaration = declare(vector_of(row->scalar, row->count), name);
        parameters_.push_back(
            format_text("{} [[{}]]", declaration, is_width ? "thread_execution_width" : row->attribute));
        found->second = {.text = name, .scalar = row->scalar, .carrier = add_carrier(declaration, name)};
    }
    return found->second;
}

Expression MslWriter::read_built_in(spv::BuiltIn built_in) {
    return use_place(built_in_input(built_in));
}

void MslWriter::declare_built_in_input(ValueId variable, spv::BuiltIn built_in) {
    using enum spv::BuiltIn;
    Place& named = places_[variable];
    if (built_in == HelperInvocation) {
        require(230, "gl_HelperInvocation");
        named.text = "simd_is_helper_thread()";
    } else if (built_in == ViewIndex) {
        shader_.diagnostics.warning(loc_, "Metal draws one view at a time, so the index of the view is always 0");
        named = {.text = "0u", .scalar = Scalar::U32};
    } else if (built_in == SamplePosition) {
        named = built_in_input(SampleId);
        named = {.text = format_text("get_sample_position({})", named.text), .carrier = named.carrier};
    } else if (built_in < SubgroupEqMask || built_in > SubgroupLtMask) {
        named = built_in_input(built_in);
    }
}

std::string MslWriter::attribute_of_varying(ValueId variable) {
    using enum spv::Decoration;
    const bool is_input = shader_.storage_of(variable) == Storage::Input;
    const uint32_t location = shader_.word_of(variable, Location).value_or(0);
    const uint32_t component = shader_.word_of(variable, Component).value_or(0);
    if (shader_.has(variable, PerVertexKHR)) {
        refuse("inputs for each vertex of a fragment");
    }
    if (shader_.built_in_of(variable)) {
        return format_text("user(clip{})", location);
    }
    if (shader_.stage() == (is_input ? Stage::Vertex : Stage::Fragment)) {
        if (component != 0) {
            refuse("the component of an attribute or of a colour");
        }
        const std::optional<uint32_t> index = shader_.word_of(variable, Index);
        return format_text("{}({}){}", is_input ? "attribute" : "color", location,
                           index ? format_text(", index({})", *index) : "");
    }

    std::string text = format_text("user(locn{}{})", location, component != 0 ? format_text("_{}", component) : "");
    if (!is_input || shader_.usage.get(variable).has(Usage::Interpolated)) {
        return text;
    }
    const auto [is_flat, is_linear, place] = shader_.interpolation_of(variable);
    if (is_flat) {
        return text + ", flat";
    }
    if (is_linear || !place.empty()) {
        append_format(text, ", {}_{}perspective", place.empty() ? "center" : place, is_linear ? "no_" : "");
    }
    return text;
}

std::string MslWriter::declare_built_in_output(ValueId variable, const std::string& name, Names& members) {
    using enum spv::BuiltIn;
    const spv::BuiltIn built_in = *shader_.built_in_of(variable);
    const MslBuiltIn* row = msl_row_of(built_in);
    if (row == nullptr) {
        refuse(format_text("the built-in {}", spirv_name_of(built_in)));
        return "";
    }
    require(row->version, format_text("the built-in {}", spirv_name_of(built_in)));
    places_[variable].scalar = row->scalar;

    std::string attribute(row->attribute);
    if (built_in == FragDepth) {
        const std::string_view unless_greater =
            shader_.mode(spv::ExecutionMode::DepthLess) != nullptr ? "(less)" : "(any)";
        attribute += shader_.mode(spv::ExecutionMode::DepthGreater) != nullptr ? "(greater)" : unless_greater;
    } else if (built_in == Position && shader_.has(variable, spv::Decoration::Invariant)) {
        require(210, "an invariant position");
        attribute += ", invariant";
    }
    std::string lines = format_text("{} [[{}]]", declare(vector_of(row->scalar, row->count), name), attribute);
    if (built_in != ClipDistance) {
        return lines + ";\n";
    }

    // A fragment shader cannot read the distances themselves, so each is passed on too.
    const uint32_t count = shader_.length_of(shader_.pointee_of(variable));
    append_format(lines, " [{}];\n", count);
    for (uint32_t index = 0; index < count; ++index) {
        const std::string copy = members.global(format_text("{}_{}", name, index));
        append_format(lines, "float {} [[user(clip{})]];\n", copy, index);
        epilogue_.push_back(format_text("{0}.{1} = {0}.{2}[{3}]", outputs_name_, copy, name, index));
    }
    return lines;
}

void MslWriter::declare_varyings(std::span<const ValueId> variables, bool are_inputs) {
    if (variables.empty()) {
        return;
    }
    const std::string holder = names_.global(are_inputs ? "in" : "out");
    const std::string type = names_.global(format_text("{}_{}", entry_name_, are_inputs ? "in" : "out"));
    const size_t carrier = add_carrier(format_text("thread {}& {}", type, holder), holder);
    if (are_inputs) {
        parameters_.push_back(format_text("{} {} [[stage_in]]", type, holder));
    } else {
        outputs_name_ = holder;
        outputs_type_ = type;
        append_format(prologue_, "{} {} = {{}};\n", type, holder);
    }

    Names members(Language::Msl, Scope::Member);
    std::string lines;
    bool lacks_position = !are_inputs && shader_.stage() == Stage::Vertex;
    for (const ValueId variable : variables) {
        loc_ = module_[variable].loc;
        const std::optional<spv::BuiltIn> built_in = shader_.built_in_of(variable);
        const std::string name =
            members.global(built_in ? format_text("gl_{}", spirv_name_of(*built_in)) : module_.name_of(variable));
        places_[variable] = {.text = format_text("{}.{}", holder, name), .carrier = carrier};
        lacks_position = lacks_position && built_in != spv::BuiltIn::Position;
        if (built_in && !are_inputs) {
            lines += declare_built_in_output(variable, name, members);
            continue;
        }

        std::string spelt = type_name(shader_.pointee_of(variable));
        if (shader_.usage.get(variable).has(Usage::Interpolated)) {
            require(230, "interpolation at a centroid, a sample or an offset");
            spelt = format_text("interpolant<{}, interpolation::{}perspective>", spelt,
                                shader_.has(variable, spv::Decoration::NoPerspective) ? "no_" : "");
        }
        append_format(lines, "{} {} [[{}]];\n", spelt, name, attribute_of_varying(variable));
        if (!built_in) {
            declared_.push_back({are_inputs ? Declared::List::Inputs : Declared::List::Outputs, variable, name, "",
                                 shader_.word_of(variable, spv::Decoration::Location)});
        }
    }
    if (lacks_position) {
        append_format(lines, "float4 {} [[position]];\n", members.global("gl_Position"));
    }
    add_struct(format_text("struct {} {{\n{}}};", type, lines));
}

void MslWriter::declare_variable(ValueId variable) {
    const Storage storage = shader_.storage_of(variable);
    const TypeId type = shader_.pointee_of(variable);
    const bool has_value = module_[variable].operand_count > 0;
    if (storage != Storage::Private && (storage != Storage::Workgroup || has_value)) {
        return refuse(format_text("{} variables{}", spirv_name_of(storage), has_value ? " with initial values" : ""));
    }
    const std::string name = name_global(variable);
    const std::string value = has_value ? constant(module_.operand(variable, 0)).text : "";
    const std::string declaration = declare_local(type, name, value, {});
    places_[variable].text = name;
    if (has_value && !shader_.usage.get(variable).has(Usage::Written)) {
        return append_format(globals_, "constant {};\n", declaration);
    }
    append_format(prologue_, "{}{};\n", storage == Storage::Workgroup ? "threadgroup " : "", declaration);
    places_[variable].carrier = add_carrier(format_text("{} {}& {}", space_of(variable), type_name(type), name), name);
}

std::string MslWriter::finish_entry_point() {
    for (const std::string& copy : epilogue_) {
        statement(copy);
    }
    return outputs_name_;
}

std::string MslWriter::write_entry_point(const std::string& body) {
    std::string_view stage = shader_.stage() == Stage::Vertex ? "vertex" : "kernel";
    if (shader_.stage() == Stage::Fragment) {
        const bool tests_early = shader_.mode(spv::ExecutionMode::EarlyFragmentTests) != nullptr;
        stage = tests_early ? "[[early_fragment_tests]] fragment" : "fragment";
    }
    return format_text("{} {} {}{} {{\n{}{}}}\n", stage, outputs_type_, entry_name_, parameter_list(parameters_),
                       prologue_, body);
}

}  // namespace sheen::text
