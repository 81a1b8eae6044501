#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "data/request.hpp"
#include "runtime/opencl.hpp"

namespace clsort {

/// A buffer and an offset into it, in elements. It may be null.
struct DeviceArray {
    cl::Buffer buffer;
    cl_ulong offset = 0;
};

/// A sort's arrays on a device. Kernels take its keys and values as ARRAYS_PARAMETER.
using DeviceData = Operands<DeviceArray>;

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
    /// The first command waits for `after`. `last` follows the latest launch's event, where launches have them.
    /// With `steps`, each launch is recorded there.
    Chain(cl::CommandQueue queue, std::vector<cl::Event> after, cl::Event& last, std::vector<Step>* steps);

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
    template <class... Parts>
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const std::tuple<Parts...>& parts) {
        std::apply([&](const Parts&... part) { (set_argument(kernel, index, part), ...); }, parts);
    }
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const DeviceArray& array);
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const DeviceData& data);

    void enqueue(const cl::Kernel& kernel, Grid grid);

    cl::CommandQueue queue_;
    std::vector<cl::Event> after_;
    cl::Event& last_;
    std::vector<Step>* steps_;
    bool needs_events_;
    std::uint64_t launches_ = 0;
};

}  // namespace clsort
