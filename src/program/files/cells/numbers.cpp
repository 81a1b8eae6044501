#include "files/cells/numbers.hpp"

#include <fast_float/fast_float.h>

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "files/cells/collation.hpp"
#include "files/cells/cursor.hpp"
#include "files/cells/letters.hpp"
#include "files/cells/missing.hpp"

namespace clsort {
namespace {

using Spellings = std::initializer_list<std::string_view>;

constexpr std::array<std::string_view, 2> apostrophes{"'", "\u2019"};

/// Removes the first of the words that the text starts with, and returns it.
template <class List>
std::string_view take(std::string_view& text, const List& words) {
    for (const std::string_view word : words) {
        if (!word.empty() && text.starts_with(word.front()) && text.starts_with(word)) {
            text.remove_prefix(word.size());
            return word;
        }
    }
    return {};
}

std::string_view take_digits(std::string_view& text) {
    const std::string_view digits = Cursor{text}.take_while(is_digit);
    text.remove_prefix(digits.size());
    return digits;
}

/// A number of any length: 0.digits times ten to the exponent, with no zero at either end of the digits.
struct Decimal {
    bool negative = false;
    std::int64_t exponent = 0;
    std::string digits;
    bool integer = true;
    Number::Marks marks = Number::Marks::none;
};

/// Reads the digits before the decimal mark, in groups of three, or of two and then three as in India.
bool read_whole_part(std::string_view& text, char group_mark, Decimal& number) {
    number.digits = take_digits(text);
    const std::size_t first = number.digits.size();
    std::string_view separator;
    std::size_t groups = 0;
    std::size_t inner = 0;
    std::size_t last = 3;
    for (std::string_view rest = text;; text = rest, ++groups) {
        std::string_view found = take(rest, Spellings{{&group_mark, 1}});
        found = found.empty() ? take(rest, spaces) : found;
        found = found.empty() ? take(rest, apostrophes) : found;
        const std::string_view group = take_digits(rest);
        if (found.empty() || group.empty()) {
            break;
        }
        if (found == "\t" || (groups > 0 && found != separator) || (groups > 1 && last != inner)) {
            return false;
        }
        separator = found;
        inner = groups == 1 ? last : inner;
        last = group.size();
        number.digits += group;
    }
    if (separator == std::string_view{&group_mark, 1}) {
        number.marks = groups == 1 ? Number::Marks::doubtful : Number::Marks::telling;
    }
    const bool indian = inner == 2 && separator == "," && first <= 2;
    return groups == 0 ||
           (first >= 1 && first <= 3 && number.digits[0] != '0' && last == 3 && (groups == 1 || inner == 3 || indian));
}

/// Whether a mark between these digits could be either kind.
bool could_group(std::string_view whole, std::string_view fraction) {
    return !whole.empty() && whole.size() <= 3 && whole[0] != '0' && fraction.size() == 3;
}

std::optional<Decimal> read_decimal(std::string_view text, char mark) {
    Decimal number;
    if (!read_whole_part(text, mark == '.' ? ',' : '.', number)) {
        return std::nullopt;
    }
    number.exponent = static_cast<std::int64_t>(number.digits.size());
    if (!take(text, Spellings{{&mark, 1}}).empty()) {
        const std::string_view fraction = take_digits(text);
        number.marks = could_group(number.digits, fraction) ? Number::Marks::doubtful : Number::Marks::telling;
        number.digits += fraction;
        number.integer = false;
    }
    if (!take(text, Spellings{"e", "E"}).empty()) {
        const bool negative = take_sign(text);
        const auto power = parse_unsigned(take_digits(text));
        // Nobody groups the digits before an exponent.
        if (!power || *power > 1'000'000'000 || (number.integer && number.marks != Number::Marks::none)) {
            return std::nullopt;
        }
        number.exponent += (negative ? -1 : 1) * static_cast<std::int64_t>(*power);
        number.marks = number.integer ? Number::Marks::none : Number::Marks::telling;
        number.integer = false;
    }
    if (!text.empty() || number.digits.empty()) {
        return std::nullopt;
    }
    const std::size_t zeros = std::min(number.digits.find_first_not_of('0'), number.digits.size());
    number.digits.erase(0, zeros);
    number.digits.erase(number.digits.find_last_not_of('0') + 1);
    number.exponent = number.digits.empty() ? 0 : number.exponent - static_cast<std::int64_t>(zeros);
    return number;
}

/// Removes what accountants mark a negative number with: brackets around it, or a minus after it.
bool take_debit(std::string_view& text) {
    const std::size_t open = text.starts_with('(') && text.ends_with(')') ? 1 : 0;
    if (text.size() < 2 + open || (open == 0 && (!text.ends_with('-') || !is_digit(text[text.size() - 2])))) {
        return false;
    }
    const std::string_view inner = unpadded(text.substr(open, text.size() - 1 - open));
    if (inner.starts_with('-') || inner.starts_with('+')) {
        return false;
    }
    text = inner;
    return true;
}

/// Removes the sign and the unit, and says whether it is negative. Nothing if the unit is not there.
std::optional<bool> take_sign_and_unit(std::string_view& text, std::string_view unit) {
    const std::size_t size = text.size();
    const bool negative = take_debit(text) || take_sign(text);
    if (unit.empty()) {
        return negative;
    }
    if (const bool has_sign = text.size() < size; text.starts_with(unit)) {
        text = unpadded(text.substr(unit.size()));
        return has_sign ? negative : take_debit(text) || take_sign(text);
    }
    if (text.ends_with(unit)) {
        text = unpadded(text.substr(0, text.size() - unit.size()));
        return negative || take_debit(text);
    }
    return std::nullopt;
}

bool took_all(std::string_view text, const char* end, std::errc error) {
    return error == std::errc{} && end == text.data() + text.size() && !text.starts_with('-');
}

/// A decimal number without a sign, or an infinity or a NaN.
bool read_float(std::string_view text, double& value) {
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    return took_all(text, end, error);
}

/// Hexadecimal integers, infinities and NaNs, without a sign.
std::optional<Number> read_special(std::string_view text) {
    Number number;
    if (take(text, Spellings{"0x", "0X"}).empty()) {
        return read_float(text, number.value) && !std::isfinite(number.value) ? std::optional{number} : std::nullopt;
    }
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.magnitude, 16);
    number.integer = true;
    number.value = static_cast<double>(number.magnitude);
    number.rounded = number.value >= 1e15;
    return took_all(text, end, error) ? std::optional{number} : std::nullopt;
}

Number to_number(const Decimal& decimal) {
    Number number;
    number.marks = decimal.marks;
    number.rounded = decimal.digits.size() > 15 || std::abs(decimal.exponent) > 300;
    if (!read_float(fmt::format("0.{}0e{}", decimal.digits, decimal.exponent), number.value)) {
        number.value = decimal.exponent > 0 ? HUGE_VAL : 0;
    }
    if (decimal.integer && decimal.exponent <= 20) {
        const auto magnitude = parse_unsigned(fmt::format("0{:0<{}}", decimal.digits, decimal.exponent));
        number.integer = magnitude.has_value();
        number.magnitude = magnitude.value_or(0);
    }
    return number;
}

std::optional<Number> parse_any(std::string_view text, const NumberStyle& style) {
    const auto negative = take_sign_and_unit(text, style.unit);
    if (!negative) {
        return std::nullopt;
    }
    auto decimal = read_decimal(text, style.mark);
    if (decimal) {
        decimal->exponent += style.power;
    }
    auto number = decimal ? to_number(*decimal) : read_special(text);
    if (number && *negative) {
        number->negative = true;
        number->value = -number->value;
    }
    return number;
}

/// The usual spellings, without allocating. Returns false for any other.
bool parse_plain(std::string_view text, char mark, Number& number) {
    static constexpr auto powers = [] {
        std::array<double, 16> table{1};
        for (std::size_t i = 1; i < table.size(); ++i) {
            table[i] = 10 * table[i - 1];
        }
        return table;
    }();
    number.negative = text.starts_with('-');
    text.remove_prefix(number.negative ? 1 : 0);
    std::size_t at = 0;
    const auto add_digits = [&] {
        const std::size_t start = at;
        for (; at < text.size() && is_digit(text[at]); ++at) {
            number.magnitude = 10 * number.magnitude + static_cast<unsigned>(text[at] - '0');
        }
        return text.substr(start, at - start);
    };
    const std::string_view whole = add_digits();
    number.integer = at == text.size();
    std::string_view fraction;
    if (!number.integer && text[at] == mark) {
        ++at;
        fraction = add_digits();
        number.marks =
            at == text.size() && could_group(whole, fraction) ? Number::Marks::doubtful : Number::Marks::telling;
    }
    const bool short_enough = whole.size() + fraction.size() <= 15;
    number.rounded = !short_enough && whole.size() + fraction.find_last_not_of('0') + 1 > 15;
    if (whole.empty() || (number.integer && whole.size() > 19)) {
        return false;
    }
    if (at == text.size() && (number.integer || short_enough)) {
        // Both are exact, so the quotient is correctly rounded.
        number.value = static_cast<double>(number.magnitude);
        number.value = number.integer ? number.value : number.value / powers[fraction.size()];
    } else if (mark != '.' || !read_float(text, number.value) || number.value < 1e-300 || std::isinf(number.value)) {
        return false;
    }
    number.value = number.negative ? -number.value : number.value;
    return true;
}

Decimal exact_value(std::string_view text, const NumberStyle& style) {
    const bool negative = take_sign_and_unit(text, style.unit).value_or(false);
    auto decimal = read_decimal(text, style.mark);
    const Number special = decimal ? Number{} : read_special(text).value_or(Number{});
    decimal = special.integer ? read_decimal(std::to_string(special.magnitude), '.') : decimal;
    const bool nan = std::isnan(special.value);
    Decimal exact = decimal.value_or(Decimal{false, std::numeric_limits<std::int64_t>::max(), nan ? "2" : "1"});
    exact.negative = negative && !nan;
    return exact;
}

}  // namespace

std::optional<std::uint64_t> Number::key(KeyType type) const {
    if (type.is_float()) {
        const std::uint64_t bits = type == f64 ? std::bit_cast<std::uint64_t>(value) : float_key(type, value);
        const bool overflows = type != f64 && std::isinf(float_value(type, bits)) && (!std::isinf(value) || rounded);
        return overflows ? std::nullopt : std::optional{bits};
    }
    if (!integer && (rounded || !(std::abs(value) < 0x1p53) || value != std::floor(value))) {
        return std::nullopt;
    }
    const std::uint64_t size = integer ? magnitude : static_cast<std::uint64_t>(std::abs(value));
    const bool is_signed = type.kind == KeyKind::signed_integer;
    const std::uint64_t most_negative = is_signed ? type.sign() : 0;
    const std::uint64_t most_positive = is_signed ? type.sign() - 1 : type.mask();
    if (size > (negative ? most_negative : most_positive)) {
        return std::nullopt;
    }
    return (negative ? 0 - size : size) & type.mask();
}

std::optional<Number> parse_number(std::string_view text, const NumberStyle& style) {
    Number number;
    return style.unit.empty() && style.power == 0 && parse_plain(text, style.mark, number) ? number
                                                                                           : parse_any(text, style);
}

bool take_sign(std::string_view& text) {
    // East Asia's wave dashes, which start with the latter byte, mean "up to".
    const bool plain = text.empty() || (text.front() & 0x80) == 0 || text.front() == '\xE3';
    const std::string_view sign = take(text, Spellings{"-", "+", "\u2212", plain ? "" : first_if_in(text, "Pd")});
    return !sign.empty() && sign != "+";
}

std::string_view find_unit(std::string_view text) {
    if (!take_debit(text)) {
        take_sign(text);
    }
    if (const std::string_view currency = first_if_in(text, "Sc"); !currency.empty()) {
        return currency;
    }
    const std::string_view after = unpadded(text.substr(text.find_last_of("0123456789") + 1));
    if (after.empty() || after.size() > 12 || after.find_first_of(".,;-+|\t\"") != npos) {
        return "";
    }
    // 12 AM comes before 1 AM, and 500 BC before 400 BC.
    const std::string word = lower(after);
    const bool no_unit = word == "am" || word == "pm" || word == "bc" || word == "bce" || is_missing(after);
    return no_unit || parse_number(text) || parse_number(after) ? "" : after;
}

void append_exact(std::string_view cell, const NumberStyle& style, std::string& bytes) {
    const Decimal exact = exact_value(cell, style);
    bytes += exact.digits.empty() ? '0' : (exact.negative ? '-' : '1');
    const std::size_t start = bytes.size();
    append_big_endian(static_cast<std::uint64_t>(exact.exponent) ^ std::uint64_t{1} << 63, 8, bytes);
    bytes += exact.digits;
    bytes += '\0';
    if (exact.negative && !exact.digits.empty()) {
        invert_from(start, bytes);
    }
}

}  // namespace clsort
