// How every command reports and writes.
#pragma once

#include <string>
#include <string_view>

#include "driver/render.h"

namespace sheen::cli {

void print_to_stderr(std::string_view text);
driver::Colour colour_of_stderr();

/// For a fault that is not in any shader.
void report_failure(std::string_view message);

/// A path of `-` is the standard output. Reports a failure, and then gives false.
bool write_output(const std::string& path, std::string_view bytes);

}  // namespace sheen::cli
