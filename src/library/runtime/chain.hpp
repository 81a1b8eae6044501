#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "base/arithmetic.hpp"
#include "model/request.hpp"
#include "runtime/opencl.hpp"

namespace clsort {

/// A buffer and an offset into it, in elements. It may be null. It holds no reference, since a job copies dozens.
struct DeviceArray {
    cl_mem buffer = nullptr;
    cl_ulong offset = 0;
};

/// A sort's arrays on a device. Kernels take its keys and values as ARRAYS_PARAMETER.
using DeviceData = Operands<DeviceArray>;

/// The same with references.
struct OwnedArray {
    cl::Buffer buffer;
    cl_ulong offset = 0;
};
using OwnedData = Operands<OwnedArray>;

inline DeviceData view_of(const OwnedData& owned) {
    DeviceData data;
    for_operands([](DeviceArray& to, const OwnedArray& from) { to = {from.buffer(), from.offset}; }, data, owned);
    return data;
}

/// The work-items of a launch in one dimension.
struct Grid {
    std::uint64_t groups;
    std::uint64_t group_size;
};

/// The same in up to three. The sizes are in work-items, and the group's divide the whole.
struct Range {
    cl::NDRange whole;
    cl::NDRange group;
};

/// Whole groups that hold these work-items. With a group of 0, just the work-items: the driver then groups them.
inline Range covering(std::uint64_t items, unsigned group) {
    return group == 0 ? Range{{items}, cl::NullRange} : Range{{ceil_div(items, group) * group}, {group}};
}

/// A launch that has been enqueued.
struct Step {
    std::string kernel;
    cl::Event event;
};

/// Looks on at a job.
struct Watcher {
    std::function<void(const Step&)> on_launch{};
    cl::Buffer tally{};  ///< If not null, kernels count in its TALLY_WORDS.
};

/// Enqueues launches so that each runs after the one before, whether or not the queue is in order.
class Chain {
public:
    /// The first command waits for `after`. If there are `events`, each command's is added to them, as an out-of-order
    /// queue needs.
    explicit Chain(const cl::CommandQueue& queue, std::vector<cl::Event> after = {},
                   std::vector<cl::Event>* events = nullptr, Watcher watcher = {});

    template <class... Args>
    void launch(cl::Kernel& kernel, Grid grid, const Args&... args) {
        launch_range(kernel, {{grid.groups * grid.group_size}, {grid.group_size}}, args...);
    }

    template <class... Args>
    void launch_range(cl::Kernel& kernel, const Range& range, const Args&... args) {
        [[maybe_unused]] cl_uint index = 0;
        (set_argument(kernel, index, args), ...);
        enqueue(kernel, range);
    }

    /// Sets these bytes to zero. The array's offset is in bytes too.
    void clear(const DeviceArray& array, std::uint64_t bytes);

    /// Copies the first words of a buffer to memory that must last until that has run.
    void read(const cl::Buffer& buffer, std::span<cl_uint> words);

    /// An event that completes with everything enqueued so far, even if that is nothing.
    cl::Event completion();

    /// Returns when everything in the queue has run.
    void wait() { queue_.finish(); }

    [[nodiscard]] cl_mem tally() const { return watcher_.tally(); }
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
    static void set_argument(cl::Kernel& kernel, cl_uint& index, bool truth) { kernel.setArg(index++, cl_uint{truth}); }
    static void set_argument(cl::Kernel& kernel, cl_uint& index, cl_mem buffer) {
        kernel.setArg(index++, sizeof(cl_mem), &buffer);
    }
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const std::vector<cl_uint>& each);
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const DeviceArray& array);
    static void set_argument(cl::Kernel& kernel, cl_uint& index, const DeviceData& data);

    void enqueue(const cl::Kernel& kernel, const Range& range);

    /// Calls command(wait list, place for its event or null). Returns that event.
    template <class Command>
    cl::Event append(bool wants_event, Command command);

    const cl::CommandQueue& queue_;  ///< Not a copy, because releasing a queue flushes it.
    std::vector<cl::Event> after_;
    std::vector<cl::Event>* events_;
    Watcher watcher_;
    std::uint64_t launches_ = 0;
};

}  // namespace clsort
