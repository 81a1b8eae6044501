#include "formats/numbers.hpp"

#include <charconv>
#include <cmath>

#include "data/text.hpp"

namespace clsort {

bool Number::fits_double() const {
    if (kind != Kind::integer) {
        return kind != Kind::long_integer;
    }
    return std::abs(value) < 0x1p64 && static_cast<std::uint64_t>(std::abs(value)) == magnitude;
}

std::optional<std::uint64_t> Number::key(KeyType type) const {
    if (type.is_float()) {
        const std::uint64_t bits = float_key(type, value);
        return std::isinf(float_value(type, bits)) && !std::isinf(value) ? std::nullopt : std::optional{bits};
    }
    const bool whole = kind == Kind::real && std::abs(value) < 0x1p53 && value == std::floor(value);
    if (kind != Kind::integer && !whole) {
        return std::nullopt;
    }
    const std::uint64_t size = whole ? static_cast<std::uint64_t>(std::abs(value)) : magnitude;
    const bool is_signed = type.kind == KeyKind::signed_integer;
    const std::uint64_t most_negative = is_signed ? type.sign() : 0;
    const std::uint64_t most_positive = is_signed ? type.sign() - 1 : type.mask();
    if (size > (negative ? most_negative : most_positive)) {
        return std::nullopt;
    }
    return (negative ? 0 - size : size) & type.mask();
}

std::optional<Number> parse_number(std::string_view text) {
    text = trim(text);
    Number number;
    number.negative = text.starts_with('-');
    const std::string_view digits = text.substr(number.negative || text.starts_with('+') ? 1 : 0);
    if (const auto magnitude = parse_unsigned(digits)) {
        number.kind = Number::Kind::integer;
        number.magnitude = *magnitude;
        number.value = static_cast<double>(*magnitude);
    } else {
        const char* last = digits.data() + digits.size();
        const auto [end, error] = std::from_chars(digits.data(), last, number.value);
        if (error != std::errc{} || end != last || digits.starts_with('-')) {
            const std::string word = lower(text);
            const bool missing = word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "null";
            return missing ? std::optional{Number{}} : std::nullopt;
        }
        number.kind = digits.find_first_not_of("0123456789") == std::string_view::npos ? Number::Kind::long_integer
                                                                                       : Number::Kind::real;
    }
    number.value = number.negative ? -number.value : number.value;
    return number;
}

}  // namespace clsort
