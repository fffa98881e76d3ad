#include "batch/task.h"

#include <filesystem>

#include "cli/console.h"
#include "cli/persona.h"
#include "driver/file_includes.h"
#include "flags/outputs.h"

namespace sheen::batch {
namespace {

class RecordingReader final : public driver::FileReader {
public:
    RecordingReader(FileCache& files, Stamps& stamps) : files_(files), stamps_(stamps) {}

    driver::FileContents read(const std::string& path) override {
        stamps_[path] = files_.stamp(path);
        return files_.contents(path);
    }

private:
    FileCache& files_;
    Stamps& stamps_;
};

std::string command_of(const Task& task) {
    std::string command = format_text("sheen {}\n{}\n{}", SHEEN_VERSION, static_cast<int>(task.tool), task.input);
    for (const std::string& flag : task.flags) {
        command.append("\n").append(flag);
    }
    return command;
}

bool is_unchanged(const Record& record, FileCache& files) {
    return std::ranges::all_of(record.read, [&](const auto& file) { return files.stamp(file.first) == file.second; }) &&
           std::ranges::all_of(record.written, [](const auto& file) { return stamp_of(file.first) == file.second; });
}

std::error_code write_with_folders(const flags::OutputFile& file) {
    std::error_code error = driver::replace_file(file.path, file.bytes);
    if (error == std::errc::no_such_file_or_directory) {
        std::filesystem::create_directories(std::filesystem::path(file.path).parent_path(), error);
        error = driver::replace_file(file.path, file.bytes);
    }
    return error;
}

/// Gives whether it succeeded.
bool compile(const Task& task, FileCache& files, TaskResult& result) {
    const auto fail = [&](std::string_view message) {
        result.messages += cli::own_persona.describe_misuse(message);
        return false;
    };

    std::vector<const char*> words;
    std::ranges::transform(task.flags, std::back_inserter(words), [](const std::string& flag) { return flag.c_str(); });
    const flags::Invocation invocation = flags::read_flags_for(task.input, task.tool, std::move(words));
    if (!invocation.error.empty()) {
        return fail(invocation.error);
    }

    RecordingReader reader(files, result.record.read);
    driver::FileContents source = reader.read(task.input);
    if (source.error) {
        return fail(format_text("cannot open input file: '{}': {}", task.input, source.error.message()));
    }

    const flags::Job& job = invocation.jobs[0];
    driver::FileIncludes includes(invocation.include_folders, &reader);
    const driver::Result compiled = driver::compile({task.input, std::move(source.bytes), &includes}, job.options);
    for (const Diagnostic& diagnostic : compiled.diagnostics) {
        result.messages +=
            driver::render_diagnostic(diagnostic, *compiled.sources, task.input, cli::colour_of_stderr());
    }
    if (!compiled.succeeded()) {
        return false;
    }

    const std::vector<flags::OutputFile> outputs = flags::files_for(job, compiled);
    if (std::ranges::count(outputs, flags::standard_stream, &flags::OutputFile::path) > 0) {
        return fail("a batch cannot write to standard output");
    }
    for (const flags::OutputFile& file : outputs) {
        if (const std::error_code error = write_with_folders(file)) {
            return fail(format_text("cannot write output file: '{}': {}", file.path, error.message()));
        }
        result.record.written[file.path] = stamp_of(file.path);
    }
    return true;
}

}  // namespace

TaskResult run_task(const Task& task, const Record* earlier, FileCache& files) {
    using enum TaskResult::Kind;
    TaskResult result{.record = {command_of(task)}};
    if (earlier != nullptr && earlier->command == result.record.command && is_unchanged(*earlier, files)) {
        return {UpToDate};
    }

    try {
        result.kind = compile(task, files, result) ? Compiled : Failed;
    } catch (const std::bad_alloc&) {
        result = {Failed, cli::own_persona.describe_misuse("out of memory")};
    }
    if (!result.messages.empty()) {
        append_format(result.messages, "    while making {}\n", task.output);
    }
    return result;
}

}  // namespace sheen::batch
