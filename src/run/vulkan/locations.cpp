#include "run/vulkan/locations.h"

#include <algorithm>

namespace sheen::run::vulkan {
namespace {

uint32_t location_count(const ir::Module& module, ir::TypeId id) {
    const ir::Type& type = module[id];
    if (type.is_scalar_or_vector()) {
        return ir::bit_width(type.scalar) == 64 && type.count > 2 ? 2 : 1;
    }
    uint32_t count = 0;
    for (uint32_t index = 0; index < module.part_count(id).value_or(0); ++index) {
        count += location_count(module, module.types.part(id, index));
    }
    return count;
}

}  // namespace

uint32_t end_of_locations(const ir::Module& module, spv::StorageClass storage) {
    uint32_t end = 0;
    const auto include = [&](const ir::Decorations& decorations, ir::TypeId type) {
        if (const std::optional<uint32_t> first = module.decoration_word(decorations, spv::Decoration::Location)) {
            end = std::max(end, *first + location_count(module, type));
        }
    };
    for (const ir::ValueId variable : module.globals) {
        const ir::Type& pointer = module.type_of(variable);
        if (pointer.storage != storage) {
            continue;
        }
        include(module.decorations_of(variable), pointer.element);
        if (module[pointer.element].kind == ir::TypeKind::Struct) {
            for (const ir::Member& member : module.types.definition(pointer.element).members) {
                include(member.decorations, member.type);
            }
        }
    }
    return end;
}

}  // namespace sheen::run::vulkan
