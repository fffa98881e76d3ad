// The bit positions are those that the envytools project has documented. The text of each form is what its disassembler
// shows, so that the two can be compared. Only what this compiler or Mesa's emits has a row.

#include "back/nv50/forms.h"

#include <algorithm>

namespace sheen::nv50 {
namespace {

using Kind = Operand::Kind;

constexpr uint64_t bit(int position) {
    return uint64_t{1} << position;
}

// Places.

constexpr Place reg(Bits number, uint64_t must_be_clear = 0, File file = File::General) {
    return {.kind = Kind::Register, .file = file, .selector_mask = must_be_clear, .number = number};
}

constexpr Place constant(Bits number) {
    return {.kind = Kind::Immediate, .number = number};
}

constexpr Place words_of(Space space, Bits offset, Bits index = {}, Bits bank = {}) {
    return {Kind::Memory, File::Address, space, false, 0, 0, offset, word_bytes, bank, index};
}

constexpr Place global(Bits bank) {
    return {Kind::Memory, File::General, Space::Global, false, 0, 0, {}, 1, bank, {9, 7}};
}

constexpr Place when(uint64_t mask, uint64_t selector, Place place) {
    place.selector_mask |= mask;
    place.selector |= selector;
    return place;
}

constexpr Place half(Place place) {
    place.is_half = true;
    place.unit = place.kind == Kind::Memory ? 2 : 1;
    return place;
}

constexpr Place marked(const char* affix, Place place) {
    place.affix = affix;
    return place;
}

constexpr Bits short_index = {26, 2};
constexpr Bits long_index = {26, 2, 34, 1};
constexpr Bits long_bank = {54, 4};
constexpr Bits immediate_bits = {16, 6, 34, 26};
constexpr Bits short_sum = {22, 1, 28, 1};
constexpr Bits long_sum = {58, 2};

/// Only one source of an instruction can come from `c[]`, and a short one cannot also read `a[]`.
constexpr uint64_t source_types = bit(23) | bit(24);
constexpr uint64_t shared_type = bit(53) | bit(14) | bit(15);
constexpr uint64_t no_result = bit(35) | Bits{2, 7}.mask();

constexpr Place long_constant_2 =
    when(source_types, bit(23), words_of(Space::Constant, {16, 7}, long_index, long_bank));
constexpr Place local_place = {Kind::Memory, File::Address, Space::Local, false, 0, 0, {9, 16}, 1, {}, long_index};

// clang-format off
constexpr Place short_0[] = {reg({2, 6})};
constexpr Place short_1[] = {reg({9, 6}, bit(24)), when(source_types, bit(24), words_of(Space::Attribute, {9, 6}))};
constexpr Place short_2[] = {reg({16, 6}, bit(23)),
                             when(source_types, bit(23), words_of(Space::Constant, {16, 5}, short_index, {21, 1}))};
constexpr Place short_register_1[] = {reg({9, 6})};
constexpr Place short_register_2[] = {reg({16, 6})};
constexpr Place short_half_1[] = {half(reg({9, 6}))};
constexpr Place short_half_2[] = {half(reg({16, 6}))};
constexpr Place short_carry[] = {when(short_sum.mask(), short_sum.mask(), reg({}, 0, File::Flags)), {}};
constexpr Place short_varying[] = {words_of(Space::Varying, {16, 8}, short_index)};
constexpr Place short_factor[] = {when(bit(25), bit(25), reg({9, 6})), {}};

constexpr Place immediate[] = {constant(immediate_bits)};
constexpr Place half_immediate[] = {half(constant({16, 6, 34, 10}))};

constexpr Place long_0[] = {reg({2, 7}, bit(35)), when(no_result, no_result, {}),
                            when(bit(35), bit(35), words_of(Space::Output, {2, 7}))};
constexpr Place long_1[] = {reg({9, 7}, bit(53)), when(bit(53), bit(53), words_of(Space::Attribute, {9, 7})),
                            when(shared_type, shared_type,
                                 marked("b32 ", words_of(Space::Shared, {9, 5}, long_index)))};
constexpr Place long_2[] = {reg({16, 7}, bit(23)), long_constant_2};
constexpr Place long_3[] = {reg({46, 7}, bit(24)),
                            when(source_types, bit(24), words_of(Space::Constant, {46, 7}, long_index, long_bank))};
constexpr Place register_0[] = {reg({2, 7})};
constexpr Place register_1[] = {reg({9, 7})};
constexpr Place register_2[] = {reg({16, 7})};
constexpr Place register_3[] = {reg({46, 7})};
constexpr Place quad_0[] = {marked("q", reg({2, 7}))};
constexpr Place half_1[] = {half(reg({9, 7}, bit(53))),
                            when(shared_type, bit(53) | bit(14),
                                 marked("u16 ", half(words_of(Space::Shared, {9, 5}, long_index))))};
constexpr Place half_2[] = {half(reg({16, 7}))};
constexpr Place shift_count[] = {when(bit(52), bit(52), constant({16, 7})), reg({16, 7}, bit(23)), long_constant_2};
constexpr Place long_carry[] = {when(long_sum.mask(), long_sum.mask(), reg(flags_source_bits, 0, File::Flags)), {}};
constexpr Place long_varying[] = {words_of(Space::Varying, {16, 8}, long_index)};
constexpr Place long_factor[] = {when(bit(49), bit(49), reg({9, 7})), {}};

constexpr Place address_0[] = {reg({2, 3}, 0, File::Address)};
constexpr Place address_1[] = {reg(long_index, 0, File::Address)};
constexpr Place address_shift[] = {constant({16, 4})};
constexpr Place far_constant[] = {words_of(Space::Constant, {9, 14}, long_index, long_bank)};
constexpr Place far_shared[] = {words_of(Space::Shared, {9, 14}, long_index)};
constexpr Place far_output[] = {words_of(Space::Output, {9, 14}, long_index)};
constexpr Place local[] = {local_place};
constexpr Place global_1[] = {global({16, 4})};
constexpr Place atomic_global[] = {global({23, 4})};
// clang-format on

// Fields.

constexpr Field word(const char* text) {
    return {.kind = Field::Kind::Word, .text = text};
}

constexpr Field choice(Attribute attribute, Bits bits, const char* names) {
    return {.kind = Field::Kind::Attribute, .which = static_cast<uint8_t>(attribute), .bits = bits, .text = names};
}

constexpr Field variant(Bits bits, const char* names) {
    return choice(Attribute::Variant, bits, names);
}

constexpr Field sat(uint8_t at) {
    return choice(Attribute::Saturate, {at, 1}, "|sat");
}

constexpr Field sign(uint8_t at, Attribute attribute = Attribute::Signed) {
    return choice(attribute, {at, 1}, "u32|s32");
}

constexpr Field lane(Attribute attribute, uint8_t at) {
    return choice(attribute, {at, 2}, "add|subr|sub|mov2");
}

constexpr Field offset(Attribute attribute, uint8_t at) {
    return {.kind = Field::Kind::Offset, .which = static_cast<uint8_t>(attribute), .bits = {at, 4}};
}

constexpr Field neg(uint8_t source, uint8_t at) {
    return {Field::Kind::Modifier, source, Modifier::Negate, {at, 1}, "neg"};
}

constexpr Field abs(uint8_t source, uint8_t at) {
    return {Field::Kind::Modifier, source, Modifier::Absolute, {at, 1}, "abs"};
}

constexpr Field inv(uint8_t source, uint8_t at) {
    return {Field::Kind::Modifier, source, Modifier::Invert, {at, 1}, "not"};
}

constexpr Field to(Slot slot) {
    return {.kind = Field::Kind::Result, .slot = slot};
}

constexpr Field from(uint8_t source, Slot slot) {
    return {.kind = Field::Kind::Source, .which = source, .slot = slot};
}

constexpr Field flags = {Field::Kind::FlagsResult};
constexpr Field addend = {.kind = Field::Kind::Addend, .which = 2};
constexpr Field target = {.kind = Field::Kind::Target, .bits = {11, 16, 46, 6}};

// The usual operands of short and long forms.
constexpr Field sd = to(short_0);
constexpr Field s0 = from(0, short_1);
constexpr Field s1 = from(1, short_2);
constexpr Field i0 = from(0, short_register_1);
constexpr Field i1 = from(1, immediate);
constexpr Field ld = to(long_0);
constexpr Field l0 = from(0, long_1);
constexpr Field l1 = from(1, long_2);
constexpr Field r0 = from(0, register_1);

constexpr Field rounding = choice(Attribute::Rounding, {49, 2}, "rn|rm|rp|rz");
constexpr Field to_integer = choice(Attribute::Rounding, {49, 2}, "rni|rmi|rpi|rzi");
constexpr Field half_sign = choice(Attribute::Signed, {48, 1}, "u16|?");
constexpr Field result_sign = sign(59, Attribute::SignedResult);

constexpr const char* sums = "add|sub|subr|?";
constexpr const char* sums_with_carry = "add|sub|subr|addc";
constexpr const char* bitwise = "and|or|xor|mov2";
constexpr const char* samplings = "|cent|flat|?";
constexpr Bits atomic_op = {34, 4, 53, 1};
constexpr const char* reductions =
    "add u32|?|?|?|?|?|max u32|min u32|?|?|and b32|or b32|xor b32|?|?|?|?|?|?|?|?|?|max s32|min s32";

constexpr Field texture = choice(Attribute::Texture, {9, 8}, "$t");
constexpr Field sampler = choice(Attribute::Sampler, {17, 5}, "$s");
constexpr Field texture_sources = {Field::Kind::TexSources};

using enum Layout;

/// A short form writes all four channels.
constexpr Form short_texture(Op op, const char* name, uint64_t opcode) {
    const Field results = {.kind = Field::Kind::TexResults, .slot = short_0};
    return {op, Short, opcode, {word(name), word("all"), results, texture, sampler, texture_sources}};
}

constexpr Field texture_results = {.kind = Field::Kind::TexResults, .bits = {25, 2, 46, 2}, .slot = register_0};

constexpr Form flat_texture(Op op, const char* name, uint64_t opcode) {
    return {op,
            Long,
            opcode,
            {word(name), word("all"), texture_results, texture, sampler, texture_sources,
             offset(Attribute::OffsetX, 56), offset(Attribute::OffsetY, 52), offset(Attribute::OffsetZ, 48)}};
}

constexpr Form cube_texture(Op op, const char* name, uint64_t opcode) {
    const Field cube = choice(Attribute::Cube, {27, 1}, "?|cube");
    return {op, Long, opcode, {word(name), cube, word("all"), texture_results, texture, sampler, texture_sources}};
}

// clang-format off
constexpr Form forms[] = {
    {Op::Mov, Short,     0x10008000,          {word("mov b32"), sd, s0}},
    {Op::Mov, Long,      0x0403c000'10000000, {word("mov b32"), ld, l0}},
    {Op::Mov, Long,      0x2400c000'10000000, {word("ld"), ld, word("b32"), from(0, far_constant)}},
    {Op::Mov, Immediate, 0x10008000,          {word("mov b32"), to(register_0), from(0, immediate)}},

    {Op::ReadAddress,  Long, 0x40000000'00000000, {word("mov"), to(register_0), from(0, address_1)}},
    {Op::SetAddress,   Long, 0xc0000000'00000000, {word("shl"), to(address_0), l0, from(1, address_shift)}},
    {Op::ReadThreadId, Long, 0x60000000'00000000, {word("mov"), to(register_0), word("$physid")}},

    {Op::Load,      Long, 0x40c00000'd0000000, {word("ld b32"), to(register_0), from(0, local)}},
    {Op::Load,      Long, 0x80c00000'd0000000, {word("ld b32"), to(register_0), from(0, global_1)}},
    {Op::Load,      Long, 0x4400c000'10000000, {word("ld"), ld, word("b32"), from(0, far_shared)}},
    {Op::Store,     Long, 0x60c00000'd0000000, {word("st b32"), from(0, local), from(1, register_0)}},
    {Op::Store,     Long, 0xa0c00000'd0000000, {word("st b32"), from(0, global_1), from(1, register_0)}},
    {Op::Store,     Long, 0xe4200000'00000000, {word("st b32"), from(0, far_shared), from(1, register_3)}},
    {Op::Store,     Long, 0x80c00000'00000000, {word("st b32"), from(0, far_output), from(1, register_3)}},
    {Op::LoadQuad,  Long, 0x40a00000'd0000000, {word("ld b128"), to(quad_0), from(0, local)}},
    {Op::StoreQuad, Long, 0x60a00000'd0000000, {word("st b128"), from(0, local), from(1, quad_0)}},

    {Op::LoadLocked,     Long, 0x4480c040'10000000, {word("ld lock"), flags, ld, word("b32"), from(0, far_shared)}},
    {Op::StoreUnlocking, Long, 0xe4a00000'00000000, {word("st unlock b32"), from(0, far_shared), from(1, register_3)}},
    {Op::Reduce, Long, 0xc0c00000'd0000000, {word("red"), variant(atomic_op, reductions), from(0, global_1),
                                             from(1, register_0)}},
    {Op::Atomic, Long, 0xe0c00000'd0000000, {word("ld"), variant(atomic_op, reductions), to(register_0),
                                             from(0, atomic_global), from(1, register_2)}},
    {Op::Atomic, Long, 0xe0c00000'd0000000, {variant(atomic_op, "?|exch b32"), to(register_0), from(0, atomic_global),
                                             from(1, register_2)}},
    {Op::Atomic, Long, 0xe0c00000'd0000000, {variant(atomic_op, "?|?|cas b32"), to(register_0), from(0, atomic_global),
                                             from(1, register_2), from(2, register_3)}},

    {Op::IAdd, Short,     0x20008000,          {variant(short_sum, sums), word("b32"), sd, s0, s1}},
    {Op::IAdd, Long,      0x04000000'20000000, {variant(short_sum, sums), word("b32"), flags, ld, l0, from(1, long_3)}},
    {Op::IAdd, Immediate, 0x20008000,          {variant(short_sum, sums), word("b32"), sd, i0, i1}},

    {Op::IMul, Short,     0x40000000, {word("mul"), sd, word("u16"), from(0, short_half_1), word("u16"),
                                       from(1, short_half_2)}},
    {Op::IMul, Long,      0x40000000, {word("mul"), flags, ld, word("u16"), from(0, half_1), word("u16"),
                                       from(1, half_2)}},
    {Op::IMul, Immediate, 0x40000000, {word("mul"), sd, word("u16"), from(0, short_half_1), word("u16"),
                                       from(1, half_immediate)}},

    {Op::IMad, Short,     0x60000000, {variant(short_sum, sums_with_carry), sd, word("(mul u16"), from(0, short_half_1),
                                       from(1, short_half_2), word(")"), addend, from(3, short_carry)}},
    {Op::IMad, Long,      0x60000000, {variant(long_sum, sums_with_carry), flags, ld, word("(mul u16"), from(0, half_1),
                                       from(1, half_2), word(")"), from(2, long_3), from(3, long_carry)}},
    {Op::IMad, Immediate, 0x60000000, {variant(short_sum, sums_with_carry), sd, word("(mul u16"), from(0, short_half_1),
                                       from(1, half_immediate), word(")"), addend, from(3, short_carry)}},

    {Op::Sad,  Short, 0x50008000,          {word("sad"), sd, sign(8), i0, from(1, short_register_2), addend}},
    {Op::Sad,  Long,  0x04000000'50000000, {word("sad"), flags, ld, sign(59), l0, l1, from(2, long_3)}},
    {Op::ISet, Long,  0x64000000'30000000, {word("set"), flags, ld,
                                            choice(Attribute::Compare, {46, 3}, condition_names), sign(59), l0, l1}},
    {Op::IMin, Long,  0xa4000000'30000000, {word("min"), sign(59), flags, ld, l0, l1}},
    {Op::IMax, Long,  0x84000000'30000000, {word("max"), sign(59), flags, ld, l0, l1}},
    {Op::Shl,  Long,  0xc4000000'30000000, {word("shl b32"), flags, ld, l0, from(1, shift_count)}},
    {Op::Shr,  Long,  0xe4000000'30000000, {word("shr"), sign(59), flags, ld, l0, from(1, shift_count)}},

    {Op::Logic, Long,      0x04000000'd0000000, {variant({46, 2}, bitwise), word("b32"), flags, ld, inv(0, 48), l0,
                                                 inv(1, 49), l1}},
    {Op::Logic, Immediate, 0xd0000000,          {variant({8, 1, 15, 1}, bitwise), word("b32"), sd, inv(0, 22), i0, i1}},

    {Op::IConvert,   Long, 0x04004000'a0000000, {word("cvt"), neg(0, 61), abs(0, 52), result_sign, flags, ld, sign(48),
                                                 l0}},
    {Op::IConvert,   Long, 0x04000000'a0000000, {word("cvt"), result_sign, flags, ld, half_sign, from(0, half_1)}},
    {Op::IntToFloat, Long, 0x44004000'a0000000, {word("cvt"), neg(0, 61), abs(0, 52), rounding, word("f32"), flags, ld,
                                                 sign(48), l0}},
    {Op::FloatToInt, Long, 0x84004000'a0000000, {word("cvt"), neg(0, 61), abs(0, 52), to_integer, result_sign, flags,
                                                 ld, word("f32"), l0}},
    {Op::FConvert,   Long, 0xc4004000'a0000000, {word("cvt"), neg(0, 61), abs(0, 52), sat(51), word("f32"), flags,
                                                 ld, word("f32"), l0}},
    {Op::FRound,     Long, 0xcc004000'a0000000, {word("cvt"), neg(0, 61), abs(0, 52), to_integer, word("f32"), flags,
                                                 ld, word("f32"), l0}},

    {Op::FAdd, Short,     0xb0000000, {word("add"), sat(8), word("f32"), sd, neg(0, 15), s0, neg(1, 22), s1}},
    {Op::FAdd, Long,      0xb0000000, {word("add"), sat(61), word("rn f32"), flags, ld, neg(0, 58), l0, neg(1, 59),
                                       from(1, long_3)}},
    {Op::FAdd, Immediate, 0xb0000000, {word("add"), sat(8), word("f32"), sd, neg(0, 15), i0, neg(1, 22), i1}},

    {Op::FMul, Short,     0xc0000000, {word("mul"), sat(8), word("f32"), sd, neg(0, 15), s0, neg(1, 22), s1}},
    {Op::FMul, Long,      0xc0000000, {word("mul"), sat(52), word("rn f32"), flags, ld, neg(0, 58), l0,
                                       neg(1, 59), l1}},
    {Op::FMul, Immediate, 0xc0000000, {word("mul"), sat(8), word("f32"), sd, neg(0, 15), i0, neg(1, 22), i1}},

    {Op::FMad, Short,     0xe0000000, {word("add"), sat(8), word("f32"), sd, neg(0, 15), word("(mul"), s0, s1,
                                       word(")"), neg(2, 22), addend}},
    {Op::FMad, Long,      0xe0000000, {word("add"), sat(61), word("f32"), flags, ld, neg(0, 58), word("(mul"), l0, l1,
                                       word(")"), neg(2, 59), from(2, long_3)}},
    {Op::FMad, Immediate, 0xe0000000, {word("add"), sat(8), word("f32"), sd, neg(0, 15), word("(mul"), i0, i1,
                                       word(")"), neg(2, 22), addend}},

    {Op::FSet, Long, 0x60000000'b0000000, {word("set"), flags, ld, choice(Attribute::Compare, {46, 4}, condition_names),
                                           word("f32"), neg(0, 58), abs(0, 52), l0, neg(1, 59), abs(1, 51), l1}},
    {Op::FMin, Long, 0xa0000000'b0000000, {word("min f32"), flags, ld, neg(0, 58), abs(0, 52), l0, neg(1, 59),
                                           abs(1, 51), l1}},
    {Op::FMax, Long, 0x80000000'b0000000, {word("max f32"), flags, ld, neg(0, 58), abs(0, 52), l0, neg(1, 59),
                                           abs(1, 51), l1}},

    {Op::Rcp,    Short, 0x90000000,          {word("rcp f32"), sd, neg(0, 22), abs(0, 15), i0}},
    {Op::Rcp,    Long,  0x90000000,          {word("rcp f32"), ld, neg(0, 58), abs(0, 52), r0}},
    {Op::Rsqrt,  Long,  0x40000000'90000000, {word("rsqrt f32"), ld, neg(0, 58), abs(0, 52), r0}},
    {Op::Lg2,    Long,  0x60000000'90000000, {word("lg2 f32"), ld, neg(0, 58), abs(0, 52), r0}},
    {Op::PreSin, Long,  0xc0000000'b0000000, {word("presin f32"), ld, neg(0, 58), abs(0, 52), l0}},
    {Op::Sin,    Long,  0x80000000'90000000, {word("sin f32"), ld, r0}},
    {Op::Cos,    Long,  0xa0000000'90000000, {word("cos f32"), ld, r0}},
    {Op::PreEx2, Long,  0xc0004000'b0000000, {word("preex2 f32"), ld, neg(0, 58), abs(0, 52), l0}},
    {Op::Ex2,    Long,  0xc0000000'90000000, {word("ex2 f32"), sat(59), ld, r0}},

    {Op::QuadOp, Long, 0x80000000'c0000000, {word("quadop f32"), lane(Attribute::Lane0, 58), lane(Attribute::Lane1, 56),
                                             lane(Attribute::Lane2, 54), lane(Attribute::Lane3, 20), flags, ld,
                                             variant({16, 3}, "l0|l1|l2|l3|dx|dy"), r0, from(1, register_3)}},

    {Op::Interp, Short, 0x80000000, {word("interp"), sd, variant({24, 1, 8, 1}, samplings), from(0, short_varying),
                                     from(1, short_factor)}},
    {Op::Interp, Long,  0x80000000, {word("interp"), to(register_0), variant({48, 1, 50, 1}, samplings),
                                     from(0, long_varying), from(1, long_factor)}},

    short_texture(Op::TexAuto,  "texauto",   0xf0000000),
    flat_texture(Op::TexAuto,   "texauto",   0xf0000000),
    cube_texture(Op::TexAuto,   "texauto",   0xf0000000),
    flat_texture(Op::TexBias,   "texbias",   0x20000000'f0000000),
    cube_texture(Op::TexBias,   "texbias",   0x20000000'f0000000),
    flat_texture(Op::TexLod,    "texlod",    0x40000000'f0000000),
    cube_texture(Op::TexLod,    "texlod",    0x40000000'f0000000),
    flat_texture(Op::TexFetch,  "texfetch",  0xf1000000),
    flat_texture(Op::TexGather, "texgather", 0x80000000'f1000000),
    cube_texture(Op::TexGather, "texgather", 0x80000000'f1000000),
    {Op::TexSize, Long, 0x60000000'f0000000, {word("texsize all"), texture_results, texture, sampler, texture_sources}},

    {Op::Nop,       Long,    0xe0000000'f0000000, {word("(never) nop")}, false},
    {Op::Discard,   Control, 0x00000000,          {word("discard")}, true},
    {Op::Barrier,   Control, 0x00004000'86000000, {word("bar inc wait 0x0 all")}},
    {Op::Bra,       Control, 0x10000000,          {word("bra"), target}, true},
    {Op::BreakAddr, Control, 0x40000000,          {word("breakaddr"), target}},
    {Op::Break,     Control, 0x50000000,          {word("break")}, true},
    {Op::JoinAt,    Control, 0xa0000000,          {word("joinat"), target}},
};
// clang-format on

static_assert(std::ranges::is_sorted(forms, {}, &Form::op));

}  // namespace

uint64_t Form::fixed_bits() const {
    constexpr std::array<uint64_t, 4> marks = {0, 1, 0x3'00000001, 3};
    return opcode | marks[static_cast<size_t>(layout)];
}

std::span<const Form> all_forms() {
    return forms;
}

std::span<const Form> forms_of(Op op) {
    return {std::ranges::lower_bound(forms, op, {}, &Form::op), std::ranges::upper_bound(forms, op, {}, &Form::op)};
}

std::optional<std::string_view> name_in(std::string_view names, uint32_t value) {
    for (; value > 0; --value) {
        const size_t bar = names.find('|');
        if (bar == std::string_view::npos) {
            return std::nullopt;
        }
        names.remove_prefix(bar + 1);
    }
    const std::string_view name = names.substr(0, names.find('|'));
    return name != "?" ? std::optional(name) : std::nullopt;
}

}  // namespace sheen::nv50
