#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/memory.hpp"

namespace clsort {

/// A row of device buffers that is kept between sorts, so that only a larger sort allocates.
class Pool {
public:
    explicit Pool(const Memory& memory) : memory_{memory} {}

    /// A buffer of at least each size, and null for 0. Spare room is given up if keeping it would make the pool
    /// larger than `allowance`.
    std::vector<cl::Buffer> fit(std::span<const std::uint64_t> sizes, std::uint64_t allowance);

    [[nodiscard]] std::vector<std::uint64_t> sizes() const;
    [[nodiscard]] std::uint64_t bytes() const;
    void release() { slots_.clear(); }

private:
    struct Slot {
        cl::Buffer buffer;
        std::uint64_t bytes = 0;
    };

    const Memory& memory_;
    std::vector<Slot> slots_;
};

}  // namespace clsort
