// sheen's interface for C++17 and later. It is all inline, over the C interface, which describes the behaviour.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sheen/sheen.h>

namespace sheen {

struct IncludedFile {
    std::string path;
    std::string text;
};

/// Gives nothing if there is no such file. An exception that it throws becomes an error of the compile.
using Includer = std::function<std::optional<IncludedFile>(const sheen_include&)>;

class Result {
public:
    explicit Result(sheen_result* result) : result_(result, sheen_result_destroy) {}

    sheen_status status() const { return sheen_result_status(result_.get()); }
    explicit operator bool() const { return status() == SHEEN_SUCCESS; }

    // The views last as long as this object.

    std::string_view output() const {
        return {static_cast<const char*>(sheen_result_output(result_.get())), sheen_result_output_size(result_.get())};
    }

    std::string_view reflection() const { return sheen_result_reflection(result_.get()); }
    std::string_view messages() const { return sheen_result_messages(result_.get()); }

    std::vector<uint32_t> words() const {
        std::vector<uint32_t> copy(output().size() / sizeof(uint32_t));
        output().copy(reinterpret_cast<char*>(copy.data()), copy.size() * sizeof(uint32_t));
        return copy;
    }

    std::vector<sheen_diagnostic> diagnostics() const {
        std::vector<sheen_diagnostic> all;
        while (const sheen_diagnostic* next = sheen_result_diagnostic(result_.get(), all.size())) {
            all.push_back(*next);
        }
        return all;
    }

    std::vector<std::string_view> dependencies() const {
        std::vector<std::string_view> all;
        while (const char* next = sheen_result_dependency(result_.get(), all.size())) {
            all.emplace_back(next);
        }
        return all;
    }

private:
    std::unique_ptr<sheen_result, void (*)(sheen_result*)> result_;
};

class Compiler {
public:
    using Words = std::vector<std::string>;

    explicit Compiler(sheen_tool tool = SHEEN_GLSLC, const Words& flags = {}, Includer includer = {})
        : includer_(std::make_unique<Includer>(std::move(includer))),
          compiler_(sheen_compiler_create(tool, list_of(flags).data(), *includer_ ? find : nullptr, includer_.get()),
                    sheen_compiler_destroy) {}

    Result compile(const std::string& name, std::string_view source, const Words& flags = {}) const {
        return Result(
            sheen_compile(compiler_.get(), name.c_str(), source.data(), source.size(), list_of(flags).data()));
    }

private:
    static std::vector<const char*> list_of(const Words& flags) {
        std::vector<const char*> list;
        list.reserve(flags.size() + 1);
        for (const std::string& flag : flags) {
            list.push_back(flag.c_str());
        }
        list.push_back(nullptr);
        return list;
    }

    static void find(void* includer, sheen_include* include) {
        if (const std::optional<IncludedFile> file = (*static_cast<Includer*>(includer))(*include)) {
            sheen_include_provide(include, file->path.c_str(), file->text.data(), file->text.size());
        }
    }

    std::unique_ptr<Includer> includer_;
    std::unique_ptr<sheen_compiler, void (*)(sheen_compiler*)> compiler_;
};

}  // namespace sheen
