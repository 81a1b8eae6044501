// Times a job on the device, by the ends of a marker before it and of its own event.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <clsort/clsort.hpp>
#include <cstdio>

int main() try {
    cl::CommandQueue queue{cl::QueueProperties::Profiling};
    std::vector<int> numbers(1 << 20);
    const cl::Buffer buffer{numbers.begin(), numbers.end(), false};
    const clsort::View<int> keys{buffer, numbers.size()};
    clsort::Sorter sorter{queue};
    sorter.reserve(keys);

    cl::Event start;
    queue.enqueueMarkerWithWaitList(nullptr, &start);
    const cl::Event done{sorter.enqueue(keys, {}, start).get(), true};
    done.wait();
    const auto end = [](const cl::Event& event) { return event.getProfilingInfo<CL_PROFILING_COMMAND_END>(); };
    const cl_ulong nanoseconds = end(done) - end(start);
    std::puts(nanoseconds > 2000 ? "microseconds or more" : "less");
    // Prints: microseconds or more
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
