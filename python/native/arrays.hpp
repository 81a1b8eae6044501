// NumPy's arrays and dtypes. Only arrays.cpp knows its C interface.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/key_type.hpp"
#include "native/bindings.hpp"

namespace clsort::python {

/// A size along an axis, or a stride in bytes.
using Step = std::intptr_t;

/// A copy of a shape or of strides, since another thread may replace NumPy's own.
class Steps {
public:
    Steps() = default;
    Steps(const Step* first, std::size_t size) : size_{size} { std::copy_n(first, size, steps_.begin()); }
    Steps(const Steps& other) : Steps{other.begin(), other.size_} {}
    Steps& operator=(const Steps& other) {
        if (this != &other) {
            std::copy_n(other.begin(), size_ = other.size_, steps_.begin());
        }
        return *this;
    }
    ~Steps() = default;

    [[nodiscard]] const Step* begin() const { return steps_.data(); }
    [[nodiscard]] const Step* end() const { return begin() + size_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] Step front() const { return steps_.front(); }
    Step operator[](std::size_t axis) const { return steps_[axis]; }

    static constexpr std::size_t most = 64;

private:
    std::size_t size_ = 0;
    std::array<Step, most> steps_;
};

struct Dtype {
    explicit Dtype(nb::handle dtype);
    /// In native byte order, for one of NumPy's kinds of numbers.
    Dtype(char wanted_kind, unsigned wanted_bytes);

    [[nodiscard]] bool is_time() const { return kind == 'M' || kind == 'm'; }
    [[nodiscard]] bool is_integer() const { return kind == 'b' || kind == 'i' || kind == 'u'; }

    /// The same in the machine's byte order.
    [[nodiscard]] Dtype native() const { return swapped ? Dtype{object.attr("newbyteorder")("=")} : *this; }
    [[nodiscard]] bool equals(const Dtype& other) const;

    nb::object object;
    char kind;
    std::size_t bytes;
    bool swapped, has_objects;
    const KeyType* keys = nullptr;  ///< Null unless the library sorts it.
};

struct NdArray {
    explicit NdArray(nb::handle array);

    /// For an ndarray of no subclass, one of NumPy's or Python's numbers, or lists or tuples of numbers of 64 bits that
    /// all keep their values. Nothing for any other object.
    static std::optional<NdArray> of_plain(nb::handle given);

    /// In C order, or with strides that leave no gaps.
    static NdArray empty(std::span<const Step> shape, const Dtype& dtype, const Step* strides = nullptr);
    static NdArray empty(std::uint64_t size, const Dtype& dtype) {
        return empty(std::array{static_cast<Step>(size)}, dtype);
    }

    /// A view of memory that `owner` keeps.
    static NdArray over(void* data, std::span<const Step> shape, std::span<const Step> strides, const Dtype& dtype,
                        bool writable, nb::handle owner);

    /// Aligned and in C order: the array itself, if it will do.
    [[nodiscard]] NdArray dense_as(const Dtype& wanted) const;
    /// Times in another unit. Nothing unless each is a whole number of those.
    [[nodiscard]] std::optional<NdArray> times_as(const Dtype& wanted) const;
    [[nodiscard]] NdArray flat() const { return NdArray{object.attr("ravel")()}; }
    [[nodiscard]] bool is_writable() const;
    /// One of NumPy's scalars, if it has no dimensions.
    [[nodiscard]] nb::object or_scalar() const;

    nb::object object;
    std::byte* data;
    Steps shape, strides;
    std::uint64_t size = 1;
    Dtype dtype;
};

/// Whether it is a list or a tuple, and of no subclass.
inline bool is_listed(nb::handle given) {
    return PyList_CheckExact(given.ptr()) || PyTuple_CheckExact(given.ptr());
}

/// One of Python's or NumPy's integers. Nothing for any other object, or if it is too large.
std::optional<long long> as_integer(nb::handle given);

}  // namespace clsort::python
