#include "native/bindings.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param,misc-use-anonymous-namespace)
NB_MODULE(_core, module) {
    using namespace clsort::python;
    // The shared sorter lasts as long as the process.
    nb::set_leak_warnings(false);
    bind_arrays(module);
    bind_tensors(module);
    bind_requests(module);
    bind_sorters(module);
    bind_kernels(module);
}
