#include "shim.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>

#include "lies.hpp"

namespace shim {
namespace {

struct Ledger {
    struct Object {
        int references;
        std::size_t bytes;
    };

    std::mutex mutex;
    Tally tally;
    std::size_t bytes = 0;
    std::map<void*, Object> live;
    std::optional<Fault> fault;
    std::string failed;

    Ledger() {
        if (const char* function = std::getenv("CLSORT_SHIM_FAIL")) {  // NOLINT(concurrency-mt-unsafe)
            fault = Fault{0, false, function};
        }
    }

    /// The status with which this call must fail, or success.
    cl_int verdict(const char* function) {
        const std::lock_guard lock{mutex};
        tally.builds += function == std::string_view{"clBuildProgram"} ? 1 : 0;
        if (!fault || (!fault->function.empty() && fault->function != function) ||
            (!failed.empty() && !fault->lasting)) {
            return CL_SUCCESS;
        }
        if (fault->skip > 0) {
            --fault->skip;
            return CL_SUCCESS;
        }
        failed = failed.empty() ? function : failed;
        return fault->status;
    }

    void add(void* object, std::optional<std::size_t> buffer_bytes = {}) {
        const std::lock_guard lock{mutex};
        live[object] = {1, buffer_bytes.value_or(0)};
        bytes += buffer_bytes.value_or(0);
        tally.buffers += buffer_bytes ? 1 : 0;
        tally.most_bytes = std::max(tally.most_bytes, bytes);
    }

    void count(void* object, int change) {
        const std::lock_guard lock{mutex};
        if (const auto found = live.find(object); found != live.end() && (found->second.references += change) == 0) {
            bytes -= found->second.bytes;
            live.erase(found);
        }
    }
};

/// It is never destroyed, because drivers' threads may outlive the statics.
Ledger& ledger() {
    static auto* const one = new Ledger;
    return *one;
}

/// A function returns either its status, or an object and its status through the last argument.
template <class Result, class... Args>
Result pass_on(const char* function, Result (*real)(Args...), Args... args) {
    const std::tuple all{args...};
    [[maybe_unused]] const auto last = std::get<sizeof...(Args) - 1>(all);
    const cl_int status = ledger().verdict(function);
    if constexpr (std::is_same_v<Result, cl_int>) {
        const cl_int result = status != CL_SUCCESS ? status : real(args...);
        if constexpr (std::is_same_v<decltype(last), cl_event* const>) {
            if (result == CL_SUCCESS && last != nullptr) {
                ledger().add(*last);
            }
        }
        return result;
    } else {
        if (status != CL_SUCCESS && last != nullptr) {
            *last = status;
        }
        const Result result = status != CL_SUCCESS ? nullptr : real(args...);  // NOLINT(misc-misplaced-const)
        if constexpr (std::is_same_v<Result, cl_mem>) {
            // Pinned memory is the host's.
            if (result != nullptr) {
                ledger().add(result, (std::get<1>(all) & CL_MEM_ALLOC_HOST_PTR) == 0 ? std::get<2>(all) : 0);
            }
        } else if (!std::is_same_v<Result, void*> && result != nullptr) {
            ledger().add(result);
        }
        return result;
    }
}

template <class Result, class... Args>
Result result_of(Result (*)(Args...));
template <std::size_t index, class Result, class... Args>
std::tuple_element_t<index, std::tuple<Args...>> parameter_of(Result (*)(Args...));

}  // namespace

Tally take_tally() {
    const std::lock_guard lock{ledger().mutex};
    return std::exchange(ledger().tally, {0, 0, ledger().bytes});
}

std::size_t live_objects() {
    const std::lock_guard lock{ledger().mutex};
    return ledger().live.size();
}

void arm(const Fault& fault) {
    const std::lock_guard lock{ledger().mutex};
    ledger().fault = fault;
}

std::string disarm() {
    const std::lock_guard lock{ledger().mutex};
    ledger().fault.reset();
    return std::exchange(ledger().failed, {});
}

}  // namespace shim

// The dynamic linker gives clsort these in place of OpenCL's own.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
// clang-format off
#define EACH_1(X, f) X(f, 0)
#define EACH_2(X, f) EACH_1(X, f), X(f, 1)
#define EACH_3(X, f) EACH_2(X, f), X(f, 2)
#define EACH_4(X, f) EACH_3(X, f), X(f, 3)
#define EACH_5(X, f) EACH_4(X, f), X(f, 4)
#define EACH_6(X, f) EACH_5(X, f), X(f, 5)
#define EACH_7(X, f) EACH_6(X, f), X(f, 6)
#define EACH_9(X, f) EACH_7(X, f), X(f, 7), X(f, 8)
#define EACH_10(X, f) EACH_9(X, f), X(f, 9)
#define PARAMETER(f, index) decltype(shim::parameter_of<index>(f)) argument##index
#define ARGUMENT(f, index) argument##index
#define FIND_REAL(f) static const auto real = reinterpret_cast<decltype(&f)>(dlsym(RTLD_NEXT, #f))

#define INTERPOSE(f, arity)                                           \
    decltype(shim::result_of(f)) f(EACH_##arity(PARAMETER, f)) {      \
        FIND_REAL(f);                                                 \
        return shim::pass_on(#f, real, EACH_##arity(ARGUMENT, f));    \
    }
#define COUNT_REFERENCE(f, change)               \
    cl_int f(PARAMETER(f, 0)) {                  \
        FIND_REAL(f);                            \
        shim::ledger().count(argument0, change); \
        return real(argument0);                  \
    }
#define COUNT_REFERENCES(kind) COUNT_REFERENCE(clRetain##kind, 1) COUNT_REFERENCE(clRelease##kind, -1)

COUNT_REFERENCES(CommandQueue) COUNT_REFERENCES(Context) COUNT_REFERENCES(Device) COUNT_REFERENCES(Event)
COUNT_REFERENCES(Kernel) COUNT_REFERENCES(MemObject) COUNT_REFERENCES(Program)

INTERPOSE(clCreateBuffer, 5) INTERPOSE(clCreateCommandQueue, 4)
INTERPOSE(clCreateSubBuffer, 5) INTERPOSE(clGetKernelArgInfo, 6)
INTERPOSE(clCreateContext, 6) INTERPOSE(clCreateKernel, 3) INTERPOSE(clCreateUserEvent, 2)
INTERPOSE(clEnqueueCopyBuffer, 9) INTERPOSE(clEnqueueFillBuffer, 9) INTERPOSE(clEnqueueMapBuffer, 10)
INTERPOSE(clEnqueueMarkerWithWaitList, 4) INTERPOSE(clSetUserEventStatus, 2) INTERPOSE(clEnqueueReadBuffer, 9)
INTERPOSE(clEnqueueUnmapMemObject, 6) INTERPOSE(clEnqueueWriteBuffer, 9) INTERPOSE(clFinish, 1) INTERPOSE(clFlush, 1)
INTERPOSE(clGetCommandQueueInfo, 5) INTERPOSE(clGetDeviceIDs, 5)
INTERPOSE(clGetEventInfo, 5) INTERPOSE(clGetEventProfilingInfo, 5) INTERPOSE(clGetKernelInfo, 5)
INTERPOSE(clGetKernelWorkGroupInfo, 6) INTERPOSE(clGetMemObjectInfo, 5) INTERPOSE(clGetPlatformIDs, 3)
INTERPOSE(clGetPlatformInfo, 5) INTERPOSE(clGetProgramBuildInfo, 6) INTERPOSE(clGetProgramInfo, 5)
INTERPOSE(clSetEventCallback, 4) INTERPOSE(clCreateProgramWithBinary, 7)
INTERPOSE(clSetKernelArg, 4) INTERPOSE(clSetMemObjectDestructorCallback, 3) INTERPOSE(clWaitForEvents, 2)

// It cannot fail: null only says that there is no such function.
void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
    FIND_REAL(clGetExtensionFunctionAddressForPlatform);
    return real(platform, name);
}

// clsort gives one string, with its length.
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                                     cl_int* status) {
    FIND_REAL(clCreateProgramWithSource);
    const std::string source = shim::corrupt({strings[0], lengths[0]});
    const char* text = source.c_str();
    const size_t length = source.size();
    return shim::pass_on("clCreateProgramWithSource", real, context, count, &text, &length, status);
}

cl_int clGetDeviceInfo(EACH_5(PARAMETER, clGetDeviceInfo)) {
    FIND_REAL(clGetDeviceInfo);
    const cl_int status = shim::pass_on("clGetDeviceInfo", real, EACH_5(ARGUMENT, clGetDeviceInfo));
    shim::misreport(argument1, argument3);
    return status;
}

cl_int clBuildProgram(EACH_6(PARAMETER, clBuildProgram)) {
    FIND_REAL(clBuildProgram);
    const cl_int refusal = shim::judge_build(argument3);
    return refusal != CL_SUCCESS ? refusal : shim::pass_on("clBuildProgram", real, EACH_6(ARGUMENT, clBuildProgram));
}

cl_int clEnqueueNDRangeKernel(EACH_9(PARAMETER, clEnqueueNDRangeKernel)) {
    std::array<char, 64> name{};
    {
        FIND_REAL(clGetKernelInfo);
        real(argument1, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    }
    const shim::LaunchVerdict verdict = shim::judge_launch(argument0, argument1, name.data());
    if (verdict.drop) {
        return clEnqueueMarkerWithWaitList(argument0, argument6, argument7, argument8);
    }
    FIND_REAL(clEnqueueNDRangeKernel);
    return verdict.status != CL_SUCCESS
               ? verdict.status
               : shim::pass_on("clEnqueueNDRangeKernel", real, EACH_9(ARGUMENT, clEnqueueNDRangeKernel));
}
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
