// Nodes, constants, places and effects. Arithmetic is in tree_arithmetic.cpp.

#include "front/common/tree_builder.h"

#include <algorithm>

#include "ir/fold.h"

namespace sheen::front {
namespace {

using ir::Op;

/// Lowering recurses over the tree, which can be deeper than the brackets are: `a.x.x.x` has none.
constexpr uint32_t max_expression_depth = 512;

/// Up to this cost, evaluating an operand that may not be needed is cheaper than branching around it.
constexpr uint32_t max_speculated_cost = 4;

/// What `OpSpecConstantOp` and `OpSpecConstantComposite` allow in a shader.
bool can_be_specialized(Op op) {
    using enum Op;
    constexpr std::array allowed = {Construct, Extract, Insert, Shuffle, Select, SConvert, FConvert, And,     Or,
                                    Not,       BEq,     BNe,    INeg,    IAdd,   ISub,     IMul,     UDiv,    UMod,
                                    SDiv,      SRem,    SMod,   IEq,     INe,    ULt,      ULe,      SLt,     SLe,
                                    BitAnd,    BitOr,   BitXor, BitNot,  Shl,    UShr,     SShr,     UConvert};
    return std::ranges::find(allowed, op) != allowed.end();
}

/// Whether the result is as precise as the operands. Other operations are of high precision whatever they are given.
bool inherits_precision(Op op) {
    using enum Op;
    if (op == BitReverse || op == BitCount || op == FindSMsb || op == FindUMsb || op == Ldexp) {
        return false;
    }
    using ir::Family;
    return is_in(op, {Family::Geometry, Family::MatrixProduct, Family::MatrixFunction, Family::Composite}) ||
           ir::info(op).traits.has(ir::Trait::Componentwise);
}

/// What makes an operation depend on more than its operands.
constexpr ir::Traits context_traits = {ir::Trait::Reads, ir::Trait::Writes, ir::Trait::Convergent};

ir::Traits traits_of(const Expr& operation) {
    return ir::Inst{.op = operation.op, .detail = operation.detail}.traits();
}

bool has_precision(const Type* type) {
    return type->is_numeric() && ir::bit_width(type->scalar) == 32;
}

bool is_safe_to_read(spv::StorageClass storage) {
    using enum spv::StorageClass;
    return storage == Function || storage == Private || storage == Input || storage == Uniform ||
           storage == PushConstant || storage == UniformConstant;
}

bool is_bound_place(const Expr* expr) {
    return expr->is(ExprKind::Bound) && !expr->operands.empty();
}

void require_memory(const Expr* place) {
    if (Variable* root = root_variable(place)) {
        root->flags |= VariableFlag::NeedsMemory;
    }
}

Expr* pinned(Expr* expr) {
    expr->cost = Expr::must_not_speculate;
    return expr;
}

}  // namespace

/// It is filled in place: copying it whole, just after its small fields were written, would stall the processor.
SHEEN_ALWAYS_INLINE inline Expr* TreeBuilder::make_leaf(ExprKind kind, const Type* type, uint32_t detail) {
    Expr* expr = arena.make_array<Expr>(1).data();
    expr->kind = kind;
    expr->loc = loc;
    expr->detail = detail;
    expr->type = type;
    return expr;
}

Expr* TreeBuilder::make(ExprKind kind, const Type* type, Exprs operands, uint32_t detail) {
    uint32_t cost = kind == ExprKind::Operation ? 1 : 0;
    uint32_t depth = 0;
    bool is_non_uniform = false;
    for (size_t index = 0; index < operands.size(); ++index) {
        const Expr* operand = operands[index];
        if (operand->is_error()) {
            return error();
        }
        // Lowering follows a chain of first operands in a loop.
        const bool is_chained = index == 0 && kind == ExprKind::Operation && operand->is(ExprKind::Operation);
        depth = std::max<uint32_t>(depth, operand->depth + (is_chained ? 0 : 1));
        cost = std::min<uint32_t>(cost + operand->cost, Expr::must_not_speculate);
        is_non_uniform = is_non_uniform || operand->is_non_uniform;
    }
    if (depth > max_expression_depth) {
        diagnostics_.error(loc, "expression is nested more than {} deep", max_expression_depth);
        return error();
    }

    Expr* expr = make_leaf(kind, type, detail);
    expr->is_non_uniform = is_non_uniform;
    expr->cost = static_cast<uint8_t>(cost);
    expr->depth = static_cast<uint16_t>(depth);
    expr->operands = arena.copy(operands);
    return expr;
}

Expr* TreeBuilder::error() {
    return make(ExprKind::Error, types.error());
}

Expr* TreeBuilder::constant(const Type* type, ir::ValueId value) {
    return make_leaf(ExprKind::Constant, type, value.index());
}

Expr* TreeBuilder::number(const Type* type, double number) {
    if (type->is_long_vector()) {
        return spread(this->number(type->element, number), type);
    }
    return constant(type, module.number(lowered_types.of(type), number));
}

Expr* TreeBuilder::function_name(Function* function) {
    Expr* expr = make(ExprKind::FunctionName, types.void_type());
    expr->function = function;
    return expr;
}

ir::ValueId TreeBuilder::add_spec_constant(ir::ValueId default_value) {
    const ir::ValueId value = module.add_spec_constant(default_value, loc);
    defaults_[value] = default_value;
    return value;
}

ir::ValueId TreeBuilder::default_of(ir::ValueId value) const {
    const ir::ValueId default_value = defaults_.get(value);
    return default_value ? default_value : value;
}

std::optional<int64_t> TreeBuilder::integer_value(const Expr* expr) const {
    if (!expr->is(ExprKind::Constant) || !expr->type->is_integer_scalar()) {
        return std::nullopt;
    }
    const uint64_t bits = module[default_of(expr->value())].bits;
    const Scalar scalar = expr->type->scalar;
    return ir::is_signed(scalar) ? ir::sign_extend(scalar, bits)
                                 : static_cast<int64_t>(std::min<uint64_t>(bits, INT64_MAX));
}

Expr* TreeBuilder::as_literal(const Expr* expr) {
    const bool fits = is_known(expr) && expr->type->is(TypeKind::Scalar) && ir::bit_width(expr->type->scalar) <= 32;
    return fits ? literal(static_cast<uint32_t>(module[expr->value()].bits)) : nullptr;
}

Expr* TreeBuilder::variable(Variable* variable) {
    Expr* expr = variable->constant ? constant(variable->type, variable->constant)
                                    : make_leaf(ExprKind::Variable, variable->type);
    expr->variable = variable;
    expr->precision = variable->precision;
    expr->is_non_uniform = variable->flags.has(VariableFlag::NonUniform);
    const bool is_safe = variable->constant || (is_safe_to_read(variable->storage) && variable->memory.empty());
    if (!variable->constant && variable->storage == spv::StorageClass::Uniform) {
        // Reading a buffer has no effect, but one that the program never reads need not be bound.
        expr->cost = max_speculated_cost + 1;
    }
    return is_safe ? expr : pinned(expr);
}

Expr* TreeBuilder::member(Expr* base, uint32_t field) {
    const Field& declared = base->type->record->fields[field];
    Expr* expr = base->is(ExprKind::Constant) ? fold(Op::Extract, declared.type, {base, literal(field)}) : nullptr;
    if (expr == nullptr) {
        expr = make(ExprKind::Member, declared.type, {base}, field);
    }
    expr->precision = declared.precision;
    return expr;
}

Expr* TreeBuilder::index(Expr* base, Expr* index) {
    const Type* type = base->type->element;
    const bool is_fixed = is_known(index);

    if (base->is(ExprKind::Swizzle)) {
        // Index the vector itself, so that the result is still a place.
        const Lanes lanes = base->lanes();
        ExprList table;
        for (uint32_t position = 0; position < lanes.size(); ++position) {
            table.push_back(u32(lanes[position]));
        }
        Expr* lane = this->index(construct(types.vector(Scalar::U32, lanes.size()), table), index);
        return this->index(base->operands[0], lane);
    }

    Expr* expr = nullptr;
    if (is_fixed && base->is(ExprKind::Constant) && !base->type->is(TypeKind::Generic)) {
        expr = fold(Op::Extract, type, {base, literal(static_cast<uint32_t>(*integer_value(index)))});
    }
    if (expr == nullptr) {
        expr = make(ExprKind::Index, type, {base, index});
    }
    if (!is_fixed && !base->type->is(TypeKind::Vector)) {
        require_memory(base);
    }
    if (!is_fixed || base->type->is_unsized_array()) {
        pinned(expr);
    }
    expr->precision = base->precision;
    return expr;
}

Expr* TreeBuilder::swizzle(Expr* base, Lanes lanes) {
    if (base->type->is(TypeKind::Scalar)) {
        return splat(base, lanes.size());
    }
    if (lanes.size() == 1) {
        return part(base, lanes[0]);
    }
    if (base->is(ExprKind::Swizzle)) {
        Lanes composed;
        for (uint32_t position = 0; position < lanes.size(); ++position) {
            composed.push_back(base->lanes()[lanes[position]]);
        }
        return swizzle(base->operands[0], composed);
    }
    if (lanes == Lanes::run(0, base->type->count)) {
        return base;
    }

    const Type* type = types.vector(base->type->scalar, lanes.size());
    if (base->is(ExprKind::Constant)) {
        ExprList operands = {base, base};
        for (uint32_t position = 0; position < lanes.size(); ++position) {
            operands.push_back(literal(lanes[position]));
        }
        return operation(Op::Shuffle, type, operands);
    }
    Expr* expr = make(ExprKind::Swizzle, type, {base}, lanes.packed());
    expr->precision = base->precision;
    return expr;
}

Expr* TreeBuilder::dereference(Expr* reference) {
    return pinned(make(ExprKind::Dereference, reference->type->element, {reference}));
}

Expr* TreeBuilder::address_of(Expr* place) {
    require_memory(place);
    return make(ExprKind::AddressOf, place->type, {place});
}

Expr* TreeBuilder::part(Expr* base, uint32_t index) {
    if (base->type->is(TypeKind::Scalar) || base->is_error()) {
        return base;
    }
    return base->type->is(TypeKind::Struct) ? member(base, index) : this->index(base, i32(static_cast<int32_t>(index)));
}

Expr* TreeBuilder::operation(Instruction instruction, const Type* type, Exprs operands) {
    const bool may_fold = operands.empty() || operands.front()->is(ExprKind::Constant);
    Expr* expr = may_fold ? fold(instruction, type, operands) : nullptr;
    if (expr == nullptr) {
        expr = make(ExprKind::Operation, type, operands, instruction.generic);
        expr->op = instruction.op;
        if (traits_of(*expr).has(context_traits | ir::Trait::MayTrap)) {
            pinned(expr);
        }
    }

    if (has_precision(type)) {
        expr->precision = inherits_precision(instruction.op) ? Precision::None : Precision::High;
        for (const Expr* operand : operands) {
            expr->precision = std::max(expr->precision, operand->precision);
        }
    }
    return expr;
}

Expr* TreeBuilder::extended(std::string_view set, uint32_t number, const Type* type, Exprs operands) {
    ExprList all = {constant(types.string(), module.string(set)), literal(number)};
    all.append(operands);
    return operation(Op::Extended, type, all);
}

bool TreeBuilder::is_unfoldable(const Type* type) const {
    return type->is(TypeKind::Generic) || type->is(TypeKind::Reference) ||
           (type->is_numeric() && module.storage_only.has(type->scalar));
}

Expr* TreeBuilder::fold(Instruction instruction, const Type* type, Exprs operands) {
    const auto is_constant = [](const Expr* operand) { return operand->is(ExprKind::Constant); };
    if (!std::ranges::all_of(operands, is_constant) || type->is(TypeKind::Void) || is_unfoldable(type)) {
        return nullptr;
    }

    ir::ValueList defaults;
    bool is_specialized = false;
    for (const Expr* operand : operands) {
        defaults.push_back(default_of(operand->value()));
        is_specialized = is_specialized || defaults.back() != operand->value();
    }
    if (is_specialized && !can_be_specialized(instruction.op)) {
        return nullptr;
    }

    const ir::TypeId lowered = lowered_types.of(type);
    const ir::ValueId folded = ir::fold(module, instruction.op, lowered, defaults);
    if (!folded) {
        return nullptr;
    }
    if (!is_specialized) {
        return constant(type, folded);
    }

    ir::ValueList values;
    for (const Expr* operand : operands) {
        values.push_back(operand->value());
    }

    // A part of a composite of specialization constants is that part, which may well be a plain constant.
    if (instruction.op == Op::Extract && module[values[0]].op == Op::Construct) {
        return constant(type, module.operand(values[0], module.word_of(values[1])));
    }
    const ir::ValueId value = module.spec_operation(instruction.op, lowered, values);
    defaults_[value] = folded;
    return constant(type, value);
}

Expr* TreeBuilder::construct(const Type* type, Exprs parts) {
    const auto is_constant = [](const Expr* part) { return part->is(ExprKind::Constant); };
    if (!type->is(TypeKind::Vector) || parts.size() == type->count || !std::ranges::all_of(parts, is_constant)) {
        return operation(Op::Construct, type, parts);
    }

    // A specialization composite takes one operand for each component.
    ExprList components;
    for (Expr* whole : parts) {
        for (uint32_t index = 0; index < whole->type->count; ++index) {
            components.push_back(part(whole, index));
        }
    }
    return operation(Op::Construct, type, components);
}

Expr* TreeBuilder::splat(Expr* scalar, uint32_t count) {
    if (count == 1 || scalar->is_error()) {
        return scalar;
    }
    Steps steps(*this);
    const ExprList components(count, steps.value(scalar));
    return steps.finish(construct(types.vector(scalar->type->scalar, count), components));
}

Expr* TreeBuilder::spread(Expr* scalar, const Type* shape) {
    // Replication is a device feature of its own, so it is kept for the lengths that cannot be spelt out.
    constexpr uint32_t max_spelt_components = 1024;
    if (!shape->is_long_vector() || scalar->is_error()) {
        return splat(scalar, shape->count);
    }
    const Type* type = types.with_scalar(shape, scalar->type->scalar);
    if (!module.is_constant(type->length) || type->count > max_spelt_components) {
        return operation(spv::Op::CompositeConstructReplicateEXT, type, {scalar});
    }
    Steps steps(*this);
    const ExprList components(type->count, steps.value(scalar));
    return steps.finish(construct(type, components));
}

Expr* TreeBuilder::assign(Expr* place, Expr* value) {
    require_memory(place);
    Expr* expr = pinned(make(ExprKind::Assign, value->type, {place, value}));
    expr->precision = place->precision;
    return expr;
}

Expr* TreeBuilder::conditional(Expr* condition, Expr* if_true, Expr* if_false) {
    const Type* type = if_true->type;
    if (is_known(condition) && if_true->is(ExprKind::Constant) && if_false->is(ExprKind::Constant)) {
        return module[condition->value()].bits != 0 ? if_true : if_false;
    }
    if (type->is_scalar_or_vector() && uint32_t{if_true->cost} + if_false->cost <= max_speculated_cost &&
        !module.storage_only.has(type->scalar)) {
        // Before SPIR-V 1.4 a specialization expression cannot select vectors by one bool.
        const bool needs_splat = condition->is(ExprKind::Constant);
        return operation(Op::Select, type,
                         {needs_splat ? splat(condition, type->count) : condition, if_true, if_false});
    }
    Expr* expr = pinned(make(ExprKind::Conditional, type, {condition, if_true, if_false}));
    expr->precision = std::max(if_true->precision, if_false->precision);
    return expr;
}

Expr* TreeBuilder::short_circuit(Op op, Expr* left, Expr* right) {
    if (right->cost <= max_speculated_cost) {
        return operation(op, left->type, {left, right});
    }

    // `(a && b) && c` is `a && (b && c)`. A chain that has grown deep goes on in its last link, and so stays in bounds.
    const bool is_and = op == Op::And;
    if (left->is(ExprKind::Conditional) && left->depth >= max_expression_depth / 4) {
        Expr* last = left->operands[is_and ? 1 : 2];
        const Expr* otherwise = left->operands[is_and ? 2 : 1];
        const bool is_same_chain = is_known(otherwise) && (module[otherwise->value()].bits == 0) == is_and;
        if (is_same_chain && last->depth + 2U < max_expression_depth / 4) {
            right = short_circuit(op, last, right);
            left = left->operands[0];
        }
    }
    return is_and ? conditional(left, right, boolean(false)) : conditional(left, boolean(true), right);
}

Expr* TreeBuilder::sequence(Exprs steps) {
    Expr* expr = make(ExprKind::Sequence, steps.back()->type, steps);
    expr->precision = steps.back()->precision;
    return expr;
}

Expr* TreeBuilder::as_value(Expr* expr) {
    return expr->is(ExprKind::Variable) || expr->has_base() ? sequence({expr}) : expr;
}

Expr* TreeBuilder::call(Function* callee, Exprs arguments) {
    const auto is_copied = [](const Variable* parameter) {
        return parameter->passing != Passing::In && !parameter->type->holds.has(Holds::Opaque);
    };
    const bool has_copies = std::ranges::any_of(callee->parameters, is_copied);

    Steps steps(*this);
    ExprList passed;
    ExprList copies_out;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const Variable* parameter = callee->parameters[index];
        Expr* argument = arguments[index];
        if (is_copied(parameter)) {
            Expr* target = steps.place(argument);
            Expr* copy = steps.place(scratch(parameter->type));
            if (parameter->passing == Passing::InOut) {
                steps.run(assign(copy, convert(target, parameter->type)));
            }
            copies_out.push_back(assign(target, convert(copy, argument->type)));
            passed.push_back(address_of(copy));
        } else if (parameter->is_passed_by_pointer()) {
            passed.push_back(address_of(has_copies ? steps.place(argument) : argument));
        } else {
            passed.push_back(has_copies ? steps.value(argument) : argument);
        }
    }

    Expr* result = call_with(callee, passed);
    if (has_copies) {
        result = steps.value(result);
        for (Expr* copy_out : copies_out) {
            steps.run(copy_out);
        }
    }
    return steps.finish(result);
}

Expr* TreeBuilder::call_with(Function* callee, Exprs passed) {
    Expr* result = pinned(make(ExprKind::Call, callee->result, passed));
    result->function = callee;
    result->precision = callee->precision;
    result->is_non_uniform = callee->is_non_uniform;
    return result;
}

Expr* TreeBuilder::non_uniform(Expr* value) {
    if (value->is(ExprKind::Constant)) {
        return value;
    }

    // A resource must stay a place, and so must whatever might hold one.
    const bool is_number = value->type->is_scalar_or_vector();
    Expr* marked = is_number ? make(ExprKind::NonUniform, value->type, {value}) : copy(value);
    marked->precision = value->precision;
    marked->is_non_uniform = true;
    return marked;
}

Expr* Steps::value(Expr* expr) {
    const bool is_bound_value = expr->is(ExprKind::Bound) && !is_bound_place(expr);
    return expr->is(ExprKind::Constant) || is_bound_value ? expr : bind(ExprKind::BindValue, expr);
}

Expr* Steps::bind(ExprKind kind, Expr* expr) {
    if (expr->is_error()) {
        return expr;
    }
    const uint32_t slot = tree_.next_slot_++;
    Expr* binding = tree_.make(kind, expr->type, {expr}, slot);
    steps_.push_back(binding);

    Expr* bound = tree_.make_leaf(ExprKind::Bound, expr->type, slot);
    bound->precision = expr->precision;
    bound->is_non_uniform = expr->is_non_uniform;
    if (kind == ExprKind::BindPlace) {
        // Lowering ignores this operand. It lets questions about the place reach the original.
        bound->operands = binding->operands;
    }
    return bound;
}

Expr* Steps::finish(Expr* result) {
    if (steps_.empty()) {
        return result;
    }
    steps_.push_back(result);
    return tree_.sequence(steps_);
}

Variable* root_variable(const Expr* expr) {
    while (expr->has_base() || is_bound_place(expr)) {
        expr = expr->operands[0];
    }
    return expr->is(ExprKind::Variable) ? expr->variable : nullptr;
}

bool TreeBuilder::is_derived_constant(const Expr* expr) const {
    const auto needs_run_time = [&](const Expr* constant) {
        return defaults_.get(constant->value()) || is_unfoldable(expr->type);
    };
    bool is_specialized = false;
    SmallVector<const Expr*> pending = {expr};
    while (!pending.empty()) {
        const Expr* next = pending.back();
        pending.pop_back();
        const bool is_derived =
            next->is(ExprKind::Variable) && next->variable->flags.has(VariableFlag::DerivedConstant);
        if ((next->is(ExprKind::Variable) && !is_derived) || next->is(ExprKind::Call) || next->is(ExprKind::Assign) ||
            (next->is(ExprKind::Operation) && traits_of(*next).has(context_traits))) {
            return false;
        }
        is_specialized = is_specialized || is_derived || (next->is(ExprKind::Constant) && needs_run_time(next));
        for (const Expr* operand : next->operands) {
            pending.push_back(operand);
        }
    }
    return is_specialized;
}

MemoryQualifiers memory_qualifiers(const Expr* place) {
    MemoryQualifiers memory;
    for (; place->has_base() || is_bound_place(place); place = place->operands[0]) {
        if (place->is(ExprKind::Member)) {
            memory |= place->operands[0]->type->record->fields[place->detail].memory;
        }
    }
    if (place->is(ExprKind::Dereference)) {
        return memory | (memory_qualifiers(place->operands[0]) & passed_to_referent);
    }
    return place->is(ExprKind::Variable) ? memory | place->variable->memory : memory;
}

}  // namespace sheen::front
