#include "passes/analysis/speculation.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/analysis/memory.h"

namespace sheen::passes {

using namespace ir;

namespace {

/// How much work the two branches of an if may hold together, in simple operations on one component. A branch on a
/// uniform is nearly free, and no invocation pays for the side that it skips.
constexpr uint32_t usual_budget = 8;
constexpr uint32_t uniform_budget = 4;
constexpr uint32_t flatten_budget = 1024;

/// Whether a short look shows that it is made of constants and uniforms alone.
bool is_plainly_uniform(const Module& module, ValueId value, uint32_t& steps_left) {
    const Inst& inst = module[value];
    if (!inst.parent) {
        return inst.op != Op::Variable || module.type_of(value).storage == spv::StorageClass::Uniform ||
               module.type_of(value).storage == spv::StorageClass::PushConstant;
    }
    const bool is_computed = inst.op == Op::Load || inst.op == Op::Access || inst.is(Trait::Componentwise) ||
                             is_in(inst.op, Family::Composite);
    if (!is_computed || steps_left == 0) {
        return false;
    }
    --steps_left;
    return std::ranges::all_of(module.operands(value),
                               [&](ValueId operand) { return is_plainly_uniform(module, operand, steps_left); });
}

uint32_t budget_for(const Module& module, ValueId branch) {
    if ((module.construct(branch).hint_mask() & spv::word(spv::SelectionControl::Flatten)) != 0) {
        return flatten_budget;
    }
    uint32_t steps_left = 16;
    return is_plainly_uniform(module, module.operand(branch, 0), steps_left) ? uniform_budget : usual_budget;
}

/// Whether the load reads a fixed place, inside a variable that never changes.
bool is_safe_load(const Module& module, ValueId load) {
    const Address address = address_of(module, module.operand(load, 0));
    const Type& pointer = module.type_of(address.root);
    const bool is_resource_array =
        module[pointer.element].kind == TypeKind::Array && pointer.storage != spv::StorageClass::Input;
    if (module[address.root].op != Op::Variable || !is_read_only(pointer.storage) || is_resource_array ||
        is_volatile(module, load)) {
        return false;
    }

    TypeId type = pointer.element;
    for (const ValueId index : address.indices) {
        const std::optional<uint32_t> part = constant_index(module, type, index);
        if (!part) {
            return false;
        }
        type = module.types.part(type, *part);
    }
    return module[type].is_numeric();
}

}  // namespace

void BuffersRead::note(ValueId inst) {
    if (const ValueId buffer = buffer_of(inst); buffer && !first_read(buffer)) {
        first_reads_[buffer] = inst;
    }
}

ValueId BuffersRead::buffer_of(ValueId inst) const {
    if (module_[inst].op != Op::Load) {
        return {};
    }
    const ValueId pointer = module_.operand(inst, 0);
    const spv::StorageClass storage = module_.type_of(pointer).storage;
    const bool is_bound = storage == spv::StorageClass::Uniform || storage == spv::StorageClass::ShaderRecordBufferKHR;
    return is_bound ? root_of(module_, pointer) : ValueId();
}

ValueId BuffersRead::first_read(ValueId buffer) const {
    const ValueId load = first_reads_.get(buffer);
    return scope.sees(load) ? load : ValueId();
}

bool has_safe_divisor(const Module& module, ValueId division) {
    const Inst& divisor = module[module.operand(division, 1)];
    return divisor.op == Op::Constant && sign_extend(module[divisor.type].scalar, divisor.bits) > 0;
}

bool is_safe_to_speculate(const Module& module, ValueId inst, const BuffersRead& read) {
    switch (module[inst].op) {
    case Op::Load: {
        const ValueId buffer = read.buffer_of(inst);
        return (!buffer || read.first_read(buffer)) && is_safe_load(module, inst);
    }
    case Op::UDiv:
    case Op::UMod:
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod:
        return has_safe_divisor(module, inst);
    case Op::ExtractDynamic:
    case Op::InsertDynamic:
    case Op::ArrayLength:
        return false;
    default:
        return !module[inst].traits().has({Trait::Reads, Trait::Writes, Trait::Convergent, Trait::MayTrap,
                                           Trait::Distinct, Trait::HasRegions, Trait::Terminator}) &&
               !module[inst].flags.has(Flag::Volatile);
    }
}

uint32_t cost_of(const Module& module, ValueId inst) {
    const Op op = module[inst].op;
    if (op == Op::Access || op == Op::Extract || op == Op::Construct || op == Op::Shuffle || op == Op::Insert ||
        op == Op::Bitcast) {
        return 1;
    }
    const auto is_matrix = [&](ValueId operand) { return module.type_of(operand).kind == TypeKind::Matrix; };
    if (std::ranges::any_of(module.operands(inst), is_matrix)) {
        return 64;
    }
    uint32_t components = 1;
    for (const ValueId operand : module.operands(inst)) {
        const Type& type = module.type_of(operand);
        components = std::max<uint32_t>(components, type.kind == TypeKind::Vector ? type.count : 1);
    }
    return 4 * components;
}

std::optional<uint32_t> excess_over_selects(const Module& module, TypeContents& contents, ValueId branch,
                                            const BuffersRead& read) {
    const uint32_t hints = module.construct(branch).hint_mask();
    const auto can_select = [&](ValueId result) {
        return module.type_of(result).is_scalar_or_vector() && contents.can_merge(module[result].type);
    };
    if ((hints & spv::word(spv::SelectionControl::DontFlatten)) != 0 ||
        !std::ranges::all_of(module.results(branch), can_select)) {
        return std::nullopt;
    }

    const uint32_t budget = 4 * budget_for(module, branch);
    uint32_t cost = 0;
    for (const RegionId region : module.regions(branch)) {
        const ValueId last = module[region].last;
        if (module[last].op != Op::Exit || module[last].target() != branch) {
            return std::nullopt;
        }
        for (ValueId inst = module[region].first; inst != last; inst = module[inst].next) {
            cost += cost_of(module, inst);
            if (cost > 2 * budget || !is_safe_to_speculate(module, inst, read)) {
                return std::nullopt;
            }
        }
    }
    return cost - std::min(cost, budget);
}

}  // namespace sheen::passes
