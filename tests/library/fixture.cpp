#include "fixture.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <map>
#include <mutex>

namespace library_test {
namespace {

struct Ledger {
    std::mutex mutex;
    Tally tally;
    std::size_t bytes = 0;
    std::map<cl_mem, std::pair<std::size_t, int>> live;  ///< Each buffer's size and references.
};

Ledger& ledger() {
    static auto* const one = new Ledger;
    return *one;
}

template <class Function>
Function* next(Function* /*own*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void count_reference(cl_mem buffer, int change) {
    const std::lock_guard lock{ledger().mutex};
    if (const auto found = ledger().live.find(buffer);
        found != ledger().live.end() && (found->second.second += change) == 0) {
        ledger().bytes -= found->second.first;
        ledger().live.erase(found);
    }
}

cl::Device choose_device() {
    const char* wanted = std::getenv("CLSORT_TEST_DEVICE");  // NOLINT(concurrency-mt-unsafe)
    const bool cpu = wanted != nullptr && std::string{wanted} == "cpu";
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl_device_type type :
         {cl_device_type{cpu ? 0U : CL_DEVICE_TYPE_GPU}, cl_device_type{CL_DEVICE_TYPE_CPU}}) {
        for (const cl::Platform& platform : platforms) {
            if (std::vector<cl::Device> devices;
                platform.getDevices(type, &devices) == CL_SUCCESS && !devices.empty()) {
                return devices.front();
            }
        }
    }
    throw std::runtime_error{"no OpenCL device"};
}

}  // namespace

testing::AssertionResult refused(const std::function<void()>& work, clsort_status status, const std::string& words) {
    try {
        work();
    } catch (const clsort::Error& error) {
        if (error.status() == status && std::string{error.what()}.find(words) != std::string::npos) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << "status " << error.status() << ": " << error.what();
    }
    return testing::AssertionFailure() << "it was not refused";
}

Tally take_tally() {
    const std::lock_guard lock{ledger().mutex};
    return std::exchange(ledger().tally, {0, 0, ledger().bytes});
}

Library::Library() : device_{choose_device()}, context_{device_}, queue_{context_, device_} {}

cl::CommandQueue Library::loosest_queue() const {
    return {context_, device_, device_.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
}

}  // namespace library_test

// The dynamic linker gives the library these in place of OpenCL's own, to which they pass each call on.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
using library_test::ledger;
using library_test::next;

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
    cl_mem buffer = next(clCreateBuffer, "clCreateBuffer")(context, flags, size, host, status);
    const std::lock_guard lock{ledger().mutex};
    ++ledger().tally.buffers;
    // Pinned memory is the host's.
    if ((flags & CL_MEM_ALLOC_HOST_PTR) == 0) {
        ledger().live[buffer] = {size, 1};
        ledger().bytes += size;
        ledger().tally.most_bytes = std::max(ledger().tally.most_bytes, ledger().bytes);
    }
    return buffer;
}

cl_int clRetainMemObject(cl_mem buffer) {
    library_test::count_reference(buffer, 1);
    return next(clRetainMemObject, "clRetainMemObject")(buffer);
}

cl_int clReleaseMemObject(cl_mem buffer) {
    library_test::count_reference(buffer, -1);
    return next(clReleaseMemObject, "clReleaseMemObject")(buffer);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
    {
        const std::lock_guard lock{ledger().mutex};
        ++ledger().tally.builds;
    }
    return next(clBuildProgram, "clBuildProgram")(program, count, devices, options, notify, data);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
