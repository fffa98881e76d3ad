#include "dxcompiler/compilation.h"

#include <map>

#include "api/float_environment.h"
#include "com/messages.h"
#include "com/wide.h"
#include "direct3d/root_signature.h"
#include "driver/file_includes.h"
#include "dxcompiler/blobs.h"
#include "dxil/shader.h"
#include "flags/outputs.h"
#include "flags/tools.h"

namespace sheen::dxcompiler {
namespace {

constexpr driver::MessageStyle message_style = driver::MessageStyle::Clang;

/// The search for a file is the usual one, but each place is asked of the caller's handler and not of the disk.
class HandlerReader final : public driver::FileReader {
public:
    HandlerReader(IncludeHandler& handler, api::DefaultFloatEnvironment& floats) : handler_(handler), floats_(floats) {}

    platform::FileContents read(const std::string& path) override {
        const std::wstring spelling = com::wide_from(as_dxc_spells(path));
        const api::DefaultFloatEnvironment::Pause pause(floats_);
        Reference<Blob> source;
        if (is_failure(handler_.load(spelling.c_str(), source.receive())) || !source) {
            return {.error = std::make_error_code(std::errc::no_such_file_or_directory)};
        }
        const uint64_t number = numbers_.try_emplace(platform::normal_path(path), numbers_.size() + 1).first->second;
        return {text_of(*source), {.inode = number}};
    }

private:
    /// Handlers that serve files from memory match against this form.
    static std::string as_dxc_spells(std::string path) {
        const bool begins_with_dot = path.starts_with("./") || path.starts_with(".\\");
        if (!platform::is_rooted(path) && !begins_with_dot) {
            path.insert(0, "./");
        }
        std::ranges::replace(path, platform::has_windows_paths ? '/' : '\\', platform::has_windows_paths ? '\\' : '/');
        return path;
    }

    IncludeHandler& handler_;
    api::DefaultFloatEnvironment& floats_;
    std::map<std::string, uint64_t> numbers_;  ///< Which stand for the identities of the files.
};

flags::Invocation read_arguments(std::span<const wchar_t* const> arguments) {
    std::vector<std::string> words;
    for (const wchar_t* argument : arguments) {
        if (argument != nullptr && argument[0] != L'\0') {
            words.push_back(com::utf8_from(argument));
        } else if (!words.empty() && (words.back() == "-I" || words.back() == "/I")) {
            words.emplace_back();
        }
    }
    std::vector<const char*> pointers;
    std::ranges::transform(words, std::back_inserter(pointers), [](const std::string& word) { return word.c_str(); });

    // The arguments need not name the source.
    flags::Invocation invocation = flags::read_command_line(flags::Tool::Dxc, pointers);
    if (invocation.error == "no input file") {
        invocation = flags::read_flags_for("hlsl.hlsl", flags::Tool::Dxc, std::move(pointers));
    }
    if (invocation.error.empty() && invocation.is_question()) {
        invocation.error = "--help and --version are for the program, and not for the library";
    }
    flags::choose_dxil_as_dxc_does(invocation);
    return invocation;
}

Reference<Blob> blob_of_container(const direct3d::Parts& parts) {
    return owning_blob(std::string(direct3d::bytes_of(direct3d::write_container(parts))));
}

class Compilation {
public:
    explicit Compilation(flags::Invocation invocation) : invocation_(std::move(invocation)), job_(invocation_.jobs[0]) {
        // What the flags strip from the object is still among the outputs.
        job_.options.dxil.writes_reflection = job_.options.dxil.strips_reflection;
        strips_root_signature_ = std::exchange(job_.options.dxil.strips_root_signature, false);
    }

    Reference<Result> run(std::string source, IncludeHandler* handler, driver::SharedWork& shared_work,
                          api::DefaultFloatEnvironment& floats) {
        std::optional<HandlerReader> reader;
        std::optional<driver::FileIncludes> includes;
        if (handler != nullptr) {
            includes.emplace(invocation_.includes, &reader.emplace(*handler, floats));
        }
        result_ = driver::compile({job_.input, std::move(source), includes ? &*includes : nullptr, &shared_work},
                                  job_.options);

        outputs_.push_back({primary_kind(), owning_blob({}), path_for(flags::WordFormat::Binary)});
        outputs_.push_back({OutputKind::Errors, utf8_blob(com::messages_of(result_, job_.input, message_style)),
                            invocation_.message_path});
        if (result_.succeeded()) {
            add_products();
        }
        return make_result(result_.succeeded() ? Status::Ok : Status::Failed, std::move(outputs_));
    }

private:
    bool gives_only_rule() const {
        return job_.options.product == driver::Product::PreprocessedText && job_.outputs.empty();
    }

    OutputKind primary_kind() const {
        if (job_.options.product == driver::Product::Words) {
            return OutputKind::Object;
        }
        const bool gives_source = job_.options.product == driver::Product::PreprocessedText && !gives_only_rule();
        return gives_source ? OutputKind::Hlsl : OutputKind::Text;
    }

    std::string path_for(flags::WordFormat format) const {
        const auto found = std::ranges::find(job_.outputs, format, &flags::Output::format);
        return found != job_.outputs.end() && found->path != flags::standard_stream ? found->path : "";
    }

    void add_products() {
        if (gives_only_rule()) {
            outputs_[0].blob = utf8_blob(flags::files_for(job_, result_)[0].bytes);
            return;
        }
        if (primary_kind() != OutputKind::Object) {
            outputs_[0].blob = utf8_blob(std::move(result_.text));
            return;
        }

        outputs_[0].blob = owning_blob(std::string(direct3d::bytes_of(result_.words)));
        if (const std::string path = path_for(flags::WordFormat::Assembly); !path.empty()) {
            const flags::Output listing{.format = flags::WordFormat::Assembly};
            outputs_.push_back(
                {OutputKind::Disassembly, utf8_blob(bytes_for(listing, job_.options.product, result_)), path});
        }
        if (job_.options.target == driver::Target::Dxil) {
            add_parts_of_dxil();
        } else if (job_.options.target == driver::Target::Spirv) {
            outputs_.push_back({OutputKind::Reflection, Reference<Blob>::to(*outputs_[0].blob)});
        }
    }

    /// The output for reflection is the object, as it was before it was stripped of that.
    void add_parts_of_dxil() {
        direct3d::Parts parts = direct3d::read_container(direct3d::bytes_of(result_.words)).value();
        outputs_.push_back({OutputKind::Hash, owning_blob(find_part(parts, {dxil::hash_tag})->bytes)});

        const auto root = std::ranges::find(parts, direct3d::root_signature_tag, &direct3d::Part::tag);
        if (root != parts.end()) {
            outputs_.push_back({OutputKind::RootSignature, blob_of_container({*root})});
            if (strips_root_signature_) {
                parts.erase(root);
                outputs_[0].blob = blob_of_container(parts);
            }
        }

        Reference<Blob> reflection = Reference<Blob>::to(*outputs_[0].blob);
        if (!result_.reflection_parts.empty()) {
            reflection = blob_of_container(result_.reflection_parts);
        }
        outputs_.push_back({OutputKind::Reflection, std::move(reflection)});
    }

    flags::Invocation invocation_;
    flags::Job& job_;
    bool strips_root_signature_ = false;
    driver::Result result_;
    std::vector<Output> outputs_;
};

}  // namespace

Reference<Result> run_compiler(std::string source, std::span<const wchar_t* const> arguments, IncludeHandler* handler,
                               driver::SharedWork& shared_work) {
    api::DefaultFloatEnvironment floats;
    flags::Invocation invocation = read_arguments(arguments);
    if (!invocation.error.empty()) {
        std::vector<Output> outputs;
        outputs.push_back(
            {OutputKind::Errors, utf8_blob(com::message_for(std::move(invocation.error), "dxc", message_style))});
        return make_result(Status::InvalidArgument, std::move(outputs));
    }
    return Compilation(std::move(invocation)).run(std::move(source), handler, shared_work, floats);
}

}  // namespace sheen::dxcompiler
