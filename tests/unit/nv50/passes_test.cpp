// The passes after allocation, on instructions whose registers are chosen by hand, and the table of forms.

#include "back/nv50/passes.h"

#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "back/nv50/encoding.h"

namespace sheen::nv50 {
namespace {

using testing::ElementsAre;

Operand r(uint32_t number, Part part = Part::Whole) {
    return {.kind = Operand::Kind::Register, .part = part, .reg = {File::General, number}};
}

Register c(uint32_t number) {
    return {File::Flags, number};
}

Instruction to(const Operand& result, Op op, Operands sources, Settings settings = {}) {
    Instruction inst = make(op, sources, settings);
    inst.results = {result};
    return inst;
}

Instruction constant_in(uint32_t number) {
    return to(r(number), Op::Mov, {Operand::immediate(0x3e99'999a)});
}

Instruction leave_with(Operands live) {
    return make(Op::Exit, live);
}

std::string text_of(const Instruction& inst) {
    const uint64_t code = encode(inst, long_layouts).value();
    const std::array words = {static_cast<uint32_t>(code), static_cast<uint32_t>(code >> 32)};
    return nv50::text_of(decode(words, Stage::Vertex)[0]);
}

/// What is left of the first block, but its last instruction.
std::vector<std::string> after_folding(machine::Function function) {
    constexpr machine::Folding foldings[] = {fold_mad_immediate};
    machine::visit_sites(function, foldings);
    machine::remove_dead_instructions(function);

    std::vector<std::string> lines;
    const std::vector<Instruction>& code = function.blocks[0].instructions;
    std::transform(code.begin(), code.end() - 1, std::back_inserter(lines),
                   [](const Instruction& inst) { return text_of(inst); });
    return lines;
}

/// A constant in $r2, then these, whose results are all needed.
std::vector<std::string> fold(std::vector<Instruction> readers, uint32_t holder = 2) {
    Instruction exit = leave_with({});
    for (const Instruction& reader : readers) {
        machine::for_each_write(reader, [&](Register reg) { exit.sources.push_back(Operand::of(reg)); });
    }
    readers.insert(readers.begin(), constant_in(holder));
    readers.push_back(exit);
    return after_folding({.blocks = {{.instructions = std::move(readers)}}});
}

void expect_blocked(const std::vector<Instruction>& readers) {
    std::vector<std::string> unchanged = {text_of(constant_in(2))};
    for (const Instruction& reader : readers) {
        unchanged.push_back(text_of(reader));
    }
    EXPECT_EQ(fold(readers), unchanged);
}

Instruction mad(uint32_t accumulator, uint32_t factor = 1) {
    return to(r(accumulator), Op::FMad, {r(factor), r(2), r(accumulator)});
}

Instruction integer_mad(Operand first, Operand second) {
    return to(r(9), Op::IMad, {first, second, r(9)});
}

TEST(MadFold, NeedsTheResultInTheAddendsRegister) {
    EXPECT_THAT(fold({mad(9)}), ElementsAre("add f32 $r9 (mul $r1 0x3e99999a) $r9"));
    expect_blocked({to(r(9), Op::FMad, {r(1), r(2), r(8)})});
    expect_blocked({to(memory(Space::Output, 36), Op::FMad, {r(1), r(2), r(9)})});
}

TEST(MadFold, NeedsAllSourcesInRegisters) {
    EXPECT_THAT(fold({mad(9, 0)}), ElementsAre("add f32 $r9 (mul $r0 0x3e99999a) $r9"));
    expect_blocked({to(r(9), Op::FMad, {memory(Space::Attribute, 0), r(2), r(9)})});
    expect_blocked({to(r(9), Op::FMad, {r(2), memory(Space::Constant, 0), r(9)})});
    expect_blocked({to(r(9), Op::FMad, {r(1), r(2), memory(Space::Constant, 36)})});
}

TEST(MadFold, NeedsTheResultBelow64) {
    EXPECT_THAT(fold({mad(63)}), ElementsAre("add f32 $r63 (mul $r1 0x3e99999a) $r63"));
    expect_blocked({mad(64)});
}

TEST(MadFold, NeedsTheMultiplicandBelow64) {
    EXPECT_THAT(fold({mad(9, 63)}), ElementsAre("add f32 $r9 (mul $r63 0x3e99999a) $r9"));
    expect_blocked({mad(9, 64)});

    // Halves are numbered in the same six bits. Where the constant was does not matter.
    EXPECT_THAT(fold({integer_mad(r(31, Part::High), r(2, Part::Low))}),
                ElementsAre("add $r9 (mul u16 $r31h 0x999a) $r9"));
    expect_blocked({integer_mad(r(32, Part::Low), r(2, Part::Low))});
    EXPECT_THAT(fold({to(r(9), Op::FMad, {r(1), r(100), r(9)})}, 100),
                ElementsAre("add f32 $r9 (mul $r1 0x3e99999a) $r9"));
}

TEST(MadFold, NeedsNoPredicateAndNoFlags) {
    EXPECT_EQ(fold({mad(9)}).size(), 1);

    Instruction predicated = mad(9);
    predicated.predicate = predicate_on(c(0), Condition::Less);
    expect_blocked({predicated});

    Instruction flagging = mad(9);
    flagging.flags_result = c(0);
    expect_blocked({flagging});
}

TEST(MadFold, NeedsAnyCarryToComeFromC0) {
    const auto with_carry = [](uint32_t flags) {
        return to(r(9), Op::IMad, {r(1, Part::High), r(2, Part::High), r(9), Operand::of(c(flags))},
                  {{Attribute::Variant, Sum::AddCarry}});
    };
    EXPECT_THAT(fold({with_carry(0)}), ElementsAre("addc $r9 (mul u16 $r1h 0x3e99) $r9 $c0"));
    expect_blocked({with_carry(1)});
}

TEST(MadFold, TakesEitherHalfOfAnInteger) {
    EXPECT_THAT(fold({integer_mad(r(1, Part::Low), r(2, Part::High)), integer_mad(r(1, Part::High), r(2, Part::Low))}),
                ElementsAre("add $r9 (mul u16 $r1l 0x3e99) $r9", "add $r9 (mul u16 $r1h 0x999a) $r9"));
    expect_blocked({integer_mad(r(2, Part::Low), r(2, Part::High))});
}

TEST(MadFold, TakesEitherFactorAndKeepsTheModifiers) {
    EXPECT_THAT(fold({to(r(9), Op::FMad, {negated(r(2)), r(1), negated(r(9))}, {{Attribute::Saturate, true}})}),
                ElementsAre("add sat f32 $r9 neg (mul $r1 0x3e99999a) neg $r9"));
    EXPECT_THAT(fold({integer_mad(r(2, Part::Low), r(1, Part::High))}),
                ElementsAre("add $r9 (mul u16 $r1h 0x999a) $r9"));
    expect_blocked({to(r(2), Op::FMad, {r(1), r(3), r(2)})});
}

TEST(MadFold, DoesNotGrowTheProgram) {
    EXPECT_EQ(fold({mad(7), mad(8)}).size(), 2);
    expect_blocked({mad(7), mad(8), mad(9)});

    // The move would stay for the other reader, and a short form would be lost.
    expect_blocked({mad(9), to(r(8), Op::FAdd, {r(1), r(2)})});
}

TEST(MadFold, NeedsTheConstantToBeAllThatItsReadersSee) {
    Instruction jump = make(Op::Bra);
    jump.target = 1;
    const auto followed_by = [&](const Instruction& exit) {
        return after_folding({.blocks = {{.instructions = {constant_in(2), mad(9), jump}}, {.instructions = {exit}}}});
    };
    EXPECT_EQ(followed_by(leave_with({r(9)})).size(), 1);
    EXPECT_EQ(followed_by(leave_with({r(9), r(2)})).size(), 2);

    Instruction sometimes = to(r(2), Op::Mov, {r(5)});
    sometimes.predicate = predicate_on(c(0), Condition::Less);
    expect_blocked({sometimes, mad(9)});
}

TEST(Pairing, BringsShortFormsTogetherOnlyPastWhatTheyCommuteWith) {
    const Instruction first = to(r(0), Op::FAdd, {r(0), r(1)});
    const Instruction last = to(r(2), Op::FMul, {r(2), r(3)});
    const auto pair_around = [&](const Instruction& between) {
        machine::Block block{.instructions = {first, between, last}};
        return pair_short_forms(block);
    };
    EXPECT_THAT(pair_around(to(r(3), Op::Lg2, {r(4)})), ElementsAre(false, true, true));
    EXPECT_THAT(pair_around(to(r(4), Op::Lg2, {r(0)})), ElementsAre(true, true, false));
    EXPECT_THAT(pair_around(to(r(3), Op::Lg2, {r(0)})), ElementsAre(false, false, false));
}

TEST(Forms, EachDecodesToItself) {
    std::mt19937_64 random(1);
    for (const Form& form : all_forms()) {
        // Sets a few of the bits that the form's fields might use, until the words mean this form in some stage.
        bool is_found = false;
        for (int attempt = 0; attempt < 300 && !is_found; ++attempt) {
            uint64_t code = form.fixed_bits() | (form.is_predicated ? condition_bits.spread(15) : 0);
            for (const Field& field : form.fields) {
                code |= field.bits.mask() & random() & random();
                code |= field.slot.empty() ? 0 : field.slot[0].number.mask() & random();
            }
            const std::array words = {static_cast<uint32_t>(code), static_cast<uint32_t>(code >> 32)};
            for (const Stage stage : {Stage::Vertex, Stage::Fragment, Stage::Compute}) {
                const Decoded decoded = decode(std::span(words).first(form.layout == Layout::Short ? 1 : 2), stage)[0];
                is_found = is_found || decoded.form == &form;
            }
        }
        EXPECT_TRUE(is_found) << "row " << &form - all_forms().data();
    }
}

TEST(Forms, UnknownBitsAndMisplacedWordsAreNotDecoded) {
    const auto first_line = [](std::vector<uint32_t> words) { return nv50::text_of(decode(words, Stage::Vertex)[0]); };
    EXPECT_EQ(first_line({0xe01a0225, 0x03e9999b}), "add f32 $r9 (mul $r1 0x3e99999a) $r9");
    EXPECT_EQ(first_line({0xe01a0225, 0x13e9999b}), "???");
    EXPECT_EQ(first_line({0xe01a0225}), "???");
    EXPECT_EQ(decode(std::array{0x10008000U, 0xe01a0225U, 0x03e9999bU}, Stage::Vertex)[1].form, nullptr);
}

}  // namespace
}  // namespace sheen::nv50
