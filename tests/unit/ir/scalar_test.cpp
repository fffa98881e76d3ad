#include "ir/scalar.h"

#include <cmath>

#include <gtest/gtest.h>

namespace sheen::ir {
namespace {

TEST(Scalar, EverySmallFloatSurvivesDecodingAndEncoding) {
    for (const Scalar scalar : {Scalar::F16, Scalar::BF16, Scalar::F8E4M3, Scalar::F8E5M2}) {
        for (uint64_t bits = 0; bits >> bit_width(scalar) == 0; ++bits) {
            const double number = decode_float(scalar, bits);
            if (std::isnan(number)) {
                ASSERT_TRUE(std::isnan(decode_float(scalar, encode_float(scalar, number))));
            } else {
                ASSERT_EQ(encode_float(scalar, number), bits) << info(scalar).name;
            }
        }
    }
}

TEST(Scalar, KnowsTheLimitsOfSmallFloats) {
    EXPECT_EQ(decode_float(Scalar::F16, 0x3C00), 1.0);
    EXPECT_EQ(decode_float(Scalar::F16, 0x7BFF), 65504.0);
    EXPECT_EQ(decode_float(Scalar::F16, 0x0001), 0x1p-24);
    EXPECT_EQ(decode_float(Scalar::BF16, 0xC040), -3.0);
    EXPECT_EQ(decode_float(Scalar::F8E4M3, 0x7E), 448.0);
    EXPECT_EQ(decode_float(Scalar::F8E5M2, 0x7B), 57344.0);
}

TEST(Scalar, RoundsHalvesToNearestEven) {
    EXPECT_EQ(encode_float(Scalar::F16, 2049.0), encode_float(Scalar::F16, 2048.0));
    EXPECT_EQ(encode_float(Scalar::F16, 2051.0), encode_float(Scalar::F16, 2052.0));
    EXPECT_EQ(encode_float(Scalar::F16, 65519.0), 0x7BFFU);
    EXPECT_EQ(encode_float(Scalar::F16, 65520.0), 0x7C00U);
    EXPECT_EQ(encode_float(Scalar::F16, 0x1p-25), 0U);
}

}  // namespace
}  // namespace sheen::ir
