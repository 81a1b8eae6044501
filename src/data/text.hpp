#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/error.hpp"

namespace clsort {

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

/// Reads "1048576", "2^20" or "1M". `what` names the flag in the error.
std::uint64_t parse_size(std::string_view text, std::string_view what);

/// "2^20" for a large power of two, and plain digits otherwise.
std::string format_count(std::uint64_t count);

/// "1.5 GiB".
std::string format_bytes(std::uint64_t bytes);

/// Quotes text from a file for a message: shortened, with control characters escaped.
std::string quote(std::string_view text);

/// The `name` of each entry, joined by commas.
template <class Table>
std::string list_names(const Table& table) {
    std::string names;
    for (const auto& entry : table) {
        names += (names.empty() ? "" : ", ") + std::string{entry.name};
    }
    return names;
}

/// The entry with this `name`, in any letter case. The error lists the choices.
template <class Table>
const auto& find_named(const Table& table, std::string_view name, std::string_view what) {
    for (const auto& entry : table) {
        if (entry.name == lower(name)) {
            return entry;
        }
    }
    throw Error{Fault::usage, "unknown {} {}; choose from {}", what, quote(name), list_names(table)};
}

}  // namespace clsort
