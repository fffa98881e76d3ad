#include "back/spirv/heaps.h"

#include "back/spirv/declarations.h"

namespace sheen::spirv {

using namespace ir;

std::optional<spv::BuiltIn> Heaps::heap_of(ValueId variable) const {
    const std::optional<uint32_t> word =
        module_.decoration_word(module_.decorations_of(variable), spv::Decoration::BuiltIn);
    const auto built_in = static_cast<spv::BuiltIn>(word.value_or(0));
    return built_in == spv::BuiltIn::ResourceHeapEXT || built_in == spv::BuiltIn::SamplerHeapEXT
               ? std::optional(built_in)
               : std::nullopt;
}

bool Heaps::is_reached_by(ValueId instruction) const {
    const Op op = module_[instruction].op;
    if (op == Op::TexelPointer) {
        const ValueId image = module_.operand(instruction, 0);
        return module_[image].op == Op::Access && is_reached_by(image);
    }
    return op == Op::Access && is_view(module_.operand(instruction, 0));
}

SpirvId Heaps::variable_for(ValueId view) {
    const spv::BuiltIn heap = *heap_of(view);
    SpirvId& variable = heap == spv::BuiltIn::SamplerHeapEXT ? samplers_ : resources_;
    if (variable == 0) {
        const SpirvId pointer = untyped_pointer(spv::StorageClass::UniformConstant);
        variable = output_.new_id();
        output_.emit(output_.declarations, spv::Op::UntypedVariableKHR,
                     {pointer, variable, spv::word(spv::StorageClass::UniformConstant)});
        declarations_.decorate(variable, spv::Decoration::BuiltIn, {spv::word(heap)});
        features_.requirements.add(spv::Capability::UntypedPointersKHR);
        features_.requirements.add(spv::Capability::DescriptorHeapEXT);
    }
    return variable;
}

void Heaps::write(ValueId instruction, const Words& operands, Section& code) {
    const Type& base = module_.type_of(module_.operand(instruction, 0));
    if (module_[instruction].op == Op::TexelPointer) {
        Words words = {untyped_pointer(spv::StorageClass::Image), declarations_.define(instruction),
                       declarations_.type(base.element)};
        words.append(operands);
        output_.emit(code, spv::Op::UntypedImageTexelPointerEXT, words);
        return;
    }

    // A buffer's descriptor leads to its memory, where any further indices apply.
    const TypeId element = module_[base.element].element;
    const bool is_buffer = base.storage != spv::StorageClass::UniformConstant;
    const TypeId descriptor =
        is_buffer ? module_.types.generic(spv::Op::TypeBufferEXT, {module_.literal(spv::word(base.storage))}) : element;
    const std::optional<uint32_t> stride =
        module_.decoration_word(module_.decorations_of(module_.operand(instruction, 0)), spv::Decoration::ArrayStride);
    const SpirvId array = array_of(module_.types.array(descriptor, {}, stride.value_or(0)));
    const SpirvId slot = is_buffer ? output_.new_id() : declarations_.define(instruction);
    output_.emit(code, spv::Op::UntypedAccessChainKHR,
                 {untyped_pointer(spv::StorageClass::UniformConstant), slot, array, operands[0], operands[1]});
    if (!is_buffer) {
        return;
    }

    const SpirvId block = output_.new_id();
    output_.emit(code, spv::Op::BufferPointerEXT,
                 {declarations_.type(module_.types.pointer(base.storage, element)), block, slot});
    Words words = {declarations_.type(module_[instruction].type), declarations_.define(instruction), block};
    words.append(std::span(operands).subspan(2));
    output_.emit(code, spv::Op::AccessChain, words);
}

SpirvId Heaps::untyped_pointer(spv::StorageClass storage) {
    return declarations_.type(
        module_.types.generic(spv::Op::TypeUntypedPointerKHR, {module_.literal(spv::word(storage))}));
}

/// Without a stride, descriptors lie side by side, and only the driver knows how large they are.
SpirvId Heaps::array_of(TypeId descriptors) {
    if (arrays_.get(descriptors) != 0) {
        return arrays_.get(descriptors);
    }
    const Type& shape = module_[descriptors];
    const SpirvId element = declarations_.type(shape.element);
    SpirvId stride = 0;
    if (shape.stride != 0) {
        stride = declarations_.value(module_.u32(shape.stride));
    } else {
        const SpirvId size_type = declarations_.type(module_.types.scalar(Scalar::U32));
        stride = output_.new_id();
        output_.emit(output_.declarations, spv::Op::ConstantSizeOfEXT, {size_type, stride, element});
    }
    const SpirvId array = arrays_[descriptors] = output_.new_id();
    output_.emit(output_.declarations, spv::Op::TypeRuntimeArray, {array, element});
    output_.emit(output_.annotations, spv::Op::DecorateId,
                 {array, spv::word(spv::Decoration::ArrayStrideIdEXT), stride});
    return array;
}

}  // namespace sheen::spirv
