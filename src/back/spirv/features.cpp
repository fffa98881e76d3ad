#include "back/spirv/features.h"

#include "back/spirv/legalise.h"
#include "ir/texture_access.h"

namespace sheen::spirv {
namespace {

using namespace ir;
using spv::Capability;
using spv::ExecutionModel;
using spv::StorageClass;

constexpr ScalarSet integers_8 = {Scalar::I8, Scalar::U8};
constexpr ScalarSet integers_16 = {Scalar::I16, Scalar::U16};
constexpr ScalarSet floats_8 = {Scalar::F8E4M3, Scalar::F8E5M2};
constexpr ScalarSet scalars_8 = integers_8 | floats_8;
constexpr ScalarSet scalars_16 = integers_16 | ScalarSet{Scalar::F16, Scalar::BF16};

/// Members of `gl_PerVertex` that every shader declares, and that ask for nothing until they are accessed.
bool costs_only_when_accessed(spv::BuiltIn built_in) {
    using enum spv::BuiltIn;
    return built_in == PointSize || built_in == ClipDistance || built_in == CullDistance;
}

Capability by_float_width(Scalar scalar, Capability half, Capability single, Capability twice) {
    if (scalar == Scalar::F16) {
        return half;
    }
    return scalar == Scalar::F32 ? single : twice;
}

}  // namespace

Features::Features(const Module& module, Output& output, spv::Target target, const Preferences& preferences)
    : requirements(output, target, preferences),
      module_(module),
      output_(output),
      target_(target),
      has_mesh_stage_(has_stage({ExecutionModel::MeshEXT})) {
    requirements.add(Capability::Shader);
    requirements.use(module.memory_model);
    for (const Capability capability : module.stated_capabilities) {
        requirements.state(capability);
    }
    for (const std::string_view extension : module.stated_extensions) {
        requirements.state_extension(extension);
    }
    for (const EntryPoint& entry : module.entry_points) {
        output.loc = module[entry.function].loc;
        requirements.use(entry.model);
    }
}

void Features::emit() {
    const auto add_if_needed = [&](ScalarSet scalars, Capability capability) {
        if (arithmetic_.has(scalars) || (declared_.has(scalars) && !stored_.has(scalars))) {
            requirements.add(capability);
        }
    };
    add_if_needed(integers_8, Capability::Int8);
    add_if_needed(integers_16, Capability::Int16);
    add_if_needed(Scalar::F16, Capability::Float16);
    requirements.emit();
}

bool Features::has_stage(std::initializer_list<ExecutionModel> models) const {
    return std::ranges::find_first_of(module_.entry_points, models, {}, &EntryPoint::model) !=
           module_.entry_points.end();
}

// Types and variables.

ScalarSet Features::scalars_in(TypeId id) {
    const Type& type = module_[id];
    if (type.is_numeric()) {
        return type.scalar;
    }
    if (const std::optional<ScalarSet>& known = scalars_[id]) {
        return *known;
    }

    ScalarSet found;
    if (type.kind == TypeKind::Struct) {
        for (const Member& member : module_.types.definition(id).members) {
            found |= scalars_in(member.type);
        }
    } else if (type.kind == TypeKind::Array || type.kind == TypeKind::Generic) {
        found = scalars_in(type.element);
    }
    scalars_[id] = found;
    return found;
}

bool Features::holds_small_scalars(TypeId type) {
    return scalars_in(type).has(scalars_8 | scalars_16);
}

void Features::note_type(TypeId id) {
    const Type& type = module_[id];
    if (type.kind == TypeKind::Scalar) {
        note_scalar(type.scalar);
    } else if (type.kind == TypeKind::Image) {
        note_image(type);
    } else if (type.kind == TypeKind::Pointer) {
        requirements.use(type.storage);
        if (type.storage == StorageClass::PhysicalStorageBuffer) {
            note_storage(type);
        }
    } else if (type.kind == TypeKind::Generic) {
        requirements.use(type.opcode);
        note_arithmetic(id);
        if (type.opcode == spv::Op::TypeCooperativeMatrixKHR && scalars_in(id).has(Scalar::BF16)) {
            requirements.add(Capability::BFloat16CooperativeMatrixKHR);
        } else if (type.opcode == spv::Op::TypeCooperativeMatrixKHR && scalars_in(id).has(floats_8)) {
            requirements.add(Capability::Float8CooperativeMatrixEXT);
        }
    }
}

void Features::note_scalar(Scalar scalar) {
    declared_ |= scalar;
    if (bit_width(scalar) == 64) {
        requirements.add(is_float(scalar) ? Capability::Float64 : Capability::Int64);
    } else if (scalar == Scalar::BF16) {
        requirements.add(Capability::BFloat16TypeKHR);
    } else if (floats_8.has(scalar)) {
        requirements.add(Capability::Float8EXT);
    }
}

void Features::note_image(const Type& type) {
    const ImageShape& shape = type.image;
    const auto add = [&](Capability sampled, Capability storage) {
        requirements.add(shape.storage ? storage : sampled);
    };
    if (shape.dim == spv::Dim::Dim1D) {
        add(Capability::Sampled1D, Capability::Image1D);
    } else if (shape.dim == spv::Dim::Rect) {
        // A module that was read with the capability was not made for Vulkan, whatever the target says.
        if (target_.client == spv::Client::Vulkan && !requirements.has(Capability::SampledRect)) {
            output_.diagnostics.error(output_.loc, "Vulkan has no rectangle textures");
        }
        add(Capability::SampledRect, Capability::ImageRect);
    } else if (shape.dim == spv::Dim::Buffer) {
        add(Capability::SampledBuffer, Capability::ImageBuffer);
    } else if (shape.dim == spv::Dim::Cube && shape.arrayed) {
        add(Capability::SampledCubeArray, Capability::ImageCubeArray);
    } else {
        requirements.use(shape.dim);
    }

    if (shape.multisampled && shape.storage && shape.dim != spv::Dim::SubpassData) {
        requirements.add(Capability::StorageImageMultisample);
        if (shape.arrayed) {
            requirements.add(Capability::ImageMSArray);
        }
    }
    requirements.use(shape.format);

    const Scalar texel = module_[type.element].scalar;
    if (bit_width(texel) == 64) {
        requirements.add(Capability::Int64ImageEXT);
    } else if (texel == Scalar::F16) {
        requirements.add(Capability::Float16ImageAMD);
    }
}

void Features::note_storage(const Type& pointer) {
    const ScalarSet held = scalars_in(pointer.element);
    const auto allow = [&](ScalarSet scalars, Capability capability) {
        if (held.has(scalars)) {
            requirements.add(capability);
            stored_ |= held & scalars;
        }
    };

    switch (pointer.storage) {
    case StorageClass::StorageBuffer:
    case StorageClass::PhysicalStorageBuffer: {
        const bool is_uniform = target_storage(pointer.storage, target_) == StorageClass::Uniform;
        allow(scalars_8,
              is_uniform ? Capability::UniformAndStorageBuffer8BitAccess : Capability::StorageBuffer8BitAccess);
        allow(scalars_16, Capability::StorageBuffer16BitAccess);
        break;
    }
    case StorageClass::Uniform:
        allow(scalars_8, Capability::UniformAndStorageBuffer8BitAccess);
        allow(scalars_16, Capability::UniformAndStorageBuffer16BitAccess);
        break;
    case StorageClass::PushConstant:
        allow(scalars_8, Capability::StoragePushConstant8);
        allow(scalars_16, Capability::StoragePushConstant16);
        break;
    case StorageClass::Input:
    case StorageClass::Output:
        allow(scalars_16, Capability::StorageInputOutput16);
        arithmetic_ |= held & scalars_8;
        break;
    default:
        if (pointer.storage == StorageClass::Workgroup && is_block(module_, pointer.element)) {
            requirements.add(Capability::WorkgroupMemoryExplicitLayoutKHR);
            allow(scalars_8, Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR);
            allow(scalars_16, Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR);
        }
        arithmetic_ |=
            pointer.storage == StorageClass::Workgroup && is_block(module_, pointer.element) ? ScalarSet() : held;
        break;
    }
}

void Features::note_variable(ValueId variable) {
    const Type& pointer = module_.type_of(variable);
    note_storage(pointer);
    has_special_images_ |= pointer.storage == StorageClass::TileAttachmentQCOM;
    if (is_descriptor_array(module_, pointer) && !module_[pointer.element].length) {
        requirements.add(Capability::RuntimeDescriptorArray);
    }
}

// Decorations and other enumerants.

void Features::note_decoration(const Decoration& decoration, bool is_on_member) {
    requirements.use(decoration.kind);
    has_special_images_ |= decoration.kind == spv::Decoration::WeightTextureQCOM ||
                           decoration.kind == spv::Decoration::BlockMatchTextureQCOM;
    if (decoration.kind != spv::Decoration::BuiltIn) {
        note_operands(decoration.operands, OperandKinds(spv::find(decoration.kind)));
    } else if (const auto built_in = static_cast<spv::BuiltIn>(module_.word_of(decoration.operands[0]));
               !is_on_member || !costs_only_when_accessed(built_in)) {
        note_built_in(built_in);
    }
}

void Features::note_built_in(spv::BuiltIn built_in) {
    const bool tessellates = has_stage({ExecutionModel::TessellationControl, ExecutionModel::TessellationEvaluation});
    if (built_in == spv::BuiltIn::PointSize) {
        if (tessellates) {
            requirements.add(Capability::TessellationPointSize);
        }
        if (has_stage({ExecutionModel::Geometry})) {
            requirements.add(Capability::GeometryPointSize);
        }
    } else if (built_in == spv::BuiltIn::Layer || built_in == spv::BuiltIn::ViewportIndex) {
        const bool is_layer = built_in == spv::BuiltIn::Layer;
        if (has_stage({ExecutionModel::Geometry, ExecutionModel::Fragment})) {
            requirements.add(is_layer ? Capability::Geometry : Capability::MultiViewport);
        }
        if (tessellates || has_stage({ExecutionModel::Vertex})) {
            const Capability core = is_layer ? Capability::ShaderLayer : Capability::ShaderViewportIndex;
            requirements.add(target_.spirv_minor >= 5 ? core : Capability::ShaderViewportIndexLayerEXT);
        }
    }
    requirements.use(built_in);
}

void Features::note_operands(Values operands, OperandKinds kinds) {
    for (const ValueId operand : operands) {
        const Inst& inst = module_[operand];
        const spv::Kind kind = kinds.next();
        // A reduction or a scan asks for no more than its instruction does.
        const bool is_free =
            kind == spv::Kind::GroupOperation && inst.detail < spv::word(spv::GroupOperation::ClusteredReduce);
        if (inst.op == Op::Literal && !is_free && !spv::info(kind).enumerants().empty()) {
            requirements.use(kind, module_.word_of(operand));
        } else if (inst.op == Op::Constant && kind == spv::Kind::IdScope) {
            const auto scope = static_cast<spv::Scope>(inst.bits);
            requirements.use(scope);
            if (scope == spv::Scope::Device && module_.memory_model == spv::MemoryModel::Vulkan) {
                requirements.add(Capability::VulkanMemoryModelDeviceScope);
            }
        }
        kinds.pass(module_, operand);
    }
}

// Instructions.

void Features::note_instruction(ValueId value) {
    const Inst& inst = module_[value];
    const Values operands = module_.operands(value);
    const Counterpart counterpart = info(inst.op).counterpart;
    if (!seen_ops_[static_cast<size_t>(inst.op)]) {
        seen_ops_[static_cast<size_t>(inst.op)] = true;
        requirements.use(counterpart.opcode);
        requirements.use(counterpart.std450);
    }

    const bool is_transfer = inst.op == Op::Load || inst.op == Op::Store;
    const bool only_moves = is_transfer ? module_[module_.type_of(operands[0]).element].is_numeric()
                                        : inst.op == Op::FConvert || inst.op == Op::UConvert || inst.op == Op::SConvert;
    if (!only_moves && module_.types.scalars().has(scalars_8 | scalars_16)) {
        note_arithmetic(inst.type);
        for (const ValueId operand : operands) {
            note_arithmetic(module_[operand].type);
        }
    }

    const bool is_plain_transfer = is_transfer && operands.size() == (inst.op == Op::Load ? 1 : 2);
    if (!is_plain_transfer && (inst.op == Op::Generic || is_in(inst.op, subgroup_operations) ||
                               inst.traits().has({Trait::Reads, Trait::Writes, Trait::MayTrap}))) {
        note_operands(operands, OperandKinds(inst.op, inst.detail));
    }

    if (inst.op == Op::Access) {
        note_access(value);
    } else if (inst.op == Op::Generic) {
        note_generic(value);
    } else if (is_in(inst.op, Family::Atomic)) {
        note_atomic(value, counterpart.opcode);
    } else if (is_in(inst.op, image_accesses)) {
        note_image_use(value, counterpart.opcode);
    } else if (is_in(inst.op, Family::Scan)) {
        // The other ways to combine name their capabilities in the grammar.
        if (module_.word_of(operands[1]) < spv::word(spv::GroupOperation::ClusteredReduce)) {
            requirements.add(Capability::GroupNonUniformArithmetic);
        }
    } else if (inst.op == Op::TraceRay || inst.op == Op::RayQueryBegin) {
        note_ray_flags(operands, inst.op == Op::TraceRay ? 1 : 2);
    } else if (inst.op == Op::Dot && module_[inst.type].scalar == Scalar::BF16) {
        requirements.add(Capability::BFloat16DotProductKHR);
    } else if (is_in(inst.op, Family::Interpolation)) {
        if (module_[inst.type].scalar == Scalar::F16) {
            requirements.add_extension("SPV_AMD_gpu_shader_half_float");
        }
    }
    if (is_restricted(value)) {
        restricted.push_back(value);
    }
}

bool Features::is_restricted(ValueId value) const {
    const Op op = module_[value].op;
    if (op == Op::Load) {
        return has_mesh_stage_ && module_.type_of(module_.operand(value, 0)).storage == StorageClass::Output;
    }
    return op == Op::TexelPointer || op == Op::SetMeshOutputs || (has_special_images_ && is_in(op, image_uses));
}

void Features::note_access(ValueId access) {
    const Values operands = module_.operands(access);
    const Type& base = module_.type_of(operands[0]);
    if (base.storage == StorageClass::Input || base.storage == StorageClass::Output) {
        TypeId part = base.element;
        for (const ValueId index : operands.subspan(1)) {
            if (module_[part].kind != TypeKind::Struct) {
                part = module_[part].element;
                continue;
            }
            const Member& member = module_.types.definition(part).members[module_[index].bits];
            if (const std::optional<uint32_t> word =
                    module_.decoration_word(member.decorations, spv::Decoration::BuiltIn)) {
                note_built_in(static_cast<spv::BuiltIn>(*word));
            }
            part = member.type;
        }
    } else if (operands.size() > 1 && is_descriptor_array(module_, base)) {
        const Type& descriptor = module_[module_.types.without_arrays(base.element)];
        const Type& image = descriptor.kind == TypeKind::SampledImage ? module_[descriptor.element] : descriptor;
        const bool is_nonuniform = module_[access].flags.has(Flag::NonUniform);
        const bool is_dynamic = bool(module_[operands[1]].parent);
        const auto add = [&](Capability dynamic, Capability nonuniform) {
            if (is_nonuniform || is_dynamic) {
                requirements.add(is_nonuniform ? nonuniform : dynamic);
            }
        };

        // Indexing of the other kinds is part of `Shader` as long as it is uniform.
        if (image.image.dim == spv::Dim::SubpassData) {
            add(Capability::InputAttachmentArrayDynamicIndexing, Capability::InputAttachmentArrayNonUniformIndexing);
        } else if (image.image.dim == spv::Dim::Buffer && image.image.storage) {
            add(Capability::StorageTexelBufferArrayDynamicIndexing,
                Capability::StorageTexelBufferArrayNonUniformIndexing);
        } else if (image.image.dim == spv::Dim::Buffer) {
            add(Capability::UniformTexelBufferArrayDynamicIndexing,
                Capability::UniformTexelBufferArrayNonUniformIndexing);
        } else if (base.storage == StorageClass::StorageBuffer) {
            add(Capability::Shader, Capability::StorageBufferArrayNonUniformIndexing);
        } else if (base.storage == StorageClass::Uniform) {
            add(Capability::Shader, Capability::UniformBufferArrayNonUniformIndexing);
        } else if (image.image.storage) {
            add(Capability::Shader, Capability::StorageImageArrayNonUniformIndexing);
        } else if (image.opcode == spv::Op::TypeTensorARM) {
            add(Capability::StorageTensorArrayDynamicIndexingARM, Capability::StorageTensorArrayNonUniformIndexingARM);
        } else if (image.kind != TypeKind::Generic) {
            add(Capability::Shader, Capability::SampledImageArrayNonUniformIndexing);
        }
    }
}

void Features::note_atomic(ValueId atomic, spv::Op opcode) {
    const Type& operand = module_[module_.type_of(module_.operand(atomic, 0)).element];
    if (operand.kind == TypeKind::Vector) {
        requirements.add(Capability::AtomicFloat16VectorNV);
    } else if (opcode == spv::Op::AtomicFAddEXT) {
        requirements.add(by_float_width(operand.scalar, Capability::AtomicFloat16AddEXT,
                                        Capability::AtomicFloat32AddEXT, Capability::AtomicFloat64AddEXT));
    } else if (opcode == spv::Op::AtomicFMinEXT || opcode == spv::Op::AtomicFMaxEXT) {
        requirements.add(by_float_width(operand.scalar, Capability::AtomicFloat16MinMaxEXT,
                                        Capability::AtomicFloat32MinMaxEXT, Capability::AtomicFloat64MinMaxEXT));
    } else if (is_integer(operand.scalar) && bit_width(operand.scalar) == 64) {
        requirements.add(Capability::Int64Atomics);
    }
}

void Features::note_image_use(ValueId value, spv::Op opcode) {
    const Values operands = module_.operands(value);
    const ImageShape& shape = module_.type_of(operands[0]).image;
    const TextureAccess access = *texture_access_of(module_, value);

    if (opcode == spv::Op::ImageRead || opcode == spv::Op::ImageSparseRead || opcode == spv::Op::ImageWrite) {
        if (shape.format == spv::ImageFormat::Unknown && shape.dim != spv::Dim::SubpassData) {
            requirements.add(opcode == spv::Op::ImageWrite ? Capability::StorageImageWriteWithoutFormat
                                                           : Capability::StorageImageReadWithoutFormat);
        }
        if (access.lod) {
            requirements.add(Capability::ImageReadWriteLodAMD);
        }
    } else if ((opcode == spv::Op::ImageGather || opcode == spv::Op::ImageSparseGather) &&
               (access.lod || access.bias)) {
        requirements.add(Capability::ImageGatherBiasLodAMD);
    }
}

void Features::note_generic(ValueId value) {
    const spv::Op opcode = module_[value].generic_opcode();
    const Values operands = module_.operands(value);
    requirements.use(opcode);
    if (operands.empty()) {
        return;
    }

    constexpr spv::Op integer_dots[] = {spv::Op::SDot,       spv::Op::UDot,       spv::Op::SUDot,
                                        spv::Op::SDotAccSat, spv::Op::UDotAccSat, spv::Op::SUDotAccSat};
    if (std::ranges::count(integer_dots, opcode) > 0) {
        note_integer_dot(value);
    } else if (opcode == spv::Op::AtomicFAddEXT || opcode == spv::Op::AtomicFMinEXT ||
               opcode == spv::Op::AtomicFMaxEXT) {
        note_atomic(value, opcode);
    } else if (opcode == spv::Op::ImageSparseRead || opcode == spv::Op::ImageSparseGather) {
        note_image_use(value, opcode);
    } else if (opcode == spv::Op::FDot2MixAcc32VALVE || opcode == spv::Op::FDot2MixAcc16VALVE) {
        const Capability for_halves = opcode == spv::Op::FDot2MixAcc32VALVE
                                          ? Capability::DotProductFloat16AccFloat32VALVE
                                          : Capability::DotProductFloat16AccFloat16VALVE;
        requirements.add(module_.type_of(operands[0]).scalar == Scalar::BF16 ? Capability::DotProductBFloat16AccVALVE
                                                                             : for_halves);
    }
}

void Features::note_ray_flags(Values operands, size_t position) {
    if (position < operands.size() && module_[operands[position]].op == Op::Constant &&
        (module_[operands[position]].bits & spv::word(spv::RayFlags::ForceOpacityMicromap2StateEXT)) != 0) {
        requirements.add(Capability::RayTracingOpacityMicromapEXT);
    }
}

void Features::note_integer_dot(ValueId dot) {
    const Type& factor = module_.type_of(module_.operand(dot, 0));
    if (factor.kind == TypeKind::Scalar) {
        requirements.add(Capability::DotProductInput4x8BitPacked);
    } else if (factor.count == 4 && integers_8.has(factor.scalar)) {
        requirements.add(Capability::DotProductInput4x8Bit);
    } else {
        requirements.add(Capability::DotProductInputAll);
    }
}

}  // namespace sheen::spirv
