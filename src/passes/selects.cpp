// Turns small ifs into selects.
//
//     %r = if %c {                          %n = fneg %x
//         exit (fneg %x)              =>    %r = select %c, %n, %x
//     } else {
//         exit %x
//     }
//
// Both branches then always run, so all in them must be safe to run when the program would not have: no effects,
// nothing convergent, no division by what may be zero, and no load that may be out of bounds or see a different value.
// Inner ifs go first, so a nest of small ones goes as a whole. The attributes `flatten` and `dont_flatten` are
// honoured.
//
// It costs one walk: only a bounded number of instructions is ever moved.

#include <algorithm>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

/// How much work the two branches may hold together, in simple operations.
constexpr uint32_t usual_budget = 12;
constexpr uint32_t flatten_budget = 256;

/// Whether the load reads a fixed place, inside a variable that never changes and is always there.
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

bool is_safe(const Module& module, ValueId inst) {
    switch (module[inst].op) {
    case Op::Load:
        return is_safe_load(module, inst);
    case Op::UDiv:
    case Op::UMod:
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: {
        const Inst& divisor = module[module.operand(inst, 1)];
        return divisor.op == Op::Constant && sign_extend(module[divisor.type].scalar, divisor.bits) > 0;
    }
    case Op::ExtractDynamic:
    case Op::InsertDynamic:
    case Op::ArrayLength:
        return false;
    default:
        return !module[inst].traits().has(
            {Trait::Reads, Trait::Writes, Trait::Convergent, Trait::MayTrap, Trait::Distinct, Trait::HasRegions});
    }
}

/// In quarters of a simple operation, which is what moving components about is taken to cost.
uint32_t cost_of(const Module& module, ValueId inst) {
    const Op op = module[inst].op;
    if (op == Op::Access || op == Op::Extract || op == Op::Construct || op == Op::Shuffle || op == Op::Insert ||
        op == Op::Bitcast) {
        return 1;
    }
    const auto is_matrix = [&](ValueId operand) { return module.type_of(operand).kind == TypeKind::Matrix; };
    return std::ranges::any_of(module.operands(inst), is_matrix) ? 32 : 4;
}

class SelectMaker {
public:
    explicit SelectMaker(Module& module) : module_(module), contents_(module) {}

    void visit(RegionId region) {
        for (const ValueId inst : Instructions(module_, region)) {
            if (!module_[inst].is(Trait::HasRegions)) {
                continue;
            }
            for (const RegionId nested : module_.regions(inst)) {
                visit(nested);
            }
            if (module_[inst].op == Op::If && is_small(inst)) {
                flatten(inst);
            }
        }
    }

private:
    bool is_small(ValueId branch) {
        const uint32_t hints = module_.construct(branch).hint_mask();
        const auto can_select = [&](ValueId result) {
            return module_.type_of(result).is_scalar_or_vector() && contents_.can_merge(module_[result].type);
        };
        if ((hints & spv::word(spv::SelectionControl::DontFlatten)) != 0 ||
            !std::ranges::all_of(module_.results(branch), can_select)) {
            return false;
        }

        const uint32_t budget =
            4 * ((hints & spv::word(spv::SelectionControl::Flatten)) != 0 ? flatten_budget : usual_budget);
        uint32_t cost = 0;
        for (const RegionId region : module_.regions(branch)) {
            const ValueId last = module_[region].last;
            if (module_[last].op != Op::Exit || module_[last].target() != branch) {
                return false;
            }
            for (ValueId inst = module_[region].first; inst != last; inst = module_[inst].next) {
                cost += cost_of(module_, inst);
                if (cost > budget || !is_safe(module_, inst)) {
                    return false;
                }
            }
        }
        return true;
    }

    [[gnu::noinline]] void flatten(ValueId branch) {
        const std::span<const RegionId> regions = module_.regions(branch);
        for (const RegionId region : regions) {
            extract(module_, Cursor::start(region), Cursor::before(module_[region].last))
                .reinsert(Cursor::before(branch));
        }

        Builder builder(module_, Cursor::before(branch));
        builder.loc = module_[branch].loc;
        const std::span<const ValueId> results = module_.results(branch);
        for (size_t index = 0; index < results.size(); ++index) {
            const ValueId if_true = module_.operand(module_[regions[0]].last, index);
            const ValueId if_false = module_.operand(module_[regions[1]].last, index);
            substitute(module_, results[index], builder.select(module_.operand(branch, 0), if_true, if_false));
        }
        erase(module_, branch);
    }

    Module& module_;
    TypeContents contents_;
};

}  // namespace

void make_selects(Module& module, const Options& /*options*/) {
    SelectMaker maker(module);
    for (const ValueId function : module.functions) {
        maker.visit(module.body(function));
    }
}

}  // namespace sheen::passes
