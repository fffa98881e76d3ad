#include "ir/fold.h"

#include <gtest/gtest.h>

namespace sheen::ir {
namespace {

class Fold : public testing::Test {
public:
    ValueId vector(std::initializer_list<uint32_t> numbers) {
        ValueList parts;
        for (const uint32_t number : numbers) {
            parts.push_back(module.u32(number));
        }
        return module.composite(module.types.vector(Scalar::U32, static_cast<uint32_t>(parts.size())), parts);
    }

    Module module;
    TypeId u32 = module.types.scalar(Scalar::U32);
    TypeId pair = module.types.vector(Scalar::U32, 2);
    TypeId triple = module.types.vector(Scalar::U32, 3);
};

TEST_F(Fold, MovesComponents) {
    EXPECT_EQ(fold(module, Op::Construct, triple, {vector({1, 2}), module.u32(3)}), vector({1, 2, 3}));
    EXPECT_EQ(
        fold(module, Op::Shuffle, pair, {vector({1, 2}), vector({3, 4, 5}), module.literal(4), module.literal(0)}),
        vector({5, 1}));
    EXPECT_EQ(fold(module, Op::InsertDynamic, pair, {vector({1, 2}), module.u32(9), module.i32(1)}), vector({1, 9}));
    EXPECT_EQ(fold(module, Op::ExtractDynamic, u32, {vector({1, 2}), module.i32(-1)}), module.u32(2));

    const ValueId mask =
        module.composite(module.types.vector(Scalar::Bool, 2), {module.boolean(false), module.boolean(true)});
    EXPECT_EQ(fold(module, Op::Select, pair, {mask, vector({1, 2}), vector({3, 4})}), vector({3, 2}));
}

TEST_F(Fold, ReachesIntoNullAggregatesAndChangesLayout) {
    const TypeId plain = module.types.array(pair, module.u32(2));
    const TypeId strided = module.types.array(pair, module.u32(2), 16);
    const ValueId changed =
        fold(module, Op::Insert, plain, {module.u32(7), module.zero(plain), module.literal(1), module.literal(0)});
    EXPECT_EQ(changed, module.composite(plain, {vector({0, 0}), vector({7, 0})}));
    EXPECT_EQ(fold(module, Op::CopyLogical, strided, {changed}),
              module.composite(strided, {vector({0, 0}), vector({7, 0})}));
    EXPECT_EQ(fold(module, Op::Extract, u32, {changed, module.literal(1), module.literal(0)}), module.u32(7));
}

TEST_F(Fold, GivesStructResults) {
    const TypeId both = module.types.add_struct({.members = {{.type = u32}, {.type = u32}}});
    EXPECT_EQ(fold(module, Op::IAddCarry, both, {module.u32(0xFFFFFFFF), module.u32(5)}),
              module.composite(both, {module.u32(4), module.u32(1)}));
}

TEST_F(Fold, LeavesSpecializationConstantsAlone) {
    EXPECT_FALSE(fold(module, Op::IAdd, u32, {module.add_spec_constant(module.u32(1)), module.u32(2)}));
}

}  // namespace
}  // namespace sheen::ir
