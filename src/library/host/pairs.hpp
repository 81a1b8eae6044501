// Stable sorts of one long range in host memory: with values, and for indices.
#pragma once

#include <cstdint>
#include <span>

#include "host/column.hpp"
#include "host/tags.hpp"

namespace clsort {

/// `sorted` may be null. Each output is its own input, or lies apart from the inputs. In NumPy's order, zeros and NaNs
/// may come out in their standard form.
void sort_pairs(const KeyColumn& column, std::uint64_t count, std::byte* sorted, const Tags& tags, unsigned threads);

/// Writes the positions in the order of several columns, each of which orders what those before it leave tied.
void sort_by_columns(std::span<const KeyColumn> columns, std::uint64_t count, const Tags& positions, unsigned threads);

/// Does as sort_by_columns() if a merge by the first column leaves its ties in order. Otherwise it returns false, and
/// may have written anything. The count must exceed 128.
bool merge_by_columns(std::span<const KeyColumn> columns, std::uint64_t count, const Tags& positions, unsigned threads);

}  // namespace clsort
