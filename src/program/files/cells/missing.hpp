// What is not part of a cell's value: its padding, and the marks for "no value".
#pragma once

#include <array>
#include <string_view>

namespace clsort {

inline constexpr std::array<std::string_view, 5> spaces{" ", "\t", "\u00A0", "\u202F", "\u2009"};

std::string_view without_spaces(std::string_view cell);

/// Without the spaces, tabs and no-break spaces around it.
inline std::string_view unpadded(std::string_view cell) {
    const auto is_plain = [](char c) { return static_cast<signed char>(c) > ' '; };
    return cell.empty() || (is_plain(cell.front()) && is_plain(cell.back())) ? cell : without_spaces(cell);
}

bool is_missing_mark(std::string_view cell);

/// Whether an unpadded cell is empty, or says that there is no value, as NA, ***** and #DIV/0! do.
inline bool is_missing(std::string_view cell) {
    const bool ends_in_digit = !cell.empty() && cell.back() >= '0' && cell.back() <= '9';
    return ends_in_digit ? cell.starts_with("0000-00-00") : is_missing_mark(cell);
}

}  // namespace clsort
