#pragma once

#include "formats/table.hpp"

namespace clsort {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Finds the delimiter, the titles, the header and the columns from the first records.
Layout find_layout(std::string_view text, const TableOptions& options);

/// The last row that has any text, if that starts with "Total" or the like.
std::optional<std::uint64_t> find_totals(const Table& table);

/// For a message.
std::string describe_delimiter(char delimiter);

}  // namespace clsort
