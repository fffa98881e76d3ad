#include "batch/task.h"

#include "cli/console.h"
#include "cli/persona.h"
#include "cli/sources_read.h"

namespace sheen::batch {
namespace {

using Kind = TaskResult::Kind;

std::string command_of(const Task& task) {
    std::string command = format_text("sheen {}\n{}\n{}", SHEEN_VERSION, static_cast<int>(task.tool), task.input);
    for (const std::string& flag : task.flags) {
        command.append("\n").append(flag);
    }
    return command;
}

std::error_code write_with_folders(const flags::OutputFile& file) {
    std::error_code error = platform::replace_file(file.path, file.bytes);
    if (error == std::errc::no_such_file_or_directory) {
        platform::create_folders_for(file.path);
        error = platform::replace_file(file.path, file.bytes);
    }
    return error;
}

/// It stands between the compiler and the files, so that it sees every one that is sought.
class TaskRun final : private driver::FileReader {
public:
    TaskRun(size_t index, Workshop& workshop) : index_(index), task_(workshop.tasks[index]), workshop_(workshop) {
        record_.command = command_of(task_);
    }

    Attempt run(std::optional<size_t> waits_in_circle_for) {
        Kind kind = Kind::Failed;
        if (waits_in_circle_for) {
            fail(format_text("jobs depend on each other in a circle: this one needs the job that makes {}",
                             workshop_.tasks[*waits_in_circle_for].output));
        } else if (const std::string* objection = workshop_.plan.objection_to(index_)) {
            fail(*objection);
        } else {
            kind = is_up_to_date() ? Kind::UpToDate : compile_within_memory();
        }
        return {{kind, std::move(messages_), std::move(record_)}, awaited_};
    }

private:
    struct Obstacle {
        size_t task;
        bool has_failed;
    };

    /// The other task that writes this file, unless it has succeeded.
    std::optional<Obstacle> obstacle_to_reading(const std::string& path) const {
        const std::optional<size_t> writer = workshop_.plan.writer_of(workshop_.files.resolved(path));
        if (!writer || *writer == index_) {
            return std::nullopt;
        }
        const Schedule::State state = workshop_.schedule.state_of(*writer);
        if (state == Schedule::State::Succeeded) {
            return std::nullopt;
        }
        return Obstacle{*writer, state == Schedule::State::Failed};
    }

    platform::FileContents read(const std::string& path) override {
        if (const std::optional<Obstacle> obstacle = obstacle_to_reading(path)) {
            if (!awaited_ && !unmade_input_) {
                if (obstacle->has_failed) {
                    unmade_input_ = path;
                } else {
                    awaited_ = obstacle->task;
                }
            }
            return {.error = std::make_error_code(std::errc::resource_unavailable_try_again)};
        }
        record_.read[path] = workshop_.files.stamp(path);
        return workshop_.files.contents(path);
    }

    /// The record may name an output that the task no longer reads, so one that is still to be made is not waited for.
    bool is_up_to_date() const {
        const auto earlier = workshop_.ledger.find(task_.output);
        if (earlier == workshop_.ledger.end() || earlier->second.command != record_.command) {
            return false;
        }
        const auto is_as_read = [&](const auto& file) {
            return !obstacle_to_reading(file.first) && workshop_.files.stamp(file.first) == file.second;
        };
        const auto is_as_written = [](const auto& file) {
            return platform::identity_of_regular_file(file.first) &&
                   stamp_of(platform::read_file(file.first).bytes) == file.second;
        };
        return std::ranges::all_of(earlier->second.read, is_as_read) &&
               std::ranges::all_of(earlier->second.written, is_as_written);
    }

    Kind compile_within_memory() {
        try {
            return compile();
        } catch (const std::bad_alloc&) {
            return fail("out of memory");
        }
    }

    Kind compile() {
        const flags::Invocation invocation = task_.read_flags();
        if (!invocation.error.empty()) {
            return fail(invocation.error);
        }

        const flags::Job& job = invocation.jobs[0];
        cli::SourcesRead sources(this);
        driver::FileIncludes includes(invocation.includes, &sources);
        platform::FileContents source = sources.read(task_.input);
        driver::Result compiled;
        if (!source.error) {
            compiled =
                driver::compile({task_.input, std::move(source.bytes), &includes, &workshop_.shared_work}, job.options);
        }

        if (awaited_) {
            return Kind::NotRun;
        }
        if (unmade_input_) {
            return fail(format_text("'{}' is needed, but the job that makes it failed", *unmade_input_));
        }
        if (source.error) {
            return fail(format_text("cannot open input file: '{}': {}", task_.input, source.error.message()));
        }
        // An output that it reads may have been finished only just now, and the counts must not depend on that.
        if (is_up_to_date()) {
            return Kind::UpToDate;
        }

        for (const Diagnostic& diagnostic : compiled.diagnostics) {
            messages_.push_back(
                driver::render_diagnostic(diagnostic, *compiled.sources, task_.input, cli::colour_of_stderr()));
        }
        return compiled.succeeded() ? write(flags::files_for(job, compiled), job, sources) : Kind::Failed;
    }

    Kind write(std::span<const flags::OutputFile> outputs, const flags::Job& job, const cli::SourcesRead& sources) {
        if (std::ranges::count(outputs, flags::standard_stream, &flags::OutputFile::path) > 0) {
            return fail("a batch cannot write to standard output");
        }
        if (const std::string objection = sources.objection_to(outputs, job); !objection.empty()) {
            return fail(objection);
        }
        for (const flags::OutputFile& file : outputs) {
            if (const std::error_code error = write_with_folders(file)) {
                return fail(format_text("cannot write output file: '{}': {}", file.path, error.message()));
            }
            record_.written[file.path] = stamp_of(file.bytes);
        }

        // A module that was optimised in place is up to date for as long as it stays as it was written.
        if (workshop_.plan.writer_of(workshop_.files.resolved(task_.input)) == index_) {
            record_.read.erase(task_.input);
            workshop_.files.forget(task_.input);
        }
        return Kind::Compiled;
    }

    Kind fail(std::string_view message) {
        messages_.push_back(cli::own_persona.describe_misuse(message));
        return Kind::Failed;
    }

    size_t index_;
    const Task& task_;
    Workshop& workshop_;
    Record record_;
    std::vector<std::string> messages_;
    std::optional<size_t> awaited_;
    std::optional<std::string> unmade_input_;
};

}  // namespace

Attempt attempt_task(const Schedule::Turn& turn, Workshop& workshop) {
    return TaskRun(turn.task, workshop).run(turn.waits_in_circle_for);
}

}  // namespace sheen::batch
