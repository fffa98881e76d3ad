#include "front/glsl/language.h"

#include <algorithm>

#include "front/common/number.h"
#include "support/name_index.h"

namespace sheen::glsl {
namespace {

using front::Directive;
using front::Token;
using front::TokenKind;
using ir::Scalar;

struct ExtensionRow {
    std::string_view name;
    Extension extension;
    Extension implied;
    Availability macro;
};

using feature::never;

constexpr ExtensionRow extension_rows[] = {
#define SHEEN_EXTENSION(name, implied, desktop, es) \
    {"GL_" #name, Extension::name, Extension::implied, feature::since(desktop, es)},
#include "front/glsl/extensions.def"
#undef SHEEN_EXTENSION
};

constexpr NameIndex extension_index(extension_rows);

const ExtensionRow& row_of(Extension extension) {
    return extension_rows[static_cast<size_t>(extension) - 1];
}

constexpr std::pair<std::string_view, Stage> stage_macros[] = {
    {"GL_VERTEX_SHADER", Stage::Vertex},
    {"GL_TESSELLATION_CONTROL_SHADER", Stage::TessControl},
    {"GL_TESSELLATION_EVALUATION_SHADER", Stage::TessEvaluation},
    {"GL_GEOMETRY_SHADER", Stage::Geometry},
    {"GL_FRAGMENT_SHADER", Stage::Fragment},
    {"GL_COMPUTE_SHADER", Stage::Compute},
    {"GL_TASK_SHADER_EXT", Stage::Task},
    {"GL_MESH_SHADER_EXT", Stage::Mesh},
    {"GL_RAY_GENERATION_SHADER_EXT", Stage::RayGeneration},
    {"GL_INTERSECTION_SHADER_EXT", Stage::Intersection},
    {"GL_ANY_HIT_SHADER_EXT", Stage::AnyHit},
    {"GL_CLOSEST_HIT_SHADER_EXT", Stage::ClosestHit},
    {"GL_MISS_SHADER_EXT", Stage::Miss},
    {"GL_CALLABLE_SHADER_EXT", Stage::Callable},
};

constexpr std::array sized_type_extensions = {
    Extension::EXT_shader_explicit_arithmetic_types_int8,    Extension::EXT_shader_explicit_arithmetic_types_int16,
    Extension::EXT_shader_explicit_arithmetic_types_int32,   Extension::EXT_shader_explicit_arithmetic_types_int64,
    Extension::EXT_shader_explicit_arithmetic_types_float16, Extension::EXT_shader_explicit_arithmetic_types_float32,
    Extension::EXT_shader_explicit_arithmetic_types_float64,
};

constexpr std::array<uint32_t, 13> desktop_versions = {110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
constexpr std::array<uint32_t, 4> es_versions = {100, 300, 310, 320};

bool contains(std::span<const uint32_t> versions, uint32_t version) {
    return std::ranges::find(versions, version) != versions.end();
}

}  // namespace

bool has_macro_of_extension(std::string_view name) {
    const ExtensionRow* row = extension_index.find(name);
    return row != nullptr && row->macro.desktop != never;
}

void Language::begin(std::span<const Token> version, SourceLoc loc) {
    version_loc_ = loc;
    if (options_.version) {
        version_ = *options_.version;
    } else if (!version.empty()) {
        read_version(version, loc);
    }
}

void Language::read_version(std::span<const Token> tokens, SourceLoc loc) {
    Diagnostics& diagnostics = context_.diagnostics;
    const std::string_view spelling = spelling_of(tokens[0], context_.symbols);
    const std::optional<front::Number> number = front::read_number(spelling);
    const auto version =
        static_cast<uint32_t>(number && number->suffix.empty() ? std::min<uint64_t>(number->integer, 999) : 0);
    const bool is_es_version = contains(es_versions, version);
    if (!is_es_version && !contains(desktop_versions, version)) {
        diagnostics.error(tokens[0].loc, "'{}' is not a version of GLSL", spelling);
        version_ = {desktop_versions.back()};
        return;
    }

    version_ = {version, is_es_version ? Profile::Es : Profile::Core};
    const std::string_view profile = tokens.size() > 1 ? spelling_of(tokens[1], context_.symbols) : "";
    if (is_es_version && version >= 300) {
        if (profile != "es") {
            diagnostics.error(loc, "version {} must be followed by 'es'", version);
        }
    } else if (!profile.empty() && (version < 150 || (profile != "core" && profile != "compatibility"))) {
        diagnostics.error(tokens[1].loc, "version {} has no profile '{}'", version, profile);
    } else if (profile == "compatibility") {
        version_.profile = Profile::Compatibility;
    }
    if (tokens.size() > 2) {
        diagnostics.error(tokens[2].loc, "unexpected text after #version");
    }
}

std::optional<int> Language::predefined_macro(std::string_view name) const {
    const auto defined_if = [](bool condition, uint32_t value = 1) {
        return condition ? std::optional(static_cast<int>(value)) : std::nullopt;
    };
    if (name == "__VERSION__") {
        return defined_if(true, version());
    }
    if (name == "VULKAN") {
        return defined_if(is_vulkan(), 100);
    }
    if (!name.starts_with("GL_")) {
        return std::nullopt;
    }
    if (name == "GL_SPIRV") {
        return defined_if(!is_vulkan() && !options_.opengl_rules, 100);
    }
    if (name == "GL_ES") {
        return defined_if(is_es());
    }
    if (name == "GL_FRAGMENT_PRECISION_HIGH") {
        return defined_if(is_es() || version() >= 130);
    }
    if (name == "GL_core_profile") {
        return defined_if(!is_es() && version() >= 150);
    }
    if (name == "GL_compatibility_profile") {
        return defined_if(version_.profile == Profile::Compatibility);
    }
    for (const auto& [macro, stage] : stage_macros) {
        if (name == macro) {
            const std::optional<Stage> given = options_.stage ? options_.stage : stage_of_pragma_;
            return defined_if(!is_es() && (given ? given : options_.default_stage) == stage);
        }
    }
    return defined_if(has_extension_macro(name));
}

/// OpenGL's rules give a macro to each extension that the profile has, in any version.
bool Language::has_extension_macro(std::string_view name) const {
    const ExtensionRow* row = extension_index.find(name);
    if (row == nullptr) {
        return false;
    }
    if (!options_.opengl_rules) {
        return is_core(row->macro);
    }
    if (row->macro.desktop == never && row->macro.es == never) {
        return !is_es() || !name.starts_with("GL_ARB_");
    }
    return (is_es() ? row->macro.es : row->macro.desktop) != never;
}

void Language::notice_pragma(std::span<const Token> pragma) {
    if (pragma.size() > 2 && spelling_of(pragma[0], context_.symbols) == "shader_stage") {
        stage_of_pragma_ = front::stage_named(spelling_of(pragma[2], context_.symbols));
    }
}

/// Headers that spell an extension in SPIR-V intrinsics define its macro too.
bool Language::frees_reserved_macros(std::span<const Token> extension) const {
    return !extension.empty() &&
           spelling_of(extension.front(), context_.symbols) == row_of(Extension::EXT_spirv_intrinsics).name &&
           spelling_of(extension.back(), context_.symbols) != "disable";
}

void Language::survey(std::span<const Directive> directives, ir::Module& module) {
    std::optional<Stage> stage;
    for (const Directive& directive : directives) {
        const std::string_view first = word_at(directive, 0);
        if (directive.kind == Directive::Kind::Pragma && first == "shader_stage") {
            read_stage(directive, stage);
        } else if (directive.kind == Directive::Kind::Pragma && first == "use_vulkan_memory_model") {
            module.memory_model = spv::MemoryModel::Vulkan;
        } else if (directive.kind == Directive::Kind::Pragma && first == "use_variable_pointers") {
            module.stated_capabilities.push_back(spv::Capability::VariablePointers);
        } else if (directive.kind == Directive::Kind::Pragma && first == "shader_64bit_indexing") {
            has_wide_addresses_ = true;
        } else if (directive.kind == Directive::Kind::Pragma && first == "promote_uint32_indices") {
            promotes_indices_ = true;
        } else if (directive.kind == Directive::Kind::Extension && word_at(directive, 2) != "disable") {
            if (const ExtensionRow* row = extension_index.find(first)) {
                set(row->extension, true);
            }
        }
    }
    for (const Scalar scalar : {Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16, Scalar::F16}) {
        if (!has_arithmetic(scalar)) {
            module.storage_only |= scalar;
        }
    }
    enabled_.reset();

    // This one is older than #extension, and on from the start.
    set(Extension::ARB_texture_rectangle, !is_es());

    module.source_language = is_es() ? spv::SourceLanguage::ESSL : spv::SourceLanguage::GLSL;
    module.source_version = version();

    stage = options_.stage ? options_.stage : (stage ? stage : options_.default_stage);
    if (!stage) {
        context_.diagnostics.error({},
                                   "the shader's stage is not known: give the file a suffix such as .vert or .frag, "
                                   "or use -fshader-stage= or #pragma shader_stage");
        return;
    }
    stage_ = *stage;
    if (!options_.opengl_rules) {
        check_target();
    }
}

void Language::read_stage(const Directive& directive, std::optional<Stage>& stage) {
    const std::optional<Stage> named = front::stage_named(word_at(directive, 2));
    if (!named || word_at(directive, 1) != "(" || word_at(directive, 3) != ")") {
        context_.diagnostics.error(directive.loc, "expected a stage, as in #pragma shader_stage(vertex)");
    } else if (stage && stage != named) {
        context_.diagnostics.error(directive.loc, "an earlier #pragma shader_stage named another stage");
    } else {
        stage = named;
    }
}

void Language::check_target() {
    const uint32_t least = is_es() ? 310 : (is_vulkan() ? 140 : 330);
    if (version() < least) {
        context_.diagnostics.error(
            version_loc_,
            "SPIR-V for {} needs #version {}{} or later, but this shader is version {}; -R ports older ones",
            is_vulkan() ? "Vulkan" : "OpenGL", least, is_es() ? " es" : "", version());
    } else if (version_.profile == Profile::Compatibility) {
        context_.diagnostics.error(version_loc_, "SPIR-V does not have the compatibility profile");
    }
}

void Language::apply(const Directive& directive) {
    ++revision_;
    if (directive.kind == Directive::Kind::Extension) {
        apply_extension(directive);
    } else if (directive.kind == Directive::Kind::Pragma && word_at(directive, 0) == "STDGL" &&
               word_at(directive, 1) == "invariant" && word_at(directive, 3) == "all") {
        all_outputs_are_invariant_ = true;
        if (stage_ == Stage::Fragment && has(feature::since(feature::never, 300))) {
            context_.diagnostics.error(directive.loc, "a fragment shader's outputs cannot all be invariant");
        }
    }
}

void Language::apply_extension(const Directive& directive) {
    Diagnostics& diagnostics = context_.diagnostics;
    const std::string_view name = word_at(directive, 0);
    const std::string_view behaviour = word_at(directive, 2);
    const bool is_wanted = behaviour == "require" || behaviour == "enable";
    if (directive.tokens.size() != 3 || directive.tokens[0].kind != TokenKind::Identifier ||
        word_at(directive, 1) != ":" || !(is_wanted || behaviour == "warn" || behaviour == "disable")) {
        diagnostics.error(directive.loc,
                          "expected '#extension NAME : BEHAVIOUR', with require, enable, warn or disable");
        return;
    }

    if (name == "all") {
        if (is_wanted) {
            diagnostics.error(directive.loc, "'#extension all' takes only 'warn' or 'disable'");
        } else if (behaviour == "disable") {
            enabled_.reset();
        }
    } else if (const ExtensionRow* row = extension_index.find(name)) {
        set(row->extension, behaviour != "disable");
    } else if (behaviour == "require") {
        // Builds look for these very words to learn what a compiler can do.
        diagnostics.error(directive.tokens[0].loc, "extension not supported: {}", name);
    } else {
        diagnostics.warning(directive.tokens[0].loc, "extension not supported: {}", name);
    }
}

void Language::set(Extension extension, bool is_on) {
    enabled_[static_cast<size_t>(extension)] = is_on;
    if (const Extension implied = row_of(extension).implied; implied != Extension::None && is_on) {
        set(implied, true);
    }
    if (extension == Extension::EXT_shader_explicit_arithmetic_types) {
        for (const Extension part : sized_type_extensions) {
            set(part, is_on);
        }
    }
}

bool Language::has(const Availability& availability) const {
    if ((!availability.stages.empty() && !is_in(availability.stages)) || !suits_api(availability) ||
        is_removed(availability)) {
        return false;
    }
    return is_core(availability) ||
           std::ranges::any_of(availability.extensions, [&](Extension one) { return has(one); });
}

bool Language::has_arithmetic(Scalar scalar) const {
    switch (scalar) {
    case Scalar::I8:
    case Scalar::U8:
        return has(feature::int8);
    case Scalar::I16:
    case Scalar::U16:
        return has(feature::int16);
    case Scalar::I64:
    case Scalar::U64:
        return has(feature::int64);
    case Scalar::F16:
        return has(feature::float16);
    case Scalar::F64:
        return has(feature::float64);
    case Scalar::U32:
        return has(feature::glsl130);
    default:
        return scalar == Scalar::Bool || scalar == Scalar::I32 || scalar == Scalar::F32;
    }
}

bool Language::has_sized_types() const {
    return std::ranges::any_of(sized_type_extensions, [&](Extension extension) { return has(extension); });
}

std::string Language::explain(const Availability& availability) const {
    if (!availability.stages.empty() && !is_in(availability.stages)) {
        return format_text("is not available in the {} stage", info(stage_).name);
    }
    if (!suits_api(availability)) {
        if (availability.api == Availability::Api::Vulkan || availability.api == Availability::Api::Spirv) {
            return "is not available under OpenGL's rules";
        }
        return format_text("is not available in {}; -R ports shaders that use it", is_vulkan() ? "Vulkan" : "SPIR-V");
    }
    const std::string_view suffix = is_es() ? " es" : "";
    if (is_removed(availability)) {
        return format_text("was removed in #version {}{}", is_es() ? availability.es_end : availability.desktop_end,
                           suffix);
    }

    std::string ways;
    if (const uint16_t first = is_es() ? availability.es : availability.desktop; first != Availability::never) {
        ways = format_text("#version {}{}", first, suffix);
    }
    for (const Extension extension : availability.extensions) {
        if (extension != Extension::None) {
            append_format(ways, "{}#extension {}", ways.empty() ? "" : " or ", row_of(extension).name);
        }
    }
    return ways.empty() ? format_text("is not available in {}", is_es() ? "GLSL ES" : "desktop GLSL") : "needs " + ways;
}

bool Language::is_core(const Availability& availability) const {
    return version() >= (is_es() ? availability.es : availability.desktop);
}

bool Language::is_removed(const Availability& availability) const {
    return version_.profile != Profile::Compatibility &&
           version() >= (is_es() ? availability.es_end : availability.desktop_end);
}

bool Language::suits_api(const Availability& availability) const {
    switch (availability.api) {
    case Availability::Api::Any:
        return true;
    case Availability::Api::Vulkan:
        return is_vulkan();
    case Availability::Api::OpenGL:
        return !is_vulkan();
    case Availability::Api::Relaxed:
        return !is_vulkan() || is_relaxed();
    default:
        return options_.opengl_rules == (availability.api == Availability::Api::Ported);
    }
}

std::string_view Language::word_at(const Directive& directive, size_t index) const {
    return index < directive.tokens.size() ? spelling_of(directive.tokens[index], context_.symbols) : "";
}

}  // namespace sheen::glsl
