// Makes expressions for a checker, which has already decided that they are legal. Whatever has constant operands is
// folded as it is made, so a built-in call or a constructor is a constant expression without code of its own.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "front/common/lower/type_lowering.h"
#include "front/common/tree.h"
#include "support/diagnostics.h"

namespace sheen::front {

using ExprList = SmallVector<Expr*>;

/// A view of expressions for use as a parameter: it also takes a braced list.
class Exprs : public std::span<Expr* const> {
public:
    using std::span<Expr* const>::span;

    Exprs(std::span<Expr* const> exprs) : std::span<Expr* const>(exprs) {}
    Exprs(std::initializer_list<Expr*> exprs) : std::span<Expr* const>(exprs.begin(), exprs.size()) {}
};

/// A core opcode, or a SPIR-V opcode in the long tail.
struct Instruction {
    constexpr Instruction() = default;
    constexpr Instruction(ir::Op core) : op(core) {}
    constexpr Instruction(spv::Op opcode) : op(ir::Op::Generic), generic(static_cast<uint16_t>(opcode)) {}

    ir::Op op = ir::Op::Replaced;
    uint16_t generic = 0;
};

/// The instruction that does one thing, for each class of scalar.
struct ByScalar {
    constexpr ByScalar() = default;
    constexpr ByScalar(ir::Op any) : ByScalar(any, any, any, any) {}
    constexpr ByScalar(spv::Op any) : ByScalar(any, any, any, any) {}
    constexpr ByScalar(Instruction floats, Instruction with_sign, Instruction without_sign, Instruction bools = {})
        : by_class_{bools, with_sign, without_sign, floats} {}

    Instruction operator[](Scalar scalar) const {
        return by_class_[static_cast<size_t>(ir::info(scalar).scalar_class)];
    }

private:
    std::array<Instruction, 4> by_class_;
};

inline constexpr ByScalar equal_to(ir::Op::FEq, ir::Op::IEq, ir::Op::IEq, ir::Op::BEq);
inline constexpr ByScalar not_equal_to(ir::Op::FUNe, ir::Op::INe, ir::Op::INe, ir::Op::BNe);
inline constexpr ByScalar less_than(ir::Op::FLt, ir::Op::SLt, ir::Op::ULt);
inline constexpr ByScalar less_or_equal(ir::Op::FLe, ir::Op::SLe, ir::Op::ULe);

class TreeBuilder {
public:
    TreeBuilder(ir::Module& target, const SymbolTable& symbols, Diagnostics& diagnostics)
        : module(target), lowered_types(target, symbols), diagnostics_(diagnostics) {}

    ir::Module& module;
    Types types;
    TypeLowering lowered_types;
    Arena arena;
    SourceLoc loc;  ///< Given to each new expression.

    Expr* error();

    /// An expression of type `void` that does nothing.
    Expr* nothing() { return constant(types.void_type(), {}); }

    // Constants.

    Expr* constant(const Type* type, ir::ValueId value);
    Expr* number(const Type* type, double number);
    Expr* i32(int32_t number) { return constant(types.scalar(Scalar::I32), module.i32(number)); }
    Expr* u32(uint32_t number) { return constant(types.scalar(Scalar::U32), module.u32(number)); }
    Expr* boolean(bool truth) { return constant(types.boolean(), module.boolean(truth)); }
    Expr* literal(uint32_t word) { return constant(types.void_type(), module.literal(word)); }
    Expr* default_scope() { return make(ExprKind::DefaultScope, types.scalar(Scalar::U32)); }
    Expr* function_name(Function* function);

    ir::ValueId add_spec_constant(ir::ValueId default_value);

    /// Whether its value is known now, which that of a specialization expression is not.
    bool is_known(const Expr* expr) const { return expr->is(ExprKind::Constant) && module.is_constant(expr->value()); }

    /// The number that an integer scalar constant holds; for a specialization expression, the one it holds by default.
    /// A 64-bit unsigned number saturates.
    std::optional<int64_t> integer_value(const Expr* expr) const;

    /// Whether it is a constant expression in all but name: one that SPIR-V has no constant for, such as floating-point
    /// arithmetic on specialization constants, and which is therefore computed at run time.
    bool is_derived_constant(const Expr* expr) const;

    uint64_t default_bits(ir::ValueId scalar) const { return module[default_of(scalar)].bits; }

    /// The literal with the bits of a known scalar of at most 32 bits. Null for anything else.
    Expr* as_literal(const Expr* expr);

    // Places and parts.

    Expr* variable(Variable* variable);
    Expr* scratch(const Type* type) { return make(ExprKind::Scratch, type); }
    Expr* member(Expr* base, uint32_t field);
    Expr* index(Expr* base, Expr* index);
    Expr* swizzle(Expr* base, Lanes lanes);
    Expr* dereference(Expr* reference);
    Expr* address_of(Expr* place);

    /// One member, element, column or component. A scalar is its own only part.
    Expr* part(Expr* base, uint32_t index);

    // Computations.

    Expr* operation(Instruction instruction, const Type* type, Exprs operands);
    Expr* extended(std::string_view set, uint32_t number, const Type* type, Exprs operands);
    Expr* construct(const Type* type, Exprs parts);
    Expr* splat(Expr* scalar, uint32_t count);

    /// Repeats a scalar as often as `shape`, a scalar or any vector, has components.
    Expr* spread(Expr* scalar, const Type* shape);

    /// `operation` must be in the long tail, where no pass will merge it with one that lacks the decoration.
    Expr* decorated(Expr* operation, spv::Decoration kind) {
        return make(ExprKind::Decorated, operation->type, {operation}, spv::word(kind));
    }

    /// Converts each component of a numeric value.
    Expr* convert(Expr* value, Scalar scalar);

    /// Converts to a type of the same shape, which may be a cooperative matrix.
    Expr* convert(Expr* value, const Type* type);

    /// Applies an operation to matching components. A scalar stands for as many as are needed.
    Expr* componentwise(ByScalar instructions, Exprs operands);

    /// The product of linear algebra, for operands of one scalar type whose shapes fit.
    Expr* multiply(Expr* left, Expr* right);

    /// Compares scalars or matching components. With `mirrored`, `less_than` means greater than.
    Expr* compare(ByScalar instructions, Expr* left, Expr* right, bool mirrored = false);

    /// One bool for `==`, or for `!=`, on whole values of any type that can be compared.
    Expr* equality(Expr* left, Expr* right, bool is_equal);

    // Effects and order.

    Expr* assign(Expr* place, Expr* value);
    Expr* conditional(Expr* condition, Expr* if_true, Expr* if_false);
    Expr* logical_and(Expr* left, Expr* right) { return short_circuit(ir::Op::And, left, right); }
    Expr* logical_or(Expr* left, Expr* right) { return short_circuit(ir::Op::Or, left, right); }
    Expr* sequence(Exprs steps);

    /// Evaluates the arguments from left to right, with copies in and out and their conversions. An `in` argument must
    /// already have its parameter's type.
    Expr* call(Function* callee, Exprs arguments);

    /// A call whose arguments are already what the parameters take: values, or the addresses of copies.
    Expr* call_with(Function* callee, Exprs passed);

    /// The same value or resource, marked as non-uniform wherever it flows.
    Expr* non_uniform(Expr* value);

    const Stmt* statement(const Expr* expr) { return arena.make(ExprStmt{{StmtKind::Expression, expr->loc}, expr}); }

    /// The same value, for a caller that is about to change what the expression says of itself.
    Expr* copy(const Expr* expr) { return arena.make(*expr); }

    /// The same value, which can no longer be assigned to.
    Expr* as_value(Expr* expr);

    /// Slots are reused from one statement to the next.
    void begin_statement() { next_slot_ = 0; }

private:
    friend class Steps;

    Expr* make(ExprKind kind, const Type* type, Exprs operands = {}, uint32_t detail = 0);
    Expr* make_leaf(ExprKind kind, const Type* type, uint32_t detail = 0);
    Expr* fold(Instruction instruction, const Type* type, Exprs operands);
    bool is_unfoldable(const Type* type) const;
    ir::ValueId default_of(ir::ValueId value) const;
    Expr* convert_integer(Expr* value, const Type* type);
    Expr* short_circuit(ir::Op op, Expr* left, Expr* right);

    Diagnostics& diagnostics_;
    SideTable<ir::ValueId, ir::ValueId> defaults_;  ///< What each specialization expression is if nothing is set.
    uint32_t next_slot_ = 0;
};

/// Builds one expression from several steps that run in order, so that operands are evaluated once each.
class Steps {
public:
    explicit Steps(TreeBuilder& tree) : tree_(tree) {}

    /// Evaluates `expr` at this point, and gives an expression for that value which may be used any number of times.
    Expr* value(Expr* expr);

    /// The same for a place: its indices are evaluated now, and its contents whenever it is used.
    Expr* place(Expr* expr) { return bind(ExprKind::BindPlace, expr); }

    void run(Expr* expr) { steps_.push_back(expr); }

    Expr* finish(Expr* result);

private:
    Expr* bind(ExprKind kind, Expr* expr);

    TreeBuilder& tree_;
    ExprList steps_;
};

/// The variable that a place is part of; null if it lies behind a reference or is no place at all.
Variable* root_variable(const Expr* expr);

/// Those of the variable and of every member on the way to a place.
MemoryQualifiers memory_qualifiers(const Expr* place);

}  // namespace sheen::front
