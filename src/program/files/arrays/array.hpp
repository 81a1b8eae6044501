#pragma once

#include "files/arrays/npy.hpp"
#include "files/io/output.hpp"
#include "files/key_sorter.hpp"

namespace clsort {

/// An array as a file stores it.
struct Array {
    ArrayLayout layout;
    std::span<std::byte> data;
    HostArray memory{};  ///< What `data` lies in, unless that is the caller's.
};

/// The position of an axis that is numbered as in NumPy, where -1 is the last.
std::size_t resolve_axis(const ArrayLayout& layout, std::int64_t axis);

/// In memory an array is `outer` blocks, each of `length` steps along an axis, each of `inner` keys.
struct Lines {
    std::uint64_t outer, length, inner;
};
Lines lines_along(const ArrayLayout& layout, std::size_t axis);

/// Turns keys as a file stores them into keys as a sort takes them, and back. NaN and NaT then sort last in either
/// direction.
void from_stored(const ArrayLayout& layout, bool descending, std::span<std::byte> keys);
void to_stored(const ArrayLayout& layout, bool descending, std::span<std::byte> keys);

/// Sorts each line along the axis, in the array's own memory where it can. Indices are i64, and count along the axis.
Array sort_array(Array array, std::size_t axis, const SortOptions& wanted, KeySorter& sorter);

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
