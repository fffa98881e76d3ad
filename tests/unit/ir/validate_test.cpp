// Faults that a pass can make but text cannot spell. tests/ir/ has the others.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/edit.h"
#include "text_fixture.h"

namespace sheen::ir {
namespace {

using testing::HasSubstr;

class Validate : public testing::Test {
public:
    Parsed parsed{R"(sheen_ir 1
        %g: ptr<Private, i32> = variable
        function %f() {
            %a: i32 = load %g
            %r: i32 = block { exit %a }
            block { exit }
            return
        })"};
    Module& module = parsed.module;
    RegionId body = module.body(module.functions[0]);
    ValueId load = module[body].first;
    ValueId block = module[load].next;
    ValueId other_block = module[block].next;
};

TEST_F(Validate, AcceptsTheUndamagedModule) {
    EXPECT_EQ(parsed.errors(), "");
}

TEST_F(Validate, BrokenBackLink) {
    module[block].previous = {};
    EXPECT_THAT(parsed.errors(), HasSubstr("5: 'block' is not linked properly"));
}

TEST_F(Validate, CyclicList) {
    module[other_block].next = load;
    EXPECT_THAT(parsed.errors(), HasSubstr("4: 'load' is not linked properly"));
}

TEST_F(Validate, WrongParent) {
    module[load].parent = module.body(block);
    EXPECT_THAT(parsed.errors(), HasSubstr("4: 'load' is not linked properly"));
}

TEST_F(Validate, RegionOfAnotherOwner) {
    module[module.body(block)].owner = other_block;
    EXPECT_THAT(parsed.errors(), HasSubstr("5: 'block' has a region that belongs elsewhere"));
}

TEST_F(Validate, TerminatorInTheMiddle) {
    module[load] = {.op = Op::Unreachable, .parent = body, .next = block};
    EXPECT_THAT(parsed.errors(), HasSubstr("5: 'block' follows the terminator"));
}

TEST_F(Validate, JumpFromOutsideItsTarget) {
    retarget(module, module[module.body(other_block)].last, block);
    EXPECT_EQ(parsed.errors(), "6: 'exit' is not inside its target\n");
}

TEST_F(Validate, JumpThatItsTargetHasLost) {
    module.construct(block).jumps.clear();
    EXPECT_EQ(parsed.errors(), "5: 'exit' is missing from the jumps of its target\n");
}

TEST_F(Validate, ResultThatWasErasedButNotDropped) {
    erase(module, module.results(block)[0]);
    EXPECT_THAT(parsed.errors(), HasSubstr("5: 'block' has a result that is void, deleted"));
}

TEST_F(Validate, GlobalThatWasPrunedWhileInUse) {
    module.globals.clear();
    EXPECT_EQ(parsed.errors(), "4: 'load' uses a value that is not in scope\n");
}

TEST_F(Validate, GlobalListedTwice) {
    module.globals.push_back(module.globals[0]);
    EXPECT_THAT(parsed.errors(), HasSubstr("2: 'variable' does not belong in the module's list"));
}

TEST_F(Validate, MissingOperand) {
    module.set_operand(load, 0, {});
    EXPECT_EQ(parsed.errors(), "4: 'load' uses an instruction that was deleted\n");
}

}  // namespace
}  // namespace sheen::ir
