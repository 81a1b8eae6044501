#pragma once

// The only place that configures the OpenCL headers.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
// A program that links the static library may configure them otherwise, as without exceptions. Under the same names,
// its inline functions would take the place of ours.
#define cl clsort_cl  // NOLINT(readability-identifier-naming)
#include <CL/opencl.hpp>
#undef cl
#include <string>

namespace cl = clsort_cl;

namespace clsort {

/// "clCreateBuffer failed with CL_INVALID_VALUE (-30)".
std::string describe(const cl::Error& error);

}  // namespace clsort
