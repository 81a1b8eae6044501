// Tells a header from a first row, where no column's name gives it away.
#pragma once

#include <cstdint>

#include "formats/sample.hpp"

namespace clsort {

enum class FirstRecord : std::uint8_t {
    row,
    likely_row,
    unknown,
    likely_header,
    header,
};

/// Compares a record with those below it. `keys` are the columns to sort by.
FirstRecord judge_first(Sample::Place first, Sample::Place end, const std::vector<std::size_t>& keys);

}  // namespace clsort
