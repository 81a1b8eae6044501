#include "runtime/chain.hpp"

namespace clsort {

// An event adds about a third to the cost of a launch, so an in-order queue gets none.
Chain::Chain(cl::CommandQueue queue, std::vector<cl::Event> after, cl::Event& last, Watcher watcher)
    : queue_{std::move(queue)},
      after_{std::move(after)},
      last_{last},
      watcher_{std::move(watcher)},
      needs_events_{watcher_ || (queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0} {
}

void Chain::set_argument(cl::Kernel& kernel, cl_uint& index, const std::vector<cl_uint>& each) {
    for (const cl_uint value : each) {
        set_argument(kernel, index, value);
    }
}

void Chain::set_argument(cl::Kernel& kernel, cl_uint& index, const DeviceArray& array) {
    set_argument(kernel, index, array.buffer);
    set_argument(kernel, index, array.offset);
}

void Chain::set_argument(cl::Kernel& kernel, cl_uint& index, const DeviceData& data) {
    set_argument(kernel, index, data.keys);
    set_argument(kernel, index, data.values);
}

void Chain::enqueue(const cl::Kernel& kernel, const Range& range) {
    cl::Event done;
    queue_.enqueueNDRangeKernel(kernel, cl::NullRange, range.whole, range.group, &after_,
                                needs_events_ ? &done : nullptr);
    ++launches_;
    after_.clear();
    if (needs_events_) {
        after_.push_back(done);
        last_ = done;
    }
    if (watcher_) {
        watcher_({kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(), done});
    }
}

cl::Event Chain::completion() {
    cl::Event done;
    queue_.enqueueMarkerWithWaitList(&after_, &done);
    return done;
}

}  // namespace clsort
