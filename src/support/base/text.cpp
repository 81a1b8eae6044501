#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>

namespace clsort {

std::string lower(std::string_view text) {
    std::string result{text};
    for (char& c : result) {
        c = lower(c);
    }
    return result;
}

std::string_view trim(std::string_view text) {
    const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    while (true) {
        const auto end = text.find_first_of(separators);
        parts.emplace_back(trim(text.substr(0, end)));
        if (end == std::string_view::npos) {
            return parts;
        }
        text.remove_prefix(end + 1);
    }
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional{number} : std::nullopt;
}

std::uint64_t parse_number_flag(std::string_view name, std::string_view text, std::uint64_t least, std::uint64_t most) {
    const auto parsed = parse_unsigned(text);
    if (!parsed || *parsed < least || *parsed > most) {
        throw Failure{Fault::usage, "--{} takes a whole number from {} to {}, not {}", name, least, most, quote(text)};
    }
    return *parsed;
}

std::uint64_t parse_size(std::string_view text, std::string_view what) {
    std::string_view digits = trim(text);
    const bool power = digits.starts_with("2^");
    const auto unit = digits.empty() ? std::string_view::npos : std::string_view{"kmg"}.find(lower(digits).back());
    if (power) {
        digits.remove_prefix(2);
    } else if (unit != std::string_view::npos) {
        digits.remove_suffix(1);
    }
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
        throw Failure{Fault::usage, "{} takes a count from 0 up, written like 1048576, 2^20 or 1M, not {}", what,
                      quote(text)};
    }
    constexpr unsigned limit_bits = 48;
    const auto number = parse_unsigned(digits).value_or(std::numeric_limits<std::uint64_t>::max());
    const std::uint64_t base = power ? 1 : number;
    const std::uint64_t unit_shift = unit == std::string_view::npos ? 0 : 10 * (unit + 1);
    const std::uint64_t shift = power ? number : unit_shift;
    if (shift > limit_bits || base > std::uint64_t{1} << (limit_bits - shift)) {
        throw Failure{Fault::usage, "{} {} is too large: the limit is 2^{}", what, quote(text), limit_bits};
    }
    return base << shift;
}

std::string format_count(std::uint64_t count) {
    return count >= 256 && std::has_single_bit(count) ? fmt::format("2^{}", std::countr_zero(count))
                                                      : std::to_string(count);
}

std::string format_bytes(std::uint64_t bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.4g} {}", amount, units[unit]);
}

std::string format_si(double number) {
    constexpr std::array prefixes{"", " k", " M", " G", " T"};
    std::size_t prefix = 0;
    for (; number >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) {
        number /= 1000;
    }
    return fmt::format("{:.3g}{}", number, prefixes[prefix]);
}

std::string format_ms(double ms) {
    int decimals = 4;
    for (double limit = 1; ms >= limit && decimals > 0; limit *= 10) {
        --decimals;
    }
    return fmt::format("{:.{}f}", ms, decimals);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view several) {
    return fmt::format("{} {}", count, count == 1 ? one : several);
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::string result = "'";
    for (const char c : text.substr(0, longest)) {
        result +=
            static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? fmt::format("\\x{:02x}", int{c}) : std::string{c};
    }
    return result + (text.size() > longest ? "...'" : "'");
}

}  // namespace clsort
