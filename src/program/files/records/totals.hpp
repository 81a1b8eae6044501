#pragma once

#include "files/records/parts.hpp"

namespace clsort {

/// The last row that has any text, if it holds totals: its numbers are the sums of those above, and its label says so
/// or is empty. Throws if only the sums say so, and can hardly be chance.
std::optional<std::uint64_t> find_totals(Parts& parts);

}  // namespace clsort
