#include "front/glsl/declare/stage_layout.h"

#include "front/glsl/builtins/variables.h"
#include "front/glsl/declare/qualifier_checks.h"

namespace sheen::glsl {
namespace {

using Mode = spv::ExecutionMode;
using spv::StorageClass;

constexpr std::array local_sizes = {Layout::LocalSizeX, Layout::LocalSizeY, Layout::LocalSizeZ};
constexpr std::array local_size_ids = {Layout::LocalSizeXId, Layout::LocalSizeYId, Layout::LocalSizeZId};

constexpr LayoutSet workgroup_layouts = {Layout::LocalSizeX,   Layout::LocalSizeY,   Layout::LocalSizeZ,
                                         Layout::LocalSizeXId, Layout::LocalSizeYId, Layout::LocalSizeZId};
constexpr LayoutSet input_layouts =
    workgroup_layouts | LayoutSet{Layout::Invocations,       Layout::Primitive,       Layout::Spacing,
                                  Layout::Winding,           Layout::PointMode,       Layout::EarlyFragmentTests,
                                  Layout::PostDepthCoverage, Layout::Interlock,       Layout::DerivativeGroup,
                                  Layout::QuadDerivatives,   Layout::FullQuads,       Layout::StencilFront,
                                  Layout::StencilBack,       Layout::NonCoherentTile, Layout::ShadingRateX,
                                  Layout::ShadingRateY,      Layout::ShadingRateZ,    Layout::NumViews};
constexpr LayoutSet output_layouts = {Layout::Vertices, Layout::MaxVertices, Layout::MaxPrimitives, Layout::Primitive};
constexpr LayoutSet counts = {Layout::LocalSizeX, Layout::LocalSizeY, Layout::LocalSizeZ, Layout::Vertices,
                              Layout::Invocations};

/// Each primitive that a stage can take in or give out.
struct PrimitiveRow {
    Stage stage;
    Storage direction;
    Primitive primitive;
    Mode mode;
    uint32_t vertices;
};

constexpr PrimitiveRow primitive_rows[] = {
    {Stage::Geometry, Storage::In, Primitive::Points, Mode::InputPoints, 1},
    {Stage::Geometry, Storage::In, Primitive::Lines, Mode::InputLines, 2},
    {Stage::Geometry, Storage::In, Primitive::LinesAdjacency, Mode::InputLinesAdjacency, 4},
    {Stage::Geometry, Storage::In, Primitive::Triangles, Mode::Triangles, 3},
    {Stage::Geometry, Storage::In, Primitive::TrianglesAdjacency, Mode::InputTrianglesAdjacency, 6},
    {Stage::Geometry, Storage::Out, Primitive::Points, Mode::OutputPoints},
    {Stage::Geometry, Storage::Out, Primitive::LineStrip, Mode::OutputLineStrip},
    {Stage::Geometry, Storage::Out, Primitive::TriangleStrip, Mode::OutputTriangleStrip},
    {Stage::TessEvaluation, Storage::In, Primitive::Triangles, Mode::Triangles},
    {Stage::TessEvaluation, Storage::In, Primitive::Quads, Mode::Quads},
    {Stage::TessEvaluation, Storage::In, Primitive::Isolines, Mode::Isolines},
    {Stage::Mesh, Storage::Out, Primitive::Points, Mode::OutputPoints, 1},
    {Stage::Mesh, Storage::Out, Primitive::Lines, Mode::OutputLinesEXT, 2},
    {Stage::Mesh, Storage::Out, Primitive::Triangles, Mode::OutputTrianglesEXT, 3},
};

const PrimitiveRow* primitive_row(const Unit& unit, const LayoutQualifiers& layout, Storage direction) {
    for (const PrimitiveRow& row : primitive_rows) {
        if (row.stage == unit.language.stage() && row.direction == direction &&
            layout[Layout::Primitive] == static_cast<uint32_t>(row.primitive)) {
            return &row;
        }
    }
    return nullptr;
}

std::optional<uint32_t> size_now(const Unit& unit, StageSize size) {
    const Interface& interface = unit.interface;
    switch (size) {
    case StageSize::InputPrimitive: {
        const PrimitiveRow* row = primitive_row(unit, interface.inputs, Storage::In);
        return row != nullptr ? std::optional(row->vertices) : std::nullopt;
    }
    case StageSize::InputPatch:
        return max_patch_vertices;
    case StageSize::OutputPatch:
        return interface.outputs[Layout::Vertices];
    case StageSize::Vertices:
        return interface.outputs[Layout::MaxVertices];
    case StageSize::Primitives:
        return interface.outputs[Layout::MaxPrimitives];
    case StageSize::PrimitiveIndices: {
        const PrimitiveRow* row = primitive_row(unit, interface.outputs, Storage::Out);
        const std::optional<uint32_t> primitives = interface.outputs[Layout::MaxPrimitives];
        return row != nullptr && primitives ? std::optional(*primitives * row->vertices) : std::nullopt;
    }
    default:
        return 3;
    }
}

void apply_size(Unit& unit, Interface::SizedByStage entry, SourceLoc loc) {
    Variable& array = *entry.variable;
    const std::optional<uint32_t> size = size_now(unit, entry.size);
    if (!size) {
        return;
    }
    const bool has_own_size = bool(array.type->length);
    if (has_own_size ? array.type->count != *size : array.indexed_length > *size) {
        unit.error(loc, "'{}' {} {} elements, but the stage's layout gives it {}", array.name,
                   has_own_size ? "has" : "is used as if it had",
                   has_own_size ? array.type->count : array.indexed_length, *size);
    }
    array.type = unit.array_of(array.type->element, std::max(*size, 1U));
}

void declare_stage_layout(Unit& unit, const Qualifiers& qualifiers) {
    const bool is_input = qualifiers.storage == Storage::In;
    const LayoutSet inherited =
        is_input ? LayoutSet() : LayoutSet{Layout::Stream, Layout::XfbBuffer, Layout::XfbStride};
    const LayoutSet whole_stage = is_input ? input_layouts : output_layouts;
    const LayoutQualifiers& layout = qualifiers.layout;
    check_qualifiers(unit, qualifiers, {.layouts = whole_stage | inherited},
                     is_input ? "'in' by itself" : "'out' by itself");

    if (layout.has(Layout::Primitive) && primitive_row(unit, layout, qualifiers.storage) == nullptr) {
        unit.error(qualifiers.loc, "'{}' is not an {} primitive of this stage", spelling_of(layout, Layout::Primitive),
                   is_input ? "input" : "output");
        return;
    }

    Interface& interface = unit.interface;
    interface.layout_loc = qualifiers.loc;
    merge_stage_layout(unit, is_input ? interface.inputs : interface.outputs, qualifiers, whole_stage);
    for (const Interface::SizedByStage& entry : interface.sized_by_stage) {
        apply_size(unit, entry, qualifiers.loc);
    }

    // The stream and the buffer hold until they are changed. A stride belongs to its buffer for good.
    for (const Layout id : {Layout::Stream, Layout::XfbBuffer}) {
        if (layout.has(id)) {
            interface.outputs.set(id, *layout[id]);
        }
    }
    if (layout.has(Layout::XfbStride)) {
        Variable& nameless = unit.program.variables.emplace_back(Variable{.type = unit.types.void_type(),
                                                                          .loc = qualifiers.loc,
                                                                          .storage = StorageClass::Output,
                                                                          .flags = VariableFlag::BuiltIn});
        interface.globals.push_back({&nameless, {}, layout});
        interface.globals.back().layout.inherit(interface.outputs, Layout::XfbBuffer);
    }
}

std::span<const ir::ValueId> workgroup_size_values(Unit& unit) {
    Interface& interface = unit.interface;
    for (size_t axis = 0; axis < local_sizes.size(); ++axis) {
        ir::ValueId& value = interface.workgroup_size[axis];
        if (unit.module[value].op == ir::Op::SpecConstant) {
            continue;
        }
        value = unit.module.u32(interface.inputs[local_sizes[axis]].value_or(1));
        if (const std::optional<uint32_t> id = interface.inputs[local_size_ids[axis]]) {
            value = unit.tree.add_spec_constant(value);
            unit.module.decorate(value, unit.module.decoration(spv::Decoration::SpecId, {*id}));
        }
    }
    return interface.workgroup_size;
}

class Modes {
public:
    explicit Modes(Unit& unit) : unit_(unit), inputs_(unit.interface.inputs), outputs_(unit.interface.outputs) {}

    void add_all() {
        if (inputs_.has({Layout::ShadingRateX, Layout::ShadingRateY, Layout::ShadingRateZ})) {
            const auto rate = [&](Layout id) { return inputs_[id].value_or(1); };
            if (!std::has_single_bit(rate(Layout::ShadingRateX)) || !std::has_single_bit(rate(Layout::ShadingRateY))) {
                refuse("a tile's shading rate must be a power of two across and down");
            }
            add(Mode::TileShadingRateQCOM,
                {rate(Layout::ShadingRateX), rate(Layout::ShadingRateY), rate(Layout::ShadingRateZ)});
        } else if (unit_.language.is_in(feature::workgroup_stages)) {
            if (unit_.options.opengl_rules && !inputs_.has(workgroup_layouts)) {
                unit_.error({}, "this stage needs 'layout(local_size_x = N) in;'");
            }
            modes().push_back({Mode::LocalSizeId, unit_.module.arena.copy(workgroup_size_values(unit_))});
            check_workgroup_size();
        }
        add_for_stage();

        for (auto number = static_cast<size_t>(Layout::Spacing); number < static_cast<size_t>(Layout::Count);
             ++number) {
            const auto id = static_cast<Layout>(number);
            const bool is_ported = id == Layout::PixelCenterInteger && unit_.language.targets_vulkan();
            if (const std::optional<uint32_t> mode = inputs_[id]; mode && !is_ported) {
                add(static_cast<Mode>(*mode));
            }
        }
        if (unit_.language.has_wide_addresses()) {
            add(Mode::Shader64BitIndexingEXT);
        }
        if (unit_.interface.uses_feedback) {
            add(Mode::Xfb);
        }
        for (const ir::ExecutionMode& mode : unit_.interface.modes) {
            if (!mode.operands.empty()) {
                modes().push_back(mode);
            } else {
                add(mode.kind);
            }
        }
    }

private:
    std::vector<ir::ExecutionMode>& modes() { return unit_.program.entry_point.modes; }

    void add(Mode mode, std::initializer_list<uint32_t> words = {}) {
        if (std::ranges::find(modes(), mode, &ir::ExecutionMode::kind) == modes().end()) {
            modes().push_back({mode, unit_.module.literals({words.begin(), words.size()})});
        }
    }

    void refuse(std::string_view message) { unit_.error(unit_.interface.layout_loc, "{}", message); }

    /// A size that can be specialized is the application's to get right.
    void check_workgroup_size() {
        const auto size = [&](size_t axis) -> uint64_t {
            return inputs_.has(local_size_ids[axis]) ? 4 : inputs_[local_sizes[axis]].value_or(1);
        };
        const std::optional<uint32_t> groups = inputs_[Layout::DerivativeGroup];
        if (std::min<uint64_t>(size(0) * size(1), UINT32_MAX) * size(2) >= UINT32_MAX) {
            refuse("the workgroup has too many invocations to count in 32 bits");
        } else if (groups && unit_.language.has(feature::nv_mesh.in({Stage::Task, Stage::Mesh}))) {
            refuse("the stages of GL_NV_mesh_shader have no derivatives");
        } else if (groups == spv::word(Mode::DerivativeGroupQuadsKHR) && (size(0) % 2 != 0 || size(1) % 2 != 0)) {
            refuse("derivatives in quads need a local size that is even in x and y");
        } else if (groups && size(0) * size(1) * size(2) % 4 != 0) {
            refuse("derivatives need a number of invocations that is a multiple of 4");
        }
    }

    void add_count(Mode mode, Layout id, std::string_view name) {
        if (outputs_[id] == 0 && unit_.program.entry_point.model == spv::ExecutionModel::MeshEXT) {
            refuse(format_text("'{}' must be at least 1", name));
        } else if (const std::optional<uint32_t> count = outputs_[id]) {
            add(mode, {*count});
        } else {
            unit_.error({}, "this stage needs 'layout({} = N) out;'", name);
        }
    }

    void add_primitive(Storage direction) {
        if (const PrimitiveRow* row = primitive_row(unit_, direction == Storage::In ? inputs_ : outputs_, direction)) {
            add(row->mode);
        } else {
            unit_.error({}, "this stage needs 'layout(PRIMITIVE) {};'", spelling_of(direction));
        }
    }

    void check_indices(spv::BuiltIn output, Primitive primitive) {
        const Variable* indices = unit_.interface.find_built_in(output, StorageClass::Output);
        if (indices != nullptr && outputs_.get_or(Layout::Primitive, primitive) != primitive) {
            refuse(format_text("a mesh of {} has no '{}'", spelling_of(outputs_, Layout::Primitive), indices->name));
        }
    }

    bool uses(spv::BuiltIn output) const {
        const Variable* variable = unit_.interface.find_built_in(output, StorageClass::Output);
        return variable != nullptr && variable->flags.has(VariableFlag::Used);
    }

    void add_if_used(spv::BuiltIn output, Mode mode) {
        if (uses(output)) {
            add(mode);
        }
    }

    void add_for_stage() {
        switch (unit_.language.stage()) {
        case Stage::TessControl:
            add_count(Mode::OutputVertices, Layout::Vertices, "vertices");
            if (uses(spv::BuiltIn::Layer)) {
                refuse("this stage can declare 'gl_Layer', but not use it");
            }
            break;
        case Stage::TessEvaluation:
            add_primitive(Storage::In);
            add(inputs_.get_or(Layout::Spacing, Mode::SpacingEqual));
            add(inputs_.get_or(Layout::Winding, Mode::VertexOrderCcw));
            break;
        case Stage::Geometry:
            add_primitive(Storage::In);
            add(Mode::Invocations, {inputs_[Layout::Invocations].value_or(1)});
            add_primitive(Storage::Out);
            add_count(Mode::OutputVertices, Layout::MaxVertices, "max_vertices");
            break;
        case Stage::Mesh:
            add_count(Mode::OutputVertices, Layout::MaxVertices, "max_vertices");
            add_count(Mode::OutputPrimitivesEXT, Layout::MaxPrimitives, "max_primitives");
            add_primitive(Storage::Out);
            check_indices(spv::BuiltIn::PrimitivePointIndicesEXT, Primitive::Points);
            check_indices(spv::BuiltIn::PrimitiveLineIndicesEXT, Primitive::Lines);
            check_indices(spv::BuiltIn::PrimitiveTriangleIndicesEXT, Primitive::Triangles);
            break;
        case Stage::Fragment:
            add(unit_.language.targets_vulkan() || inputs_.has(Layout::OriginUpperLeft) ? Mode::OriginUpperLeft
                                                                                        : Mode::OriginLowerLeft);
            add_if_used(spv::BuiltIn::FragDepth, Mode::DepthReplacing);
            add_if_used(spv::BuiltIn::FragStencilRefEXT, Mode::StencilRefReplacingEXT);
            if (unit_.interface.uses_interlock && !inputs_.has(Layout::Interlock)) {
                add(Mode::PixelInterlockOrderedEXT);
            }
            if (inputs_.has(Layout::PostDepthCoverage)) {
                add(Mode::EarlyFragmentTests);
            }
            break;
        default:
            break;
        }
    }

    Unit& unit_;
    const LayoutQualifiers& inputs_;
    const LayoutQualifiers& outputs_;
};

}  // namespace

void declare_defaults(Unit& unit, const Qualifiers& qualifiers) {
    const bool is_uniform = qualifiers.storage == Storage::Uniform;
    if (!unit.scopes.is_global()) {
        unit.error(qualifiers.loc, "qualifiers can stand by themselves only outside functions");
    } else if (qualifiers.storage == Storage::In || qualifiers.storage == Storage::Out) {
        declare_stage_layout(unit, qualifiers);
    } else if (is_uniform || qualifiers.storage == Storage::Buffer) {
        const LayoutSet allowed = {Layout::Packing, Layout::Order};
        check_qualifiers(unit, qualifiers, {.layouts = allowed}, "the defaults for blocks");
        LayoutQualifiers& defaults = is_uniform ? unit.interface.uniform_defaults : unit.interface.buffer_defaults;
        LayoutQualifiers changed = qualifiers.layout;
        changed.inherit(defaults, allowed);
        defaults = changed;
    } else if (qualifiers.declares_mode || qualifiers.layout.has(Layout::PrimitiveCulling)) {
        check_qualifiers(unit, qualifiers, {.layouts = Layout::PrimitiveCulling}, "the whole shader");
        merge_stage_layout(unit, unit.interface.inputs, qualifiers, Layout::PrimitiveCulling);
    } else {
        unit.error(qualifiers.loc, "qualifiers without a type need 'in', 'out', 'uniform' or 'buffer'");
    }
}

void merge_stage_layout(Unit& unit, LayoutQualifiers& into, const Qualifiers& qualifiers, LayoutSet which) {
    const LayoutQualifiers& layout = qualifiers.layout;
    for (size_t number = 0; number < static_cast<size_t>(Layout::Count); ++number) {
        const auto id = static_cast<Layout>(number);
        if (!which.has(id) || !layout.has(id)) {
            continue;
        }
        if (into.has(id) && into[id] != layout[id]) {
            unit.error(qualifiers.loc, "'{}' contradicts an earlier declaration", spelling_of(layout, id));
        } else if (counts.has(id) && layout[id] == 0) {
            unit.error(qualifiers.loc, "'{}' must be at least 1", spelling_of(layout, id));
        } else {
            into.set(id, *layout[id]);
        }
    }
}

std::optional<StageSize> stage_size_for(const Language& language, StorageClass storage, QualifierSet flags) {
    const bool is_input = storage == StorageClass::Input;
    if (flags.has({Qualifier::Patch, Qualifier::PerTask}) || (!is_input && storage != StorageClass::Output)) {
        return std::nullopt;
    }
    switch (language.stage()) {
    case Stage::TessControl:
        return is_input ? StageSize::InputPatch : StageSize::OutputPatch;
    case Stage::TessEvaluation:
        return is_input ? std::optional(StageSize::InputPatch) : std::nullopt;
    case Stage::Geometry:
        return is_input ? std::optional(StageSize::InputPrimitive) : std::nullopt;
    case Stage::Mesh:
        if (is_input) {
            return std::nullopt;
        }
        return flags.has(Qualifier::PerPrimitive) ? StageSize::Primitives : StageSize::Vertices;
    default:
        return flags.has(Qualifier::PerVertex) ? std::optional(StageSize::Triangle) : std::nullopt;
    }
}

void size_by_stage(Unit& unit, Variable* array, StageSize size) {
    if (!unit.interface.is_sized_by_stage(array)) {
        unit.interface.sized_by_stage.push_back({array, size});
    }
    apply_size(unit, {array, size}, array->loc);

    // Until the layout is known, the arrays can at least be held to one another.
    for (const auto& [other, other_size] : unit.interface.sized_by_stage) {
        if (other_size == size && other->type->length && array->type->length &&
            other->type->count != array->type->count) {
            unit.error(array->loc, "'{}' must have as many elements as '{}'", array->name, other->name);
            return;
        }
    }
}

Expr* workgroup_size(Unit& unit) {
    if (!unit.interface.inputs.has(workgroup_layouts)) {
        return unit.refuse("'gl_WorkGroupSize' is used before a layout gives the size");
    }
    ExprList components;
    for (const ir::ValueId value : workgroup_size_values(unit)) {
        components.push_back(unit.tree.constant(unit.types.scalar(Scalar::U32), value));
    }
    return unit.tree.construct(unit.types.vector(Scalar::U32, 3), components);
}

void add_execution_modes(Unit& unit) {
    Modes(unit).add_all();
}

}  // namespace sheen::glsl
