#include "flags/tools.h"

#include <algorithm>

#include "flags/grammars.h"
#include "flags/text_flags.h"
#include "platform/files.h"

namespace sheen::flags {
namespace {

/// The compilation is done as the flags say, but all that is written is its reflection.
Invocation read_reflect(Words words) {
    const Tool tool = take_choice_of_grammar(words);
    std::vector<const char*> all = {output_flag_of(tool), "-"};
    all.insert(all.end(), words.begin(), words.end());

    Invocation invocation = tool == Tool::Dxc ? read_dxc(all) : read_glslc(all, Tool::Reflect);
    invocation.means_dxil = false;
    for (Job& job : invocation.jobs) {
        job.options.reflect = true;
        if (invocation.reflection_path.empty() && !job.outputs.empty()) {
            invocation.reflection_path = job.outputs[0].path;
        }
        job.outputs.clear();
    }
    return invocation;
}

Invocation read_by_grammar(Tool tool, Words words) {
    switch (tool) {
    case Tool::Reflect:
        return read_reflect(words);
    case Tool::Glslang:
        return read_glslang(words);
    case Tool::Dxc:
        return read_dxc(words);
    case Tool::Fxc:
        return read_fxc(words);
    case Tool::SpirvOpt:
        return read_spirv_opt(words);
    case Tool::SpirvCross:
        return read_spirv_cross(words);
    default:
        return read_glslc(words, tool);
    }
}

void prepare_for_direct3d(Job& job) {
    if (job.options.language == driver::Language::Hlsl) {
        job.options.dxil.packs_tightly = job.options.hlsl.placement.packs_locations;
        read_hlsl_for_direct3d(job.options);
    }
    job.options.dxil.writes_listing =
        std::ranges::find(job.outputs, WordFormat::Assembly, &Output::format) != job.outputs.end();
}

/// Gives what is wrong, if anything is.
std::string_view place_reflection(Job& job, const Invocation& invocation) {
    const driver::Options& options = job.options;
    const bool has_output_file = !job.outputs.empty() && job.outputs[0].path != standard_stream;
    if ((options.target != driver::Target::Spirv && options.target != driver::Target::Text) ||
        (options.product != driver::Product::Words && options.product != driver::Product::Assembly)) {
        return "--reflect applies only when the output is SPIR-V or source text";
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

/// The flags that made a job, as a shell would read them. The files that it reads and writes are left out and paths are
/// mapped, so that the module does not depend on where it was built.
std::string describe_flags(Words words, const Job& job) {
    const auto names_output = [&](std::string_view word) {
        const auto is_named = [&](const Output& output) {
            return word == output.path ||
                   (word.starts_with('-') && output.path.size() > 1 && word.ends_with(output.path));
        };
        return std::ranges::any_of(job.outputs, is_named) || (job.depfile && word == job.depfile->path);
    };

    std::string text;
    for (size_t index = 0; index < words.size(); ++index) {
        std::string word = words[index];
        const bool has_output_next = index + 1 < words.size() && names_output(words[index + 1]) &&
                                     (words[index + 1][0] != '-' || words[index + 1] == standard_stream);
        if (word == job.input || names_output(word) || has_output_next) {
            continue;
        }
        for (const spirv::PrefixMapping& mapping : job.options.path_mappings) {
            if (const size_t at = word.find(mapping.from); at != std::string::npos && !mapping.from.empty()) {
                word.replace(at, mapping.from.size(), mapping.to);
            }
        }
        text += text.empty() ? "" : " ";
        text += word.find_first_of(" \t\"") == std::string::npos ? word : format_text("{:?}", word);
    }
    return text;
}

}  // namespace

Tool take_choice_of_grammar(Words& words) {
    if (!words.empty() && words[0] == std::string_view("dxc")) {
        words = words.subspan(1);
        return Tool::Dxc;
    }
    const auto names_profile = [](std::string_view word) { return word.starts_with("-T") || word == "/T"; };
    return std::ranges::any_of(words, names_profile) ? Tool::Dxc : Tool::Glslc;
}

Invocation read_command_line(Tool tool, Words words) {
    Invocation invocation = read_by_grammar(tool, words);
    for (Job& job : invocation.jobs) {
        if (job.options.target == driver::Target::Dxbc || job.options.target == driver::Target::Dxil) {
            invocation.means_dxil = false;
            prepare_for_direct3d(job);
        }
        invocation.means_dxil = invocation.means_dxil && job.options.target != driver::Target::Text;
        if (invocation.error.empty()) {
            invocation.error = prepare_for_text(job);
        }
        if (job.options.debug_info) {
            job.options.command_line = describe_flags(words, job);
        }
        if (job.options.reflect && invocation.error.empty()) {
            invocation.error = place_reflection(job, invocation);
        }
    }
    return invocation;
}

void choose_dxil_as_dxc_does(Invocation& invocation) {
    if (!invocation.means_dxil || !invocation.error.empty() || invocation.jobs.empty()) {
        return;
    }
    Job& job = invocation.jobs[0];
    const hlsl::Profile& profile = job.options.hlsl.profile;
    if (job.options.target != driver::Target::Spirv || job.options.reflect) {
        invocation.error = "without -spirv, dxc writes DXIL, to which these flags do not apply";
    } else if (!profile.is_before(6, 9)) {
        invocation.error = "DXIL is written for shader models 6.0 to 6.8";
    } else {
        // DXC takes an older profile for model 6.0.
        const uint32_t minor = profile.is_before(6, 0) ? 0 : profile.minor;
        job.options.target = driver::Target::Dxil;
        job.options.shader_model = static_cast<direct3d::Model>(static_cast<uint32_t>(direct3d::Model::Sm60) + minor);
        prepare_for_direct3d(job);
    }
}

const char* output_flag_of(Tool tool) {
    return tool == Tool::Dxc || tool == Tool::Fxc ? "-Fo" : "-o";
}

Invocation read_flags_for(std::string_view input, Tool tool, std::vector<const char*> words) {
    // The grammar needs the suffix, and must not take the name for a flag.
    const std::string path =
        platform::is_rooted(input) && input[0] != '/' ? std::string(input) : format_text("./{}", input);
    words.push_back(path.c_str());
    const auto names_a_file = [](std::string_view word) { return word.find('F') == 1; };
    if (tool == Tool::SpirvOpt || (tool == Tool::Fxc && std::ranges::none_of(words, names_a_file))) {
        words.insert(words.begin(), {output_flag_of(tool), "-"});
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
