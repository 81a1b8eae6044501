// The OpenCL functions that the library calls. Each finds the system's own at its first call, so the package imports,
// and sorts in host memory, where there is no OpenCL loader.
#include <atomic>
#include <tuple>

#include "base/error.hpp"
#include "os/system.hpp"
#include "runtime/opencl.hpp"

namespace clsort::python {
namespace {

template <std::size_t index, class Result, class... Parameters>
std::tuple_element_t<index, std::tuple<Parameters...>> parameter_of(Result(CL_API_CALL*)(Parameters...));

template <class Result, class... Parameters>
Result result_of(Result(CL_API_CALL*)(Parameters...));

template <auto stand_in>
auto in_loader(const char* name) {
    static std::atomic<void*> found = nullptr;
    if (found == nullptr && (found = os::opencl_function(name)) == nullptr) {
        throw Failure{Fault::no_device, "no OpenCL loader is installed, such as Debian's ocl-icd-libopencl1"};
    }
    return reinterpret_cast<decltype(stand_in)>(found.load());
}

}  // namespace
}  // namespace clsort::python

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define EACH_1(make, name) make(name, 0)
#define EACH_2(make, name) EACH_1(make, name), make(name, 1)
#define EACH_3(make, name) EACH_2(make, name), make(name, 2)
#define EACH_4(make, name) EACH_3(make, name), make(name, 3)
#define EACH_5(make, name) EACH_4(make, name), make(name, 4)
#define EACH_6(make, name) EACH_5(make, name), make(name, 5)
#define EACH_7(make, name) EACH_6(make, name), make(name, 6)
#define EACH_8(make, name) EACH_7(make, name), make(name, 7)
#define EACH_9(make, name) EACH_8(make, name), make(name, 8)
#define EACH_10(make, name) EACH_9(make, name), make(name, 9)
#define PARAMETER(name, index) decltype(clsort::python::parameter_of<index>(name)) argument_##index
#define ARGUMENT(name, index) argument_##index
#define FORWARD(name, arity)                                                                    \
    decltype(clsort::python::result_of(name)) CL_API_CALL name(EACH_##arity(PARAMETER, name)) { \
        return clsort::python::in_loader<name>(#name)(EACH_##arity(ARGUMENT, name));            \
    }

FORWARD(clBuildProgram, 6)
FORWARD(clCreateBuffer, 5)
FORWARD(clCreateCommandQueue, 4)
FORWARD(clCreateContext, 6)
FORWARD(clCreateKernel, 3)
FORWARD(clCreateProgramWithBinary, 7)
FORWARD(clCreateProgramWithSource, 5)
FORWARD(clCreateUserEvent, 2)
FORWARD(clEnqueueCopyBuffer, 9)
FORWARD(clEnqueueMapBuffer, 10)
FORWARD(clEnqueueMarkerWithWaitList, 4)
FORWARD(clEnqueueNDRangeKernel, 9)
FORWARD(clEnqueueReadBuffer, 9)
FORWARD(clEnqueueUnmapMemObject, 6)
FORWARD(clEnqueueWriteBuffer, 9)
FORWARD(clFinish, 1)
FORWARD(clFlush, 1)
FORWARD(clGetCommandQueueInfo, 5)
FORWARD(clGetDeviceIDs, 5)
FORWARD(clGetDeviceInfo, 5)
FORWARD(clGetEventInfo, 5)
FORWARD(clGetExtensionFunctionAddressForPlatform, 2)
FORWARD(clGetKernelInfo, 5)
FORWARD(clGetKernelWorkGroupInfo, 6)
FORWARD(clGetMemObjectInfo, 5)
FORWARD(clGetPlatformIDs, 3)
FORWARD(clGetPlatformInfo, 5)
FORWARD(clGetProgramBuildInfo, 6)
FORWARD(clGetProgramInfo, 5)
FORWARD(clReleaseCommandQueue, 1)
FORWARD(clReleaseContext, 1)
FORWARD(clReleaseDevice, 1)
FORWARD(clReleaseEvent, 1)
FORWARD(clReleaseKernel, 1)
FORWARD(clReleaseMemObject, 1)
FORWARD(clReleaseProgram, 1)
FORWARD(clRetainCommandQueue, 1)
FORWARD(clRetainContext, 1)
FORWARD(clRetainDevice, 1)
FORWARD(clRetainEvent, 1)
FORWARD(clRetainKernel, 1)
FORWARD(clRetainMemObject, 1)
FORWARD(clRetainProgram, 1)
FORWARD(clSetKernelArg, 4)
FORWARD(clSetMemObjectDestructorCallback, 3)
FORWARD(clSetUserEventStatus, 2)
FORWARD(clWaitForEvents, 2)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
