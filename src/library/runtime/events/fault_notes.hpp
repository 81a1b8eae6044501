#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "model/device_facts.hpp"
#include "model/records.hpp"
#include "runtime/chain.hpp"

namespace clsort {

/// The words of the error flag as they stood after one job.
struct FaultNote {
    std::span<cl_uint> words;
    DeviceArray for_kernels;  ///< Null if kernels cannot write the words, and the flag must be read into them.
};

/// Hands out notes in pinned host memory. Even into that, a read after a kernel takes NVIDIA's driver 7 µs. So where
/// it was tested, kernels write the notes themselves.
class FaultNotes : public std::enable_shared_from_this<FaultNotes> {
public:
    FaultNotes(const cl::CommandQueue& queue, const DeviceFacts& facts);
    FaultNotes(const FaultNotes&) = delete;
    FaultNotes& operator=(const FaultNotes&) = delete;
    ~FaultNotes();

    /// All zeros. It goes back when its last owner does, and nothing may write it then.
    std::shared_ptr<FaultNote> take();

private:
    struct Page {
        cl::Buffer buffer;
        cl_uint* mapped;
        std::vector<FaultNote> notes;
    };

    /// clCreateBufferNV, of the extension cl_nv_create_buffer.
    using CreateBuffer = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);

    void add_page();

    cl::Context context_;
    cl::Device device_;
    CreateBuffer create_on_host_ = nullptr;
    std::mutex mutex_;
    cl::CommandQueue mapping_queue_;  ///< The caller's may be waiting for anything.
    std::vector<Page> pages_;
    std::vector<FaultNote*> free_;
};

}  // namespace clsort
