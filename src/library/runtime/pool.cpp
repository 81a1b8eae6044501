#include "runtime/pool.hpp"

#include <algorithm>

namespace clsort {

std::vector<cl::Buffer> Pool::fit(std::span<const std::uint64_t> sizes, std::uint64_t allowance) {
    slots_.resize(std::max(slots_.size(), sizes.size()));
    const auto wanted = [&](std::size_t i) { return i < sizes.size() ? sizes[i] : 0; };
    std::uint64_t grown = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        grown += std::max(slots_[i].bytes, wanted(i));
    }
    // Everything is freed before anything is allocated.
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        if (slots_[i].bytes < wanted(i) || (slots_[i].bytes > wanted(i) && grown > allowance)) {
            slots_[i] = {};
        }
    }
    std::vector<cl::Buffer> buffers(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (slots_[i].bytes < sizes[i]) {
            slots_[i] = {memory_.allocate(sizes[i]), sizes[i]};
        }
        if (sizes[i] > 0) {
            buffers[i] = slots_[i].buffer;
        }
    }
    return buffers;
}

std::vector<std::uint64_t> Pool::sizes() const {
    std::vector<std::uint64_t> all(slots_.size());
    std::ranges::transform(slots_, all.begin(), &Slot::bytes);
    return all;
}

std::uint64_t Pool::bytes() const {
    std::uint64_t total = 0;
    for (const Slot& slot : slots_) {
        total += slot.bytes;
    }
    return total;
}

}  // namespace clsort
