// One compilation from end to end: options in, result out. Nothing here prints or exits.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "back/dxbc/compile.h"
#include "back/dxil/compile.h"
#include "back/nv50/options.h"
#include "back/spirv/writer.h"
#include "back/text/options.h"
#include "front/glsl/glsl.h"
#include "front/hlsl/hlsl.h"
#include "front/spirv/reader.h"
#include "passes/runner.h"

namespace sheen::driver {

enum class Language : uint8_t { Glsl, Hlsl, Ir, Spirv, SpirvAssembly };
enum class Target : uint8_t { Spirv, Nv50, Dxbc, Dxil, Text };

/// `Words` and `Assembly` are the target's code, which for source text is text either way.
/// `Json` describes machine code.
enum class Product : uint8_t { Words, Assembly, Json, Ir, Module, PreprocessedText, Nothing };
enum class WarningPolicy : uint8_t { Report, Suppress, Fail };

struct Options {
    Language language = Language::Glsl;
    Target target = Target::Spirv;
    spv::Target environment;
    Product product = Product::Words;
    WarningPolicy warnings = WarningPolicy::Report;
    std::optional<spirv::DebugForm> debug_info;
    std::vector<spirv::PrefixMapping> path_mappings;

    /// Whether the interface and the functions keep their names. By default they do unless optimising.
    std::optional<bool> preserve_names;
    bool reflect = false;

    spirv::Preferences spirv_preferences;
    std::string command_line;  ///< For debug information to tell how the module was compiled.

    /// As in `front::PreprocessorInput`.
    std::vector<std::string> definitions;
    std::string preamble;
    bool ignores_line_directives = false;

    bool discard_demotes = false;  ///< Even where the target does not make it do so.

    glsl::Options glsl;
    hlsl::Options hlsl;

    /// A module that is read keeps its own version of SPIR-V, which may not be newer than this one.
    spirv::ReaderOptions spirv;
    std::optional<uint8_t> newest_spirv_minor;

    passes::Options optimisation = {.level = passes::Level::None};
    std::optional<std::vector<const passes::Pass*>> passes;  ///< Run in place of the level's pipeline.

    /// The most ids that a module may have once it is optimised, or compiled from HLSL.
    uint32_t max_id_bound = UINT32_MAX;

    /// For DXBC and DXIL. HLSL has the model of its profile.
    direct3d::Model shader_model = direct3d::Model::Sm50;
    dxbc::Options dxbc;
    dxil::Options dxil;

    text::Options text;

    Flags<nv50::Optimisation, uint8_t> disabled_on_nv50;
    bool statistics = false;

    passes::Watch watch;
};

struct SharedWork;

struct Input {
    std::string name;
    std::string bytes;
    front::IncludeResolver* includes = nullptr;
    SharedWork* shared_work = nullptr;
};

struct Result {
    // The product, which is of use only on success.
    std::vector<uint32_t> words;
    std::string text;  ///< Beside the words of DXIL, their listing if the options ask for it.
    std::unique_ptr<ir::Module> module;
    std::string reflection;
    direct3d::Parts reflection_parts;              ///< Of DXIL, if the options ask for them apart.
    std::optional<direct3d::Part> root_signature;  ///< Of DXIL, even if the words are stripped of it.

    std::vector<Diagnostic> diagnostics;  ///< With the warning policy applied.
    std::unique_ptr<Sources> sources;     ///< What their locations refer to.

    std::vector<std::string> dependencies;

    std::string statistics;  ///< Of machine code, if they were asked for.
    std::vector<passes::Snapshot> snapshots;
    std::vector<passes::Timing> timings;

    size_t count(Severity severity) const;
    bool succeeded() const { return count(Severity::Error) == 0; }
};

Result compile(Input input, const Options& options);

}  // namespace sheen::driver
