// Drivers move ordinary memory at a fraction of the bus's rate. Large copies to a discrete GPU go
// through a little pinned memory instead: each thread fills one of its two slots while the device
// drains the other.
#include "runtime/memory.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "base/parallel.hpp"
#include "os/system.hpp"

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

/// Calls visit(position, bytes) for what each part holds of [begin, end).
template <class Visit>
void for_parts(const HostParts& parts, std::uint64_t begin, std::uint64_t end, Visit visit) {
    std::uint64_t at = 0;
    for (const auto part : parts) {
        const std::uint64_t first = std::max(begin, at);
        if (const std::uint64_t last = std::min(end, at + part.size()); first < last) {
            visit(first, part.subspan(first - at, last - first));
        }
        at += part.size();
    }
}

}  // namespace

Memory::Memory(cl::CommandQueue queue, const DeviceFacts& facts, unsigned sharers)
    : queue_{std::move(queue)},
      context_{queue_.getInfo<CL_QUEUE_CONTEXT>()},
      max_buffer_bytes_{facts.max_buffer_bytes},
      in_place_{facts.kind == DeviceKind::cpu && facts.shares_host_memory},
      discrete_{facts.kind == DeviceKind::discrete_gpu},
      threads_{std::clamp(usable_threads() / sharers, 1U, most_threads)},
      // Pinning takes longer than one small copy saves, but those that share the bus make many copies.
      least_staged_{sharers > 1 ? slot_bytes : least_staged_bytes} {}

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
    if (fences_ == nullptr || bytes + Fences::bytes > max_buffer_bytes_) {
        return allocate_bare(bytes);
    }
    cl::Buffer buffer = allocate_bare(bytes + Fences::bytes);
    fences_->add(buffer, bytes);
    return buffer;
}

cl::Buffer Memory::allocate_bare(std::uint64_t bytes) const {
    if (!in_place_ || !os::offers_large_pages()) {
        return {context_, CL_MEM_READ_WRITE, bytes};
    }
    // Our own allocation gets large pages. The driver frees it once its last command has run.
    auto array = std::make_unique<HostArray>(bytes, 1);
    cl::Buffer buffer = borrow(array->span(), true);
    buffer.setDestructorCallback(free_host_array, array.get());
    static_cast<void>(array.release());  // NOLINT(bugprone-unused-return-value)
    return buffer;
}

cl::Buffer Memory::borrow(std::span<std::byte> array, bool written) const {
    if (array.empty()) {
        return {};
    }
    return {context_, cl_mem_flags{CL_MEM_USE_HOST_PTR} | (written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
            array.size(), array.data()};
}

void Memory::give_back(const cl::Buffer& borrowed) {
    queue_.finish();
    if (borrowed() != nullptr && (borrowed.getInfo<CL_MEM_FLAGS>() & CL_MEM_READ_ONLY) == 0) {
        void* mapped = queue_.enqueueMapBuffer(borrowed, CL_TRUE, CL_MAP_READ, 0, borrowed.getInfo<CL_MEM_SIZE>());
        queue_.enqueueUnmapMemObject(borrowed, mapped);
        queue_.finish();
    }
}

unsigned Memory::staging_threads(std::uint64_t bytes) {
    if (!discrete_ || bytes < least_staged_) {
        return 0;
    }
    if (staged_ == nullptr) {
        const std::uint64_t size = 2 * slot_bytes * threads_;
        staging_ = cl::Buffer{context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size};
        staged_ =
            static_cast<std::byte*>(queue_.enqueueMapBuffer(staging_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size));
    }
    return threads_;
}

void Memory::upload(const HostParts& from, const cl::Buffer& to) {
    std::uint64_t bytes = 0;
    for (const auto part : from) {
        bytes += part.size();
    }
    if (bytes == 0) {
        return;
    }
    queue_.finish();
    const unsigned threads = staging_threads(bytes);
    if (threads == 0) {
        for_parts(from, 0, bytes, [&](std::uint64_t at, std::span<const std::byte> part) {
            queue_.enqueueWriteBuffer(to, CL_TRUE, at, part.size(), part.data());
        });
    }
    parallel_tasks(threads, [&](unsigned thread) {
        std::array<cl::Event, 2> drained;
        unsigned turn = 0;
        for (std::uint64_t at = thread * slot_bytes; at < bytes; at += threads * slot_bytes, turn ^= 1) {
            const std::uint64_t size = std::min(slot_bytes, bytes - at);
            std::byte* slot = staged_ + (2 * thread + turn) * slot_bytes;
            await(drained[turn]);
            for_parts(from, at, at + size, [&](std::uint64_t start, std::span<const std::byte> part) {
                std::memcpy(slot + (start - at), part.data(), part.size());
            });
            queue_.enqueueWriteBuffer(to, CL_FALSE, at, size, slot, nullptr, &drained[turn]);
            queue_.flush();
        }
    });
    queue_.finish();
}

void Memory::download(const cl::Buffer& from, std::span<std::byte> to) {
    if (to.empty()) {
        return;
    }
    queue_.finish();
    const unsigned threads = staging_threads(to.size());
    if (threads == 0) {
        queue_.enqueueReadBuffer(from, CL_TRUE, 0, to.size(), to.data());
    }
    parallel_tasks(threads, [&](unsigned thread) {
        std::array<cl::Event, 2> filled;
        const auto slot = [&](unsigned turn) { return staged_ + (2 * thread + turn) * slot_bytes; };
        const auto request = [&](std::uint64_t at, unsigned turn) {
            if (at < to.size()) {
                queue_.enqueueReadBuffer(from, CL_FALSE, at, std::min(slot_bytes, to.size() - at), slot(turn), nullptr,
                                         &filled[turn]);
                queue_.flush();
            }
        };
        request(thread * slot_bytes, 0);
        unsigned turn = 0;
        for (std::uint64_t at = thread * slot_bytes; at < to.size(); at += threads * slot_bytes, turn ^= 1) {
            request(at + threads * slot_bytes, turn ^ 1);
            filled[turn].wait();
            std::memcpy(to.data() + at, slot(turn), std::min(slot_bytes, to.size() - at));
        }
    });
}

}  // namespace clsort
