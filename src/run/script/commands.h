// The lines of a `[test]` section.
#pragma once

#include <optional>
#include <string_view>

#include "run/script/line.h"
#include "run/script/script.h"

namespace sheen::run::script {

/// The result is of no use if the line has failed.
Action parse_command(Line& line);

/// As in `uint`, `i64vec2` or `dmat2x3`.
std::optional<Shape> shape_named(std::string_view name);

}  // namespace sheen::run::script
