// NumPy's arrays and dtypes. Only arrays.cpp knows its C interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/key_type.hpp"
#include "native/bindings.hpp"

namespace clsort::python {

/// A size along an axis, or a stride in bytes.
using Step = std::intptr_t;

struct Dtype {
    explicit Dtype(nb::handle dtype);
    /// In native byte order, for one of NumPy's kinds of numbers.
    Dtype(char wanted_kind, unsigned wanted_bytes);

    [[nodiscard]] bool is_time() const { return kind == 'M' || kind == 'm'; }
    [[nodiscard]] bool is_integer() const { return kind == 'b' || kind == 'i' || kind == 'u'; }

    nb::object object;
    char kind;
    std::size_t bytes;
    bool swapped;
    const KeyType* keys = nullptr;  ///< Null unless the library sorts it.
};

struct NdArray {
    explicit NdArray(nb::handle array);

    /// A view of memory that `owner` keeps.
    static NdArray over(void* data, std::span<const Step> shape, std::span<const Step> strides, const Dtype& dtype,
                        bool writable, nb::handle owner);

    nb::object object;
    std::byte* data;
    std::span<const Step> shape, strides;
    std::uint64_t size = 1;
    Dtype dtype;
};

}  // namespace clsort::python
