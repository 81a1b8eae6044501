// The order of cells, in the plainest code, for the tests and the fuzzer to compare with.
#pragma once

#include <compare>

#include "files/rows/text_sort.hpp"

namespace clsort::test {

/// Letter case is folded in ASCII alone.
std::weak_ordering compare_plainly(std::string_view a, std::string_view b, bool nocase, bool natural);

/// Whether this order has each row once, and no neighbours that are seen to be the wrong way round. It can see that of
/// text and of numbers that strtod() reads.
bool is_in_plain_order(TextSort& text, const std::vector<std::uint64_t>& order);

}  // namespace clsort::test
