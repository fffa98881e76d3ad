#include <cstdlib>

#include "cli/execute.h"
#include "cli/glslc.h"

int main(int argc, char** argv) {
    const std::span<const char* const> words(argv + std::min(argc, 1), argv + argc);
    return sheen::cli::execute(sheen::cli::read_glslc_command_line(words)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
