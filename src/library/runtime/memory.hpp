#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/host_array.hpp"
#include "model/device_facts.hpp"
#include "runtime/fences.hpp"
#include "runtime/opencl.hpp"

namespace clsort {

/// Ranges of host memory that stand for one, end to end.
using HostParts = std::vector<std::span<const std::byte>>;

/// Allocates device memory, and moves data between it and ordinary host memory.
class Memory {
public:
    /// `sharers` is how many objects will be copying at once.
    Memory(cl::CommandQueue queue, const DeviceFacts& facts, unsigned sharers = 1);
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

    /// A null buffer for 0 bytes.
    [[nodiscard]] cl::Buffer allocate(std::uint64_t bytes) const;

    /// From now on, each buffer that the device's limit allows it has a fence after it.
    void fence_with(Fences& fences) { fences_ = &fences; }

    /// Whether the device works on host memory at full speed, so that borrow() beats copying.
    [[nodiscard]] bool works_in_place() const { return in_place_; }

    /// A buffer over the array itself. The host may touch the array again only after give_back().
    [[nodiscard]] cl::Buffer borrow(std::span<std::byte> array, bool written) const;
    void give_back(const cl::Buffer& borrowed);

    /// These wait for the queue's earlier work, and return when the copy is complete.
    void upload(const HostParts& from, const cl::Buffer& to);
    void download(const cl::Buffer& from, std::span<std::byte> to);

private:
    [[nodiscard]] cl::Buffer allocate_bare(std::uint64_t bytes) const;

    /// How many threads should copy `bytes` through pinned memory, which this sets up; 0 for none.
    unsigned staging_threads(std::uint64_t bytes);

    cl::CommandQueue queue_;
    cl::Context context_;
    std::uint64_t max_buffer_bytes_;
    Fences* fences_ = nullptr;
    bool in_place_;
    bool discrete_;
    unsigned threads_;
    std::uint64_t least_staged_;
    cl::Buffer staging_;
    std::byte* staged_ = nullptr;
};

}  // namespace clsort
