// The parts of the module clsort._core. clsort/_core.pyi gives Python their types.
#pragma once

#include <nanobind/nanobind.h>

namespace clsort::python {

namespace nb = nanobind;

void bind_arrays(nb::module_& module);
void bind_tensors(nb::module_& module);
void bind_requests(nb::module_& module);
void bind_sorters(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_positions(nb::module_& module);
void bind_shortcut(nb::module_& module);
void bind_sorting(nb::module_& module);
void bind_records(nb::module_& module);
void bind_runs(nb::module_& module);
void bind_steps(nb::module_& module);
void bind_quantiles(nb::module_& module);

}  // namespace clsort::python
