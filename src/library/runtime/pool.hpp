#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "runtime/memory.hpp"

namespace clsort {

/// A row of device buffers that is kept between sorts, so that only a larger sort allocates.
class Pool {
public:
    explicit Pool(const Memory& memory) : memory_{memory} {}

    /// Makes each buffer at least as large as its size. Spare room is given up if keeping it would make the pool
    /// larger than `allowance`.
    void fit(std::span<const std::uint64_t> sizes, std::uint64_t allowance);

    [[nodiscard]] const std::vector<cl::Buffer>& buffers() const { return buffers_; }
    [[nodiscard]] const std::vector<std::uint64_t>& sizes() const { return sizes_; }
    [[nodiscard]] std::uint64_t bytes() const { return std::reduce(sizes_.begin(), sizes_.end()); }
    void release() { fit({}, 0); }

private:
    const Memory& memory_;
    std::vector<cl::Buffer> buffers_;  ///< Null for a size of 0.
    std::vector<std::uint64_t> sizes_;
};

}  // namespace clsort
