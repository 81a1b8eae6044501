#include "base/host_array.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace clsort {

HostArray::HostArray(std::uint64_t size, unsigned element_bytes) : size_{size}, element_bytes_{element_bytes} {
    if (bytes() == 0) {
        return;
    }
    memory_.reset(static_cast<std::byte*>(os::allocate_aligned(bytes())));
    if (!memory_) {
        throw TooLittleMemory{Fault::failure, "out of host memory: could not allocate {}", format_bytes(bytes())};
    }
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

void check_host_memory(std::uint64_t needed, std::string_view what, std::uint64_t limit) {
    if (needed > limit) {
        throw Failure{Fault::usage, "{} are too many: they would need {} of memory, and the limit here is {}", what,
                      format_bytes(needed), format_bytes(limit)};
    }
}

}  // namespace clsort
