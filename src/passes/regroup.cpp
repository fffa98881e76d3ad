// Works out `a * b * v` from the vector's end, which takes 32 multiplications for 4 by 4 matrices, in place of 80.
//
//     %p = matrix_times_matrix %a, %b                      %w = matrix_times_vector %b, %v
//     %r = matrix_times_vector %p, %v [chained]      =>    %r = matrix_times_vector %a, %w
//
// That rounds differently, so it is not done to precise code, nor to a product that the source names or puts in
// parentheses: the front end marks the others `chained`. It runs before any pass that merges or moves values, and asks
// nothing about other uses, so two shaders that spell a position alike round it alike.
//
// It costs a step for each value, in a module that multiplies matrices.

#include "ir/builder.h"
#include "ir/edit.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

bool may_regroup(const Module& module, ValueId product) {
    const Inst& inst = module[product];
    if (!inst.flags.has(Flag::Chained) || inst.flags.has(Flag::Precise)) {
        return false;
    }
    const Inst& first = module[module.operand(product, 0)];
    return first.op == Op::MatrixTimesMatrix && !first.flags.has(Flag::Precise);
}

void regroup(Module& module, ValueId product) {
    Builder builder(module, Cursor::before(product));
    builder.loc = module[product].loc;
    builder.flags = module[product].flags.without(Flag::Chained);
    ValueId vector = module.operand(product, 1);
    const auto apply = [&](ValueId matrix) {
        vector = builder.emit(Op::MatrixTimesVector, module.type_of(matrix).element, {matrix, vector});
    };

    ValueId link = product;
    for (; may_regroup(module, link); link = module.operand(link, 0)) {
        apply(module.operand(module.operand(link, 0), 1));
    }
    apply(module.operand(link, 0));
    replace(module, product, vector);
}

}  // namespace

void regroup_products(Module& module, const Options& options) {
    if (!module.may_hold(Op::MatrixTimesMatrix) || has_strict_floats(module, options)) {
        return;
    }
    for (uint32_t index = 1, count = module.value_count(); index < count; ++index) {
        const ValueId value(index);
        if (module[value].op == Op::MatrixTimesVector && module[value].parent && may_regroup(module, value)) {
            regroup(module, value);
        }
    }
}

}  // namespace sheen::passes
