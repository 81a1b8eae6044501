#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "base/function_ref.hpp"
#include "host/small_array.hpp"
#include "model/request.hpp"
#include "native/arrays.hpp"
#include "native/conversion.hpp"

namespace clsort::python {

/// Where each of some arrays has a block of rows.
using Starts = std::span<std::byte* const>;

/// An array's keys as rows that follow each other, each with the keys along some axes. Where they do not lie so, or
/// need a Conversion, it lays out a block of rows at a time.
class Lines {
public:
    /// `axes` is None for all, a number, or a tuple. Nothing if they are not plainly right, if the array has no keys,
    /// or none that the library takes. The rows come in the order of their memory, or in that of another array of this
    /// shape.
    static std::optional<Lines> of(const NdArray& array, nb::handle axes, bool descending,
                                   const Lines* leader = nullptr);

    /// The same as of(), for records.
    static std::optional<Lines> of_records(const NdArray& array, nb::handle axes);

    /// For any dtype's elements, which it copies as they are. The axes are those of some keys of this shape.
    Lines(const NdArray& array, const Lines& leader);

    /// For two arrays of times that are compared.
    static void shift_alike(Lines& a, Lines& b) {
        a.conversion_.shifts = b.conversion_.shifts = a.conversion_.shifts || b.conversion_.shifts;
    }

    /// Whether the library can read the array itself.
    [[nodiscard]] bool lie_ready() const { return is_dense_ && !conversion_.changes_keys(); }

    [[nodiscard]] bool has_shape(std::span<const Step> shape) const {
        return std::ranges::equal(shape, std::span{shape_}.first(across_.count + along_.count));
    }

    /// A new array with `each` elements in place of a row's keys. Its rows follow each other as these do.
    [[nodiscard]] NdArray results(std::uint64_t each, const Dtype& dtype) const;

    /// The same with some leading axes, each of whose elements has one result for each row.
    [[nodiscard]] NdArray summaries(std::span<const Step> leading, bool keeps_axes, const Dtype& dtype) const;

    void lay_out(std::uint64_t first_row, std::uint64_t count, std::byte* to) const;

    /// Undoes what laying out did to keys of this kind. They may stay in native byte order.
    void restore(std::byte* keys, std::uint64_t count, bool byte_order = true) const;

    /// A job on some of the rows.
    [[nodiscard]] Request request(job::Parameters job, std::uint64_t count,
                                  FloatOrder floats = FloatOrder::numpy) const;

    std::byte* data;
    std::size_t bytes;
    const KeyType* type;
    bool descending = false;
    std::uint64_t rows = 1, length = 1;

private:
    static constexpr std::size_t most_axes = 8;

    /// Some of the array's axes, from the slowest on.
    struct Axes {
        std::array<std::uint8_t, most_axes> numbers;
        std::size_t count = 0;
    };

    /// Where the elements along some axes lie. Neighbours are joined where they can be.
    struct Walk {
        Walk() = default;
        Walk(const NdArray& array, const Axes& axes);

        [[nodiscard]] Step offset(std::uint64_t index) const;
        /// How many elements from this one on are one stride apart.
        [[nodiscard]] std::uint64_t even_from(std::uint64_t index) const;
        [[nodiscard]] Step stride() const { return count > 0 ? strides[count - 1] : 0; }

        std::array<Step, most_axes> sizes, strides;
        std::size_t count = 0;
    };

    Lines(const NdArray& array, const Axes& across, const Axes& along, bool flattens);

    void copy(std::uint64_t row, std::uint64_t last_row, std::uint64_t begin, std::uint64_t end, std::byte* to) const;

    std::array<Step, most_axes> shape_;
    Axes across_, along_;
    Walk row_walk_, key_walk_;
    bool flattens_, is_dense_;
    Conversion conversion_;

    friend void for_blocks(std::span<const Lines> arrays, std::uint64_t grain, std::byte* room,
                           FunctionRef<void(std::uint64_t, std::uint64_t, Starts)> work);
};

/// Calls work(first_row, rows, starts) for blocks of rows that lie ready, on a thread for each `grain` keys.
/// If there is `room` for all the rows of the first array, that is where they are laid out.
void for_blocks(std::span<const Lines> arrays, std::uint64_t grain, std::byte* room,
                FunctionRef<void(std::uint64_t, std::uint64_t, Starts)> work);

/// All the rows at once: in the array itself, if they lie ready.
class LaidOut {
public:
    explicit LaidOut(const Lines& lines) : data{lines.data} {
        if (!lines.lie_ready()) {
            data = room_.make(lines.rows * lines.length * lines.bytes);
            lines.lay_out(0, lines.rows, data);
        }
    }

    std::byte* data;

private:
    SmallArray<std::byte, 2048> room_;
};

}  // namespace clsort::python
