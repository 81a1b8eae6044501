// Arrays that are read a piece at a time.
#pragma once

#include <functional>

#include "files/arrays/npy.hpp"
#include "files/io/input.hpp"
#include "files/io/output.hpp"
#include "files/key_sorter.hpp"

namespace clsort {

/// The keys that come next in an input.
struct ArrayStream {
    Input& input;
    ArrayLayout layout;  ///< Raw keys have no shape, and go on to the input's end.
    Progress& progress;
};

/// Sorts one line of keys, through runs on disk if it does not fit the allowed memory. The result has a .npy header if
/// the stream has a shape. `writing` is called before the first byte.
void sort_stream(const ArrayStream& stream, const SortOptions& wanted, const Allowance& allowed, KeySorter& sorter,
                 Output& output, const std::function<void()>& writing);

/// Names the first key that is out of order along the axis, if one is.
std::optional<std::string> find_disorder(const ArrayStream& stream, std::size_t axis, const SortOptions& wanted);

}  // namespace clsort
