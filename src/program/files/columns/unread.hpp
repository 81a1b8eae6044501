// A column that no reading of values suits is either text, or values with a cell that is in doubt.
#pragma once

#include "files/columns/scan.hpp"
#include "files/kinds/likeness.hpp"

namespace clsort {

/// Whether what follows each sampled cell's first value leaves those values comparable. Units and zones that differ do
/// not.
bool starts_are_alike(const ColumnScan& scan, FunctionRef<std::string_view(std::string_view)> start_of);

/// Throws unless the column is text. Its sample must show its rare cells too.
void check_it_is_text(ColumnScan& scan);

/// In refusal.cpp.
[[noreturn]] void refuse(ColumnScan& scan);

}  // namespace clsort
