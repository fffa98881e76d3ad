// How the program behaves under each name that it may be called by.
#pragma once

#include <string>
#include <string_view>

#include "driver/render.h"
#include "flags/tools.h"

namespace sheen::cli {

struct Persona {
    std::string_view name;
    flags::Tool tool;
    driver::MessageStyle style;

    /// The reply to `--version`, which opens as builds expect it to.
    std::string version() const;

    /// For a fault that is not in any shader.
    std::string describe_misuse(std::string_view message) const;

    /// The exit status when a shader is at fault. For any other failure it is 1.
    int status_for_bad_shader() const { return tool == flags::Tool::Glslang ? 2 : 1; }
};

/// Any name that is not another tool's is sheen's own.
const Persona& persona_called(std::string_view path);

inline constexpr Persona own_persona = {"sheen", flags::Tool::Glslc, driver::MessageStyle::Glslc};

}  // namespace sheen::cli
