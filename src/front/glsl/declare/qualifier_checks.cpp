#include "front/glsl/declare/qualifier_checks.h"

#include <bit>

namespace sheen::glsl {
namespace {

using spv::Decoration;

constexpr std::pair<Qualifier, Decoration> qualifier_decorations[] = {
    {Qualifier::Flat, Decoration::Flat},
    {Qualifier::NoPerspective, Decoration::NoPerspective},
    {Qualifier::PerVertex, Decoration::PerVertexKHR},
    {Qualifier::Centroid, Decoration::Centroid},
    {Qualifier::Sample, Decoration::Sample},
    {Qualifier::Patch, Decoration::Patch},
    {Qualifier::PerPrimitive, Decoration::PerPrimitiveEXT},
    {Qualifier::PerView, Decoration::PerViewNV},
    {Qualifier::PerTask, Decoration::PerTaskNV},
    {Qualifier::Invariant, Decoration::Invariant},
};

constexpr std::pair<Layout, Decoration> layout_decorations[] = {
    {Layout::Component, Decoration::Component},
    {Layout::Index, Decoration::Index},
    {Layout::Stream, Decoration::Stream},
    {Layout::Bank, Decoration::BankNV},
    {Layout::MemberOffset, Decoration::MemberOffsetNV},
    {Layout::ViewportRelative, Decoration::ViewportRelativeNV},
    {Layout::SecondaryViewOffset, Decoration::SecondaryViewportRelativeNV},
    {Layout::OverrideCoverage, Decoration::OverrideCoverageNV},
};

/// Empty if the type is fine.
std::string_view fault_of_varying_type(const Language& language, Storage direction, const Type* type) {
    const bool is_attribute = direction == Storage::In && language.stage() == Stage::Vertex;
    const bool is_colour = direction == Storage::Out && language.stage() == Stage::Fragment;
    const Flags<Holds, uint16_t> holds = type->holds;

    if (holds.has({Holds::Bool, Holds::Opaque, Holds::Reference, Holds::LongVector, Holds::Private})) {
        return "only numbers pass between stages";
    }
    if (holds.has(Holds::MinorFloat)) {
        return "floats of this kind cannot pass between stages";
    }
    if (holds.has(Holds::Integer) && !language.has(feature::glsl130)) {
        return "integers pass between stages only from #version 130";
    }
    if (holds.has(Holds::Struct) && (is_attribute || is_colour || !language.has(feature::since(150, 300)))) {
        return "it cannot be a struct";
    }
    if (is_attribute && holds.has(Holds::Array) && !language.has(feature::since(150))) {
        return "a vertex input cannot be an array";
    }
    if (is_colour && holds.has({Holds::Matrix, Holds::Wide})) {
        return "a fragment output is a scalar or vector of at most 32 bits, or an array of those";
    }
    if (language.is_es() && type->depth > 1 && language.is_in({Stage::Vertex, Stage::Fragment})) {
        return "arrays and structs cannot nest here";
    }
    return {};
}

void check_component(Unit& unit, const Qualifiers& qualifiers, const Type* type, SourceLoc loc) {
    const uint32_t first = *qualifiers.layout[Layout::Component];
    const uint32_t words = ir::bit_width(type->scalar) == 64 ? 2 : 1;
    if (!qualifiers.layout.has(Layout::Location)) {
        unit.error(loc, "'component' needs a 'location'");
    } else if (!type->is_scalar_or_vector() || first % words != 0 ||
               uint64_t{first} + uint64_t{type->count} * words > 4) {
        unit.error(loc, "'{}' does not fit in a location from component {}", name_of(type), first);
    }
}

}  // namespace

void check_qualifiers(Unit& unit, const Qualifiers& qualifiers, Allowed allowed, std::string_view what) {
    std::string_view unsuitable;
    if (const QualifierSet flags = qualifiers.flags.without(allowed.flags); !flags.empty()) {
        unsuitable = spelling_of(flags);
    } else if (const LayoutSet layouts = qualifiers.layout.present().without(allowed.layouts); !layouts.empty()) {
        unsuitable = spelling_of(qualifiers.layout, static_cast<Layout>(std::countr_zero(layouts.bits())));
    } else if (!allowed.memory && !qualifiers.memory.empty()) {
        unsuitable = spelling_of(qualifiers.memory);
    } else {
        return;
    }
    unit.error(qualifiers.loc, "'{}' does not apply to {}", unsuitable, what);
}

Allowed allowed_on_varying(const Language& language, Storage direction) {
    const bool is_input = direction == Storage::In;
    const Stage stage = language.stage();
    Allowed allowed{{Qualifier::Precise, Qualifier::NonUniform}, {Layout::Location, Layout::Component}};

    const bool is_pipeline_end = stage == (is_input ? Stage::Vertex : Stage::Fragment);
    if (!is_pipeline_end) {
        allowed.flags |=
            {Qualifier::Flat, Qualifier::Smooth, Qualifier::NoPerspective, Qualifier::Centroid, Qualifier::Sample};
    }
    if (!is_input || (stage != Stage::Vertex && !language.has(feature::since(feature::never, 300)))) {
        allowed.flags |= Qualifier::Invariant;
    }
    if (stage == (is_input ? Stage::TessEvaluation : Stage::TessControl)) {
        allowed.flags |= Qualifier::Patch;
    }
    if (stage == (is_input ? Stage::Fragment : Stage::Mesh)) {
        allowed.flags |=
            is_input ? QualifierSet{Qualifier::PerPrimitive, Qualifier::PerVertex} : Qualifier::PerPrimitive;
    }
    if (stage == Stage::Mesh && !is_input) {
        allowed.flags |= Qualifier::PerView;
    }
    if (stage == (is_input ? Stage::Mesh : Stage::Task)) {
        allowed.flags |= Qualifier::PerTask;
        allowed.layouts = {Layout::Packing, Layout::Order, Layout::Offset, Layout::Align};
    } else if (!is_input) {
        allowed.layouts |= stage == Stage::Fragment
                               ? Layout::Index
                               : LayoutSet{Layout::XfbBuffer, Layout::XfbOffset, Layout::XfbStride, Layout::Stream};
    }
    return allowed;
}

void check_varying(Unit& unit, const Qualifiers& qualifiers, const Type* type, SourceLoc loc) {
    const Language& language = unit.language;
    const bool is_input = qualifiers.storage == Storage::In;
    if (const std::string_view fault = fault_of_varying_type(language, qualifiers.storage, type); !fault.empty()) {
        unit.error(loc, "an {} cannot be of type '{}': {}", is_input ? "input" : "output", name_of(type), fault);
        return;
    }

    const bool is_interpolated =
        is_input ? language.stage() == Stage::Fragment : language.stage() == Stage::Vertex && language.version() == 300;
    if (is_interpolated && type->holds.has({Holds::Integer, Holds::Wide}) &&
        !qualifiers.has({Qualifier::Flat, Qualifier::PerVertex})) {
        unit.error(loc, "'{}' cannot be interpolated, so it must be 'flat'", name_of(type));
    }
    if (qualifiers.layout.has(Layout::XfbOffset) && type->is_unsized_array()) {
        unit.error(loc, "an array that transform feedback captures needs a size");
    }
    if (qualifiers.layout.has(Layout::Component)) {
        check_component(unit, qualifiers, type->without_arrays(), loc);
    }
    if (qualifiers.layout.has(Layout::Index) &&
        (!qualifiers.layout.has(Layout::Location) || qualifiers.layout[Layout::Index] > 1)) {
        unit.error(loc, "'index' is 0 or 1, and needs a 'location'");
    }
}

void check_stored_type(Unit& unit, Storage storage, const Type* type, bool is_in_block, SourceLoc loc) {
    const bool is_memory = storage == Storage::Uniform || storage == Storage::Buffer || storage == Storage::Shared;
    if (storage == Storage::Spirv || storage == Storage::In || storage == Storage::Out) {
        return;
    }
    if (type->holds.has(Holds::Private) || (type->holds.has(Holds::LongVector) && !is_memory) ||
        (type->holds.has(Holds::SpecializedVector) && is_in_block)) {
        unit.error(loc, "a '{}' {} cannot hold '{}'", spelling_of(storage), is_in_block ? "block" : "variable",
                   name_of(type));
    }
}

void add_varying_decorations(Unit& unit, const Qualifiers& qualifiers, std::vector<ir::Decoration>& decorations) {
    for (const auto& [qualifier, decoration] : qualifier_decorations) {
        if (qualifiers.has(qualifier) && ir::find_decoration(decorations, decoration) == nullptr) {
            decorations.push_back({decoration});
        }
    }
    for (const auto& [id, decoration] : layout_decorations) {
        if (const std::optional<uint32_t> value = qualifiers.layout[id];
            value && ir::find_decoration(decorations, decoration) == nullptr) {
            decorations.push_back(spv::find(decoration)->operands().empty()
                                      ? ir::Decoration{decoration}
                                      : unit.module.decoration(decoration, {*value}));
        }
    }
}

void inherit_output_defaults(Unit& unit, Qualifiers& qualifiers) {
    if (qualifiers.storage == Storage::Out) {
        qualifiers.layout.inherit(unit.interface.outputs, {Layout::Stream, Layout::XfbBuffer});
    }
}

}  // namespace sheen::glsl
