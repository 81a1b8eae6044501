#include "fixture.hpp"

#include <cstdlib>

namespace library_test {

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

Library::Library() : device_{choose_device()}, context_{device_}, queue_{context_, device_} {}

cl::CommandQueue Library::loosest_queue() const {
    return {context_, device_, device_.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
}

}  // namespace library_test
