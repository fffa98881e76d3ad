// The declarations of types.
#pragma once

#include "front/spirv/definitions.h"

namespace sheen::spirv::reading {

class TypeReader {
public:
    explicit TypeReader(Definitions& definitions) : definitions_(definitions), module_(definitions.module) {}

    /// Defines the type that an instruction declares; gives false if it declares none.
    bool read(const Instruction& instruction);

    /// Whether the module itself spoke of the `StorageBuffer` class, which the IR uses in any case.
    bool has_seen_storage_buffer_class() const { return has_seen_storage_buffer_class_; }

private:
    ir::TypeId read_number(Operands& operands);
    ir::TypeId read_vector(Operands& operands);
    ir::TypeId read_matrix(Operands& operands);
    ir::TypeId read_image(Operands& operands);
    ir::TypeId read_array(Operands& operands);
    ir::TypeId read_pointer(Operands& operands);
    ir::TypeId read_struct(Operands& operands);
    ir::TypeId read_generic(Operands& operands);
    void read_forward_pointer(Operands& operands);

    ir::TypeId struct_for(ResultId id);
    void annotate_member(ir::Member& member, const Annotation& annotation);

    ir::TypeId with_other_decorations(ResultId id, ir::TypeId type);
    ir::ValueId parameter_of(ResultId id, spv::Decoration kind);
    uint32_t stride_of(ResultId id);

    Definitions& definitions_;
    ir::Module& module_;
    SideTable<ir::TypeId, bool> is_buffer_block_;
    bool has_seen_storage_buffer_class_ = false;
};

}  // namespace sheen::spirv::reading
