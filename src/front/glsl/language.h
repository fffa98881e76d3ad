// The GLSL that one shader is written in: its version, its stage and the extensions that are on.
#pragma once

#include <bitset>
#include <string>

#include "front/common/preprocessor.h"
#include "front/glsl/availability.h"
#include "front/glsl/glsl.h"

namespace sheen::glsl {

class Language final : public front::Dialect {
public:
    Language(const Options& options, front::Context& context) : options_(options), context_(context) {}

    // For the preprocessor.
    void begin(std::span<const front::Token> version, SourceLoc loc) override;
    std::optional<int> predefined_macro(std::string_view name) const override;
    bool line_directive_numbers_itself() const override { return !is_es() && version() < 330; }
    bool allows_undefined_in_condition() const override { return !is_es(); }
    void notice_pragma(std::span<const front::Token> pragma) override;
    bool frees_reserved_macros(std::span<const front::Token> extension) const override;

    /// Reads what holds for the whole shader wherever its directive stands: the stage, the memory model, and which
    /// small types it can only store. After an error the shader cannot be checked at all.
    void survey(std::span<const front::Directive> directives, ir::Module& module);

    /// Takes a directive into account from here on.
    void apply(const front::Directive& directive);

    /// Changes whenever a directive may have changed what is available.
    uint32_t revision() const { return revision_; }

    uint32_t version() const { return version_.number; }
    bool is_es() const { return version_.profile == Profile::Es; }
    bool targets_vulkan() const { return context_.settings.environment.client == spv::Client::Vulkan; }

    bool is_ported() const { return targets_vulkan() && options_.opengl_rules; }

    /// Whether the source is written for Vulkan, rather than for OpenGL and perhaps ported.
    bool is_vulkan() const { return targets_vulkan() && !options_.opengl_rules; }
    bool is_relaxed() const { return is_vulkan() && options_.relaxed_rules; }
    Stage stage() const { return stage_; }
    bool is_in(Stages stages) const { return stages.has(stage_); }

    /// Set by `#pragma STDGL invariant(all)`.
    bool all_outputs_are_invariant() const { return all_outputs_are_invariant_; }

    /// Set by `#pragma shader_64bit_indexing` and `#pragma promote_uint32_indices`.
    bool has_wide_addresses() const { return has_wide_addresses_; }
    bool promotes_indices() const { return promotes_indices_; }

    bool has(Extension extension) const { return enabled_[static_cast<size_t>(extension)]; }
    bool has(const Availability& availability) const;

    /// Whether values of this type can be computed with.
    bool has_arithmetic(ir::Scalar scalar) const;

    /// Whether any extension has brought in the sized types, and with them their implicit conversions.
    bool has_sized_types() const;

    /// Why it is missing, to follow the name of a feature: "needs #version 420 or the extension GL_...".
    std::string explain(const Availability& availability) const;

private:
    using Extensions = std::bitset<static_cast<size_t>(Extension::Count)>;

    void read_version(std::span<const front::Token> tokens, SourceLoc loc);
    void read_stage(const front::Directive& directive, std::optional<Stage>& stage);
    bool has_extension_macro(std::string_view name) const;
    void check_target();
    void apply_extension(const front::Directive& directive);
    void set(Extension extension, bool is_on);
    bool is_core(const Availability& availability) const;
    bool is_removed(const Availability& availability) const;
    bool suits_api(const Availability& availability) const;
    std::string_view word_at(const front::Directive& directive, size_t index) const;

    const Options& options_;
    front::Context& context_;
    Version version_{110};
    SourceLoc version_loc_;
    std::optional<Stage> stage_of_pragma_;  ///< While the preprocessor runs.
    Stage stage_ = Stage::Vertex;
    Extensions enabled_;
    uint32_t revision_ = 1;
    bool all_outputs_are_invariant_ = false;
    bool has_wide_addresses_ = false;
    bool promotes_indices_ = false;
};

}  // namespace sheen::glsl
