#include "base/host_array.hpp"

#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <fstream>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace clsort {

HostArray::HostArray(std::uint64_t size, unsigned element_bytes) : size_{size}, element_bytes_{element_bytes} {
    if (bytes() == 0) {
        return;
    }
    constexpr std::uint64_t page = 4096;
    constexpr std::uint64_t huge_page = 2 << 20;
    const std::uint64_t alignment = bytes() >= huge_page ? huge_page : page;
    const std::uint64_t rounded = (bytes() / page + 1) * page;
    void* memory = nullptr;
    if (posix_memalign(&memory, alignment, rounded) != 0) {
        throw TooLittleMemory{Fault::failure, "out of host memory: could not allocate {}", format_bytes(bytes())};
    }
    memory_.reset(static_cast<std::byte*>(memory));
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page) {
        // Scattering to hundreds of buckets misses the TLB far less on large pages. Only a hint.
        madvise(memory, rounded, MADV_HUGEPAGE);
    }
#endif
}

HostArray HostArray::clone() const {
    HostArray copy{size_, element_bytes_};
    copy_bytes(copy.data(), data(), bytes());
    return copy;
}

void copy_bytes(void* to, const void* from, std::uint64_t bytes) {
    parallel_ranges(bytes, 4 << 20, [&](std::uint64_t begin, std::uint64_t end) {
        std::memcpy(static_cast<std::byte*>(to) + begin, static_cast<const std::byte*>(from) + begin, end - begin);
    });
}

std::uint64_t host_memory() {
    std::uint64_t bytes =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::uint64_t limit = 0; std::ifstream{file} >> limit) {
            bytes = std::min(bytes, limit);
        }
    }
    return bytes;
}

void check_host_memory(std::uint64_t needed, std::string_view what, std::uint64_t limit) {
    if (needed > limit) {
        throw Error{Fault::usage, "{} are too many: they would need {} of memory, and the limit here is {}", what,
                    format_bytes(needed), format_bytes(limit)};
    }
}

void return_freed_memory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);  // NOLINT(concurrency-mt-unsafe)
#endif
}

}  // namespace clsort
