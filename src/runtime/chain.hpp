#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/opencl.hpp"

namespace clsort {

/// A buffer and an offset into it, in elements. It may be null.
struct DeviceArray {
    cl::Buffer buffer;
    cl_ulong offset = 0;
};

/// Keys and values on a device. Kernels take it as ARRAYS_PARAMETER.
struct DeviceData {
    DeviceArray keys;
    DeviceArray values;
};

struct Grid {
    std::uint64_t groups;
    std::uint64_t group_size;
};

/// One launch, for a profile.
struct Step {
    std::string kernel;
    cl::Event event;
};

/// Enqueues launches so that each runs after the one before, whether or not the queue is in order.
class Chain {
public:
    /// The first command waits for `after`. With `steps`, each launch is recorded there.
    explicit Chain(cl::CommandQueue queue, std::vector<cl::Event> after = {}, std::vector<Step>* steps = nullptr);

    template <class... Args>
    void launch(cl::Kernel& kernel, Grid grid, const Args&... args) {
        cl_uint index = 0;
        (set_argument(kernel, index, args), ...);
        enqueue(kernel, grid);
    }

    /// An event that completes with everything enqueued so far, even if that is nothing.
    cl::Event completion();

    /// Returns when everything in the queue has run.
    void wait() { queue_.finish(); }

    [[nodiscard]] std::uint64_t launches() const { return launches_; }

private:
    template <class T>
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const T& value) {
        kernel.setArg(index++, value);
    }
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const DeviceArray& array);
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const DeviceData& data);

    void enqueue(const cl::Kernel& kernel, Grid grid);

    cl::CommandQueue queue_;
    std::vector<cl::Event> after_;
    std::vector<Step>* steps_;
    bool needs_events_;
    std::uint64_t launches_ = 0;
};

}  // namespace clsort
