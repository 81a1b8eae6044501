#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/opencl.hpp"

namespace clsort {

/// Watches the memory after the ends of buffers, where an edited kernel's spare work-items would write.
class Fences {
public:
    /// As far as the largest group reaches, at two int4s for each work-item.
    static constexpr std::uint64_t bytes = 256 << 10;

    explicit Fences(cl::CommandQueue queue) : queue_{std::move(queue)} {}

    /// The buffer has `bytes` to spare from `end` on.
    void add(const cl::Buffer& buffer, std::uint64_t end);

    /// Waits for the queue, and tells if a fence has changed since the last call.
    std::optional<std::string> take_fault();

private:
    struct Fence {
        cl::Buffer buffer;
        std::uint64_t end;
    };

    void paint(const Fence& fence);

    /// Looks at the buffers that nobody else holds, and lets them go. With `all`, it looks at the others too.
    void inspect(bool all);

    cl::CommandQueue queue_;
    std::vector<Fence> fences_;
    bool changed_ = false;
};

}  // namespace clsort
