// What the shim's own definitions of some OpenCL functions ask of its lies.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>

namespace shim {

/// The source as the lying driver takes it.
std::string corrupt(std::string source);

/// Changes what the driver has said of a device.
void misreport(cl_device_info what, void* value);

/// The status with which to refuse a build, or success.
cl_int judge_build(const char* options);

/// What to do with a launch.
struct LaunchVerdict {
    bool drop = false;
    cl_int status = CL_SUCCESS;
};
LaunchVerdict judge_launch(cl_command_queue queue, cl_kernel kernel, const std::string& name);

}  // namespace shim
