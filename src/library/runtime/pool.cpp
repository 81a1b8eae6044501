#include "runtime/pool.hpp"

#include <algorithm>

namespace clsort {

void Pool::fit(std::span<const std::uint64_t> sizes, std::uint64_t allowance) {
    buffers_.resize(std::max(sizes_.size(), sizes.size()));
    sizes_.resize(buffers_.size());
    const auto wanted = [&](std::size_t i) { return i < sizes.size() ? sizes[i] : 0; };
    std::uint64_t grown = 0;
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
        grown += std::max(sizes_[i], wanted(i));
    }
    // Everything is freed before anything is allocated.
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
        if (sizes_[i] < wanted(i) || (sizes_[i] > wanted(i) && grown > allowance)) {
            buffers_[i] = cl::Buffer{};
            sizes_[i] = 0;
        }
    }
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (sizes_[i] < sizes[i]) {
            buffers_[i] = memory_.allocate(sizes[i]);
            sizes_[i] = sizes[i];
        }
    }
}

}  // namespace clsort
