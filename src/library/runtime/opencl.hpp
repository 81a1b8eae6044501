#pragma once

// The only place that configures the OpenCL headers.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <string>

namespace clsort {

/// "clCreateBuffer failed with CL_INVALID_VALUE (-30)".
std::string describe(const cl::Error& error);

}  // namespace clsort
