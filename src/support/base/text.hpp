#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace clsort {

inline constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Lower-cases ASCII letters.
constexpr char lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
std::string lower(std::string_view text);

/// Drops spaces, tabs and line ends from both ends.
std::string_view trim(std::string_view text);

/// Cuts at each of `separators`, and trims the parts. Empty parts are kept.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// Decimal digits and nothing else, if they fit.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

/// A flag's whole number from `least` to `most`.
std::uint64_t parse_number_flag(std::string_view name, std::string_view text, std::uint64_t least, std::uint64_t most);

/// Reads "1048576", "2^20" or "1M". `what` names the flag in the error.
std::uint64_t parse_size(std::string_view text, std::string_view what);

/// "2^20" for a large power of two, and plain digits otherwise.
std::string format_count(std::uint64_t count);

/// "1.5 GiB".
std::string format_bytes(std::uint64_t bytes);

/// "12.3 G", for a rate.
std::string format_si(double number);

/// A time with about four significant digits and no exponent.
std::string format_ms(double ms);

/// Quotes text from a file for a message: shortened, with ASCII's control characters escaped.
std::string quote(std::string_view text);

/// "1 launch" or "2 launches".
std::string counted(std::uint64_t count, std::string_view one, std::string_view several);

/// The `name` of each entry that is wanted, joined by commas.
template <class Table, class Test>
std::string list_names(const Table& table, Test wanted) {
    std::string names;
    for (const auto& entry : table) {
        if (wanted(entry)) {
            names += (names.empty() ? "" : ", ") + std::string{entry.name};
        }
    }
    return names;
}

template <class Table>
std::string list_names(const Table& table) {
    return list_names(table, [](const auto& /*entry*/) { return true; });
}

/// The entry with this `name`, in any letter case. The error lists the choices.
template <class Table>
const auto& find_named(const Table& table, std::string_view name, std::string_view what) {
    for (const auto& entry : table) {
        if (entry.name == lower(name)) {
            return entry;
        }
    }
    throw Failure{Fault::usage, "unknown {} {}; choose from {}", what, quote(name), list_names(table)};
}

}  // namespace clsort
