#include "passes/analysis/values.h"

#include <algorithm>

#include "ir/edit.h"
#include "ir/walk.h"

namespace sheen::passes {

using namespace ir;

namespace {

bool has_any_mode(const Module& module, std::initializer_list<spv::ExecutionMode> kinds) {
    return std::ranges::any_of(module.entry_points, [&](const EntryPoint& entry) {
        return std::ranges::find_first_of(entry.modes, kinds, {}, &ExecutionMode::kind) != entry.modes.end();
    });
}

}  // namespace

TypeContents::Contents TypeContents::of(TypeId type) {
    Contents contents = contents_.get(type);
    if (contents.has(Content::Known)) {
        return contents;
    }

    const Type& shape = module_[type];
    const bool is_address =
        shape.kind == TypeKind::Pointer && shape.storage == spv::StorageClass::PhysicalStorageBuffer;
    const bool is_cooperative = shape.kind == TypeKind::Generic && shape.element;
    if (shape.is_numeric()) {
        contents = module_.storage_only.has(shape.scalar) ? Content::StorageOnly : Contents();
    } else if (shape.kind == TypeKind::Array) {
        contents = of(shape.element);
    } else if (shape.kind == TypeKind::Struct) {
        for (const Member& member : module_.types.definition(type).members) {
            contents |= of(member.type);
        }
    } else if (!is_address && !is_cooperative) {
        contents = Content::Handle;
    }
    return contents_[type] = contents | Content::Known;
}

void carry_non_uniform(Module& module, ValueId value, ValueId replacement) {
    if (module[value].flags.has(Flag::NonUniform) && module[replacement].parent) {
        module[replacement].flags |= Flag::NonUniform;
    }
}

void substitute(Module& module, ValueId value, ValueId replacement) {
    carry_non_uniform(module, value, replacement);
    replace(module, value, replacement);
}

bool has_strict_floats(const Module& module, const Options& options) {
    using enum spv::ExecutionMode;
    return options.strict_floats || has_foreign_floats(module) ||
           has_any_mode(module, {SignedZeroInfNanPreserve, DenormPreserve, RoundingModeRTE}) ||
           std::ranges::count(module.stated_capabilities, spv::Capability::FloatControls2) > 0;
}

bool has_foreign_floats(const Module& module) {
    return has_any_mode(module, {spv::ExecutionMode::RoundingModeRTZ, spv::ExecutionMode::DenormFlushToZero});
}

uint32_t component_count(const Module& module, ValueId value) {
    const Type& type = module.type_of(value);
    if (!type.is_numeric()) {
        return 0;
    }
    return type.kind == TypeKind::Matrix ? type.count * module[type.element].count : type.count;
}

SideTable<ValueId, uint32_t> count_uses(const Module& module) {
    SideTable<ValueId, uint32_t> uses(module.value_count());
    const auto count_operands = [&](ValueId user) {
        for (const ValueId operand : module.operands(user)) {
            ++uses[operand];
        }
    };

    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            count_operands(inst);
            if (module[inst].is(Trait::HasRegions)) {
                for (const RegionId region : module.regions(inst)) {
                    std::ranges::for_each(module[region].parameters, count_operands);
                }
            }
        });
    }
    return uses;
}

}  // namespace sheen::passes
