// The text of a script in either dialect, and how it is cut into sections.
#pragma once

#include <string>
#include <string_view>

namespace sheen::run::script {

/// The text of a stored script, in UTF-8 and with a line feed alone at the end of each line, as the parsers need it.
std::string text_of(std::string bytes);

/// Takes what precedes the first `end` off the text, and the `end` too.
std::string_view take_until(std::string_view& text, char end);

/// Takes the lines that precede the next heading.
std::string_view take_body(std::string_view& text);

}  // namespace sheen::run::script
