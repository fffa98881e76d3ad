// With a fixed separator fmt leaves out the locale machinery, which would otherwise run before main.
#define FMT_STATIC_THOUSANDS_SEPARATOR ','
#define FMT_HEADER_ONLY

#include "support/format.h"

#include <fmt/format.h>

namespace sheen {

void append_formatted(std::string& text, fmt::string_view pattern, fmt::format_args arguments) {
    fmt::vformat_to(std::back_inserter(text), pattern, arguments);
}

}  // namespace sheen
