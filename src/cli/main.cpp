#include <cstdlib>

#include "cli/dxc.h"
#include "cli/execute.h"
#include "cli/glslc.h"
#include "cli/runner.h"
#include "cli/spirv_opt.h"

int main(int argc, char** argv) {
    using sheen::cli::Command;

    std::span<const char* const> words(argv + std::min(argc, 1), argv + argc);
    const std::string_view first = words.empty() ? "" : words.front();
    if (first == "run" || first == "verify") {
        sheen::cli::start_runner(argv);
        return EXIT_FAILURE;
    }

    if (first == "dxc") {
        return sheen::cli::execute(sheen::cli::read_dxc_command_line(words.subspan(1))) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (first == "opt") {
        return sheen::cli::execute(sheen::cli::read_spirv_opt_command_line(words.subspan(1))) ? EXIT_SUCCESS
                                                                                              : EXIT_FAILURE;
    }

    Command command = Command::Compile;
    if (first == "check" || first == "link") {
        command = first == "check" ? Command::Check : Command::Link;
        words = words.subspan(1);
    }
    return sheen::cli::execute(sheen::cli::read_glslc_command_line(words, command)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
