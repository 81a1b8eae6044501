#include "files/io/bytes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "os/system.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t growth_step = 4 << 20;

}  // namespace

void Bytes::Unmap::operator()(char* memory) const {
    os::free_pages(memory, capacity);
}

void Bytes::resize(std::uint64_t size) {
    if (const std::uint64_t old = memory_.get_deleter().capacity; size > old) {
        const std::uint64_t capacity = (std::max(size, old + old / 4) / growth_step + 1) * growth_step;
        char* memory = os::resize_pages(data(), old, capacity);
        if (memory == nullptr) {
            throw Failure{Fault::failure, "out of host memory: could not allocate {}", format_bytes(capacity)};
        }
        static_cast<void>(memory_.release());  // NOLINT(bugprone-unused-return-value)
        memory_ = {memory, Unmap{capacity}};
    }
    size_ = size;
}

}  // namespace clsort
