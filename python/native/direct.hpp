// Plain calls on NumPy arrays go straight to the host's jobs, since describing a request in Python takes longer than a
// short sort. Each such function gives None for a call that it leaves to Python, which also words all errors.
#pragma once

#include <optional>

#include "api/last_path.hpp"
#include "native/lines.hpp"
#include "native/shared_time.hpp"
#include "os/float_mode.hpp"

namespace clsort::python {

/// Does some work on this many keys. It may touch no object of Python's.
template <class Work>
void run_directly(std::uint64_t size, Work work) {
    note_host_path();
    const SharedTime shared{size};
    const os::StandardFloats floats;
    work();
}

inline bool is_true(nb::handle flag) {
    const int truth = PyObject_IsTrue(flag.ptr());
    if (truth < 0) {
        nb::raise_python_error();
    }
    return truth != 0;
}

/// Whether it is one of these words, as an ordinary string.
inline bool is_among(nb::handle given, std::initializer_list<const char*> words) {
    return PyUnicode_CheckExact(given.ptr()) && std::ranges::any_of(words, [&](const char* word) {
               return PyUnicode_CompareWithASCIIString(given.ptr(), word) == 0;
           });
}

/// An argument that holds keys, and how they lie. It is false if a direct function cannot take it.
struct Keys {
    /// For a job along one axis, or on all the keys.
    Keys(nb::handle given, nb::handle axis, nb::handle descending, const Lines* leader = nullptr)
        : array{NdArray::of_plain(given)},
          lines{array && !nb::isinstance<nb::tuple>(axis) && PyBool_Check(descending.ptr())
                    ? Lines::of(*array, axis, descending.is(Py_True), leader)
                    : std::nullopt} {}

    /// For a job on one dimension. There a tuple stands for several arrays.
    Keys(nb::handle given, bool descending)
        : array{nb::isinstance<nb::tuple>(given) ? std::nullopt : NdArray::of_plain(given)},
          lines{array && array->shape.size() == 1 ? Lines::of(*array, nb::none(), descending) : std::nullopt} {}

    explicit operator bool() const { return lines.has_value(); }

    std::optional<NdArray> array;
    std::optional<Lines> lines;
};

inline const Dtype& index_dtype() {
    // NOLINTNEXTLINE(*-owning-memory): it must outlast Python.
    static const Dtype* const dtype = new Dtype{'i', sizeof(Step)};
    return *dtype;
}

/// An array of one number.
inline nb::object count_array(std::uint64_t count) {
    const NdArray array = NdArray::empty(1, index_dtype());
    store_element(array.data, sizeof(Step), 0, count);
    return array.object;
}

/// Binds a function whose arguments may be any objects, None too.
template <class... Handles>
void bind_direct(nb::module_& module, const char* name, nb::object (*function)(Handles...)) {
    module.def(name, function, (static_cast<void>(sizeof(Handles)), nb::arg().none())...);
}

}  // namespace clsort::python
