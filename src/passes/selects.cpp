// Turns small ifs into selects.
//
//     %r = if %c {                          %n = fneg %x
//         exit (fneg %x)              =>    %r = select %c, %n, %x
//     } else {
//         exit %x
//     }
//
// Both branches then always run, so all in them must be safe to run when the program would not have: no effects,
// nothing convergent, no division by what may be zero, and no load that may be out of bounds, see a different value or
// read a buffer that has not been read before. Inner ifs go first, so a nest of small ones goes as a whole. The
// attributes `flatten` and `dont_flatten` are honoured.
//
// It costs one walk: only a bounded number of instructions is ever moved.

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/speculation.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"
#include "support/compiler.h"

namespace sheen::passes {
namespace {

using namespace ir;

class SelectMaker {
public:
    explicit SelectMaker(Module& module) : module_(module), contents_(module), read_(module) {}

    void visit(RegionId region) {
        read_.scope.enter(region);
        for (const ValueId inst : Instructions(module_, region)) {
            if (!module_[inst].is(Trait::HasRegions)) {
                read_.note(inst);
                continue;
            }
            for (const RegionId nested : module_.regions(inst)) {
                visit(nested);
            }
            if (module_[inst].op == Op::If && excess_over_selects(module_, contents_, inst, read_) == 0U) {
                flatten(inst);
            }
        }
        read_.scope.leave(region);
    }

private:
    SHEEN_NOINLINE void flatten(ValueId branch) {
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
    BuffersRead read_;
};

}  // namespace

void make_selects(Module& module, const Options& /*options*/) {
    if (!module.may_hold(Op::If)) {
        return;
    }
    SelectMaker maker(module);
    for (const ValueId function : module.functions) {
        maker.visit(module.body(function));
    }
}

}  // namespace sheen::passes
