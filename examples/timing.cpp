// Times a job on the device, by the ends of a marker before it and of its own event.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <algorithm>
#include <clsort/clsort.hpp>
#include <cstdio>
#include <random>

int main() try {
    cl::CommandQueue queue{cl::QueueProperties::Profiling};
    std::vector<unsigned> numbers(1 << 20);
    std::generate(numbers.begin(), numbers.end(), std::minstd_rand{std::random_device{}()});
    const cl::Buffer buffer{numbers.begin(), numbers.end(), false};
    const clsort::View<unsigned> keys{buffer, numbers.size()};
    clsort::Sorter sorter{queue};
    sorter.reserve(keys);

    cl::Event start;
    queue.enqueueMarkerWithWaitList(nullptr, &start);
    const cl::Event done{sorter.enqueue(keys, {}, start).get(), true};
    done.wait();
    const auto end = [](const cl::Event& event) { return event.getProfilingInfo<CL_PROFILING_COMMAND_END>(); };
    std::fprintf(stderr, "%.3f ms\n", static_cast<double>(end(done) - end(start)) / 1e6);
    std::puts(end(done) > end(start) ? "timed" : "this driver gives no times");
    // Prints: timed
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
