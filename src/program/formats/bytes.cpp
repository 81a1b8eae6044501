#include "formats/bytes.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "base/host_array.hpp"
#include "base/text.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t growth_step = 4 << 20;

void* map(std::uint64_t size) {
    return mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/// Like realloc(). `old` is null, or has `old_size` bytes.
void* remap(char* old, std::uint64_t old_size, std::uint64_t size) {
#ifdef __linux__
    void* memory = old != nullptr ? mremap(old, old_size, size, MREMAP_MAYMOVE) : map(size);
    if (size > growth_step) {
        // Rows are fetched in sorted order, which misses the TLB far less on large pages. Only a hint.
        madvise(memory, size, MADV_HUGEPAGE);
    }
#else
    void* memory = map(size);
    if (memory != MAP_FAILED && old != nullptr) {
        copy_bytes(memory, old, old_size);
        munmap(old, old_size);
    }
#endif
    return memory;
}

}  // namespace

void Bytes::Unmap::operator()(char* memory) const {
    munmap(memory, capacity);
}

void Bytes::resize(std::uint64_t size) {
    if (const std::uint64_t old = memory_.get_deleter().capacity; size > old) {
        const std::uint64_t capacity = (std::max(size, old + old / 4) / growth_step + 1) * growth_step;
        void* memory = remap(data(), old, capacity);
        if (memory == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
            throw Error{Fault::failure, "out of host memory: could not allocate {}", format_bytes(capacity)};
        }
        static_cast<void>(memory_.release());  // NOLINT(bugprone-unused-return-value)
        memory_ = {static_cast<char*>(memory), Unmap{capacity}};
    }
    size_ = size;
}

}  // namespace clsort
