#include "front/common/number.h"

#include <charconv>
#include <limits>

namespace sheen::front {
namespace {

std::optional<Number> read_float(std::string_view spelling) {
    Number number{.is_float = true};
    const char* const end = spelling.data() + spelling.size();
    const auto [stop, error] = std::from_chars(spelling.data(), end, number.real);
    if (error == std::errc::invalid_argument) {
        return std::nullopt;
    }
    if (error == std::errc::result_out_of_range) {
        const size_t exponent = spelling.find_first_of("eE");
        const bool is_tiny = exponent != std::string_view::npos ? spelling.substr(exponent + 1).starts_with('-')
                                                                : spelling[spelling.find_first_not_of('0')] == '.';
        number.real = is_tiny ? 0 : std::numeric_limits<double>::infinity();
    }
    number.suffix = {stop, end};
    return number;
}

}  // namespace

std::optional<Number> read_number(std::string_view spelling) {
    int base = 10;
    if (spelling.starts_with("0x") || spelling.starts_with("0X")) {
        base = 16;
        spelling.remove_prefix(2);
    } else {
        size_t digits = 0;
        while (digits < spelling.size() && spelling[digits] >= '0' && spelling[digits] <= '9') {
            ++digits;
        }
        if (digits < spelling.size() &&
            (spelling[digits] == '.' || spelling[digits] == 'e' || spelling[digits] == 'E')) {
            return read_float(spelling);
        }
        base = digits > 1 && spelling[0] == '0' ? 8 : 10;
    }

    Number number{.is_decimal = base == 10};
    const char* const end = spelling.data() + spelling.size();
    const auto [stop, error] = std::from_chars(spelling.data(), end, number.integer, base);
    if (error == std::errc::invalid_argument) {
        return std::nullopt;
    }
    number.overflows = error == std::errc::result_out_of_range;
    number.suffix = {stop, end};
    return number;
}

}  // namespace sheen::front
