#include "cli/execute.h"

#include <deque>

#include <unistd.h>

#include "cli/console.h"
#include "cli/heap.h"
#include "cli/output_formats.h"
#include "driver/file_includes.h"
#include "driver/render.h"
#include "driver/stages.h"
#include "ir/text.h"

namespace sheen::cli {
namespace {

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

void show_inspections(const driver::Result& result, std::string_view name) {
    std::string text;
    for (const driver::Result::Snapshot& snapshot : result.snapshots) {
        append_format(text, "// After {}\n{}", snapshot.pass, snapshot.ir);
    }
    if (!result.statistics.empty()) {
        append_format(text, "{}: {}\n", name, result.statistics);
    }
    if (!result.timings.empty()) {
        text += format_timings(result.timings);
    }
    print_to_stderr(text);
}

bool write_words(const std::string& path, std::span<const uint32_t> words, WordFormat format) {
    if (format != WordFormat::Binary) {
        return write_output(path, format_words(words, format));
    }
    return write_output(path, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

bool write_product(const Job& job, const driver::Result& result, const Invocation& invocation) {
    const WordFormat format = invocation.word_format;
    if (format == WordFormat::CArray && job.options.product == driver::Product::Spirv) {
        return write_output(*job.output, format_byte_array(result.words, invocation.array_name));
    }
    return job.options.product == driver::Product::Spirv ? write_words(*job.output, result.words, format)
                                                         : write_output(*job.output, result.text);
}

struct Totals {
    size_t warnings = 0;
    size_t errors = 0;
};

void report(std::span<const Diagnostic> diagnostics, const Sources& sources, std::string_view subject, Totals& totals) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) {
        text += driver::render_diagnostic(diagnostic, sources, subject, colour_of_stderr());
        ++(diagnostic.severity == Severity::Error ? totals.errors : totals.warnings);
    }
    print_to_stderr(text);
}

std::optional<driver::Input> read_input(const Job& job, driver::FileIncludes& includes) {
    const bool is_stdin = job.input == standard_stream;
    std::string name = is_stdin ? "<stdin>" : job.input;
    driver::FileContents file = is_stdin ? driver::read_descriptor(STDIN_FILENO) : driver::read_file(job.input);
    if (file.error) {
        report_failure(format_text("cannot open input file: '{}': {}", name, file.error.message()));
        return std::nullopt;
    }
    return driver::Input{std::move(name), std::move(file.bytes), &includes};
}

bool run_job(const Job& job, const Invocation& invocation, Totals& totals) {
    driver::FileIncludes includes(invocation.include_folders);
    std::optional<driver::Input> input = read_input(job, includes);
    if (!input) {
        return false;
    }

    prepare_heap(input->bytes.size());
    const std::string name = input->name;
    const driver::Result result = driver::compile(std::move(*input), job.options);
    show_inspections(result, name);
    report(result.diagnostics, *result.sources, name, totals);

    // The output goes last, so that a build never finds it up to date beside a stale depfile.
    return result.succeeded() &&
           (!job.depfile ||
            write_output(job.depfile->path, format_make_rule(*job.depfile, job.input, result.dependencies))) &&
           (!job.output || write_product(job, result, invocation));
}

/// Every stage is encoded before any is written, so that a failure leaves no mixture of old and new.
bool write_program(driver::Program& program, const Job& job, WordFormat format, Totals& totals) {
    if (job.options.product == driver::Product::Ir) {
        std::string text;
        for (const driver::LinkedStage& stage : program.stages) {
            text += ir::print_module(*stage.module);
        }
        return write_output(*job.output, text);
    }

    Diagnostics diagnostics;
    std::vector<std::vector<uint32_t>> modules;
    for (const driver::LinkedStage& stage : program.stages) {
        modules.push_back(
            spirv::write(*stage.module, driver::writer_options(job.options, *program.sources), diagnostics));
    }
    report(diagnostics.all(), *program.sources, "sheen", totals);

    bool succeeded = !diagnostics.has_errors();
    for (size_t index = 0; index < modules.size() && succeeded; ++index) {
        succeeded = write_words(format_text("{}.{}.spv", *job.output, info(program.stages[index].stage).suffix),
                                modules[index], format);
    }
    return succeeded;
}

bool link_jobs(const Invocation& invocation, Totals& totals) {
    std::deque<driver::FileIncludes> includes;
    std::vector<driver::Unit> units;
    for (const Job& job : invocation.jobs) {
        if (!job.options.glsl.stage || job.options.language != driver::Language::Glsl) {
            report_failure(format_text(
                "'{}': linking needs GLSL whose stage is given by its suffix or by -fshader-stage=", job.input));
            return false;
        }
        std::optional<driver::Input> input = read_input(job, includes.emplace_back(invocation.include_folders));
        if (!input) {
            return false;
        }
        units.push_back({*job.options.glsl.stage, std::move(*input)});
    }

    const Job& first = invocation.jobs.front();
    driver::Program program = driver::link(std::move(units), first.options, *invocation.linking);
    report(program.diagnostics, *program.sources, "sheen", totals);
    return totals.errors == 0 && write_program(program, first, invocation.word_format, totals);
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
    if (invocation.linking) {
        all_succeeded = link_jobs(invocation, totals);
    } else {
        for (const Job& job : invocation.jobs) {
            all_succeeded &= run_job(job, invocation, totals);
        }
    }
    print_to_stderr(driver::render_totals(totals.warnings, totals.errors));
    return all_succeeded;
}

}  // namespace sheen::cli
