#include "cli/companions.h"

#include <array>
#include <cerrno>
#include <climits>

#include <unistd.h>

#include "cli/console.h"
#include "driver/file.h"

namespace sheen::cli {

void start_companion(std::string_view name, char** arguments) {
    std::array<char, PATH_MAX> own_path{};
    const ssize_t length = readlink("/proc/self/exe", own_path.data(), own_path.size() - 1);
    std::string path = format_text("{}{}", driver::folder_of(own_path.data()), name);
    if (length >= 0) {
        arguments[0] = path.data();
        execv(path.c_str(), arguments);
    }
    report_failure(format_text("cannot start '{}': {}", path, std::generic_category().message(errno)));
}

}  // namespace sheen::cli
