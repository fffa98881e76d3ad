// IR types as a shader's author knows them.
#pragma once

#include <string>

#include "ir/module.h"

namespace sheen::spirv {

/// For any type but an array, a struct or a pointer.
std::string glsl_name_of(const ir::Module& module, ir::TypeId type);

/// What a constant, a specialization constant or an expression of those is if the program specializes nothing; none
/// if that cannot be worked out.
ir::ValueId default_value(ir::Module& module, ir::ValueId value);

/// An array's length likewise; 0 if it has none.
uint32_t default_length(ir::Module& module, ir::TypeId array);

}  // namespace sheen::spirv
