#include "run/script/line.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

namespace sheen::run::script {
namespace {

constexpr std::string_view separators = " \t,;()";

template <typename Integer>
std::optional<Integer> integer_in(std::string_view text, int base) {
    Integer number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<uint64_t> float_bits_in(std::string_view word, ir::Scalar scalar) {
    const std::string text(word);
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    const std::string_view suffix = end;
    if (end == text.c_str() || !(suffix.empty() || suffix == "f" || suffix == "lf")) {
        return std::nullopt;
    }
    return ir::encode_float(scalar, number);
}

/// Any value that fits the width is taken, whatever the type's sign, so that `uint -1` sets all bits.
std::optional<uint64_t> integer_bits_in(std::string_view word, ir::Scalar scalar) {
    const bool is_negative = word.starts_with('-');
    word.remove_prefix(is_negative || word.starts_with('+') ? 1 : 0);
    word.remove_suffix(word.ends_with('u') ? 1 : 0);
    const size_t point = word.find('.');
    if (point != std::string_view::npos && word.find_first_not_of('0', point + 1) == std::string_view::npos) {
        word = word.substr(0, point);
    }

    const std::optional<uint64_t> magnitude =
        word.starts_with("0x") ? integer_in<uint64_t>(word.substr(2), 16) : integer_in<uint64_t>(word, 10);
    const uint64_t largest = ir::truncate_to(scalar, UINT64_MAX);
    if (!magnitude || *magnitude > (is_negative ? largest / 2 + 1 : largest)) {
        return std::nullopt;
    }
    return ir::truncate_to(scalar, is_negative ? 0 - *magnitude : *magnitude);
}

}  // namespace

Line::Line(const SourceFile& file, std::string_view text, Diagnostics& diagnostics)
    : file_(file), rest_(text.substr(0, text.find('#'))), diagnostics_(diagnostics) {
    advance(0);
}

void Line::advance(size_t length) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(separators, length), rest_.size()));
}

std::string_view Line::peek() const {
    return rest_.substr(0, rest_.find_first_of(separators));
}

bool Line::take(std::string_view phrase) {
    const std::string_view start = rest_;
    while (!phrase.empty()) {
        const std::string_view wanted = phrase.substr(0, phrase.find(' '));
        if (peek() != wanted) {
            rest_ = start;
            return false;
        }
        advance(wanted.size());
        phrase.remove_prefix(std::min(wanted.size() + 1, phrase.size()));
    }
    return true;
}

void Line::expect(std::string_view phrase) {
    if (!take(phrase)) {
        fail_expecting(format_text("'{}'", phrase));
    }
}

std::string_view Line::word(std::string_view what) {
    if (at_end()) {
        fail_expecting(what);
    }
    const std::string_view next = peek();
    advance(next.size());
    return next;
}

uint64_t Line::bits(ir::Scalar scalar) {
    const std::string_view next = peek();
    const bool is_pattern = next.starts_with("0x") && next.find_first_of(".p") == std::string_view::npos;
    const std::optional<uint64_t> found =
        ir::is_float(scalar) && !is_pattern ? float_bits_in(next, scalar) : integer_bits_in(next, scalar);
    if (!found) {
        fail_expecting(ir::is_float(scalar) ? "a number" : format_text("an integer of {} bits", ir::bit_width(scalar)));
        return 0;
    }
    advance(next.size());
    return *found;
}

float Line::real() {
    return static_cast<float>(ir::decode_float(ir::Scalar::F32, bits(ir::Scalar::F32)));
}

uint32_t Line::natural(uint32_t lowest, uint32_t highest) {
    const std::optional<uint64_t> found = integer_bits_in(peek(), ir::Scalar::U64);
    if (!found || *found < lowest || *found > highest) {
        fail_expecting(lowest == 0 && highest == UINT32_MAX
                           ? "a whole number"
                           : format_text("a whole number from {} to {}", lowest, highest));
        return lowest;
    }
    advance(peek().size());
    return static_cast<uint32_t>(*found);
}

void Line::fail(SourceLoc where, std::string_view message) {
    if (!has_failed_) {
        diagnostics_.error(where, "{}", message);
    }
    has_failed_ = true;
    advance(rest_.size());
}

void Line::fail_expecting(std::string_view what) {
    fail(loc(), at_end() ? format_text("expected {}", what) : format_text("expected {}, not '{}'", what, peek()));
}

void Line::warn(std::string_view message) {
    if (!has_failed_) {
        diagnostics_.warning(loc(), "{}", message);
    }
}

void Line::finish() {
    if (!at_end()) {
        warn("the rest of this line is ignored");
    }
}

std::optional<uint32_t> natural_in(std::string_view text) {
    return integer_in<uint32_t>(text, 10);
}

}  // namespace sheen::run::script
