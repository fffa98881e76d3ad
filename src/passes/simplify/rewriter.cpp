#include "passes/simplify/rewriter.h"

#include <algorithm>

#include "ir/edit.h"
#include "ir/fold.h"
#include "passes/analysis/feeders.h"
#include "passes/analysis/memory.h"
#include "passes/analysis/speculation.h"

namespace sheen::passes {

using namespace ir;

namespace {

/// Rewrites make instructions, which are rewritten in turn. This is how far that may go.
constexpr uint32_t max_rewrite_depth = 12;

/// Much of a large module may be dead or constant, so its size says little of how many values will be numbered.
constexpr uint32_t most_numbers_expected = 512;

/// The letter of an opcode's signature for the operand at `position`; 0 if it has no signature.
char operand_letter(Op op, size_t position) {
    const std::string_view signature = info(op).signature;
    const size_t at = signature.find(':') + 1 + position;
    return at < signature.size() ? signature[at] : '\0';
}

bool ignores_sign(Op op, size_t position) {
    const char letter = operand_letter(op, position);
    return letter == 'I' || letter == 'J' || letter == 'j' || (op == Op::Access && position > 0) ||
           (op == Op::ExtractDynamic && position == 1) || (op == Op::InsertDynamic && position == 2);
}

/// Whether it is a bitcast between integers that differ in sign alone.
bool is_sign_cast(const Module& module, ValueId value) {
    if (module[value].op != Op::Bitcast) {
        return false;
    }
    const Type& to = module.type_of(value);
    const Type& from = module.type_of(module.operand(value, 0));
    return to.is_scalar_or_vector() && from.is_scalar_or_vector() && is_integer(to.scalar) && is_integer(from.scalar) &&
           to.count == from.count;
}

/// Whether `OpSpecConstantOp` takes it in a shader of every version, and it is defined for all operands.
bool can_specialise(const Module& module, ValueId inst) {
    using enum Op;
    constexpr Op always[] = {SConvert, INeg, BitNot, IAdd, ISub, IMul, Shl, UShr, SShr, BitAnd, BitOr,   BitXor, And,
                             Or,       Not,  BEq,    BNe,  IEq,  INe,  ULt, ULe,  SLt,  SLe,    Extract, Select};
    const Op op = module[inst].op;
    if (op == UDiv || op == UMod || op == SDiv || op == SRem || op == SMod) {
        return has_safe_divisor(module, inst);
    }
    return std::ranges::find(always, op) != std::end(always);
}

/// Whether it does more to a float than move it.
bool computes_with_floats(const Module& module, ValueId inst) {
    const auto is_of_floats = [&](ValueId value) {
        return module.type_of(value).is_numeric() && is_float(module.type_of(value).scalar);
    };
    const Op op = module[inst].op;
    const bool only_moves = is_in(op, Family::Composite) || op == Op::Bitcast;
    return !only_moves && (is_of_floats(inst) || std::ranges::any_of(module.operands(inst), is_of_floats));
}

uint32_t hash_of(const Module& module, ValueId value) {
    const Inst& inst = module[value];
    const std::span<const ValueId> operands = module.operands(value);
    Hasher hasher;
    hasher.add(static_cast<uint64_t>(inst.op) << 32 | inst.type.index()).add(inst.detail);
    if (inst.is(Trait::Commutative)) {
        return hasher.add(std::min(operands[0], operands[1]).index())
            .add(std::max(operands[0], operands[1]).index())
            .finish();
    }
    for (const ValueId operand : operands) {
        hasher.add(operand.index());
    }
    return hasher.finish();
}

bool computes_the_same(const Module& module, ValueId left, ValueId right) {
    const Inst& inst = module[left];
    if (inst.op != module[right].op || inst.type != module[right].type || inst.detail != module[right].detail) {
        return false;
    }
    const std::span<const ValueId> ours = module.operands(left);
    const std::span<const ValueId> theirs = module.operands(right);
    return std::ranges::equal(ours, theirs) ||
           (inst.is(Trait::Commutative) && ours[0] == theirs[1] && ours[1] == theirs[0]);
}

}  // namespace

Rewriter::Rewriter(Module& target, const Options& options)
    : module(target),
      scope(target),
      lanes(target),
      contents(target),
      strict_floats_(has_strict_floats(target, options)),
      foreign_floats_(has_foreign_floats(target)),
      lacking_(options.lacking),
      uses_(count_uses(target)),
      number_index_(std::min(target.value_count() / 2, most_numbers_expected)),
      numbers_(1, {}) {}

ValueId Rewriter::simplify(ValueId inst) {
    // A decoration, such as a rounding mode, may change what an instruction means.
    if (!module.decorations_of(inst).empty()) {
        return inst;
    }
    if (is_understood(inst)) {
        canonicalise(inst);
        ++depth_;
        const ValueId better = depth_ <= max_rewrite_depth ? rewrite(inst) : ValueId();
        --depth_;
        if (better) {
            replace(inst, better);
            return better;
        }
    }
    return number(inst);
}

ValueId Rewriter::emit(ValueId anchor, Op op, TypeId type, Values operands) {
    const ValueId inst = module.create(op, type, operands, 0, module[anchor].loc);
    module[inst].flags = module[anchor].flags;
    insert(module, inst, Cursor::before(anchor));
    for (const ValueId operand : operands) {
        ++uses_[operand];
    }
    return inst;
}

void Rewriter::expect_to_die(ValueId inst) {
    for (const ValueId operand : module.operands(inst)) {
        uses_[operand] -= uses_.get(operand) > 0 ? 1 : 0;
    }
}

void Rewriter::replace(ValueId value, ValueId replacement) {
    expect_to_die(value);
    uses_[replacement] += uses_.get(value);
    substitute(module, value, replacement);
}

void Rewriter::merge(ValueId inst, ValueId earlier) {
    const InstFlags ours = module[inst].flags;
    InstFlags& theirs = module[earlier].flags;
    theirs = (ours | theirs).without(Flag::Relaxed) | (ours & theirs);
    replace(inst, earlier);
}

void Rewriter::set_operand(ValueId inst, size_t position, ValueId operand) {
    const ValueId old = module.operand(inst, position);
    uses_[old] -= uses_.get(old) > 0 ? 1 : 0;
    ++uses_[operand];
    module.set_operand(inst, position, operand);
}

bool Rewriter::may_fuse(ValueId inst, ValueId operand) {
    if (!may_round_differently(operand)) {
        return false;
    }
    if (module[operand].op == Op::Transpose) {
        return true;
    }

    if (!position_feeders_) {
        PositionFeeders& found = position_feeders_.emplace(PositionFeeders{std::nullopt, module.value_count()});
        if (const std::vector<ValueId> stores = stores_to_position(module); !stores.empty()) {
            found.marker.emplace(mark_feeders(module, stores));
        }
    }
    const auto& [marker, value_count] = *position_feeders_;
    return !marker || (inst.index() < value_count && !marker->is_marked(inst));
}

bool Rewriter::is_understood(ValueId inst) {
    if (is_in(module[inst].op, Family::LongTail) || (foreign_floats_ && computes_with_floats(module, inst))) {
        return false;
    }
    const auto is_restricted = [&](ValueId value) { return contents.is_storage_only(module[value].type); };
    return !contents.may_be_storage_only() ||
           !(is_restricted(inst) || std::ranges::any_of(module.operands(inst), is_restricted));
}

/// Makes equal computations look equal, without changing what this one gives.
void Rewriter::canonicalise(ValueId inst) {
    const Op op = module[inst].op;
    const std::span<const ValueId> operands = module.operands(inst);
    for (size_t position = 0; position < operands.size(); ++position) {
        const Inst& operand = module[operands[position]];
        if (op == Op::Access) {
            if (operand.flags.has(Flag::NonUniform) && position <= resource_indices(module, inst).size()) {
                module[inst].flags |= Flag::NonUniform;
            }
            if (operand.op == Op::Constant && module[operand.type].scalar == Scalar::U32 && operand.bits <= INT32_MAX) {
                set_operand(inst, position, module.constant(Scalar::I32, operand.bits));
            }
        }
        if (operand.op == Op::Bitcast && is_sign_cast(module, operands[position]) && ignores_sign(op, position)) {
            set_operand(inst, position, module.operand(operands[position], 0));
        }
    }

    if (module[inst].is(Trait::Commutative) && module.is_constant(operands[0])) {
        module.set_operands(inst, {operands[1], operands[0]});
    }
}

ValueId Rewriter::rewrite(ValueId inst) {
    const Op op = module[inst].op;
    const TypeId type = module[inst].type;
    const Values operands = module.operands(inst);
    const bool is_fixed = std::ranges::none_of(operands, [&](ValueId operand) { return bool(module[operand].parent); });
    if (const ValueId constant = is_fixed ? fold(module, op, type, operands) : ValueId()) {
        return constant;
    }
    if (const ValueId better = lanes.note(inst) ? rewrite_vector(*this, inst) : rewrite_aggregate(*this, inst)) {
        return better;
    }
    // A cooperative matrix or a long vector takes some arithmetic, but not all that a rule may put in its place.
    if (module[type].kind == TypeKind::Generic ||
        (module[inst].operand_count > 0 && module.type_of(module.operand(inst, 0)).kind == TypeKind::Generic)) {
        return {};
    }
    if (const ValueId better = apply_rules(*this, rules_for(op), inst)) {
        return better;
    }

    // Most integer operations can give either sign themselves.
    if (is_sign_cast(module, inst)) {
        const ValueId source = module.operand(inst, 0);
        if (info(module[source].op).signature.starts_with('I') && module[source].parent && is_used_once(source)) {
            module[inst].flags = module[source].flags | (module[inst].flags & Flag::NonUniform);
            return make(inst, module[source].op, type, module.operands(source));
        }
    }
    return is_fixed ? specialise(inst) : ValueId();
}

/// Leaves a scalar that depends on specialization constants alone for the driver to compute once.
ValueId Rewriter::specialise(ValueId inst) {
    const auto is_fixed = [&](ValueId operand) {
        return !module[operand].parent && module[operand].op != Op::Undef && module[operand].op != Op::Variable;
    };
    const TypeId type = module[inst].type;
    if (module[type].kind != TypeKind::Scalar || !std::ranges::all_of(module.operands(inst), is_fixed)) {
        return {};
    }
    const std::span<const ValueId> operands = module.operands(inst);
    if (is_sign_cast(module, inst)) {
        return module.spec_operation(Op::IAdd, type, {operands[0], module.zero(type)});
    }
    return can_specialise(module, inst) ? module.spec_operation(module[inst].op, type, operands) : ValueId();
}

/// Whether it is an access into a global at constant indices. That costs nothing at run time, wherever it stands.
bool Rewriter::is_fixed_address(ValueId inst) const {
    return module[inst].op == Op::Access &&
           std::ranges::none_of(module.operands(inst), [&](ValueId operand) { return bool(module[operand].parent); });
}

/// A leader that has gone out of scope never comes back, so the newcomer takes over its entry. Only a fixed address is
/// moved to the start of the function, to serve both.
ValueId Rewriter::number(ValueId inst) {
    const NumberId id = number_index_.intern(
        hash_of(module, inst),
        [&](NumberId known) {
            const ValueId leader = numbers_[known.index()].leader;
            return module[leader].op == Op::Replaced || computes_the_same(module, leader, inst);
        },
        [&] {
            numbers_.push_back({});
            return NumberId(static_cast<uint32_t>(numbers_.size() - 1));
        });

    Number& known = numbers_[id.index()];
    if (known.function_body == function_body && is_fixed_address(known.leader) && !scope.sees(known.leader)) {
        extract(module, Cursor::before(known.leader), Cursor::after(known.leader))
            .reinsert(Cursor::start(function_body));
    }

    const bool is_in_step = known.stretch == stretch_ || !module[inst].traits().has(Trait::Convergent);
    if (known.leader != inst && scope.sees(known.leader) && is_in_step) {
        merge(inst, known.leader);
        return known.leader;
    }
    known = {inst, function_body, stretch_};
    return inst;
}

}  // namespace sheen::passes
