// shaderc's compilers and results, over sheen's C interface.

#include <exception>
#include <memory>

#include "shaderc/options.h"
#include "sheen/sheen.hpp"

namespace sheen::shaderc {

/// As `shaderc_compilation_status` numbers them.
enum class Status : int {
    Success = 0,
    InvalidStage = 1,
    CompilationError = 2,
    InternalError = 3,
    NullResult = 4,
    InvalidAssembly = 5,
};

using OwnedCompiler = std::unique_ptr<sheen_compiler, void (*)(sheen_compiler*)>;

/// The flags and the includer come with each call, so this one only holds the work that the calls share.
struct ShadercCompiler {
    OwnedCompiler sharer{sheen_compiler_create(SHEEN_GLSLC, nullptr, nullptr, nullptr), sheen_compiler_destroy};
};

struct Outcome {
    Result result;
    Status status;
    std::string messages;
};

namespace {

struct Request {
    const ShadercCompiler* compiler;
    std::string_view source;
    ShaderKind kind;
    const char* name;
    const char* entry_point;
    const char* product;  ///< The flag for it, if it is not a module.
};

/// Gives whether the file was found.
bool ask_for_include(const IncludeCallbacks& callbacks, sheen_include* include, bool is_angled) {
    IncludeResult* const result =
        callbacks.resolve(callbacks.user_data, include->name, is_angled ? 1 : 0, include->includer, include->depth);
    if (result == nullptr) {
        return false;
    }

    const bool is_found = result->name_length > 0;
    if (is_found) {
        sheen_include_provide(include, std::string(result->name, result->name_length).c_str(), result->content,
                              result->content_length);
    } else if (result->content != nullptr) {
        sheen_include_refuse(include, std::string(result->content, result->content_length).c_str());
    }
    if (callbacks.release != nullptr) {
        callbacks.release(callbacks.user_data, result);
    }
    return is_found;
}

/// A quoted name that is not found is asked for again as an angled one.
void find_include(void* context, sheen_include* include) {
    const auto& callbacks = *static_cast<const IncludeCallbacks*>(context);
    if (callbacks.resolve == nullptr) {
        sheen_include_refuse(include, "the options have no include callbacks");
    } else if (!include->is_quoted || !ask_for_include(callbacks, include, false)) {
        ask_for_include(callbacks, include, true);
    }
}

Result run_sheen(const Request& request, const Options& options) {
    const ShaderKind& kind = request.kind;
    const std::string stage =
        (kind.is_default || kind.is_assembly ? "-fpragma-stage=" : "-fshader-stage=") + std::string(kind.stage);
    const std::string entry =
        std::string("-fentry-point=") + (request.entry_point != nullptr ? request.entry_point : "main");
    const char* const source_language = options.is_hlsl ? "-xhlsl" : "-xglsl";
    const char* const language = kind.is_assembly ? "-xspvasm" : source_language;

    std::vector<const char*> flags = options.flags();
    flags.insert(flags.end(), {language, stage.c_str(), entry.c_str(), request.product, nullptr});

    IncludeCallbacks includes = options.includes;
    const sheen_compiler* const sharer = request.compiler != nullptr ? request.compiler->sharer.get() : nullptr;
    const OwnedCompiler compiler(sheen_compiler_create_beside(sharer, SHEEN_GLSLC, nullptr, find_include, &includes),
                                 sheen_compiler_destroy);
    return Result(
        sheen_compile(compiler.get(), request.name, request.source.data(), request.source.size(), flags.data()));
}

/// The stage of the first `#pragma shader_stage` in preprocessed text; empty if there is none.
std::string_view stage_in_pragma(std::string_view text) {
    constexpr std::string_view pragma = "#pragma shader_stage";
    const size_t start = text.find(pragma);
    if (start == std::string_view::npos) {
        return {};
    }
    text.remove_prefix(std::min(text.find_first_not_of(" (", start + pragma.size()), text.size()));
    return text.substr(0, text.find_first_of(" )\n"));
}

Outcome* outcome_of(Result result, Status failure) {
    Status status = Status::Success;
    if (!result) {
        status = result.status() == SHEEN_OUT_OF_MEMORY ? Status::InternalError : failure;
    }
    std::string messages(result.messages());
    return new Outcome{std::move(result), status, std::move(messages)};
}

Outcome* compile(Request request, const Options* given) try {
    const Options defaults;
    const Options& options = given != nullptr ? *given : defaults;
    const bool is_preprocessing = request.product != nullptr && request.product == std::string_view("-E");
    if (!request.kind.is_default || is_preprocessing) {
        return outcome_of(run_sheen(request, options),
                          request.kind.is_assembly ? Status::InvalidAssembly : Status::CompilationError);
    }

    // As in shaderc, a first pass finds the stage, which then decides macros and bindings.
    Request first_pass = request;
    first_pass.product = "-E";
    Result preprocessed = run_sheen(first_pass, options);
    if (!preprocessed) {
        return outcome_of(std::move(preprocessed), Status::CompilationError);
    }
    if (const std::string_view stage = stage_in_pragma(preprocessed.output()); !stage.empty()) {
        request.kind.stage = stage;
    }
    return outcome_of(run_sheen(request, options),
                      request.kind.stage.empty() ? Status::InvalidStage : Status::CompilationError);
} catch (const std::exception&) {
    return nullptr;
}

size_t count_of(const Outcome* outcome, sheen_severity severity) {
    size_t count = 0;
    for (const sheen_diagnostic& diagnostic : outcome->result.diagnostics()) {
        count += diagnostic.severity == severity ? 1 : 0;
    }
    return count;
}

}  // namespace

SHADERC_API ShadercCompiler* shaderc_compiler_initialize() {
    return new (std::nothrow) ShadercCompiler;
}

SHADERC_API void shaderc_compiler_release(ShadercCompiler* compiler) {
    delete compiler;
}

SHADERC_API Outcome* shaderc_compile_into_spv(const ShadercCompiler* compiler, const char* source, size_t size,
                                              int kind, const char* name, const char* entry_point,
                                              const Options* options) {
    return compile({compiler, {source, size}, shader_kind(kind), name, entry_point, nullptr}, options);
}

SHADERC_API Outcome* shaderc_compile_into_spv_assembly(const ShadercCompiler* compiler, const char* source, size_t size,
                                                       int kind, const char* name, const char* entry_point,
                                                       const Options* options) {
    return compile({compiler, {source, size}, shader_kind(kind), name, entry_point, "-S"}, options);
}

SHADERC_API Outcome* shaderc_compile_into_preprocessed_text(const ShadercCompiler* compiler, const char* source,
                                                            size_t size, int kind, const char* name,
                                                            const char* entry_point, const Options* options) {
    return compile({compiler, {source, size}, shader_kind(kind), name, entry_point, "-E"}, options);
}

SHADERC_API Outcome* shaderc_assemble_into_spv(const ShadercCompiler* compiler, const char* source, size_t size,
                                               const Options* options) {
    return compile({compiler, {source, size}, {.is_assembly = true}, "assembly", nullptr, nullptr}, options);
}

SHADERC_API void shaderc_result_release(Outcome* outcome) {
    delete outcome;
}

SHADERC_API Status shaderc_result_get_compilation_status(const Outcome* outcome) {
    return outcome != nullptr ? outcome->status : Status::NullResult;
}

SHADERC_API size_t shaderc_result_get_length(const Outcome* outcome) {
    return outcome->status == Status::Success ? outcome->result.output().size() : 0;
}

SHADERC_API const char* shaderc_result_get_bytes(const Outcome* outcome) {
    return outcome->result.output().data();
}

SHADERC_API const char* shaderc_result_get_error_message(const Outcome* outcome) {
    return outcome->messages.c_str();
}

SHADERC_API size_t shaderc_result_get_num_warnings(const Outcome* outcome) {
    return count_of(outcome, SHEEN_WARNING);
}

SHADERC_API size_t shaderc_result_get_num_errors(const Outcome* outcome) {
    return count_of(outcome, SHEEN_ERROR);
}

SHADERC_API void shaderc_get_spv_version(unsigned* version, unsigned* revision) {
    constexpr unsigned spirv_1_6 = 0x10600;
    *version = spirv_1_6;
    *revision = 1;
}

}  // namespace sheen::shaderc
