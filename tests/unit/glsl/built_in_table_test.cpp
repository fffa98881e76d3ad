// A signature in the table of built-in functions is read only when a shader calls it. This reads them all.

#include <algorithm>

#include <gmock/gmock.h>

#include "front/glsl/builtins/functions.h"
#include "front/glsl/link/stage.h"

namespace sheen::glsl {
namespace {

/// The grammar that functions.h describes.
const std::string type_pattern = R"(([TBIUFSW]([nvs234cr]|cr|rc|cc)?|\*|[a-z][A-Za-z0-9_]*(\[[0-9]*\])?))";
const std::string parameter_pattern = "((out |inout |ref |const )?" + type_pattern + R"(|\.\.\.))";
const std::string signature_pattern =
    type_pattern + R"(\(()" + parameter_pattern + "(, " + parameter_pattern + R"()*)?\))";

class BuiltInTable : public testing::Test {
protected:
    BuiltInTable() : context_{sources_, diagnostics_}, stage_({.stage = Stage::Fragment}, context_, module_) {
        stage_.add({"a.frag", "#version 460\n"});
    }

    /// Each overload of a row, whatever version, stage or extension it needs.
    std::vector<Signature> overloads_of(BuiltInFunction row) {
        row.availability = feature::always;
        const ir::ScalarSet scalars = row.scalars;
        std::vector<Signature> overloads;
        if (scalars.empty()) {
            add_built_in_candidates(stage_.whole(), {&row, 1}, {}, overloads);
        }
        for (size_t index = 0; index < ir::scalar_table.size(); ++index) {
            row.scalars = static_cast<Scalar>(index);
            if (scalars.has(row.scalars)) {
                add_built_in_candidates(stage_.whole(), {&row, 1}, {}, overloads);
            }
        }
        return overloads;
    }

    /// A type's name that is not known gives no type.
    bool names_only_types(const BuiltInFunction& row) {
        const auto is_whole = [](const Signature& overload) {
            return overload.result != nullptr &&
                   std::ranges::count(overload.parameters, nullptr, &Parameter::type) == 0;
        };
        const std::vector<Signature> overloads = overloads_of(row);
        return !overloads.empty() && std::ranges::all_of(overloads, is_whole);
    }

private:
    Sources sources_;
    Diagnostics diagnostics_;
    front::Context context_;
    ir::Module module_;
    StageBuilder stage_;
};

TEST_F(BuiltInTable, EveryRowCanBeInstantiated) {
    const auto is_well_formed = testing::MatchesRegex(signature_pattern);
    for (const BuiltInFunction& row : all_built_in_functions()) {
        SCOPED_TRACE(row.name);
        EXPECT_THAT(built_in_functions(row.name), testing::Contains(testing::Address(&row)));
        if (row.source == nullptr) {
            ASSERT_THAT(std::string(row.signature), is_well_formed);
            EXPECT_TRUE(names_only_types(row)) << row.signature;
        }
    }
}

TEST_F(BuiltInTable, AMisspeltSignatureIsNoticed) {
    EXPECT_FALSE(names_only_types({"f", "void(vce3)", {}, ir::Op::Dot}));
    EXPECT_FALSE(names_only_types({"f", "flaot(Tn)", Scalar::F32, ir::Op::Dot}));
    EXPECT_THAT("Tn(Tm)", testing::Not(testing::MatchesRegex(signature_pattern)));
}

}  // namespace
}  // namespace sheen::glsl
