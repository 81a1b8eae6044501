// Tells a header from a first row, where no column's name gives it away.
#pragma once

#include <cstdint>

#include "files/layout/sample.hpp"

namespace clsort {

enum class FirstRecord : std::uint8_t { row, unsure, header };

/// Compares a record with those below it. `keys` are the columns to sort by.
FirstRecord judge_first(Sample::Place first, Sample::Place end, const std::vector<std::size_t>& keys);

/// Whether a record has a word above a column of values.
bool stands_above_values(Sample::Place first, Sample::Place end);

/// Whether a record has values of the rows' kinds wherever they have values.
bool is_like_rows(const SampledRecord& record, Sample::Place rows, Sample::Place end);

/// How many cells of a record recur below it, in rows that are no copies of it. A word above values counts twice.
std::size_t recurrences(Sample::Place first, Sample::Place end);

/// Whether a record has words of its own above columns of nothing but values, and no value above any.
bool labels_values(Sample::Place first, Sample::Place end);

/// Whether the record below a header gives the columns' units.
bool holds_units(Sample::Place first, Sample::Place end);

/// Whether a record is a header as R writes it, with no name for the first column, which names the rows.
bool heads_row_names(Sample::Place first, Sample::Place end, std::string_view text, const Dialect& dialect);

}  // namespace clsort
