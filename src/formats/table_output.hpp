#pragma once

#include "formats/output.hpp"
#include "formats/table.hpp"

namespace clsort {

/// Writes the head, these rows and the tail, as UTF-8 or else in `wide_encoding`.
void write_rows(const Table& table, const HostArray& rows, const char* wide_encoding, Output& output,
                Progress& progress);

/// Writes the numbers of these rows, one a line.
void write_row_numbers(const HostArray& rows, Output& output, Progress& progress);

}  // namespace clsort
