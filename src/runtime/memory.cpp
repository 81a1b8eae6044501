// Drivers move ordinary memory at a fraction of the bus's rate. Large copies to a discrete GPU go
// through a little pinned memory instead: each thread fills one of its two slots while the device
// drains the other.
#include "runtime/memory.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "data/parallel.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t slot_bytes = 2 << 20;
constexpr unsigned most_threads = 12;
constexpr std::uint64_t least_staged_bytes = 32 << 20;

void CL_CALLBACK free_host_array(cl_mem /*buffer*/, void* array) {
    delete static_cast<HostArray*>(array);
}

void await(cl::Event& event) {
    if (event() != nullptr) {
        event.wait();
    }
}

}  // namespace

Memory::Memory(cl::CommandQueue queue, const DeviceFacts& facts)
    : queue_{std::move(queue)},
      context_{queue_.getInfo<CL_QUEUE_CONTEXT>()},
      in_place_{facts.kind == DeviceKind::cpu && facts.shares_host_memory},
      discrete_{facts.kind == DeviceKind::discrete_gpu} {}

Memory::~Memory() {
    if (staged_ != nullptr) {
        // The C calls, because a destructor cannot report a failure.
        clFinish(queue_());
        clEnqueueUnmapMemObject(queue_(), staging_(), staged_, 0, nullptr, nullptr);
        clFinish(queue_());
    }
}

cl::Buffer Memory::allocate(std::uint64_t bytes) const {
    if (bytes == 0) {
        return {};
    }
    if (!in_place_) {
        return {context_, CL_MEM_READ_WRITE, bytes};
    }
    // Our own allocation gets large pages. The driver frees it once its last command has run.
    auto array = std::make_unique<HostArray>(bytes, 1);
    cl::Buffer buffer = borrow(*array);
    buffer.setDestructorCallback(free_host_array, array.get());
    static_cast<void>(array.release());  // NOLINT(bugprone-unused-return-value)
    return buffer;
}

cl::Buffer Memory::borrow(HostArray& array) const {
    if (array.bytes() == 0) {
        return {};
    }
    return {context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, array.bytes(), array.data()};
}

void Memory::give_back(const cl::Buffer& borrowed) {
    queue_.finish();
    if (borrowed() != nullptr) {
        void* mapped = queue_.enqueueMapBuffer(borrowed, CL_TRUE, CL_MAP_READ, 0, borrowed.getInfo<CL_MEM_SIZE>());
        queue_.enqueueUnmapMemObject(borrowed, mapped);
        queue_.finish();
    }
}

unsigned Memory::staging_threads(std::uint64_t bytes) {
    if (!discrete_ || bytes < least_staged_bytes) {
        return 0;
    }
    if (staged_ == nullptr) {
        constexpr std::uint64_t size = 2 * slot_bytes * most_threads;
        staging_ = cl::Buffer{context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size};
        staged_ =
            static_cast<std::byte*>(queue_.enqueueMapBuffer(staging_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size));
    }
    return std::min(usable_cores(), most_threads);
}

void Memory::upload(const HostArray& from, const cl::Buffer& to) {
    queue_.finish();
    const unsigned threads = staging_threads(from.bytes());
    if (threads == 0 && from.bytes() > 0) {
        queue_.enqueueWriteBuffer(to, CL_FALSE, 0, from.bytes(), from.data());
    }
    parallel_tasks(threads, [&](unsigned thread) {
        std::array<cl::Event, 2> drained;
        unsigned turn = 0;
        for (std::uint64_t at = thread * slot_bytes; at < from.bytes(); at += threads * slot_bytes, turn ^= 1) {
            const std::uint64_t size = std::min(slot_bytes, from.bytes() - at);
            std::byte* slot = staged_ + (2 * thread + turn) * slot_bytes;
            await(drained[turn]);
            std::memcpy(slot, from.data() + at, size);
            queue_.enqueueWriteBuffer(to, CL_FALSE, at, size, slot, nullptr, &drained[turn]);
            queue_.flush();
        }
    });
    queue_.finish();
}

void Memory::download(const cl::Buffer& from, HostArray& to) {
    queue_.finish();
    const unsigned threads = staging_threads(to.bytes());
    if (threads == 0 && to.bytes() > 0) {
        queue_.enqueueReadBuffer(from, CL_TRUE, 0, to.bytes(), to.data());
    }
    parallel_tasks(threads, [&](unsigned thread) {
        std::array<cl::Event, 2> filled;
        const auto slot = [&](unsigned turn) { return staged_ + (2 * thread + turn) * slot_bytes; };
        const auto request = [&](std::uint64_t at, unsigned turn) {
            if (at < to.bytes()) {
                queue_.enqueueReadBuffer(from, CL_FALSE, at, std::min(slot_bytes, to.bytes() - at), slot(turn), nullptr,
                                         &filled[turn]);
                queue_.flush();
            }
        };
        request(thread * slot_bytes, 0);
        unsigned turn = 0;
        for (std::uint64_t at = thread * slot_bytes; at < to.bytes(); at += threads * slot_bytes, turn ^= 1) {
            request(at + threads * slot_bytes, turn ^ 1);
            filled[turn].wait();
            std::memcpy(to.data() + at, slot(turn), std::min(slot_bytes, to.bytes() - at));
        }
    });
}

}  // namespace clsort
