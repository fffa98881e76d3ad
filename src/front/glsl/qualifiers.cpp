#include "front/glsl/qualifiers.h"

#include "support/name_index.h"

namespace sheen::glsl {
namespace {

using namespace feature;
using Format = spv::ImageFormat;
using Mode = spv::ExecutionMode;

constexpr LayoutName valued(std::string_view name, Layout id, Availability availability) {
    return {name, id, LayoutName::takes_value, availability};
}

template <typename Value>
constexpr LayoutName named(std::string_view name, Layout id, Value value, Availability availability) {
    return {name, id, static_cast<uint32_t>(value), availability};
}

constexpr LayoutName format(std::string_view name, Format value, Availability availability = desktop) {
    return named(name, Layout::Format, value, availability);
}

constexpr Availability evaluation = always.in(Stage::TessEvaluation);
constexpr Availability emitting = always.in({Stage::Geometry, Stage::Mesh});
constexpr Availability workgroups = always.in(workgroup_stages);
constexpr Availability feedback = enhanced_layouts.in(vertex_processing_stages);
constexpr Availability coordinates = since(150).or_with(ARB_fragment_coord_conventions).in(Stage::Fragment);
constexpr Availability conservative_depth = since(420).or_with(ARB_conservative_depth).in(Stage::Fragment);
constexpr Availability interlock = with(ARB_fragment_shader_interlock).in(Stage::Fragment);
constexpr Availability derivative_groups = with(KHR_compute_shader_derivatives).in(workgroup_stages);
constexpr Availability late_tests = with(AMD_shader_early_and_late_fragment_tests).in(Stage::Fragment);
constexpr Availability tiles = with(QCOM_tile_shading).in({Stage::Fragment, Stage::Compute});
constexpr Availability quad_control = with(EXT_shader_quad_control).in(Stage::Fragment);

// clang-format off
constexpr LayoutName layout_rows[] = {
    valued("location", Layout::Location,
           since(330, 300).or_with(ARB_explicit_attrib_location, ARB_separate_shader_objects)),
    valued("component", Layout::Component, enhanced_layouts),
    valued("index", Layout::Index, since(330).or_with(ARB_explicit_attrib_location, EXT_blend_func_extended)),
    valued("set", Layout::Set, spirv),
    valued("binding", Layout::Binding,
           since(420, 310).or_with(ARB_shading_language_420pack, ARB_shader_atomic_counters,
                                   ARB_shader_storage_buffer_object)),
    valued("offset", Layout::Offset, always),
    valued("align", Layout::Align, always),
    valued("input_attachment_index", Layout::InputAttachmentIndex, vulkan),
    valued("constant_id", Layout::ConstantId, spirv),

    named("shared", Layout::Packing, shared_packing, opengl),
    named("packed", Layout::Packing, packed_packing, opengl),
    named("std140", Layout::Packing, front::Packing::Std140, always),
    named("std430", Layout::Packing, front::Packing::Std430, storage_blocks.or_with(EXT_scalar_block_layout)),
    named("scalar", Layout::Packing, front::Packing::Scalar, with(EXT_scalar_block_layout)),
    named("row_major", Layout::Order, front::MatrixOrder::RowMajor, always),
    named("column_major", Layout::Order, front::MatrixOrder::ColumnMajor, always),
    named("push_constant", Layout::PushConstant, 1, vulkan),
    named("shaderrecordext", Layout::ShaderRecord, 1, ray_tracing.in(ray_stages)),
    named("buffer_reference", Layout::BufferReference, 1, with(EXT_buffer_reference)),
    valued("buffer_reference_align", Layout::BufferReferenceAlign, with(EXT_buffer_reference)),

    valued("xfb_buffer", Layout::XfbBuffer, feedback),
    valued("xfb_offset", Layout::XfbOffset, feedback),
    valued("xfb_stride", Layout::XfbStride, feedback),
    valued("stream", Layout::Stream, desktop.in(Stage::Geometry)),

    valued("local_size_x", Layout::LocalSizeX, workgroups),
    valued("local_size_y", Layout::LocalSizeY, workgroups),
    valued("local_size_z", Layout::LocalSizeZ, workgroups),
    valued("local_size_x_id", Layout::LocalSizeXId, workgroups),
    valued("local_size_y_id", Layout::LocalSizeYId, workgroups),
    valued("local_size_z_id", Layout::LocalSizeZId, workgroups),
    named("derivative_group_quadskhr", Layout::DerivativeGroup, Mode::DerivativeGroupQuadsKHR, derivative_groups),
    named("derivative_group_quadsnv", Layout::DerivativeGroup, Mode::DerivativeGroupQuadsKHR, derivative_groups),
    named("derivative_group_linearkhr", Layout::DerivativeGroup, Mode::DerivativeGroupLinearKHR, derivative_groups),
    named("derivative_group_linearnv", Layout::DerivativeGroup, Mode::DerivativeGroupLinearKHR, derivative_groups),

    valued("vertices", Layout::Vertices, always.in(Stage::TessControl)),
    valued("max_vertices", Layout::MaxVertices, emitting),
    valued("max_primitives", Layout::MaxPrimitives, always.in(Stage::Mesh)),
    valued("invocations", Layout::Invocations, gpu_shader5.or_with(EXT_geometry_shader).in(Stage::Geometry)),
    named("points", Layout::Primitive, Primitive::Points, emitting),
    named("lines", Layout::Primitive, Primitive::Lines, emitting),
    named("lines_adjacency", Layout::Primitive, Primitive::LinesAdjacency, always),
    named("triangles", Layout::Primitive, Primitive::Triangles, always),
    named("triangles_adjacency", Layout::Primitive, Primitive::TrianglesAdjacency, always),
    named("quads", Layout::Primitive, Primitive::Quads, evaluation),
    named("isolines", Layout::Primitive, Primitive::Isolines, evaluation),
    named("line_strip", Layout::Primitive, Primitive::LineStrip, always),
    named("triangle_strip", Layout::Primitive, Primitive::TriangleStrip, always),
    named("equal_spacing", Layout::Spacing, Mode::SpacingEqual, evaluation),
    named("fractional_even_spacing", Layout::Spacing, Mode::SpacingFractionalEven, evaluation),
    named("fractional_odd_spacing", Layout::Spacing, Mode::SpacingFractionalOdd, evaluation),
    named("cw", Layout::Winding, Mode::VertexOrderCw, evaluation),
    named("ccw", Layout::Winding, Mode::VertexOrderCcw, evaluation),
    named("point_mode", Layout::PointMode, Mode::PointMode, evaluation),

    named("origin_upper_left", Layout::OriginUpperLeft, 1, coordinates),
    named("pixel_center_integer", Layout::PixelCenterInteger, Mode::PixelCenterInteger,
          coordinates.only_for(Availability::Api::OpenGL)),
    named("depth_any", Layout::Depth, Mode::DepthReplacing, conservative_depth),
    named("depth_greater", Layout::Depth, Mode::DepthGreater, conservative_depth),
    named("depth_less", Layout::Depth, Mode::DepthLess, conservative_depth),
    named("depth_unchanged", Layout::Depth, Mode::DepthUnchanged, conservative_depth),
    named("early_fragment_tests", Layout::EarlyFragmentTests, Mode::EarlyFragmentTests, images.in(Stage::Fragment)),
    named("post_depth_coverage", Layout::PostDepthCoverage, Mode::PostDepthCoverage,
          with(ARB_post_depth_coverage, EXT_post_depth_coverage).in(Stage::Fragment)),
    named("pixel_interlock_ordered", Layout::Interlock, Mode::PixelInterlockOrderedEXT, interlock),
    named("pixel_interlock_unordered", Layout::Interlock, Mode::PixelInterlockUnorderedEXT, interlock),
    named("sample_interlock_ordered", Layout::Interlock, Mode::SampleInterlockOrderedEXT, interlock),
    named("sample_interlock_unordered", Layout::Interlock, Mode::SampleInterlockUnorderedEXT, interlock),
    named("quad_derivatives", Layout::QuadDerivatives, Mode::QuadDerivativesKHR, quad_control),
    named("full_quads", Layout::FullQuads, Mode::RequireFullQuadsKHR, quad_control),
    named("early_and_late_fragment_tests_amd", Layout::EarlyFragmentTests, Mode::EarlyAndLateFragmentTestsAMD,
          late_tests),
    named("stencil_ref_unchanged_front_amd", Layout::StencilFront, Mode::StencilRefUnchangedFrontAMD, late_tests),
    named("stencil_ref_greater_front_amd", Layout::StencilFront, Mode::StencilRefGreaterFrontAMD, late_tests),
    named("stencil_ref_less_front_amd", Layout::StencilFront, Mode::StencilRefLessFrontAMD, late_tests),
    named("stencil_ref_unchanged_back_amd", Layout::StencilBack, Mode::StencilRefUnchangedBackAMD, late_tests),
    named("stencil_ref_greater_back_amd", Layout::StencilBack, Mode::StencilRefGreaterBackAMD, late_tests),
    named("stencil_ref_less_back_amd", Layout::StencilBack, Mode::StencilRefLessBackAMD, late_tests),

    named("descriptor_heap", Layout::DescriptorHeap, 1, with(EXT_descriptor_heap)),
    valued("descriptor_stride", Layout::DescriptorStride, with(EXT_descriptor_heap)),
    named("primitive_culling", Layout::PrimitiveCulling, 1, with(EXT_ray_flags_primitive_culling)),
    named("shaderrecordnv", Layout::ShaderRecord, 1, nv_ray_tracing.in(ray_stages)),
    valued("num_views", Layout::NumViews, with(OVR_multiview).in(Stage::Vertex)),
    valued("bank", Layout::Bank, with(NV_push_constant_bank)),
    valued("member_offset", Layout::MemberOffset, with(NV_push_constant_bank)),
    named("viewport_relative", Layout::ViewportRelative, 1, with(NV_viewport_array2)),
    valued("secondary_view_offset", Layout::SecondaryViewOffset, with(NV_stereo_view_rendering)),
    named("override_coverage", Layout::OverrideCoverage, 1, with(NV_sample_mask_override_coverage)),
    named("tile_attachmentqcom", Layout::TileAttachment, 1, tiles),
    named("non_coherent_attachment_readqcom", Layout::NonCoherentTile, Mode::NonCoherentTileAttachmentReadQCOM,
          tiles.in(Stage::Fragment)),
    valued("shading_rate_xqcom", Layout::ShadingRateX, tiles.in(Stage::Compute)),
    valued("shading_rate_yqcom", Layout::ShadingRateY, tiles.in(Stage::Compute)),
    valued("shading_rate_zqcom", Layout::ShadingRateZ, tiles.in(Stage::Compute)),

    format("rgba32f", Format::Rgba32f, always),          format("rgba16f", Format::Rgba16f, always),
    format("r32f", Format::R32f, always),                format("rgba8", Format::Rgba8, always),
    format("rgba8_snorm", Format::Rgba8Snorm, always),   format("rg32f", Format::Rg32f),
    format("rg16f", Format::Rg16f),                      format("r11f_g11f_b10f", Format::R11fG11fB10f),
    format("r16f", Format::R16f),                        format("rgba16", Format::Rgba16),
    format("rgb10_a2", Format::Rgb10A2),                 format("rg16", Format::Rg16),
    format("rg8", Format::Rg8),                          format("r16", Format::R16),
    format("r8", Format::R8),                            format("rgba16_snorm", Format::Rgba16Snorm),
    format("rg16_snorm", Format::Rg16Snorm),             format("rg8_snorm", Format::Rg8Snorm),
    format("r16_snorm", Format::R16Snorm),               format("r8_snorm", Format::R8Snorm),
    format("rgba32i", Format::Rgba32i, always),          format("rgba16i", Format::Rgba16i, always),
    format("rgba8i", Format::Rgba8i, always),            format("r32i", Format::R32i, always),
    format("rg32i", Format::Rg32i),                      format("rg16i", Format::Rg16i),
    format("rg8i", Format::Rg8i),                        format("r16i", Format::R16i),
    format("r8i", Format::R8i),                          format("rgba32ui", Format::Rgba32ui, always),
    format("rgba16ui", Format::Rgba16ui, always),        format("rgba8ui", Format::Rgba8ui, always),
    format("r32ui", Format::R32ui, always),              format("rgb10_a2ui", Format::Rgb10a2ui),
    format("rg32ui", Format::Rg32ui),                    format("rg16ui", Format::Rg16ui),
    format("rg8ui", Format::Rg8ui),                      format("r16ui", Format::R16ui),
    format("r8ui", Format::R8ui),
    format("r64ui", Format::R64ui, with(EXT_shader_image_int64)),
    format("r64i", Format::R64i, with(EXT_shader_image_int64)),
};
// clang-format on

constexpr NameIndex layout_index(layout_rows);

}  // namespace

void LayoutQualifiers::inherit(const LayoutQualifiers& outer, LayoutSet which) {
    for (auto left = (which & outer.present_).without(present_).bits(); left != 0; left &= left - 1) {
        const auto number = static_cast<size_t>(std::countr_zero(left));
        set(static_cast<Layout>(number), outer.values_[number]);
    }
}

const LayoutName* find_layout_name(std::string_view name) {
    return layout_index.find(name);
}

std::span<const LayoutName> layout_names() {
    return layout_rows;
}

std::string_view spelling_of(const LayoutQualifiers& layout, Layout id) {
    std::string_view spelling;
    for (const LayoutName& row : layout_rows) {
        if (row.id == id && (row.value == LayoutName::takes_value || row.value == layout[id])) {
            spelling = row.name;
        }
    }
    return spelling;
}

ir::Scalar texel_scalar(Format format) {
    if (format == Format::R64i || format == Format::R64ui) {
        return ir::integer_scalar(64, format == Format::R64i);
    }
    return format < Format::Rgba32i ? ir::Scalar::F32 : ir::integer_scalar(32, format < Format::Rgba32ui);
}

}  // namespace sheen::glsl
