// The steps that find how a column is read.
#pragma once

#include "files/columns/scan.hpp"

namespace clsort {

/// Whether what follows each cell's first value leaves those values comparable. Units and zones that differ do
/// not.
bool starts_are_alike(ColumnScan& scan, FunctionRef<std::string_view(std::string_view)> start_of,
                      bool in_all_rows = true);

/// Throws unless the column is text. Its sample must show its rare cells too.
void check_it_is_text(ColumnScan& scan);

/// Stops at the cell that keeps the column from being values.
[[noreturn]] void refuse(ColumnScan& scan);

/// Nothing if no reading is a candidate; the scan's sample then has a cell that rules out each. Throws if two differ.
std::optional<Column> read_values(ColumnScan& scan);

struct Disagreement {
    std::uint64_t first;
    std::uint64_t second;
    bool proved;  ///< Otherwise the keys were too many to compare.
};

/// Two rows that these readings of one column put in different orders, or that only one of them finds equal.
std::optional<Disagreement> find_disagreement(Parts& parts, const Column& one, const Column& other);

Column read_texts(ColumnScan& scan, TextOrder order);

}  // namespace clsort
