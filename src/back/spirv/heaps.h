// Descriptor heaps. In the IR a view of a heap is an ordinary array of resources, decorated as the built-in heap. In
// SPIR-V all views are one untyped variable, and each access says what it expects to find there.
#pragma once

#include <optional>

#include "back/spirv/output.h"
#include "ir/module.h"

namespace sheen::spirv {

class Declarations;
class Features;

class Heaps {
public:
    Heaps(ir::Module& module, Declarations& declarations, Output& output, Features& features)
        : module_(module), declarations_(declarations), output_(output), features_(features) {}

    bool is_view(ir::ValueId value) const {
        return module_[value].op == ir::Op::Variable && !module_.type_of(value).is_untyped_pointer() && heap_of(value);
    }

    /// Whether the first operand of an instruction is a view, or a pointer to an image in one.
    bool is_reached_by(ir::ValueId instruction) const;

    /// The variable of the view's heap.
    SpirvId variable_for(ir::ValueId view);

    /// Writes an instruction for which `is_reached_by` holds, given the words of its operands.
    void write(ir::ValueId instruction, const Words& operands, Section& code);

private:
    std::optional<spv::BuiltIn> heap_of(ir::ValueId variable) const;
    SpirvId untyped_pointer(spv::StorageClass storage);
    SpirvId array_of(ir::TypeId descriptors);

    ir::Module& module_;
    Declarations& declarations_;
    Output& output_;
    Features& features_;

    SpirvId resources_ = 0;
    SpirvId samplers_ = 0;
    SideTable<ir::TypeId, SpirvId> arrays_;
};

}  // namespace sheen::spirv
