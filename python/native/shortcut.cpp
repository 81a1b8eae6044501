// A callable that hands a plain call to a direct function, with no code of Python's in between. clsort/_shortcuts.py
// gives it the face of the function that takes all other calls.
#include <nanobind/stl/vector.h>

#include <array>
#include <vector>

#include "native/bindings.hpp"

namespace clsort::python {
namespace {

struct Shortcut {
    nb::object direct, general;
    /// Where the direct function takes each argument: by position, as far as it takes those, and by name.
    std::vector<std::size_t> by_position;
    nb::dict by_name;
    /// For its last arguments.
    std::vector<nb::object> defaults;
};

using Arguments = std::array<PyObject*, 8>;

/// Returns how many the direct function takes, or 0 if the call does not suit it.
std::size_t arrange(const Shortcut& self, PyObject* given, PyObject* keywords, Arguments& arguments) {
    const auto size = static_cast<std::size_t>(PyTuple_Size(given));
    if (size > self.by_position.size()) {
        return 0;
    }
    for (std::size_t i = 0; i < size; ++i) {
        arguments[self.by_position[i]] = PyTuple_GetItem(given, static_cast<Py_ssize_t>(i));
    }
    PyObject* name = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t at = 0; keywords != nullptr && PyDict_Next(keywords, &at, &name, &value) != 0;) {
        PyObject* const place = PyDict_GetItem(self.by_name.ptr(), name);
        if (place == nullptr || std::exchange(arguments[PyLong_AsSize_t(place)], value) != nullptr) {
            return 0;
        }
    }
    const std::size_t count = self.by_name.size();
    for (std::size_t i = 0, required = count - self.defaults.size(); i < count; ++i) {
        if (arguments[i] == nullptr && i < required) {
            return 0;
        }
        arguments[i] = arguments[i] != nullptr ? arguments[i] : self.defaults[i - required].ptr();
    }
    return count;
}

PyObject* call_shortcut(PyObject* object, PyObject* given, PyObject* keywords) {
    const Shortcut& self = *nb::inst_ptr<Shortcut>(object);
    Arguments arguments{};
    if (const std::size_t count = arrange(self, given, keywords, arguments); count > 0) {
        PyObject* const result = PyObject_Vectorcall(self.direct.ptr(), arguments.data(), count, nullptr);
        if (result != Py_None) {
            return result;
        }
        Py_DECREF(result);
    }
    return PyObject_Call(self.general.ptr(), given, keywords);
}

}  // namespace

void bind_shortcut(nb::module_& module) {
    static const std::array<PyType_Slot, 2> slots{{{Py_tp_call, reinterpret_cast<void*>(call_shortcut)}, {}}};
    nb::class_<Shortcut>(module, "Shortcut", nb::type_slots(slots.data()))
        .def("__init__", [](Shortcut* self, nb::object direct, nb::object general, std::vector<std::size_t> by_position,
                            nb::dict by_name, const nb::list& defaults) {
            new (self) Shortcut{std::move(direct), std::move(general), std::move(by_position), std::move(by_name), {}};
            for (const nb::handle each : defaults) {
                self->defaults.push_back(nb::borrow(each));
            }
        });
}

}  // namespace clsort::python
