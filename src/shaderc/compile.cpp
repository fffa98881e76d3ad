// shaderc's compilers and results, over sheen's C interface.

#include <cstring>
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
    TransformationError = 7,
    ConfigurationError = 8,
};

/// It has no state, but must not be null.
struct ShadercCompiler {};

struct Outcome {
    Result result;
    Status status;
    std::string messages;
};

namespace {

struct Request {
    std::string_view source;
    ShaderKind kind;
    const char* name;
    const char* entry_point;
    const char* product;  ///< The flag for it, if it is not a module.
};

void find_include(void* context, sheen_include* include) {
    const auto& callbacks = *static_cast<const IncludeCallbacks*>(context);
    if (callbacks.resolve == nullptr) {
        return sheen_include_refuse(include, "the options have no include callbacks");
    }
    IncludeResult* const found = callbacks.resolve(callbacks.user_data, include->name, include->is_quoted ? 0 : 1,
                                                   include->includer, include->depth);
    if (found == nullptr) {
        return;
    }

    if (found->name_length > 0) {
        sheen_include_provide(include, std::string(found->name, found->name_length).c_str(), found->content,
                              found->content_length);
    } else if (found->content != nullptr) {
        sheen_include_refuse(include, std::string(found->content, found->content_length).c_str());
    }
    if (callbacks.release != nullptr) {
        callbacks.release(callbacks.user_data, found);
    }
}

Result run_sheen(const Request& request, const Options& options) {
    const ShaderKind& kind = request.kind;
    const std::string stage =
        (kind.is_default || kind.is_assembly ? "-fpragma-stage=" : "-fshader-stage=") + std::string(kind.stage);
    const std::string entry =
        std::string("-fentry-point=") + (request.entry_point != nullptr ? request.entry_point : "main");
    const char* const language = kind.is_assembly ? "-xspvasm" : (options.is_hlsl ? "-xhlsl" : "-xglsl");

    std::vector<const char*> flags = options.flags_for(kind.stage);
    flags.insert(flags.end(), {language, stage.c_str(), entry.c_str(), request.product, nullptr});

    IncludeCallbacks includes = options.includes;
    const std::unique_ptr<sheen_compiler, void (*)(sheen_compiler*)> compiler(
        sheen_compiler_create(SHEEN_GLSLC, nullptr, find_include, &includes), sheen_compiler_destroy);
    return Result(
        sheen_compile(compiler.get(), request.name, request.source.data(), request.source.size(), flags.data()));
}

Status status_of(const Result& result, const Request& request) {
    const bool lacks_stage = request.kind.is_default && request.kind.stage.empty() &&
                             request.source.find("shader_stage") == std::string_view::npos;
    if (result.status() == SHEEN_SUCCESS || result.status() == SHEEN_OUT_OF_MEMORY) {
        return result ? Status::Success : Status::InternalError;
    }
    if (lacks_stage) {
        return Status::InvalidStage;
    }
    if (result.status() == SHEEN_BAD_FLAGS) {
        return Status::ConfigurationError;
    }
    return request.kind.is_assembly ? Status::InvalidAssembly : Status::CompilationError;
}

uint32_t id_bound_of(std::string_view module) {
    constexpr size_t position = 3;
    uint32_t bound = 0;
    std::memcpy(&bound, module.data() + position * sizeof bound, sizeof bound);
    return bound;
}

Outcome* compile(const Request& request, const Options* given) try {
    const Options defaults;
    const Options& options = given != nullptr ? *given : defaults;
    Result result = run_sheen(request, options);
    Status status = status_of(result, request);
    std::string messages(result.messages());

    if (result && request.product == nullptr && id_bound_of(result.output()) > options.max_id_bound) {
        status = Status::TransformationError;
        messages += "sheen: error: the module needs more ids than the options allow\n";
    }
    return new Outcome{std::move(result), status, std::move(messages)};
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

SHADERC_API Outcome* shaderc_compile_into_spv(const ShadercCompiler* /*compiler*/, const char* source, size_t size,
                                              int kind, const char* name, const char* entry_point,
                                              const Options* options) {
    return compile({{source, size}, shader_kind(kind), name, entry_point, nullptr}, options);
}

SHADERC_API Outcome* shaderc_compile_into_spv_assembly(const ShadercCompiler* /*compiler*/, const char* source,
                                                       size_t size, int kind, const char* name, const char* entry_point,
                                                       const Options* options) {
    return compile({{source, size}, shader_kind(kind), name, entry_point, "-S"}, options);
}

SHADERC_API Outcome* shaderc_compile_into_preprocessed_text(const ShadercCompiler* /*compiler*/, const char* source,
                                                            size_t size, int kind, const char* name,
                                                            const char* entry_point, const Options* options) {
    return compile({{source, size}, shader_kind(kind), name, entry_point, "-E"}, options);
}

SHADERC_API Outcome* shaderc_assemble_into_spv(const ShadercCompiler* /*compiler*/, const char* source, size_t size,
                                               const Options* options) {
    return compile({{source, size}, {.is_assembly = true}, "assembly", nullptr, nullptr}, options);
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
