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
    bind_positions(module);
    bind_shortcut(module);
    bind_sorting(module);
    bind_records(module);
    bind_runs(module);
    bind_steps(module);
    bind_quantiles(module);
}
