// The C interface.

#include "sheen/sheen.h"

#include <deque>
#include <exception>

#include "api/includes.h"
#include "driver/file_includes.h"
#include "driver/render.h"
#include "driver/shared_work.h"
#include "flags/outputs.h"
#include "flags/tools.h"
#include "support/compiler.h"

struct sheen_compiler {
    sheen::flags::Tool tool;
    std::vector<std::string> flags;
    sheen_includer includer;
    void* context;
    std::shared_ptr<sheen::driver::SharedWork> shared_work;
};

struct sheen_result {
    sheen_status status = SHEEN_SUCCESS;
    std::string output;
    std::string reflection;
    std::string messages;
    std::vector<sheen_diagnostic> diagnostics;
    std::vector<std::string> dependencies;
    std::deque<std::string> texts;  ///< Those that the diagnostics point to.
};

namespace sheen::api {
namespace {

// The public numbers of the tools are those of the grammars.
static_assert(static_cast<int>(flags::Tool::Glslang) == SHEEN_GLSLANG &&
              static_cast<int>(flags::Tool::Dxc) == SHEEN_DXC &&
              static_cast<int>(flags::Tool::SpirvOpt) == SHEEN_SPIRV_OPT &&
              static_cast<int>(flags::Tool::Fxc) == SHEEN_FXC);

std::span<const char* const> listed(const char* const* flags) {
    size_t count = 0;
    while (flags != nullptr && flags[count] != nullptr) {
        ++count;
    }
    return {flags, count};
}

void add_diagnostic(const Diagnostic& diagnostic, const Sources& sources, std::string_view name, sheen_result& result) {
    const auto add = [&](sheen_severity severity, SourceLoc loc, const std::string& message) {
        SourcePosition position{.file_name = name};
        if (loc && sources.file_of(loc).is_binary) {
            position.column = loc.index() - sources.file_of(loc).start.index();
        } else if (loc) {
            position = sources.position_of(loc);
        }
        result.diagnostics.push_back({severity, result.texts.emplace_back(position.file_name).c_str(), position.line,
                                      position.column, result.texts.emplace_back(message).c_str()});
    };

    add(diagnostic.severity == Severity::Error ? SHEEN_ERROR : SHEEN_WARNING, diagnostic.loc, diagnostic.message);
    for (const Diagnostic::Note& note : driver::notes_of(diagnostic, sources)) {
        add(SHEEN_NOTE, note.loc, note.message);
    }
    result.messages += driver::render_diagnostic(diagnostic, sources, name, driver::Colour::Plain);
}

void compile(const sheen_compiler& compiler, std::string_view name, std::string_view source,
             const char* const* more_flags, sheen_result& result) {
    DefaultFloatEnvironment floats;
    std::vector<const char*> words;
    std::ranges::transform(compiler.flags, std::back_inserter(words),
                           [](const std::string& flag) { return flag.c_str(); });
    std::ranges::copy(listed(more_flags), std::back_inserter(words));
    const flags::Invocation invocation = flags::read_flags_for(name, compiler.tool, std::move(words));
    if (!invocation.error.empty()) {
        result.status = SHEEN_BAD_FLAGS;
        return add_diagnostic({.message = invocation.error}, Sources(), name, result);
    }

    const flags::Job& job = invocation.jobs[0];
    CallerIncludes from_caller(compiler.includer, compiler.context, floats);
    driver::FileIncludes from_disk(invocation.includes);
    front::IncludeResolver* const includes =
        compiler.includer != nullptr ? static_cast<front::IncludeResolver*>(&from_caller) : &from_disk;
    driver::Result compiled =
        driver::compile({job.input, std::string(source), includes, compiler.shared_work.get()}, job.options);

    for (const Diagnostic& diagnostic : compiled.diagnostics) {
        add_diagnostic(diagnostic, *compiled.sources, name, result);
    }
    result.dependencies = std::move(compiled.dependencies);
    if (!compiled.succeeded()) {
        result.status = SHEEN_BAD_SHADER;
        return;
    }
    result.output = bytes_for(job.outputs.empty() ? flags::Output() : job.outputs[0], job.options.product, compiled);
    result.reflection = std::move(compiled.reflection);
}

}  // namespace
}  // namespace sheen::api

const char* sheen_version() {
    return SHEEN_VERSION;
}

sheen_compiler* sheen_compiler_create(sheen_tool tool, const char* const* flags, sheen_includer includer,
                                      void* context) {
    return sheen_compiler_create_beside(nullptr, tool, flags, includer, context);
}

sheen_compiler* sheen_compiler_create_beside(const sheen_compiler* other, sheen_tool tool, const char* const* flags,
                                             sheen_includer includer, void* context) {
    SHEEN_TRY {
        const auto words = sheen::api::listed(flags);
        return new sheen_compiler{
            static_cast<sheen::flags::Tool>(tool),
            {words.begin(), words.end()},
            includer,
            context,
            other != nullptr ? other->shared_work : std::make_shared<sheen::driver::SharedWork>()};
    }
    SHEEN_CATCH_ALL {
        return nullptr;
    }
}

void sheen_compiler_destroy(sheen_compiler* compiler) {
    delete compiler;
}

sheen_result* sheen_compile(const sheen_compiler* compiler, const char* name, const void* source, size_t size,
                            const char* const* flags) {
    SHEEN_TRY {
        if (compiler == nullptr) {
            return nullptr;
        }
        auto result = std::make_unique<sheen_result>();
        sheen::api::compile(*compiler, name != nullptr && name[0] != '\0' ? name : "shader",
                            {static_cast<const char*>(source), size}, flags, *result);
        return result.release();
    }
    SHEEN_CATCH_ALL {
        // Nothing but the allocator throws.
        return nullptr;
    }
}

sheen_status sheen_result_status(const sheen_result* result) {
    return result != nullptr ? result->status : SHEEN_OUT_OF_MEMORY;
}

const void* sheen_result_output(const sheen_result* result) {
    alignas(uint32_t) static constexpr char nothing[] = "";
    return result != nullptr ? result->output.c_str() : nothing;
}

size_t sheen_result_output_size(const sheen_result* result) {
    return result != nullptr ? result->output.size() : 0;
}

const char* sheen_result_reflection(const sheen_result* result) {
    return result != nullptr ? result->reflection.c_str() : "";
}

const char* sheen_result_messages(const sheen_result* result) {
    return result != nullptr ? result->messages.c_str() : "sheen: error: out of memory\n";
}

const sheen_diagnostic* sheen_result_diagnostic(const sheen_result* result, size_t index) {
    return result != nullptr && index < result->diagnostics.size() ? &result->diagnostics[index] : nullptr;
}

const char* sheen_result_dependency(const sheen_result* result, size_t index) {
    return result != nullptr && index < result->dependencies.size() ? result->dependencies[index].c_str() : nullptr;
}

void sheen_result_destroy(sheen_result* result) {
    delete result;
}
