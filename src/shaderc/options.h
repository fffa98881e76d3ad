// shaderc's options, as the glslc flags that mean the same. Its enumerations are plain numbers here, so that building
// sheen needs none of its headers; the tests use the real ones.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#define SHADERC_API extern "C" __attribute__((visibility("default")))

namespace sheen::shaderc {

struct IncludeResult {
    const char* name;  ///< Empty on failure, when the content is the reason.
    size_t name_length;
    const char* content;
    size_t content_length;
    void* user_data;
};

struct IncludeCallbacks {
    IncludeResult* (*resolve)(void* user_data, const char* name, int is_angled, const char* includer,
                              size_t depth) = nullptr;
    void (*release)(void* user_data, IncludeResult* result) = nullptr;
    void* user_data = nullptr;
};

/// What a `shaderc_shader_kind` says.
struct ShaderKind {
    std::string_view stage;   ///< Empty if it names none.
    bool is_default = false;  ///< `#pragma shader_stage` comes first.
    bool is_assembly = false;
};

ShaderKind shader_kind(int number);

struct Options {
    /// A later call replaces an earlier one's flags, so they are kept by subject. One for a stage sorts after the same
    /// for all stages, and so wins.
    struct Setting {
        std::vector<std::string> flags;
        std::string_view stage;  ///< Empty for all.
    };

    std::map<std::string, Setting> settings;
    IncludeCallbacks includes;
    bool is_hlsl = false;
    size_t max_id_bound = SIZE_MAX;

    /// The strings last as long as the options do.
    std::vector<const char*> flags_for(std::string_view stage) const;
};

}  // namespace sheen::shaderc
