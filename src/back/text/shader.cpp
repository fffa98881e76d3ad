#include "back/text/shader.h"

#include "ir/fold.h"
#include "ir/texture_access.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"

namespace sheen::text {

using namespace ir;

std::string Dialect::name() const {
    switch (language) {
    case Language::Glsl:
        return format_text("glsl-{}", version);
    case Language::Essl:
        return format_text("essl-{}", version);
    case Language::Msl:
        return format_text("msl-{}.{}", version / 100, version / 10 % 10);
    case Language::Wgsl:
        break;
    }
    return "wgsl";
}

uint32_t stride_within(const Module& module, TypeId type, const Member& member) {
    const Type& shape = module[type];
    if (shape.kind == TypeKind::Array) {
        return shape.stride;
    }
    const bool is_of_matrix = module[module.types.without_arrays(member.type)].kind == TypeKind::Matrix;
    const bool selects_vector = (shape.kind == TypeKind::Matrix) != member.row_major;
    return is_of_matrix && selects_vector ? member.matrix_stride : bit_width(shape.scalar) / 8;
}

const ExecutionMode* Shader::mode(spv::ExecutionMode kind) const {
    const auto found = std::ranges::find(entry().modes, kind, &ExecutionMode::kind);
    return found != entry().modes.end() ? &*found : nullptr;
}

void Shader::check_modes(std::span<const spv::ExecutionMode> known) {
    using enum spv::ExecutionMode;
    constexpr spv::ExecutionMode implied[] = {OriginUpperLeft, OriginLowerLeft, DepthReplacing, LocalSizeId,
                                              StencilRefReplacingEXT};
    for (const ir::ExecutionMode& each : entry().modes) {
        if (std::ranges::count(known, each.kind) + std::ranges::count(implied, each.kind) == 0) {
            refuse(module[entry().function].loc, format_text("the execution mode {}", spirv_name_of(each.kind)));
        }
    }
}

std::array<ValueId, 3> Shader::workgroup_size() const {
    const ExecutionMode* size = mode(spv::ExecutionMode::LocalSizeId);
    const auto along = [&](size_t axis) {
        return size != nullptr ? module.resolve(size->operands[axis]) : module.u32(1);
    };
    return {along(0), along(1), along(2)};
}

void Shader::refuse(SourceLoc loc, std::string_view what) {
    if (refused_.emplace(what).second) {
        diagnostics.error(Cause::Unsupported, loc, "cannot write {} for {}", what, options.dialect.name());
    }
}

bool Shader::has(ValueId value, spv::Decoration kind) const {
    return find_decoration(module.decorations_of(value), kind) != nullptr;
}

std::optional<uint32_t> Shader::word_of(ValueId value, spv::Decoration kind) const {
    return module.decoration_word(module.decorations_of(value), kind);
}

Interpolation Shader::interpolation_of(ValueId varying) const {
    using enum spv::Decoration;
    const std::string_view unless_at_sample = has(varying, Centroid) ? "centroid" : "";
    return {.is_flat = has(varying, Flat) || !is_float(module[pointee_of(varying)].scalar),
            .is_linear = has(varying, NoPerspective),
            .place = has(varying, Sample) ? "sample" : unless_at_sample};
}

std::optional<spv::BuiltIn> Shader::built_in_of(ValueId variable) const {
    const std::optional<uint32_t> word = word_of(variable, spv::Decoration::BuiltIn);
    return word ? std::optional(static_cast<spv::BuiltIn>(*word)) : std::nullopt;
}

bool Shader::is_handle(TypeId type) const {
    const TypeKind kind = module[module.types.without_arrays(type)].kind;
    return kind == TypeKind::Image || kind == TypeKind::Sampler || kind == TypeKind::SampledImage;
}

MemberNote Shader::note_of(TypeId type, uint32_t member) const {
    const auto found = member_notes.find({type, member});
    return found != member_notes.end() ? found->second : MemberNote();
}

std::optional<std::pair<TypeId, uint32_t>> Shader::member_behind(ValueId pointer) const {
    const passes::Address address = passes::address_of(module, pointer);
    std::optional<std::pair<TypeId, uint32_t>> innermost;
    TypeId type = pointee_of(address.root);
    for (const ValueId index : address.indices) {
        if (module[type].kind == TypeKind::Struct) {
            innermost = {type, static_cast<uint32_t>(module[index].bits)};
            type = module.types.part(type, innermost->second);
        } else {
            type = module[type].element;
        }
    }
    return innermost;
}

Handles Shader::handles_of(ValueId handle) const {
    switch (module[handle].op) {
    case Op::Variable:
    case Op::Access:
        return {handle, {}};
    case Op::Load: {
        const ValueId pointer = module.operand(handle, 0);
        const ValueId root = root_of(module, pointer);
        if (module[root].op != Op::Variable || storage_of(root) != Storage::UniformConstant) {
            return {};
        }
        return {pointer, module.type_of(handle).kind == TypeKind::SampledImage ? pointer : ValueId()};
    }
    case Op::ImageOf:
        return handles_of(module.operand(handle, 0));
    case Op::SampledImage: {
        const ValueId sampler = handles_of(module.operand(handle, 1)).image;
        return sampler ? Handles{handles_of(module.operand(handle, 0)).image, sampler} : Handles();
    }
    default:
        return {};
    }
}

ValueId Shader::default_of(ValueId value) {
    // An expression is a tree of any depth, so its operands wait on a stack.
    const auto known = [&](ValueId each) { return module[each].is(Trait::Interned) ? each : defaults_.get(each); };
    for (ValueList pending = {value}; !known(value);) {
        const ValueId next = pending.back();
        ValueList operands(module.operands(next));
        if (const ValueId* open = std::ranges::find(operands, ValueId(), known); open != operands.end()) {
            pending.push_back(*open);
            continue;
        }
        std::ranges::transform(operands, operands.begin(), known);
        const bool is_declared = module[next].op == Op::SpecConstant;
        const ValueId folded = is_declared ? operands[0] : fold(module, module[next].op, module[next].type, operands);
        if (!folded) {
            return {};
        }
        defaults_[next] = folded;
        pending.pop_back();
    }
    return known(value);
}

uint32_t Shader::length_of(TypeId array) {
    const ValueId length = module[array].length ? default_of(module.resolve(module[array].length)) : ValueId();
    return module[length].op == Op::Constant ? static_cast<uint32_t>(module[length].bits) : 0;
}

void Shader::note_texture_access(ValueId inst) {
    const Op op = module[inst].op;
    const Handles handles = handles_of(module.operand(inst, 0));
    if (!handles.image) {
        return refuse(module[inst].loc, "a texture or sampler that is chosen while the shader runs");
    }
    const ValueId image = root_of(module, handles.image);
    const ValueId sampler = root_of(module, handles.sampler);
    if (op == Op::TexelPointer) {
        usage[image] |= {Usage::Read, Usage::Written, Usage::Atomic};
    } else if (is_in(op, Family::Texel)) {
        usage[image] |= op == Op::ImageWrite ? Usage::Written : Usage::Read;
    } else if (is_in(op, image_accesses) && texture_access_of(module, inst)->reference) {
        usage[image] |= Usage::Compared;
        usage[sampler] |= Usage::Compared;
        compared_pairs.emplace(image, sampler);
    } else if (is_in(op, image_accesses)) {
        usage[image] |= Usage::Sampled;
        usage[sampler] |= Usage::Sampled;
    }
}

void Shader::find_usage() {
    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            const Op op = module[inst].op;
            for (const ValueId operand : module.operands(inst)) {
                if (module[operand].op == Op::Variable) {
                    usage[operand] |= Usage::Named;

                    // A built-in has no declaration, so a message about it points at its first use.
                    module[operand].loc = module[operand].loc ? module[operand].loc : module[inst].loc;
                }
            }
            if (module[inst].flags.has(Flag::Volatile) && module[inst].operand_count > 0) {
                usage[root_of(module, handles_of(module.operand(inst, 0)).image)] |= Usage::Volatile;
            }
            if (op == Op::Access && !passes::resource_indices(module, inst).empty()) {
                const ValueId index = module.operand(inst, 1);
                if ((module[inst].flags | module[index].flags).has(Flag::NonUniform) && !module.is_constant(index)) {
                    usage[root_of(module, inst)] |= Usage::NonUniform;
                }
            }
            if (is_in(op, image_uses) || op == Op::TexelPointer) {
                note_texture_access(inst);
            } else if (is_in(op, Family::Interpolation)) {
                usage[root_of(module, module.operand(inst, 0))] |= Usage::Interpolated;
            } else if (op == Op::Store) {
                usage[root_of(module, module.operand(inst, 0))] |= Usage::Written;
            } else if (is_in(op, Family::Atomic)) {
                usage[root_of(module, module.operand(inst, 0))] |= {Usage::Written, Usage::Atomic};
            }
        });
    }
}

}  // namespace sheen::text
