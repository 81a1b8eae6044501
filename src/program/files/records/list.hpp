// One line of many numbers, whose items stand in for rows.
#pragma once

#include "files/layout/table_options.hpp"
#include "files/records/records.hpp"

namespace clsort {

/// The characters that part the items of `line`, which lies in `text`. Empty if it is not a list.
std::string_view find_list_separators(std::string_view text, std::string_view line, const TableOptions& options);

/// A comma parts items only if it is one of the separators, or has a space after it.
bool parts_items(std::string_view text, std::size_t at, std::string_view separators);

/// Finds the items from `begin` on, on all cores.
RecordIndex index_items(std::string_view text, std::size_t begin, std::string_view separators);

}  // namespace clsort
