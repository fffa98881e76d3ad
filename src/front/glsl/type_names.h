// From the name of a built-in type to the type, and from any type to its name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "front/common/types.h"
#include "front/glsl/availability.h"

namespace sheen::glsl {

struct NamedType {
    const front::Type* type;
    Availability availability;
};

/// There are hundreds of these names, so they are taken apart rather than listed.
std::optional<NamedType> built_in_type(std::string_view name, front::Types& types);

std::string name_of(const front::Type* type);

}  // namespace sheen::glsl
