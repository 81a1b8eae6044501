#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "model/records.hpp"
#include "runtime/opencl.hpp"

namespace clsort {

/// The words of the error flag as they stood after one job.
using FaultNote = std::array<cl_uint, device::FAULT_WORDS>;

/// Hands out notes in pinned host memory. On NVIDIA's driver a read into that costs 2 µs, and into any other 12.
class FaultNotes : public std::enable_shared_from_this<FaultNotes> {
public:
    explicit FaultNotes(const cl::CommandQueue& queue)
        : context_{queue.getInfo<CL_QUEUE_CONTEXT>()}, device_{queue.getInfo<CL_QUEUE_DEVICE>()} {}
    FaultNotes(const FaultNotes&) = delete;
    FaultNotes& operator=(const FaultNotes&) = delete;
    ~FaultNotes();

    /// All zeros. It goes back when its last owner does, and no read into it may be under way then.
    std::shared_ptr<FaultNote> take();

private:
    struct Page {
        cl::Buffer buffer;
        void* mapped;
    };

    void add_page();

    cl::Context context_;
    cl::Device device_;
    std::mutex mutex_;
    cl::CommandQueue mapping_queue_;  ///< The caller's may be waiting for anything.
    std::vector<Page> pages_;
    std::vector<FaultNote*> free_;
};

}  // namespace clsort
