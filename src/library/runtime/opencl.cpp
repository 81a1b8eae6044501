#include "runtime/opencl.hpp"

#include <fmt/format.h>

namespace clsort {
namespace {

const char* status_name(cl_int status) {
#define CLSORT_STATUS(name) \
    case name: return #name
    switch (status) {
        CLSORT_STATUS(CL_DEVICE_NOT_AVAILABLE);
        CLSORT_STATUS(CL_COMPILER_NOT_AVAILABLE);
        CLSORT_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        CLSORT_STATUS(CL_OUT_OF_RESOURCES);
        CLSORT_STATUS(CL_OUT_OF_HOST_MEMORY);
        CLSORT_STATUS(CL_BUILD_PROGRAM_FAILURE);
        CLSORT_STATUS(CL_MAP_FAILURE);
        CLSORT_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        CLSORT_STATUS(CL_INVALID_VALUE);
        CLSORT_STATUS(CL_INVALID_DEVICE);
        CLSORT_STATUS(CL_INVALID_CONTEXT);
        CLSORT_STATUS(CL_INVALID_QUEUE_PROPERTIES);
        CLSORT_STATUS(CL_INVALID_COMMAND_QUEUE);
        CLSORT_STATUS(CL_INVALID_MEM_OBJECT);
        CLSORT_STATUS(CL_INVALID_PROGRAM);
        CLSORT_STATUS(CL_INVALID_BUILD_OPTIONS);
        CLSORT_STATUS(CL_INVALID_KERNEL_NAME);
        CLSORT_STATUS(CL_INVALID_ARG_INDEX);
        CLSORT_STATUS(CL_INVALID_ARG_VALUE);
        CLSORT_STATUS(CL_INVALID_ARG_SIZE);
        CLSORT_STATUS(CL_INVALID_KERNEL_ARGS);
        CLSORT_STATUS(CL_INVALID_WORK_GROUP_SIZE);
        CLSORT_STATUS(CL_INVALID_WORK_ITEM_SIZE);
        CLSORT_STATUS(CL_INVALID_EVENT_WAIT_LIST);
        CLSORT_STATUS(CL_INVALID_OPERATION);
        CLSORT_STATUS(CL_INVALID_BUFFER_SIZE);
        CLSORT_STATUS(CL_INVALID_GLOBAL_WORK_SIZE);
        default: return "an OpenCL error";
    }
#undef CLSORT_STATUS
}

}  // namespace

std::string describe(const cl::Error& error) {
    return fmt::format("{} failed with {} ({})", error.what(), status_name(error.err()), error.err());
}

}  // namespace clsort
