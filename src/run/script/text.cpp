#include "run/script/text.h"

#include <algorithm>

#include "front/common/preprocessor/encoding.h"

namespace sheen::run::script {

std::string text_of(std::string bytes) {
    std::string text;
    char previous = 0;
    for (const char letter : front::pp::decode_source(std::move(bytes))) {
        if (letter != '\n' || previous != '\r') {
            text += letter == '\r' ? '\n' : letter;
        }
        previous = letter;
    }
    return text;
}

std::string_view take_until(std::string_view& text, char end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

std::string_view take_body(std::string_view& text) {
    const size_t length = text.starts_with('[') ? 0 : std::min(text.find("\n["), text.size() - 1) + 1;
    const std::string_view body = text.substr(0, length);
    text.remove_prefix(body.size());
    return body;
}

}  // namespace sheen::run::script
