#include "runtime/chain.hpp"

#include <algorithm>

namespace clsort {

Chain::Chain(const cl::CommandQueue& queue, std::vector<cl::Event> after, std::vector<cl::Event>* events,
             Watcher watcher)
    : queue_{queue}, after_{std::move(after)}, events_{events}, watcher_{std::move(watcher)} {}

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

template <class Command>
cl::Event Chain::append(bool wants_event, Command command) {
    cl::Event done;
    command(&after_, wants_event || events_ != nullptr ? &done : nullptr);
    after_.clear();
    if (events_ != nullptr) {
        after_.push_back(done);
        events_->push_back(done);
    }
    return done;
}

void Chain::enqueue(const cl::Kernel& kernel, const Range& range) {
    const cl::Event done = append(static_cast<bool>(watcher_.on_launch), [&](auto* after, cl::Event* event) {
        queue_.enqueueNDRangeKernel(kernel, cl::NullRange, range.whole, range.group, after, event);
    });
    ++launches_;
    if (watcher_.on_launch) {
        watcher_.on_launch({kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(), done});
    }
}

// clEnqueueFillBuffer is reported not to work on Apple's GPUs, so the library never calls it.
void Chain::clear(const DeviceArray& array, std::uint64_t bytes) {
    std::vector<std::byte> zeros(std::min<std::uint64_t>(bytes, 4 << 20));
    const cl::Buffer source{queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_COPY_HOST_PTR, zeros.size(), zeros.data()};
    for (std::uint64_t at = 0; at < bytes; at += zeros.size()) {
        append(false, [&](auto* after, auto* event) {
            queue_.enqueueCopyBuffer(source, cl::Buffer{array.buffer, true}, 0, array.offset + at,
                                     std::min<std::uint64_t>(bytes - at, zeros.size()), after, event);
        });
    }
}

void Chain::read(const cl::Buffer& buffer, std::span<cl_uint> words) {
    append(false, [&](auto* after, cl::Event* event) {
        queue_.enqueueReadBuffer(buffer, CL_FALSE, 0, words.size_bytes(), words.data(), after, event);
    });
}

cl::Event Chain::completion() {
    // On NVIDIA a marker costs less than an event for the last launch, but one that is there already costs nothing.
    if (events_ != nullptr && !events_->empty()) {
        return events_->back();
    }
    return append(true, [&](auto* after, cl::Event* event) { queue_.enqueueMarkerWithWaitList(after, event); });
}

}  // namespace clsort
