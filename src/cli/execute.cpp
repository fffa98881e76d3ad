#include "cli/execute.h"

#include <cstdlib>

#include <unistd.h>

#include "cli/output_formats.h"
#include "driver/file_includes.h"
#include "driver/render.h"

namespace sheen::cli {
namespace {

void print_to_stderr(std::string_view text) {
    driver::write_descriptor(STDERR_FILENO, text);
}

driver::Colour colour_of_stderr() {
    const auto setting = [](const char* name) {
        const char* const value = std::getenv(name);
        return std::string_view(value != nullptr ? value : "");
    };
    const bool is_wanted = setting("NO_COLOR").empty() && setting("TERM") != "dumb";
    return is_wanted && isatty(STDERR_FILENO) != 0 ? driver::Colour::Ansi : driver::Colour::Plain;
}

/// For a fault that is not in any shader.
void report_failure(std::string message) {
    print_to_stderr(driver::render_diagnostic({.message = std::move(message)}, Sources(), "sheen", colour_of_stderr()));
}

bool write_output(const std::string& path, std::string_view bytes) {
    const std::error_code error =
        path == standard_stream ? driver::write_descriptor(STDOUT_FILENO, bytes) : driver::replace_file(path, bytes);
    if (error) {
        report_failure(format_text("cannot write output file: '{}': {}", path, error.message()));
    }
    return !error;
}

std::string format_timings(std::span<const driver::Result::Timing> timings) {
    const auto row = [](std::string_view stage, std::chrono::nanoseconds duration) {
        return format_text("{:10.3f} ms  {}\n", std::chrono::duration<double, std::milli>(duration).count(), stage);
    };
    std::string text;
    std::chrono::nanoseconds total{};
    for (const auto& [stage, duration] : timings) {
        text += row(stage, duration);
        total += duration;
    }
    return text + row("total", total);
}

void report(const driver::Result& result, std::string_view input_name) {
    std::string text;
    for (const driver::Result::Snapshot& snapshot : result.snapshots) {
        append_format(text, "// After {}\n{}", snapshot.pass, snapshot.ir);
    }
    if (!result.timings.empty()) {
        text += format_timings(result.timings);
    }
    for (const Diagnostic& diagnostic : result.diagnostics) {
        text += driver::render_diagnostic(diagnostic, *result.sources, input_name, colour_of_stderr());
    }
    print_to_stderr(text);
}

bool write_product(const Job& job, const driver::Result& result, WordFormat format) {
    if (job.options.product != driver::Product::Spirv) {
        return write_output(*job.output, result.text);
    }
    if (format != WordFormat::Binary) {
        return write_output(*job.output, format_words(result.words, format));
    }
    return write_output(*job.output,
                        {reinterpret_cast<const char*>(result.words.data()), std::span(result.words).size_bytes()});
}

struct Totals {
    size_t warnings = 0;
    size_t errors = 0;
};

bool run_job(const Job& job, const Invocation& invocation, Totals& totals) {
    const bool is_stdin = job.input == standard_stream;
    const std::string name = is_stdin ? "<stdin>" : job.input;
    driver::FileContents file = is_stdin ? driver::read_descriptor(STDIN_FILENO) : driver::read_file(job.input);
    if (file.error) {
        report_failure(format_text("cannot open input file: '{}': {}", name, file.error.message()));
        return false;
    }

    driver::FileIncludes includes(invocation.include_folders);
    const driver::Result result = driver::compile({name, std::move(file.bytes), &includes}, job.options);
    report(result, name);
    totals.warnings += result.count(Severity::Warning);
    totals.errors += result.count(Severity::Error);

    // The output goes last, so that a build never finds it up to date beside a stale depfile.
    return result.succeeded() &&
           (!job.depfile ||
            write_output(job.depfile->path, format_make_rule(*job.depfile, job.input, result.dependencies))) &&
           (!job.output || write_product(job, result, invocation.word_format));
}

}  // namespace

bool execute(const Invocation& invocation) {
    if (!invocation.error.empty()) {
        report_failure(invocation.error);
        return false;
    }
    if (!invocation.reply.empty()) {
        return write_output(std::string(standard_stream), invocation.reply);
    }

    Totals totals;
    bool all_succeeded = true;
    for (const Job& job : invocation.jobs) {
        all_succeeded &= run_job(job, invocation, totals);
    }
    print_to_stderr(driver::render_totals(totals.warnings, totals.errors));
    return all_succeeded;
}

}  // namespace sheen::cli
