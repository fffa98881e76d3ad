// From semantics to built-ins and locations.

#include "front/hlsl/declare/varyings.h"

#include <charconv>

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/declare/resources.h"
#include "support/name_index.h"

namespace sheen::hlsl {
namespace {

using front::Stages;
using spv::BuiltIn;
using spv::Decoration;

/// A semantic that is a built-in in some stages. In the others it is passed on like any other.
struct SystemValue {
    std::string_view name;
    BuiltIn built_in;
    Stages inputs;
    Stages outputs;
    Base base;
    uint32_t components = 1;
    uint32_t elements = 0;  ///< If the built-in is an array.
};

constexpr Stages vertex = Stage::Vertex;
constexpr Stages hull = Stage::TessControl;
constexpr Stages domain = Stage::TessEvaluation;
constexpr Stages geometry = Stage::Geometry;
constexpr Stages pixel = Stage::Fragment;
constexpr Stages mesh = Stage::Mesh;
constexpr Stages groups = {Stage::Compute, Stage::Task, Stage::Mesh};
constexpr Stages between = hull | domain | geometry;
constexpr Stages before_pixels = vertex | domain | geometry | mesh;

// clang-format off
constexpr SystemValue system_values[] = {
    {"sv_position", BuiltIn::Position, between, before_pixels | hull, Base::Float, 4},
    {"sv_position", BuiltIn::FragCoord, pixel, {}, Base::Float, 4},
    {"sv_clipdistance", BuiltIn::ClipDistance, between | pixel, before_pixels | hull, Base::Float, 1, 1},
    {"sv_culldistance", BuiltIn::CullDistance, between | pixel, before_pixels | hull, Base::Float, 1, 1},
    {"sv_vertexid", BuiltIn::VertexIndex, vertex, {}, Base::Uint},
    {"sv_instanceid", BuiltIn::InstanceIndex, vertex, {}, Base::Uint},
    {"sv_startvertexlocation", BuiltIn::BaseVertex, vertex, {}, Base::Int},
    {"sv_startinstancelocation", BuiltIn::BaseInstance, vertex, {}, Base::Uint},
    {"sv_depth", BuiltIn::FragDepth, {}, pixel, Base::Float},
    {"sv_depthgreaterequal", BuiltIn::FragDepth, {}, pixel, Base::Float},
    {"sv_depthlessequal", BuiltIn::FragDepth, {}, pixel, Base::Float},
    {"sv_isfrontface", BuiltIn::FrontFacing, pixel, {}, Base::Bool},
    {"sv_dispatchthreadid", BuiltIn::GlobalInvocationId, groups, {}, Base::Uint, 3},
    {"sv_groupid", BuiltIn::WorkgroupId, groups, {}, Base::Uint, 3},
    {"sv_groupthreadid", BuiltIn::LocalInvocationId, groups, {}, Base::Uint, 3},
    {"sv_groupindex", BuiltIn::LocalInvocationIndex, groups, {}, Base::Uint},
    {"sv_outputcontrolpointid", BuiltIn::InvocationId, hull, {}, Base::Uint},
    {"sv_gsinstanceid", BuiltIn::InvocationId, geometry, {}, Base::Uint},
    {"sv_domainlocation", BuiltIn::TessCoord, domain, {}, Base::Float, 3},
    {"sv_primitiveid", BuiltIn::PrimitiveId, between | pixel, geometry | mesh, Base::Uint},
    {"sv_tessfactor", BuiltIn::TessLevelOuter, domain, hull, Base::Float, 1, 4},
    {"sv_insidetessfactor", BuiltIn::TessLevelInner, domain, hull, Base::Float, 1, 2},
    {"sv_sampleindex", BuiltIn::SampleId, pixel, {}, Base::Uint},
    {"sv_stencilref", BuiltIn::FragStencilRefEXT, {}, pixel, Base::Uint},
    {"sv_barycentrics", BuiltIn::BaryCoordKHR, pixel, {}, Base::Float, 3},
    {"sv_rendertargetarrayindex", BuiltIn::Layer, pixel, before_pixels, Base::Uint},
    {"sv_viewportarrayindex", BuiltIn::ViewportIndex, pixel, before_pixels, Base::Uint},
    {"sv_coverage", BuiltIn::SampleMask, pixel, pixel, Base::Uint, 1, 1},
    {"sv_innercoverage", BuiltIn::FullyCoveredEXT, pixel, {}, Base::Bool},
    {"sv_viewid", BuiltIn::ViewIndex, before_pixels | hull | pixel, {}, Base::Uint},
    {"sv_shadingrate", BuiltIn::ShadingRateKHR, pixel, {}, Base::Uint},
    {"sv_shadingrate", BuiltIn::PrimitiveShadingRateKHR, {}, vertex | geometry | mesh, Base::Uint},
    {"sv_cullprimitive", BuiltIn::CullPrimitiveEXT, {}, mesh, Base::Bool},
};
// clang-format on

constexpr NameIndex system_value_index(system_values);

constexpr Modifiers interpolations = {Modifier::NoInterpolation, Modifier::NoPerspective, Modifier::Centroid,
                                      Modifier::Sample};

/// What the parts of a declaration take from it. A semantic and a location count upwards through them.
struct Inherited {
    std::string_view semantic;
    uint32_t index = 0;
    bool spells_index = false;
    std::optional<uint32_t> location;
};

/// Saturates, which no device's limit comes near.
uint32_t slot_count(const Type* type) {
    if (is_array(type)) {
        return std::min(type->count, 0xFFFFU) * std::min(slot_count(type->element), 0xFFFFU);
    }
    const Numeric numeric = numeric_of(type);
    const bool is_long =
        ir::bit_width(type->scalar) == 64 && (numeric.is_grid() ? numeric.columns : numeric.count()) > 2;
    return (numeric.is_grid() ? numeric.rows : 1) * (is_long ? 2 : 1);
}

/// The names that Direct3D 9 had for system values.
std::string modern_name(const Unit& unit, std::string name, bool is_output) {
    const bool is_pixel = unit.stage->stage == Stage::Fragment;
    if (!unit.options.backward_compatible || (unit.stage->stage == Stage::Vertex && !is_output)) {
        return name;
    }
    if (name == "position" || name == "vpos") {
        return "sv_position";
    }
    return is_pixel && is_output && name == "color"   ? "sv_target"
           : is_pixel && is_output && name == "depth" ? "sv_depth"
                                                      : name;
}

class VaryingBuilder {
public:
    VaryingBuilder(Unit& unit, Port port) : unit_(unit), stage_(*unit.stage), port_(port) {}

    Varying* add_declared(const Declarator& declarator, const Type* type, Inherited& outer, Modifiers modifiers) {
        Inherited own = outer;
        if (outer.semantic.empty() && declarator.semantic) {
            const std::string_view spelling = unit_.text(declarator.semantic);
            own.semantic = spelling.substr(0, spelling.find_last_not_of("0123456789") + 1);
            own.spells_index = own.semantic != spelling;
            std::from_chars(own.semantic.end(), spelling.end(), own.index);
        }
        if (const Attribute* location = declarator.attribute("vk::location")) {
            own.location = unit_.number_in(*location);
        }

        Varying* varying =
            add(declarator, type, own,
                (declarator.has(interpolations) && !unit_.follows_fxc() ? Modifiers() : modifiers & interpolations) |
                    declarator.modifiers);
        if (!outer.semantic.empty()) {
            outer.index = own.index;
            outer.spells_index = own.spells_index;
        }
        outer.location = outer.location ? own.location : std::nullopt;
        return varying;
    }

private:
    Varying* add(const Declarator& declarator, const Type* type, Inherited& inherited, Modifiers modifiers) {
        Varying& varying = stage_.varyings.emplace_back(Varying{.type = type, .port = port_, .loc = declarator.loc});
        const std::string semantic = modern_name(unit_, to_lower(inherited.semantic), port_.is_output);
        const SystemValue* system = find_system_value(semantic);
        const bool is_by_register = unit_.options.semantic_lists != nullptr || semantic == "sv_target";

        if (const Structure* structure = structure_of(type)) {
            for (const Member& member : structure->members) {
                varying.parts.push_back(add_declared(member, member.type, inherited, modifiers));
            }
        } else if (is_resource(innermost(type)) && unit_.follows_fxc() && !port_.is_output) {
            varying.resource = declare_uniform_parameter(unit_, declarator);
        } else if (!is_numeric(innermost(type)) && structure_of(innermost(type)) == nullptr) {
            unit_.error_at(declarator.loc, "'{}' cannot pass between stages", name_of(type));
        } else if (is_array(type) && system == nullptr && declarator.attribute("vk::builtin") == nullptr &&
                   (is_by_register || type->holds.has({front::Holds::Struct, front::Holds::Bool}))) {
            for (uint32_t index = 0; index < type->count && !unit_.context.diagnostics.has_errors(); ++index) {
                varying.parts.push_back(add(declarator, type->element, inherited, modifiers));
            }
        } else if (is_matrix(type) && is_by_register && system == nullptr) {
            const Numeric numeric = numeric_of(type);
            varying.parts_are_columns = !modifiers.has(Modifier::RowMajor);
            const uint32_t count = varying.parts_are_columns ? numeric.columns : numeric.rows;
            if (semantic == "sv_target" && count > 1 && !unit_.follows_fxc()) {
                unit_.error_at(declarator.loc, "a render target's colour must fit one register");
            }
            while (varying.parts.size() < count) {
                varying.parts.push_back(
                    add(declarator, unit_.types.vector(numeric.base, numeric.count() / count), inherited, modifiers));
                varying.parts.back()->is_row = !varying.parts_are_columns;
            }
        } else {
            varying.is_leaf = true;
            varying.semantic = semantic;
            varying.interpolation = modifiers & interpolations;
            varying.attributes = declarator.attributes;
            number(varying, inherited);
            classify(varying, declarator, system);
        }
        return &varying;
    }

    const SystemValue* find_system_value(std::string_view name) const {
        for (const SystemValue& row : system_value_index.find_all(name)) {
            if ((port_.is_output ? row.outputs : row.inputs).has(stage_.stage)) {
                return &row;
            }
        }
        return nullptr;
    }

    static void number(Varying& leaf, Inherited& inherited) {
        leaf.index = inherited.index;
        leaf.spelling = inherited.spells_index ? format_text("{}{}", inherited.semantic, inherited.index)
                                               : std::string(inherited.semantic);
        leaf.location = inherited.location;
        inherited.index += slot_count(leaf.type);
        inherited.spells_index = true;
        if (inherited.location) {
            *inherited.location += slot_count(leaf.type);
        }
    }

    void classify(Varying& leaf, const Declarator& declarator, const SystemValue* system) {
        const Numeric numeric = numeric_of(innermost(leaf.type));
        leaf.stored = numeric.base == Base::Bool ? unit_.types.numeric(numeric.with(Base::Uint)) : leaf.type;

        if (unit_.options.semantic_lists != nullptr && ir::bit_width(leaf.stored->scalar) == 16) {
            // Few devices pass 16 bits between stages.
            leaf.stored = unit_.types.numeric(numeric.with(base_for(front::word_sized(leaf.stored->scalar))));
        }

        if (const Attribute* named = declarator.attribute("vk::builtin")) {
            const spv::Enumerant* built_in = spv::find(spv::Kind::BuiltIn, unit_.text_in(*named));
            if (built_in == nullptr) {
                unit_.error_at(named->loc, "'{}' is not a built-in of SPIR-V", unit_.text_in(*named));
                return;
            }
            leaf.built_in = static_cast<BuiltIn>(built_in->value);
            leaf.stored = leaf.type;
        } else if (declarator.has(Modifier::Indices)) {
            const uint32_t count = std::clamp(numeric.count(), 1U, 3U);
            leaf.built_in = std::array{BuiltIn::PrimitivePointIndicesEXT, BuiltIn::PrimitiveLineIndicesEXT,
                                       BuiltIn::PrimitiveTriangleIndicesEXT}[count - 1];
        } else if (system != nullptr) {
            take_system_value(leaf, *system, numeric);
        } else if (leaf.semantic.empty()) {
            unit_.error_at(leaf.loc, "'{}' needs a semantic", unit_.text(declarator.name));
        } else if (leaf.semantic == "sv_target" && stage_.stage == Stage::Fragment && port_.is_output) {
            leaf.location = leaf.location.value_or(leaf.index);
            if (ir::bit_width(leaf.stored->scalar) == 64) {
                unit_.error_at(leaf.loc, "a render target's colour cannot have 64 bits");
            }
        } else if ((leaf.semantic.starts_with("sv_") && system_value_index.find(leaf.semantic) == nullptr) ||
                   (groups.has(stage_.stage) && !port_.is_output) ||
                   (stage_.stage == Stage::Fragment && port_.is_output)) {
            unit_.error_at(leaf.loc, "'{}' is not an {} of the {} stage", leaf.spelling,
                           port_.is_output ? "output" : "input", info(stage_.stage).name);
        }
    }

    void take_system_value(Varying& leaf, const SystemValue& system, Numeric numeric) {
        const bool is_linear =
            system.built_in == BuiltIn::BaryCoordKHR && leaf.interpolation.has(Modifier::NoPerspective);
        leaf.built_in = is_linear ? BuiltIn::BaryCoordNoPerspKHR : system.built_in;

        // A built-in integer may have either sign.
        const bool keeps_sign = !is_float(system.base) && system.base != Base::Bool &&
                                (numeric.base == Base::Int || numeric.base == Base::Uint);
        leaf.stored = unit_.types.vector(keeps_sign ? numeric.base : system.base, system.components);
        if (system.elements != 0) {
            leaf.stored = unit_.types.array(leaf.stored, system.elements);
        }
        const bool is_distance = system.built_in == BuiltIn::ClipDistance || system.built_in == BuiltIn::CullDistance;
        const uint64_t room = component_count(leaf.stored);
        const uint64_t count = component_count(leaf.type);
        if (!is_distance && (count > room || (count < room && port_.is_output && system.elements == 0))) {
            unit_.error_at(leaf.loc, "'{}' has {} components, so it cannot be a '{}'", leaf.spelling, room,
                           name_of(leaf.type));
        }
    }

    Unit& unit_;
    StageInterface& stage_;
    Port port_;
};

Variable* add_stage_variable(Unit& unit, std::string_view name, const Type* stored, Port port, SourceLoc loc) {
    const auto storage = port.is_output ? spv::StorageClass::Output : spv::StorageClass::Input;
    Variable* variable =
        unit.add_global(unit.tree.arena.copy_text(format_text("{}.var.{}", port.is_output ? "out" : "in", name)),
                        port.vertices != 0 ? unit.types.array(stored, port.vertices) : stored, storage, loc);
    const bool must_be_flat = stored->holds.has({front::Holds::Integer, front::Holds::Wide});
    if (must_be_flat && !port.is_output && unit.stage != nullptr && unit.stage->stage == Stage::Fragment) {
        unit.decorate(variable, Decoration::Flat);
    }
    if (port.is_per_primitive) {
        unit.decorate(variable, Decoration::PerPrimitiveEXT);
    }
    if (port.stream != 0) {
        unit.decorate(variable, Decoration::Stream, {port.stream});
    }
    return variable;
}

/// An entry point may have each built-in only once. A function that several reach must find the same variable in all.
Variable* built_in_variable(Unit& unit, BuiltIn built_in, const Type* stored, Port port, SourceLoc loc) {
    for (Variable* known : unit.built_ins) {
        if (unit.module.decoration_word(known->decorations, Decoration::BuiltIn) == spv::word(built_in) &&
            (known->storage == spv::StorageClass::Output) == port.is_output) {
            return known;
        }
    }
    Variable* variable = add_stage_variable(unit, spv::find(built_in)->name, stored, port, loc);
    unit.decorate(variable, Decoration::BuiltIn, {spv::word(built_in)});
    variable->flags = VariableFlag::BuiltIn;
    variable->precision = front::Precision::None;
    if (built_in == BuiltIn::TessLevelOuter || built_in == BuiltIn::TessLevelInner) {
        unit.decorate(variable, Decoration::Patch);
    }
    if (built_in == BuiltIn::HelperInvocation) {
        variable->memory = front::Memory::Volatile;
    }
    return unit.built_ins.emplace_back(variable);
}

/// All distances of one kind share an array, in the order of their indices.
void pack_distances(Unit& unit, std::span<Varying* const> leaves, BuiltIn built_in) {
    std::vector<Varying*> distances;
    std::ranges::copy_if(leaves, std::back_inserter(distances),
                         [&](const Varying* leaf) { return leaf->built_in == built_in; });
    std::ranges::stable_sort(distances, {}, &Varying::index);
    uint32_t count = 0;
    for (Varying* leaf : distances) {
        leaf->first_element = count;
        count += static_cast<uint32_t>(component_count(leaf->type));
    }
    for (Varying* leaf : distances) {
        leaf->stored = unit.types.array(unit.types.scalar(Base::Float), count);
    }
}

void add_modes_for(Unit& unit, const Varying& leaf) {
    using enum spv::ExecutionMode;
    if (leaf.built_in == BuiltIn::FragDepth) {
        unit.stage->add_mode(unit.module, DepthReplacing);
        if (leaf.semantic != "sv_depth") {
            unit.stage->add_mode(unit.module, leaf.semantic == "sv_depthlessequal" ? DepthLess : DepthGreater);
        }
    } else if (leaf.built_in == BuiltIn::FragStencilRefEXT) {
        unit.stage->add_mode(unit.module, StencilRefReplacingEXT);
    }
}

void describe(Unit& unit, Varying& leaf) {
    Variable* variable = leaf.variable;
    const auto add_once = [&](Decoration kind) {
        if (ir::find_decoration(variable->decorations, kind) == nullptr) {
            unit.decorate(variable, kind);
        }
    };
    const Stage stage = unit.stage->stage;
    const bool is_barycentric = leaf.built_in == BuiltIn::BaryCoordKHR || leaf.built_in == BuiltIn::BaryCoordNoPerspKHR;
    if ((!leaf.built_in || is_barycentric) && stage == (leaf.port.is_output ? Stage::Mesh : Stage::Fragment)) {
        for (const auto& [modifier, kind] : {std::pair(Modifier::NoInterpolation, Decoration::Flat),
                                             {Modifier::NoPerspective, Decoration::NoPerspective},
                                             {Modifier::Centroid, Decoration::Centroid},
                                             {Modifier::Sample, Decoration::Sample}}) {
            if (leaf.interpolation.has(modifier) && !(is_barycentric && modifier == Modifier::NoPerspective)) {
                add_once(kind);
            }
        }
    }
    if (leaf.port.is_per_patch && !leaf.built_in) {
        add_once(Decoration::Patch);
    }
    if (const Attribute* index = find_attribute(leaf.attributes, "vk::index")) {
        unit.decorate(variable, Decoration::Index, {unit.number_in(*index)});
    }
    if (unit.options.keep_semantics && !leaf.spelling.empty() &&
        ir::find_decoration(variable->decorations, Decoration::UserSemantic) == nullptr) {
        unit.decorate_with_text(variable, Decoration::UserSemantic, leaf.spelling);
    }
    unit.add_decorations(leaf.attributes, variable->decorations);
    add_modes_for(unit, leaf);
}

uint32_t location_in(std::vector<std::string>& list, const Varying& leaf) {
    const std::string name = format_text("{}{}", leaf.semantic, leaf.index);
    const auto place = static_cast<uint32_t>(std::ranges::find(list, name) - list.begin());
    if (place == list.size()) {
        list.push_back(name);
    }
    return place;
}

/// FXC lets two inputs share a semantic.
void check_semantics_differ(Unit& unit, std::vector<Varying*> leaves) {
    const auto key = [](const Varying* leaf) {
        return std::tie(leaf->port.stream, leaf->port.is_per_patch, leaf->semantic, leaf->index);
    };
    std::ranges::stable_sort(leaves, {}, key);
    for (size_t index = 1; index < leaves.size(); ++index) {
        const Varying& first = *leaves[index - 1];
        Varying& second = *leaves[index];
        if (key(&first) != key(&second) || second.semantic.empty() || (second.built_in && !second.port.is_output)) {
            continue;
        }
        const bool are_alike = first.is_row == second.is_row && first.type->count == second.type->count &&
                               ir::is_float(first.type->scalar) == ir::is_float(second.type->scalar);
        if (!unit.follows_fxc() || second.port.is_output || !are_alike) {
            unit.error_at(second.loc, "the semantic '{}' is used twice", second.spelling);
        }
        second.parts = {leaves[index - 1]};
    }
}

void place_side(Unit& unit, bool is_output) {
    std::vector<Varying*> leaves;
    for (Varying& varying : unit.stage->varyings) {
        if (varying.is_leaf && varying.port.is_output == is_output) {
            leaves.push_back(&varying);
        }
    }
    check_semantics_differ(unit, leaves);
    pack_distances(unit, leaves, BuiltIn::ClipDistance);
    pack_distances(unit, leaves, BuiltIn::CullDistance);

    // The two halves of tessellation need not declare their values in one order.
    const Stage stage = unit.stage->stage;
    if (unit.options.alphabetical_locations || stage == (is_output ? Stage::TessControl : Stage::TessEvaluation)) {
        std::ranges::stable_sort(leaves, {}, &Varying::spelling);
    }

    uint32_t next = 0;
    const Varying* numbered = nullptr;
    const Varying* unnumbered = nullptr;
    for (Varying* leaf : leaves) {
        if (!leaf->parts.empty()) {
            leaf->variable = leaf->parts[0]->variable;
            leaf->parts.clear();
            continue;
        }
        if (leaf->built_in) {
            leaf->variable = built_in_variable(unit, *leaf->built_in, leaf->stored, leaf->port, leaf->loc);
        } else {
            leaf->variable = add_stage_variable(unit, leaf->spelling, leaf->stored, leaf->port, leaf->loc);
            (leaf->location ? numbered : unnumbered) = leaf;
            if (Options::SemanticLists* lists = unit.options.semantic_lists; lists != nullptr && !leaf->location) {
                leaf->location =
                    location_in(stage == Stage::Vertex && !is_output ? lists->attributes : lists->varyings, *leaf);
            }
            unit.decorate(leaf->variable, Decoration::Location, {leaf->location.value_or(next)});
            next += slot_count(leaf->type);
        }
        describe(unit, *leaf);
    }
    if (numbered != nullptr && unnumbered != nullptr) {
        unit.error_at(unnumbered->loc, "'{}' needs a 'vk::location', because '{}' has one", unnumbered->spelling,
                      numbered->spelling);
    }
}

}  // namespace

void StageInterface::add_mode(ir::Module& module, spv::ExecutionMode mode, std::initializer_list<uint32_t> words) {
    if (std::ranges::find(entry_point.modes, mode, &ir::ExecutionMode::kind) == entry_point.modes.end()) {
        entry_point.modes.push_back({mode, module.literals({words.begin(), words.size()})});
    }
}

Varying* add_varying(Unit& unit, const Declarator& declarator, const Type* type, Port port) {
    Inherited nothing;
    return VaryingBuilder(unit, port).add_declared(declarator, type, nothing, {});
}

void place_varyings(Unit& unit) {
    place_side(unit, false);
    place_side(unit, true);
}

Expr* built_in_input(Unit& unit, BuiltIn built_in, const Type* type) {
    return convert(
        unit, unit.tree.as_value(unit.tree.variable(built_in_variable(unit, built_in, type, {}, unit.tree.loc))), type);
}

bool has_derivatives(Unit& unit) {
    if (unit.stage == nullptr) {
        return true;
    }
    unit.stage->uses_derivatives = true;
    return unit.stage->stage == Stage::Fragment || unit.stage->derivative_groups;
}

}  // namespace sheen::hlsl
