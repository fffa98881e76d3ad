#include "ir/edit.h"

#include <gtest/gtest.h>

#include "ir/builder.h"
#include "ir/walk.h"
#include "text_fixture.h"

namespace sheen::ir {
namespace {

/// Edits the body of `function %f(%x: i32, %c: bool) -> i32`. Bodies are written on one line, with `;` for a line's
/// end.
class Edit : public testing::Test {
protected:
    void read(std::string body) {
        std::ranges::replace(body, ';', '\n');
        parsed_.emplace("sheen_ir 1\nfunction %f(%x: i32, %c: bool) -> i32 {\n" + body + "\n}\n");
        ASSERT_EQ(parsed_->errors(), "");
    }

    Module& module() { return parsed_->module; }
    ValueId function() { return module().functions[0]; }
    RegionId body() { return module().body(function()); }

    ValueId named(std::string_view name) {
        for (uint32_t index = 1; index < module().value_count(); ++index) {
            if (module().name_of(ValueId(index)) == name) {
                return ValueId(index);
            }
        }
        ADD_FAILURE() << "nothing is named " << name;
        return {};
    }

    /// The instruction with this opcode that has `skipped` more of them before it.
    ValueId find(Op op, size_t skipped = 0) {
        ValueList found;
        walk(module(), body(), [&](ValueId value) {
            if (module()[value].op == op) {
                found.push_back(value);
            }
        });
        return found[skipped];
    }

    ValueId negation() { return module().create(Op::INeg, module()[named("x")].type, {named("x")}); }

    /// The body as it is now, which must be valid.
    std::string result() {
        EXPECT_EQ(parsed_->errors(), "");
        const std::string text = print_module(module());
        std::string line;
        for (size_t at = text.find("{\n") + 2; text[at] != '}';) {
            const size_t start = text.find_first_not_of(' ', at);
            const size_t end = text.find('\n', start);
            line += line.empty() ? "" : line.back() == '{' || text[start] == '}' ? " " : "; ";
            line += text.substr(start, end - start);
            at = end + 1;
        }
        return line;
    }

private:
    std::optional<Parsed> parsed_;
};

TEST_F(Edit, CursorsKnowTheirNeighbours) {
    read("%a: i32 = bit_not %x; return %a");
    const ValueId first = named("a");
    const ValueId last = find(Op::Return);
    const auto expect_between = [&](Cursor cursor, ValueId previous, ValueId next) {
        EXPECT_EQ(cursor.region(module()), body());
        EXPECT_EQ(cursor.previous(module()), previous);
        EXPECT_EQ(cursor.next(module()), next);
    };
    expect_between(Cursor::start(body()), {}, first);
    expect_between(Cursor::before(first), {}, first);
    expect_between(Cursor::after(first), first, last);
    expect_between(Cursor::before(last), first, last);
    expect_between(Cursor::after(last), last, {});
    expect_between(Cursor::end(body()), last, {});
}

TEST_F(Edit, InsertingThroughAnyCursorKeepsTheOrder) {
    for (int kind = 0; kind < 3; ++kind) {
        read("block { exit }; return %x");
        const ValueId block = find(Op::Block);
        Cursor cursor = std::array{Cursor::start(body()), Cursor::before(block), Cursor::after(block)}[kind];
        const ValueId first = negation();
        cursor = insert(module(), first, cursor);
        insert(module(), module().create(Op::BitNot, module()[first].type, {first}), cursor);
        EXPECT_EQ(result(), kind < 2 ? "%1: i32 = ineg %x; %2: i32 = bit_not %1; block { exit }; return %x"
                                     : "block { exit }; %1: i32 = ineg %x; %2: i32 = bit_not %1; return %x");
    }
}

TEST_F(Edit, AnEmptyRegionGivesEmptyFragmentsAndCanBeFilled) {
    read("return %x");
    extract_all(module(), body());
    ValueMap map;
    EXPECT_TRUE(extract_all(module(), body()).empty());
    EXPECT_TRUE(clone(module(), Cursor::start(body()), Cursor::end(body()), map).empty());

    Builder builder(module(), extract_all(module(), body()).reinsert(Cursor::end(body())));
    builder.exit(function(), {builder.unary(Op::INeg, named("x"))});
    EXPECT_EQ(result(), "%1: i32 = ineg %x; return %1");
}

TEST_F(Edit, NothingLiesBetweenTwoNamesOfOnePlace) {
    read("%a: i32 = bit_not %x; return %a");
    EXPECT_TRUE(extract(module(), Cursor::after(named("a")), Cursor::before(find(Op::Return))).empty());
    EXPECT_EQ(result(), "%a: i32 = bit_not %x; return %a");
}

TEST_F(Edit, AMovedConstructKeepsItsResultsAndExits) {
    read(
        "%r: i32 = block ^b { %s: i32 = if %c { exit ^b 1 } else { exit 2 }; block { exit ^b %s }; unreachable }; "
        "return %r");
    const ValueId choice = find(Op::If);
    const RegionId inner = module().body(find(Op::Block, 1));
    extract(module(), Cursor::before(choice), Cursor::after(choice)).reinsert(Cursor::start(inner));
    EXPECT_EQ(result(),
              "%r: i32 = block ^1 { block { %s: i32 = if %c { exit ^1 1 } else { exit 2 }; exit ^1 %s }; unreachable "
              "}; return %r");
}

TEST_F(Edit, AFragmentThatEndsInAJumpCutsOffWhatFollows) {
    read("if %c { %a: i32 = ineg %x; return %a }; %b: i32 = bit_not %x; return %b");
    const ValueId choice = find(Op::If);
    const Cursor past = extract_all(module(), module().regions(choice)[0]).reinsert(Cursor::before(choice));
    EXPECT_FALSE(past.next(module()));
    EXPECT_EQ(result(), "%a: i32 = ineg %x; return %a");
}

TEST_F(Edit, UsesOfADroppedFragmentBecomeUndef) {
    read("%a: i32 = ineg %x; %r: i32 = block { exit %a }; %b: i32 = iadd %a, %r; return %b");
    extract(module(), Cursor::start(body()), Cursor::before(named("b")));
    EXPECT_EQ(result(), "%b: i32 = iadd undef(i32), undef(i32); return %b");
}

TEST_F(Edit, AMovedFromFragmentDeletesNothing) {
    read("%a: i32 = ineg %x; return %a");
    std::optional<Fragment> first(extract_all(module(), body()));
    Fragment second(std::move(*first));
    first.reset();
    std::move(second).reinsert(Cursor::start(body()));
    EXPECT_EQ(result(), "%a: i32 = ineg %x; return %a");
}

TEST_F(Edit, ErasingAConstructForgetsTheJumpsInIt) {
    read("%r: i32 = block ^b { %s: i32 = if %c { exit ^b 1 } else { exit 2 }; exit %s }; return %r");
    EXPECT_EQ(module().jumps_to(find(Op::Block)).size(), 2U);
    erase(module(), find(Op::If));
    EXPECT_EQ(module().jumps_to(find(Op::Block)).size(), 1U);
    EXPECT_EQ(result(), "%r: i32 = block { exit undef(i32) }; return %r");
}

TEST_F(Edit, ReplacementsChain) {
    read("%a: i32 = ineg %x; %b: i32 = ineg %a; %d: i32 = ineg %b; return %d");
    replace(module(), named("d"), named("b"));
    replace(module(), named("b"), named("a"));
    EXPECT_EQ(module().resolve(named("d")), named("a"));
    EXPECT_EQ(result(), "%a: i32 = ineg %x; return %a");
}

TEST_F(Edit, ACloneJumpsToItsOwnConstructsAndToTheSameOuterOnes) {
    read(
        "block ^b { loop ^l (%i: i32 = %x) [hints Unroll] { switch %i { case 1 { exit ^b }; default { exit ^l } }; "
        "repeat %i }; exit }; return 0");
    const ValueId loop = find(Op::Loop);
    ValueMap map;
    map.set(named("x"), module().i32(5));
    clone(module(), Cursor::before(loop), Cursor::after(loop), map).reinsert(Cursor::after(loop));
    EXPECT_EQ(map(loop), find(Op::Loop, 1));
    EXPECT_EQ(result(),
              "block ^1 { loop ^2 (%i: i32 = %x) [hints Unroll] { switch %i { case 1 { exit ^1 }; default { exit ^2 } "
              "}; repeat %i }; "
              "loop ^3 (%i.1: i32 = 5) [hints Unroll] { switch %i.1 { case 1 { exit ^1 }; default { exit ^3 } }; "
              "repeat %i.1 }; exit }; return 0");
    map.clear();
    EXPECT_EQ(map(loop), loop);
}

TEST_F(Edit, CloningAFunctionIntoABlockTurnsReturnsIntoExits) {
    read("%a: i32 = ineg %x [relaxed]; if %c { return 1 }; return %a");
    const TypeId type = module()[function()].type;
    Builder builder(module(), Cursor::start(body()));
    const ValueId block = builder.block({&type, 1});

    ValueMap map;
    map.set(function(), block);
    clone(module(), Cursor::after(block), Cursor::end(body()), map).reinsert(Cursor::end(module().body(block)));
    builder.exit(function(), module().results(block));
    EXPECT_EQ(result(), "%1: i32 = block ^1 { %a: i32 = ineg %x [relaxed]; if %c { exit ^1 1 }; exit %a }; return %1");
}

TEST_F(Edit, RetargetingSwitchesBetweenExitAndReturn) {
    read("%r: i32 = block { if %c { return 1 }; exit 2 }; return %r");
    const ValueId block = find(Op::Block);
    const ValueId early = find(Op::Return);
    retarget(module(), module()[module().body(block)].last, function());
    retarget(module(), early, block);
    retarget(module(), early, function());
    retarget(module(), early, block);
    EXPECT_EQ(module().jumps_to(block).size(), 1U);
    EXPECT_EQ(result(), "%r: i32 = block ^1 { if %c { exit ^1 1 }; return 2 }; return %r");
}

TEST_F(Edit, NewResultsReachExitsAndNewParametersTheRepeat) {
    read("loop ^l { if %c { exit ^l }; repeat }; return 0");
    const ValueId loop = find(Op::Loop);
    const TypeId type = module().types.scalar(Scalar::F32);
    add_results(module(), loop, {&type, 1});
    add_parameters(module(), module().body(loop), {named("x")});
    EXPECT_EQ(result(),
              "%1: f32 = loop ^1 (%2: i32 = %x) { if %c { exit ^1 undef(f32) }; repeat undef(i32) }; return 0");
}

TEST_F(Edit, OnlyAFallthroughJumpsIntoACase) {
    read("switch %x { case 1 { fallthrough }; case 2 { exit }; default { exit } }; return 0");
    const std::span<const RegionId> cases = module().regions(find(Op::Switch));
    EXPECT_FALSE(jump_into(module(), cases[0]));
    EXPECT_EQ(jump_into(module(), cases[1]), find(Op::Fallthrough));
    EXPECT_FALSE(jump_into(module(), cases[2]));

    add_parameters(module(), cases[1], {named("c")});
    EXPECT_EQ(result(),
              "switch %x { case 1 { fallthrough undef(bool) }; case 2 (%1: bool = %c) { exit }; default { exit } }; "
              "return 0");
}

TEST_F(Edit, DroppingResultsAndParametersDropsTheirArguments) {
    read("%a: i32, %b: i32 = loop ^l (%i: i32 = 1, %j: i32 = 2) { if %c { exit ^l %i, %j }; repeat %i, 4 }; return %b");
    erase(module(), named("a"));
    replace(module(), named("i"), module().i32(1));
    drop_replaced(module(), find(Op::Loop));
    EXPECT_EQ(result(), "%b: i32 = loop ^1 (%j: i32 = 2) { if %c { exit ^1 %j }; repeat 4 }; return %b");
}

TEST_F(Edit, ACollapsedCaseTakesItsInitialValues) {
    read(
        "%r: i32 = switch %x [hints Flatten] { case 1 { fallthrough 3 }; default (%p: i32 = 7) { exit %p } }; return "
        "%r");
    const ValueId construct = find(Op::Switch);
    collapse_to_block(module(), construct, module().regions(construct)[1]);
    EXPECT_EQ(result(), "%r: i32 = block { exit 7 }; return %r");
}

TEST_F(Edit, ABlockDissolvesUnlessItIsExitedEarly) {
    read("%r: i32 = block { %a: i32 = ineg %x; exit %a }; block ^b { if %c { exit ^b }; exit }; return %r");
    EXPECT_FALSE(dissolve_block(module(), find(Op::Block, 1)));
    EXPECT_TRUE(dissolve_block(module(), find(Op::Block)));
    EXPECT_EQ(result(), "%a: i32 = ineg %x; block ^1 { if %c { exit ^1 }; exit }; return %a");
}

TEST_F(Edit, DissolvingABlockThatNothingExitsDeletesWhatFollows) {
    read("%r: i32 = block { return 1 }; %a: i32 = ineg %r; return %a");
    EXPECT_TRUE(dissolve_block(module(), find(Op::Block)));
    EXPECT_EQ(result(), "return 1");
}

}  // namespace
}  // namespace sheen::ir
