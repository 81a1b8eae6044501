// The functions of clsort.h. Their statuses become exceptions, and those that may take long release the GIL.
#include <clsort/clsort.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <bit>

#include "model/rejection.hpp"
#include "native/bindings.hpp"

namespace clsort::python {
namespace {

/// A driver's texts may have any bytes.
nb::object as_text(const char* text) {
    return nb::bytes(text).attr("decode")("utf-8", "replace");
}

void raise_for(clsort_status status, const char* cause, nb::handle error_class) {
    if (status == CLSORT_BAD_ARGUMENT || status == CLSORT_OVERLAP || status == CLSORT_BAD_OFFSETS) {
        PyErr_SetObject(PyExc_ValueError, as_text(cause).ptr());
    } else if (status == CLSORT_OUT_OF_MEMORY) {
        PyErr_SetObject(PyExc_MemoryError, as_text(cause).ptr());
    } else {
        const nb::object error = error_class(as_text(cause));
        error.attr("status") = status;
        PyErr_SetObject(error_class.ptr(), error.ptr());
    }
}

void bind_errors(nb::module_& module) {
    const char* const about = "There is no device, or it failed. `status` is the code from clsort.h.";
    PyObject* const error_class = PyErr_NewExceptionWithDoc("clsort.Error", about, PyExc_RuntimeError, nullptr);
    module.attr("Error") = nb::handle{error_class};
    module.attr("Error").attr("status") = 0;
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* own_class) {
            try {
                std::rethrow_exception(thrown);
            } catch (const Rejection& error) {
                raise_for(error.status(), error.what(), static_cast<PyObject*>(own_class));
            } catch (const TooLittleMemory& error) {
                raise_for(CLSORT_OUT_OF_MEMORY, error.what(), static_cast<PyObject*>(own_class));
            }
        },
        error_class);
}

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
    const nb::gil_scoped_release release;
    if (const clsort_status status = function(arguments...); status != CLSORT_OK) {
        throw Rejection{status, "{}", clsort_last_error()};
    }
}

/// At exit the driver may be gone already.
bool is_exiting = false;

/// Owns a sorter. The null one stands for that which the process shares.
class Handle {
public:
    using Text = std::optional<std::string>;

    Handle() = default;
    Handle(std::uintptr_t queue, const Text& platform, const Text& device_type, const Text& device) {
        const auto chars = [](const Text& text) { return text ? text->c_str() : nullptr; };
        const clsort_setup setup{
            sizeof setup,  0,      std::bit_cast<_cl_command_queue*>(queue), chars(platform), chars(device_type),
            chars(device), nullptr};
        call(clsort_create_with, &setup, &sorter_);
    }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() {
        if (sorter_ != nullptr && !is_exiting) {
            const nb::gil_scoped_release release;
            clsort_destroy(sorter_);
        }
    }

    [[nodiscard]] clsort_sorter* get() const { return sorter_; }

private:
    clsort_sorter* sorter_ = nullptr;
};

clsort_request with_more_keys(clsort_request request, const std::vector<clsort_keys>& more) {
    request.more_keys = more.data();
    request.more_key_count = more.size();
    return request;
}

void sort_host(const Handle& self, const clsort_request& given, const std::vector<clsort_keys>& more) {
    const clsort_request request = with_more_keys(given, more);
    call(clsort_sort_host, self.get(), &request);
}

void reserve(const Handle& self, const clsort_request& given, const std::vector<clsort_keys>& more) {
    const clsort_request request = with_more_keys(given, more);
    call(clsort_reserve, self.get(), &request);
}

/// Returns the job's event, which the caller must release.
std::uintptr_t enqueue(const Handle& self, const clsort_request& given, const std::vector<clsort_keys>& more,
                       const std::vector<std::uintptr_t>& waits) {
    const clsort_request request = with_more_keys(given, more);
    std::vector<_cl_event*> events(waits.size());
    std::ranges::transform(waits, events.begin(), [](std::uintptr_t each) { return std::bit_cast<_cl_event*>(each); });
    _cl_event* done = nullptr;
    call(clsort_enqueue, self.get(), &request, static_cast<std::uint32_t>(events.size()), events.data(), &done);
    return std::bit_cast<std::uintptr_t>(done);
}

void configure(const Handle& self, const std::string& algorithm, std::uint64_t device_memory, bool check_results) {
    call(clsort_set_text_option, self.get(), CLSORT_OPTION_ALGORITHM, algorithm.c_str());
    call(clsort_set_option, self.get(), CLSORT_OPTION_DEVICE_MEMORY, device_memory);
    call(clsort_set_option, self.get(), CLSORT_OPTION_CHECK_RESULTS, check_results ? 1 : 0);
}

/// The fields of each are those of the package's Device.
nb::list list_devices() {
    nb::list found;
    const auto add = [](const clsort_device* each, void* list) {
        const nb::gil_scoped_acquire acquire;
        static_cast<nb::list*>(list)->append(nb::make_tuple(
            as_text(each->name), as_text(each->type), as_text(each->platform), as_text(each->driver),
            as_text(each->obstacle), each->compute_units, each->memory, each->platform_index, each->index));
    };
    call(clsort_list_devices, add, &found);
    return found;
}

}  // namespace

void bind_sorters(nb::module_& module) {
    using namespace nb::literals;
    bind_errors(module);
    nb::module_::import_("atexit").attr("register")(nb::cpp_function([] { is_exiting = true; }));
    nb::class_<Handle>(module, "Handle", nb::is_weak_referenceable())
        .def(nb::init<>())
        .def(nb::init<std::uintptr_t, Handle::Text, Handle::Text, Handle::Text>(), "queue"_a, "platform"_a = nb::none(),
             "device_type"_a = nb::none(), "device"_a = nb::none())
        .def("__bool__", [](const Handle& self) { return self.get() != nullptr; })
        .def("configure", configure)
        .def("sort_host", sort_host)
        .def("enqueue", enqueue)
        .def("reserve", reserve)
        .def("finish", [](const Handle& self) { call(clsort_finish, self.get()); })
        .def("release_memory", [](const Handle& self) { call(clsort_release_memory, self.get()); })
        .def("device_name", [](const Handle& self) {
            const char* name = nullptr;
            call(clsort_get_device_name, self.get(), &name);
            return as_text(name);
        });

    module.def("list_devices", list_devices);
    module.def("wait_event", [](std::uintptr_t event) { call(clsort_wait_event, std::bit_cast<_cl_event*>(event)); });
    module.def("last_path", [] { return as_text(clsort_last_path()); });
    module.def("last_algorithm", [] { return as_text(clsort_last_algorithm()); });
    module.def("last_path_reason", [] { return as_text(clsort_last_path_reason()); });
    module.def("limit_threads", clsort_limit_threads);
    module.def("thread_count", clsort_thread_count);
    module.def("version", clsort_version);
}

}  // namespace clsort::python
