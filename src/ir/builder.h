// Makes instructions at a cursor. It works out result types where the operands settle them, and never optimises.
#pragma once

#include <span>

#include "ir/cursor.h"
#include "ir/module.h"

namespace sheen::ir {

class Builder {
public:
    explicit Builder(Module& target, Cursor place = {}) : module(target), cursor(place) {}

    Module& module;
    Cursor cursor;    ///< Moves past each new instruction.
    SourceLoc loc;    ///< Given to each new instruction,
    InstFlags flags;  ///< and so are these.

    ValueId emit(Op op, TypeId type, Values operands, uint32_t detail = 0);

    ValueId generic(spv::Op opcode, TypeId type, Values operands) {
        return emit(Op::Generic, type, operands, spv::word(opcode));
    }

    /// For an operation whose result has the type of its first operand.
    ValueId unary(Op op, ValueId operand) { return emit(op, module[operand].type, {operand}); }
    ValueId binary(Op op, ValueId left, ValueId right) { return emit(op, module[left].type, {left, right}); }

    ValueId compare(Op op, ValueId left, ValueId right);
    ValueId select(ValueId condition, ValueId if_true, ValueId if_false);

    // Composites.

    ValueId construct(TypeId type, Values parts) { return emit(Op::Construct, type, parts); }
    ValueId extract(ValueId composite, std::span<const uint32_t> path);
    ValueId extract(ValueId composite, uint32_t index) { return extract(composite, {&index, 1}); }
    ValueId insert(ValueId part, ValueId composite, std::span<const uint32_t> path);
    ValueId insert(ValueId part, ValueId composite, uint32_t index) { return insert(part, composite, {&index, 1}); }

    /// Lanes count through `first` and on into `second`.
    ValueId shuffle(ValueId first, ValueId second, std::span<const uint32_t> lanes);

    // Memory.

    /// A local variable. It is visible like any value, and holds nothing defined each time control passes here.
    ValueId variable(TypeId type) {
        return emit(Op::Variable, module.types.pointer(spv::StorageClass::Function, type), {});
    }

    ValueId access(ValueId base, Values indices);
    ValueId load(ValueId pointer) { return emit(Op::Load, module.type_of(pointer).element, {pointer}); }
    ValueId store(ValueId pointer, ValueId value) { return emit(Op::Store, {}, {pointer, value}); }
    ValueId call(ValueId function, Values arguments);

    // Control flow. A new construct has empty regions, and the cursor moves past it, not into it.

    ValueId block(std::span<const TypeId> result_types = {});
    ValueId if_else(ValueId condition, std::span<const TypeId> result_types = {});
    ValueId loop(Values initial_values = {}, std::span<const TypeId> result_types = {});

    /// A switch starts without cases.
    ValueId switch_on(ValueId selector, std::span<const TypeId> result_types = {});
    RegionId add_case(ValueId switch_inst, std::span<const uint64_t> values, bool is_default);

    /// An exit, or a return if `target` is a function.
    ValueId exit(ValueId target, Values arguments = {});
    ValueId repeat(ValueId loop, Values arguments = {}) { return emit(Op::Repeat, {}, arguments, loop.index()); }

    ValueId fallthrough(ValueId switch_inst, Values arguments = {}) {
        return emit(Op::Fallthrough, {}, arguments, switch_inst.index());
    }

    ValueId unreachable() { return emit(Op::Unreachable, {}, {}); }

    /// Whether the cursor is just past a terminator, where nothing more may go.
    bool is_terminated() const { return module[cursor.previous(module)].is(Trait::Terminator); }

private:
    ValueId emit_construct(Op op, Values operands, size_t region_count, std::span<const TypeId> result_types);
    ValueId emit_with_literals(Op op, TypeId type, Values values, std::span<const uint32_t> words);
};

}  // namespace sheen::ir
