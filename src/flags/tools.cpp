#include "flags/tools.h"

#include "flags/grammars.h"

namespace sheen::flags {
namespace {

Invocation read_by_grammar(Tool tool, Words words) {
    switch (tool) {
    case Tool::Glslang:
        return read_glslang(words);
    case Tool::Dxc:
        return read_dxc(words);
    case Tool::SpirvOpt:
        return read_spirv_opt(words);
    default:
        return read_glslc(words, tool);
    }
}

/// Gives what is wrong, if anything is.
std::string_view place_reflection(Job& job, const Invocation& invocation) {
    const driver::Options& options = job.options;
    const bool has_output_file = !job.outputs.empty() && job.outputs[0].path != standard_stream;
    if (options.target != driver::Target::Spirv ||
        (options.product != driver::Product::Words && options.product != driver::Product::Assembly)) {
        return "--reflect applies only when the output is SPIR-V";
    }
    if (!invocation.reflection_path.empty() && invocation.jobs.size() > 1) {
        return "--reflect cannot name one file for several inputs";
    }

    job.reflection_path = invocation.reflection_path;
    if (job.reflection_path.empty()) {
        job.reflection_path = has_output_file ? job.outputs[0].path + ".json" : standard_stream;
    }
    return {};
}

}  // namespace

Invocation read_command_line(Tool tool, Words words) {
    Invocation invocation = read_by_grammar(tool, words);
    for (Job& job : invocation.jobs) {
        if (job.options.reflect && invocation.error.empty()) {
            invocation.error = place_reflection(job, invocation);
        }
    }
    return invocation;
}

Invocation read_flags_for(std::string_view input, Tool tool, std::vector<const char*> words) {
    // The grammar needs the suffix, and must not take the name for a flag.
    const std::string path = format_text("./{}", input);
    words.push_back(path.c_str());
    if (tool == Tool::SpirvOpt) {
        words.insert(words.begin(), {"-o", "-"});
    }

    Invocation invocation = read_command_line(tool, words);
    if (invocation.error.empty() &&
        (invocation.is_question() || invocation.jobs.size() != 1 || invocation.jobs[0].input != path)) {
        invocation.error = "the flags must describe one compilation, and name no input";
    } else if (invocation.error.empty()) {
        invocation.jobs[0].input = input;
    }
    return invocation;
}

}  // namespace sheen::flags
